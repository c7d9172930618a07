"""`sartor train`."""

import time
from argparse import Namespace
from collections.abc import Iterator

from sartor.cli.display import say
from sartor.cli.grammar.options import filter_of
from sartor.cli.opening import open_memory, open_pairs
from sartor.formats.text_files import open_text, read_lines
from sartor.model_folder import refuse_to_fill
from sartor.text.languages import Language
from sartor.training import train_hiero


def run(arguments: Namespace) -> None:
    start = time.perf_counter()
    refuse_to_fill(arguments.output)
    chosen = filter_of(arguments)
    memory = open_memory(arguments, *arguments.memory)
    train_hiero(
        memory,
        arguments.output,
        dev=open_pairs(arguments, arguments.dev, memory) if arguments.dev else None,
        monolingual=list(_monolingual(arguments, memory.languages[1])),
        rules=chosen,
        seed=arguments.seed,
    )
    seconds = time.perf_counter() - start
    say(f"Trained in {seconds:.0f} s. Translate with --model {arguments.output}")


def _monolingual(arguments: Namespace, language: Language) -> Iterator[str]:
    for path in arguments.monolingual:
        with open_text(path, arguments.encoding, [language]) as stream:
            yield from read_lines(stream, str(path))
