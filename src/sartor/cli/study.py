"""`sartor study`."""

from argparse import Namespace

from sartor.cli.display import as_json, progress
from sartor.cli.evaluate import open_test
from sartor.cli.output import make_report_folder, write_report
from sartor.research.study import COUNTS, Study
from sartor.research.study_report import as_html, as_text

SAMPLE = 1000


def run(arguments: Namespace) -> None:
    arguments.uses_trained = False  # as the paper's experiments start from a general model
    translator, test = open_test(arguments, SAMPLE)
    make_report_folder(arguments.output)
    study = Study(translator, test, arguments.n, arguments.output, progress)
    findings = study.carry_out(arguments.counts or COUNTS)
    print(as_text(findings))
    write_report(arguments.output, as_html(findings), f"{as_json(findings)}\n".encode())
