"""`sartor grammar lm`."""

from argparse import Namespace

from sartor.cli.output import open_output
from sartor.engines.hiero.lm.arpa import MAX_ORDER, write_arpa
from sartor.engines.hiero.lm.estimation import estimate
from sartor.engines.hiero.plain import read_sentences
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.errors import SartorError


def run(arguments: Namespace) -> None:
    if arguments.order > MAX_ORDER:
        raise SartorError(f"the order is at most {MAX_ORDER}")
    with open_output(arguments.output, arguments.texts) as output:
        vocabulary = SymbolTable()
        text = vocabulary.text(
            sentence
            for path in arguments.texts
            for sentence in read_sentences(
                path, arguments.encoding, is_tokenised=arguments.tokenized
            )
            if sentence
        )
        if not len(text.lengths):
            raise SartorError(f"{arguments.texts[0]}: no text")
        write_arpa(estimate(text, arguments.order), vocabulary, output)
