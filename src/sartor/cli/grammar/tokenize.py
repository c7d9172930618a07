"""`sartor grammar tokenize`."""

from argparse import Namespace

from sartor.cli.lines import standard_input
from sartor.engines.hiero.plain import tokens_of


def run(arguments: Namespace) -> None:
    for burst in standard_input(arguments.encoding)[0]:
        lines = (" ".join(tokens_of(line, is_tokenised=False)) + "\n" for line in burst)
        print("".join(lines), end="", flush=True)
