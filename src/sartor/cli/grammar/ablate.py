"""`sartor grammar ablate`."""

from argparse import Namespace

from sartor.cli.opening import open_memory, open_pairs
from sartor.cli.output import make_report_folder, write_report
from sartor.evaluation.evaluate import hold_out
from sartor.research.ablation import TABLES, AblationStudy
from sartor.research.ablation_report import as_html, as_json, as_text

SAMPLE = 1000


def run(arguments: Namespace) -> None:
    memory, folder = open_memory(arguments), arguments.output
    dev = open_pairs(arguments, arguments.dev, memory) if arguments.dev else None
    if arguments.test:
        test = open_pairs(arguments, arguments.test, memory)
    else:
        test, memory = hold_out(memory, SAMPLE)
    seeds = range(arguments.seed, arguments.seed + arguments.runs)
    study = AblationStudy(
        list(memory.snapshot().pairs()), dev, test, memory.languages, seeds, folder
    )
    make_report_folder(folder)
    ablation = study.carry_out(arguments.only or list(TABLES))
    print(as_text(ablation))
    write_report(folder, as_html(ablation), as_json(ablation))
