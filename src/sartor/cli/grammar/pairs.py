"""The pairs that `align` and `extract` are given."""

from argparse import Namespace
from collections.abc import Iterator

from sartor.cli.opening import open_memory
from sartor.engines.hiero.plain import TokenisedPair, read_tokenised_pairs, tokens_of
from sartor.errors import SartorError


def tokenised_pairs(arguments: Namespace) -> Iterator[TokenisedPair]:
    paths = [*arguments.pairs, *arguments.memory]
    if not paths:
        raise SartorError("name a file of pairs, or a memory with -m")
    if arguments.tokenized:
        for path in paths:
            yield from read_tokenised_pairs(path, arguments.encoding)
    else:
        for pair in open_memory(arguments, *paths).snapshot().pairs():
            source, target = (tokens_of(side, is_tokenised=False) for side in pair)
            yield TokenisedPair(source, target)
