"""`sartor grammar align`."""

from argparse import Namespace

from sartor.cli.grammar.pairs import tokenised_pairs
from sartor.cli.output import open_output
from sartor.engines.hiero.alignment.aligner import links_by_pair
from sartor.engines.hiero.plain import as_bitext
from sartor.engines.hiero.vocabulary import SymbolTable


def run(arguments: Namespace) -> None:
    with open_output(arguments.output, [*arguments.pairs, *arguments.memory]) as output:
        vocabulary = SymbolTable()
        unlinked = (pair._replace(links=None) for pair in tokenised_pairs(arguments))
        source, _, target, links = as_bitext(unlinked, vocabulary)
        for pair, own in enumerate(links_by_pair(source, target, links)):
            line = " ".join(f"{i}-{j}" for i, j in own)
            if not arguments.tokenized:  # the positions mean nothing without our tokens
                sides = (vocabulary.spell(side.sentence(pair)) for side in (source, target))
                line = "\t".join([*sides, line])
            output.write(f"{line}\n".encode())
