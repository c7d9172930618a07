"""`sartor translate`."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import nullcontext

from sartor.cli.display import as_json, progress, say
from sartor.cli.lines import standard_input
from sartor.cli.opening import open_memory, open_translator
from sartor.errors import SartorError
from sartor.formats.output import write_atomically
from sartor.formats.streams import open_text, read_lines
from sartor.translator import Translation


def run(arguments: Namespace) -> None:
    translator = open_translator(arguments, open_memory(arguments, *arguments.memory))
    inputs = [path for path in (arguments.file, *arguments.memory) if path]
    if (
        arguments.output
        and arguments.output.exists()
        and any(map(arguments.output.samefile, inputs))
    ):
        raise SartorError(f"{arguments.output}: the output would replace an input")
    total: int | None
    if arguments.file:
        with open_text(arguments.file, arguments.encoding, translator.languages[:1]) as stream:
            lines = [line.rstrip("\r\n") for line in read_lines(stream, str(arguments.file))]
        bursts, total = iter([lines]), len(lines)
    else:
        bursts, total = standard_input(arguments.encoding, translator.languages[:1])

    results: Iterable[Translation] = (
        result for burst in bursts for result in translator.translate_all(burst)
    )
    if arguments.output or not sys.stdout.isatty():
        results = progress(results, "Translating", total)
    with (
        write_atomically(arguments.output)
        if arguments.output
        else nullcontext(sys.stdout.buffer) as output
    ):
        for number, result in enumerate(results, 1):
            line = (
                as_json(result)
                if arguments.json
                else result.translation.replace("\r\n", " ").replace("\n", " ")
            )
            output.write(f"{line}\n".encode())
            output.flush()
            for warning in () if arguments.json else result.warnings:
                say(f"line {number}: {warning}")
