"""`sartor translate`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator

from sartor.cli.display import as_json, counted, progress, say
from sartor.cli.lines import standard_input
from sartor.cli.opening import open_memory, open_translator
from sartor.cli.output import open_output
from sartor.errors import SartorError
from sartor.file_job import FileJob
from sartor.formats.output import refuse_to_replace
from sartor.formats.plain import on_one_line
from sartor.journal import journal_beside
from sartor.plan import Translation
from sartor.translator import Translator


def run(arguments: Namespace) -> None:
    if arguments.in_place and (arguments.output or not arguments.file):
        raise SartorError("--in-place needs a FILE, and no -o")
    if arguments.output:
        inputs = [arguments.file, *arguments.memory, *arguments.glossary]
        refuse_to_replace(arguments.output, filter(None, inputs))
    if arguments.file:
        _translate_file(arguments)
    else:
        _translate_lines(arguments)


def _translate_lines(arguments: Namespace) -> None:
    path = arguments.output
    if path and path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno())):
        raise SartorError(f"{path}: the output would replace an input")
    translator = _translator(arguments)
    bursts, total = standard_input(arguments.encoding, translator.languages[:1])
    with journal_beside(arguments.output) as journal, open_output(arguments.output) as output:
        results = (
            result for burst in bursts for result in translator.translate_all(burst, journal)
        )
        is_seen = not arguments.output and sys.stdout.isatty()
        for number, result in enumerate(
            results if is_seen else progress(results, "Translating", total), 1
        ):
            line = as_json(result) if arguments.json else on_one_line(result.translation)
            output.write(f"{line}\n".encode())
            output.flush()
            for warning in () if arguments.json else result.warnings:
                say(f"line {number}: {warning}")


def _translate_file(arguments: Namespace) -> None:
    file, output = arguments.file, arguments.output
    is_word = file.suffix.lower() == ".docx"
    if is_word and not (output or arguments.in_place or arguments.json):
        raise SartorError(f"{file}: name the translated file with -o")
    job = FileJob(
        file, source=arguments.source, encoding=arguments.encoding, redo_fuzzy=arguments.redo_fuzzy
    )
    arguments.source, arguments.target = (
        arguments.source or job.languages[0],
        arguments.target or job.languages[1],
    )
    translator = _translator(arguments)
    # With --json, OUT takes the objects unless it is named like a file of FILE's kind.
    is_report = arguments.json and output and output.suffix.lower() != file.suffix.lower()

    with open_output(output if is_report else None) as stream:

        def watch(results: Iterator[Translation], total: int) -> Iterable[Translation]:
            for result in progress(results, "Translating", total):
                if arguments.json:
                    stream.write(f"{as_json(result)}\n".encode())
                yield result

        result = job.run(
            translator, None if is_report else output, in_place=arguments.in_place, watch=watch
        )
        if not (output or arguments.in_place or arguments.json):
            stream.write(result.content)
    for place, warning in result.warnings:
        say(f"{file}, {place}: {warning}")
    if output or arguments.in_place:
        done, warned = counted(result.segments, "segment"), counted(len(result.warnings), "warning")
        say(f"{output or file}: {done} translated, {warned}")


def _translator(arguments: Namespace) -> Translator:
    return open_translator(arguments, open_memory(arguments, *arguments.memory))
