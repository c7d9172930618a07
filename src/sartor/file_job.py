"""Translates a file, and gives the same file back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.document import Document, Filling, OpenOptions
from sartor.formats.documents import open_document
from sartor.formats.output import refuse_to_replace, write_atomically
from sartor.journal import journal_beside
from sartor.memory.memory import PathName
from sartor.plan import Translation
from sartor.text.languages import Language
from sartor.translator import Segment, Translator


@dataclass
class FileResult:
    content: bytes
    segments: int  # that were translated
    warnings: list[tuple[str, str]]  # each with its place in the file


class FileJob:
    """`FileJob("job.xlf").run(translator, "job.de.xlf")`.

    `source` helps to guess a Windows code page.
    """

    def __init__(
        self,
        path: PathName,
        *,
        source: str | Language | None = None,
        encoding: str | None = None,
        redo_fuzzy: bool = False,
    ) -> None:
        self.path = Path(path)
        hints = (Language.parse(source),) if source else ()
        self._options = OpenOptions(hints, encoding, redo_fuzzy)
        self._unused: Document | None = open_document(self.path, self._options)
        self.languages = self._unused.languages
        """Source and target, where the file names them."""

    def run(
        self,
        translator: Translator,
        output: PathName | None = None,
        *,
        in_place: bool = False,
        watch: Callable[[Iterator[Translation], int], Iterable[Translation]] | None = None,
    ) -> FileResult:
        """`watch` is given the translations as they come, and their number, and passes them on."""
        output = self.path if in_place else Path(output) if output else None
        if output and not in_place:
            refuse_to_replace(output, [self.path])
        document, target = self.open(translator.languages), translator.languages[1]
        slots = document.slots(target)
        with journal_beside(output) as journal:
            results = translator.translate_all(
                (Segment(s.text, s.context, s.is_prose) for s in slots), journal
            )
            fillings = [
                Filling(result.translation, result.origin == "memory", list(result.warnings))
                for result in (watch(results, len(slots)) if watch else results)
            ]
            content = document.render(target, fillings)
            if output:
                with write_atomically(output) as stream:
                    stream.write(content)
        warnings = [
            (slot.place, w)
            for slot, filling in zip(slots, fillings, strict=True)
            for w in filling.warnings
        ]
        return FileResult(content, len(slots), list(dict.fromkeys(warnings)))

    def open(self, languages: tuple[Language, Language]) -> Document:
        """Filling a document in changes it, so each call gives a fresh one."""
        self._refuse_other_languages(languages)
        document, self._unused = self._unused or open_document(self.path, self._options), None
        return document

    def _refuse_other_languages(self, languages: tuple[Language, Language]) -> None:
        for named, wanted, word in zip(self.languages, languages, ("from", "into"), strict=True):
            if named and not named.serves(wanted):
                raise SartorError(
                    f"{self.path}: the file is to be translated {word} {named}, not {wanted}"
                )
