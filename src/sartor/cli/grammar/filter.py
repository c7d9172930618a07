"""`sartor grammar filter`."""

from argparse import Namespace

from sartor.cli.display import counted, say
from sartor.cli.grammar.options import filter_of
from sartor.cli.output import open_output
from sartor.engines.hiero.rules.survey import filter_file
from sartor.errors import SartorError


def run(arguments: Namespace) -> None:
    if not (chosen := filter_of(arguments)):
        raise SartorError(
            "say what to drop: --drop, --configuration, --drop-patterns or --min-count"
        )
    kept = total = 0
    with open_output(arguments.output, [arguments.grammar]) as output:
        for lines, fates in filter_file(arguments.grammar, chosen):
            output.write(lines)
            kept, total = kept + int(fates.sum()), total + len(fates)
    say(f"Kept {kept:,} of {counted(total, 'rule')} ({kept / max(total, 1):.1%})")
