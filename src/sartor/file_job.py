"""Translates a file, and gives the same file back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sartor.formats.documents.document import Document, OpenOptions, Target, Unit
from sartor.formats.documents.edits import refuse_if_edited
from sartor.formats.documents.registry import (
    Format,
    format_of,
    notices_of,
    open_document,
    refuse_other_format,
    refuse_other_languages,
)
from sartor.formats.lock import Author, LockEntry, recording
from sartor.formats.output import refuse_to_replace, write_atomically
from sartor.memory.memory import PathName
from sartor.pipeline.result_cache import result_cache_beside
from sartor.pipeline.values import Segment, Translation
from sartor.text.languages import Language, Languages
from sartor.translator import Translator

UNSURE = 0.7  # the confidence below which a segment needs a look


@dataclass
class FileResult:
    content: bytes
    segments: int  # that were translated
    warnings: list[tuple[str, str]]  # each with its place in the file
    by_segment: list[list[str]]  # each segment's warnings
    entries: list[LockEntry]  # for a lock file, if the format needs one
    withheld: int  # segments that were too unsure, and are left untranslated
    unsure: int  # of the others, those with a warning or a low confidence


class FileJob:
    """`FileJob("job.xlf").run(translator, "job.de.xlf")`.

    `source` helps to guess a Windows code page. With `joins_lines`, a paragraph that is wrapped
    in plain text is one segment.
    """

    def __init__(
        self,
        path: PathName,
        *,
        source: str | Language | None = None,
        encoding: str | None = None,
        redo_fuzzy: bool = False,
        joins_lines: bool = True,
    ) -> None:
        self.path = Path(path)
        hints = (Language.parse(source),) if source else ()
        self._options = OpenOptions(hints, encoding, redo_fuzzy, joins_lines)
        self.format = format_of(self.path, next(iter(hints), None))
        self._unused: Document | None = open_document(self.path, self._options)
        self.languages = self._unused.languages
        """Source and target, where the file names them."""

    def run(
        self,
        translator: Translator,
        output: PathName | None = None,
        *,
        in_place: bool = False,
        min_confidence: float = 0.0,
        watch: Callable[[Iterator[Translation], int], Iterable[Translation]] | None = None,
    ) -> FileResult:
        """`watch` is given the translations as they come, and their number, and passes them on."""
        output = self.path if in_place else Path(output) if output else None
        document, language = self.open(translator.languages), translator.languages[1]
        if output and not in_place:
            refuse_to_replace(output, [self.path])
            refuse_other_format(output, self.format)
            refuse_if_edited(output, self.format, language)
        units = document.units(language)
        with result_cache_beside(output) as cache, recording(output) as recorder:
            results = translator.translate_all(map(as_segment, units), cache)
            targets = [
                as_target(result, min_confidence)
                for result in (watch(results, len(units)) if watch else results)
            ]
            content = document.render(language, targets)
            entries = lock_entries(self.format, units, targets)
            recorder.add(entries)
            if output and not in_place:
                refuse_if_edited(output, self.format, language)  # in the meantime
            if output:
                with write_atomically(output) as stream:
                    stream.write(content)
        warnings = list(dict.fromkeys(warnings_of(document, units, targets)))
        counted = [t for unit, t in zip(units, targets, strict=True) if unit.text.strip()]
        written = [target for target in counted if not target.is_withheld]
        unsure = sum(map(is_unsure, written))
        by_segment, withheld = [t.warnings for t in targets], len(counted) - len(written)
        return FileResult(content, len(written), warnings, by_segment, entries, withheld, unsure)

    def open(self, languages: Languages) -> Document:
        """Rendering a document changes it, so each call gives a fresh one."""
        format_of(self.path, languages[0])  # only now may it be known what `.cs` stands for
        document, self._unused = self._unused or open_document(self.path, self._options), None
        refuse_other_languages(self.path, document, languages)
        return document


def as_segment(unit: Unit) -> Segment:
    return Segment(unit.text, unit.context, unit.is_prose, unit.flags)


def is_unsure(target: Target) -> bool:
    return bool(target.warnings) or (target.confidence or 0) < UNSURE


def as_target(result: Translation, min_confidence: float) -> Target:
    if result.confidence < min_confidence:
        return Target(result.source, False, [], is_withheld=True)
    is_stored, warnings = result.origin == "memory", list(result.warnings)
    return Target(result.translation, is_stored, warnings, confidence=result.confidence)


def lock_entries(kind: Format, units: Sequence[Unit], targets: Sequence[Target]) -> list[LockEntry]:
    """Once the document is rendered. Plain text has one a line, as a memory reads it."""
    entries: list[LockEntry] = []
    for unit, target in () if kind.has_review_marks else zip(units, targets, strict=True):
        author: Author = "memory" if target.is_from_memory else "machine"
        author = "person" if target.is_confirmed else author
        is_whole = unit.is_prose or unit.key
        sides = [[t] if is_whole else t.split("\n") for t in (target.text, unit.text)]
        entries += (LockEntry(author, *line) for line in zip(*sides, strict=True))
    return entries


def warnings_of(
    document: Document, units: Sequence[Unit], targets: Sequence[Target]
) -> Iterator[tuple[str, str]]:
    """Each with its place, once the document has been rendered."""
    for unit, target in zip(units, targets, strict=True):
        yield from ((unit.place, warning) for warning in target.warnings)
    yield from notices_of(document)
