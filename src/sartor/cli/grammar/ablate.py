"""`sartor grammar ablate`."""

from argparse import Namespace

from sartor.cli.display import say
from sartor.cli.opening import open_memory, open_pairs
from sartor.evaluation.ablation import TABLES, Study
from sartor.evaluation.ablation_report import as_html, as_json, as_text
from sartor.evaluation.evaluate import hold_out
from sartor.formats.output import explain_write_errors, write_atomically

SAMPLE = 1000


def run(arguments: Namespace) -> None:
    memory, folder = open_memory(arguments, *arguments.memory), arguments.output
    dev = open_pairs(arguments, arguments.dev, memory) if arguments.dev else None
    if arguments.test:
        test = open_pairs(arguments, arguments.test, memory)
    else:
        test, memory = hold_out(memory, SAMPLE)
    seeds = range(arguments.seed, arguments.seed + arguments.runs)
    study = Study(list(memory.snapshot().pairs()), dev, test, memory.languages, seeds, folder)
    with explain_write_errors(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    ablation = study.carry_out(arguments.only or list(TABLES))
    for name, content in (("results.json", as_json(ablation)), ("report.html", as_html(ablation))):
        with write_atomically(folder / name) as stream:
            stream.write(content)
    print(as_text(ablation))
    say(f"Wrote {folder / 'report.html'} and {folder / 'results.json'}")
