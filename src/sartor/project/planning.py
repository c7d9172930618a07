"""Finds out what one output needs."""

from dataclasses import replace
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.corpora.xliff import SUFFIXES as XLIFF_SUFFIXES
from sartor.formats.documents.document import KeyedDocument
from sartor.formats.documents.registry import (
    format_of,
    notices_of,
    open_document,
    refuse_other_format,
    refuse_other_languages,
)
from sartor.formats.documents.xliff_export import as_xliff
from sartor.formats.streams import format_suffix, read_bytes
from sartor.project.bilingual import BilingualUpdate
from sartor.project.keyed import KeyedUpdate
from sartor.project.layout import Output
from sartor.project.record import Lock, file_digest
from sartor.project.unkeyed import UnkeyedUpdate
from sartor.project.update import Rules, Update
from sartor.text.languages import Language


class UnknownOutputError(SartorError):
    """Nothing says who wrote which part of it, so it is left as it is."""


class State:
    """Of an output and its source, on disk."""

    def __init__(self, output: Output) -> None:
        self.output, self.lock = output, Lock.beside(output.path)
        self.existing = content_of(output.path)
        self.source_digest = file_digest(read_bytes(output.source) + output.locale.encode())

    @property
    def is_current(self) -> bool:
        now = file_digest(self.existing or b""), self.source_digest
        return self.existing is not None and any(each[:2] == now for each in self.lock.files)

    def plan(self, source: Language, rules: Rules) -> Update:
        output, lock = self.output, self.lock
        options = replace(rules.options, languages=(source,), locale=output.locale)
        given = output, self.existing, lock, replace(rules, options=options)
        kind, document = format_of(output.source, source), open_document(output.source, options)
        refuse_other_languages(output.source, document, (source, output.language))
        update: Update
        if format_suffix(output.path) in XLIFF_SUFFIXES and kind.name != "XLIFF":
            template = as_xliff(output.source, document, source, options)
            update = BilingualUpdate(format_of(output.path, source), template, *given)
        elif kind.has_review_marks:
            refuse_other_format(output.path, kind)
            update = BilingualUpdate(kind, read_bytes(output.source), *given)
        elif output.is_in_place:
            raise SartorError(f"{output.path}: the output would replace its source")
        elif isinstance(document, KeyedDocument):
            refuse_other_format(output.path, kind)
            update = KeyedUpdate(document, *given)
        elif self.existing and not (lock.records or lock.files):
            raise UnknownOutputError(f"{output.path}: it has no lock file, and is left as it is")
        else:
            refuse_other_format(output.path, kind)
            is_same = bool(self.existing) and any(
                self.source_digest in e.source for e in lock.files
            )
            update = UnkeyedUpdate(kind, document, *given, is_source_same=is_same)
        update.notices += notices_of(document) if update.due else []
        return update


def content_of(path: Path) -> bytes | None:
    """None if there is no such file, or it is empty."""
    return (read_bytes(path) or None) if path.exists() else None
