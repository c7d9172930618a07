"""`sartor grammar decode`."""

from argparse import Namespace
from itertools import count

from sartor.cli.grammar.options import filter_of
from sartor.cli.lines import standard_input
from sartor.engines.hiero.decoding.decoder import Decoder, SearchOptions
from sartor.engines.hiero.kernels import in_threads
from sartor.engines.hiero.model import DEFAULT_WEIGHTS
from sartor.engines.hiero.plain import tokens_of
from sartor.errors import SartorError


def run(arguments: Namespace) -> None:
    search = SearchOptions(
        arguments.pop_limit, arguments.span, arguments.k_best, arguments.derivation
    ).checked()
    decoder = Decoder(
        arguments.grammar, arguments.weights or DEFAULT_WEIGHTS, arguments.lm, filter_of(arguments)
    )

    def decode(numbered: tuple[str, int]) -> str:
        line, number = numbered
        try:
            results = decoder.decode(tokens_of(line, is_tokenised=True), search)
        except SartorError as error:
            raise SartorError(f"standard input, line {number + 1}: {error}") from error
        return "".join(f"{number} ||| {result}\n" for result in results)

    numbers = count()
    for burst in standard_input(arguments.encoding)[0]:
        for lines in in_threads(decode, zip(burst, numbers, strict=False), arguments.threads):
            print(lines, end="", flush=True)
