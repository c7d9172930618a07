"""`sartor translate`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from sartor.cli import project
from sartor.cli.display import as_json, counted, needing_a_look, progress, say
from sartor.cli.lines import standard_input
from sartor.cli.opening import open_memory, open_translator
from sartor.cli.output import open_output, redirected_file
from sartor.errors import SartorError
from sartor.file_job import FileJob
from sartor.formats.corpora.xliff import SUFFIXES as XLIFF_SUFFIXES
from sartor.formats.documents.edits import refuse_if_edited
from sartor.formats.documents.plain import on_one_line
from sartor.formats.documents.registry import (
    OF_FIRST_RELEASE,
    PLAIN,
    Format,
    format_of,
    is_empty,
    refuse_other_format,
)
from sartor.formats.lock import Author, LockEntry, recording
from sartor.formats.output import refuse_to_replace
from sartor.formats.streams import format_suffix
from sartor.pipeline.result_cache import result_cache_beside
from sartor.pipeline.values import Translation
from sartor.project.layout import has_placeholders
from sartor.text.languages import Language

STANDARD_INPUT = Path("-")


def run(arguments: Namespace) -> int:
    paths, template = [each for each in arguments.paths if each != STANDARD_INPUT], arguments.output
    if arguments.in_place and (template or not paths):
        raise SartorError("--in-place needs a FILE, and no -o")
    if arguments.files and not arguments.paths:
        return project.run(arguments, arguments.files)
    if _is_project(arguments, paths):
        if arguments.json:
            raise SartorError("--json takes one file and one language, and no option of projects")
        if not paths and "," in (arguments.target or ""):
            raise SartorError("standard input goes into one language: name it with --to")
        if not (paths and (template or arguments.in_place)):
            raise SartorError("name files, and their outputs: -o 'out/{lang}/{path}'")
        return project.run(arguments, [(paths, template)])
    arguments.file, arguments.output = next(iter(paths), None), template and Path(template)
    warnings = _translate_file(arguments) if paths else _translate_lines(arguments)
    return project.WARNED if warnings and arguments.strict else 0


def _is_project(arguments: Namespace, paths: list[Path]) -> bool:
    """One file of the first release's formats is translated anew on each run, as it was then."""
    template = arguments.output or ""
    is_several = len(paths) > 1 or any(map(Path.is_dir, paths)) or "," in (arguments.target or "")
    if is_several or arguments.redo or arguments.dry_run or arguments.accept_outdated:
        return True
    if not (paths and (template or arguments.in_place)) or arguments.json:
        return False
    kind = format_of(paths[0], arguments.source and Language.parse(arguments.source))
    if arguments.in_place:
        return kind.has_review_marks and kind not in OF_FIRST_RELEASE
    is_export = format_suffix(Path(template)) in XLIFF_SUFFIXES and kind.name != "XLIFF"
    return has_placeholders(template) or is_export or kind not in OF_FIRST_RELEASE


def _translate_lines(arguments: Namespace) -> int:
    """Gives the number of warnings, as does `_translate_file`."""
    warnings = 0
    path = arguments.output
    if path and path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno())):
        raise SartorError(f"{path}: the output would replace an input")
    _guard_output(arguments, PLAIN)
    translator = open_translator(arguments, open_memory(arguments))
    bursts: Iterator[Iterable[str]]
    bursts, total = standard_input(arguments.encoding, translator.languages[:1])
    with (
        result_cache_beside(path) as cache,
        recording(None if arguments.json else path or redirected_file()) as recorder,
        open_output(path) as output,
    ):
        if total is not None:  # no line has to be waited for
            bursts = iter([chain.from_iterable(bursts)])
        results = (result for burst in bursts for result in translator.translate_all(burst, cache))
        is_seen = not path and sys.stdout.isatty()
        watched = results if is_seen else progress(results, "Translating", total)
        kept = (result.if_as_sure_as(arguments.min_confidence) for result in watched)
        for number, result in enumerate(kept, 1):
            author: Author = "memory" if result.origin == "memory" else "machine"
            recorder.add([LockEntry(author, result.translation, result.source)])
            line = as_json(result) if arguments.json else on_one_line(result.translation)
            output.write(f"{line}\n".encode())
            output.flush()
            warnings += len(result.warnings)
            for warning in () if arguments.json else result.warnings:
                say(f"line {number}: {warning}")
        _guard_output(arguments, PLAIN)  # against edits made in the meantime
    return warnings


def _translate_file(arguments: Namespace) -> int:
    file, output = arguments.file, arguments.output
    job = FileJob(
        file, source=arguments.source, encoding=arguments.encoding, redo_fuzzy=arguments.redo_fuzzy
    )
    is_printed = not (output or arguments.in_place or arguments.json)
    if is_printed and job.format.is_binary:
        raise SartorError(f"{file}: name the translated file with -o")
    arguments.source = arguments.source or job.languages[0]
    arguments.target = arguments.target or job.languages[1]
    # With --json, OUT takes the objects unless it is named like a file of FILE's kind.
    is_report = arguments.json and output and format_suffix(output) != format_suffix(file)
    if output and not is_report:
        refuse_other_format(output, job.format)
    _guard_output(arguments, job.format)
    translator = open_translator(arguments, open_memory(arguments))
    translations: list[Translation] = []

    def watch(results: Iterator[Translation], total: int) -> Iterable[Translation]:
        for result in progress(results, "Translating", total):
            if arguments.json:
                translations.append(result.if_as_sure_as(arguments.min_confidence))
            yield result

    with open_output(output if is_report else None) as stream:
        result = job.run(
            translator,
            None if is_report else output,
            in_place=arguments.in_place,
            min_confidence=arguments.min_confidence,
            watch=watch,
        )
        for translation, warnings in zip(translations, result.by_segment, strict=False):
            stream.write(f"{as_json(replace(translation, warnings=warnings))}\n".encode())
        if is_printed:
            with recording(redirected_file()) as recorder:
                recorder.add(result.entries)
                stream.write(result.content)
    for place, warning in result.warnings:
        say(f"{file}, {place}: {warning}")
    if is_empty(file):
        say(f"{file}: the file is empty")
    elif output or arguments.in_place:
        done, warned = counted(result.segments, "segment"), counted(len(result.warnings), "warning")
        look = needing_a_look(result.unsure)
        withheld = f", {result.withheld:,} left untranslated" * bool(result.withheld)
        say(f"{output or file}: {done} translated, {warned}; {look}{withheld}")
    return len(result.warnings)


def _guard_output(arguments: Namespace, kind: Format) -> None:
    """An earlier output is no input, even in a memory's folder, as long as it is unedited."""
    if output := arguments.output:
        refuse_to_replace(
            output, filter(None, [arguments.file, arguments.protect, *arguments.glossary])
        )
        target = Language.parse(arguments.target) if arguments.target else None
        if not refuse_if_edited(output, kind, target):
            refuse_to_replace(output, arguments.memory)
