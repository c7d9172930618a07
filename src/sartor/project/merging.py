"""Turns a reviewed XLIFF file back into the document that it was made of."""

from pathlib import Path
from typing import NamedTuple

from sartor.errors import SartorError
from sartor.file_job import warnings_of
from sartor.formats.documents.document import OpenOptions, Target, Unit
from sartor.formats.documents.registry import format_of, open_document, refuse_other_format
from sartor.formats.documents.xliff_export import read_reviewed, with_ids
from sartor.formats.lock import LockFiles
from sartor.formats.output import write_atomically
from sartor.formats.temporary import on_disk
from sartor.memory.memory import Lesson
from sartor.project.planning import content_of
from sartor.project.record import NONE, FileRecord, Lock, Record, file_digest
from sartor.text.inline.masking import Pair
from sartor.text.inline.syntaxes import select
from sartor.text.languages import Languages
from sartor.text.qa.pairs import SUBJECT, breaking_issues


class Merged(NamedTuple):
    languages: Languages
    segments: int
    accepted: list[Lesson]  # confirmed as Sartor wrote them
    corrected: list[Lesson]
    warnings: list[str]


def merge(path: Path, output: Path) -> Merged:
    name, original, languages, locale, reviewed = read_reviewed(path)
    with on_disk(name, original) as file:
        kind = format_of(file, languages[0])
        document = open_document(file, OpenOptions(languages[:1], joins_lines=True, locale=locale))
    refuse_other_format(output, kind)
    if (existing := content_of(output)) and not Lock.beside(output).is_pristine(existing):
        raise SartorError(f"{output}: not as Sartor wrote it; name another output, or delete it")
    units, has_made = document.units(languages[1]), LockFiles().has_made
    targets, records, lessons = list[Target](), [], {True: list[Lesson](), False: list[Lesson]()}
    for unit_id, unit in with_ids(units):
        target = targets[-1] if unit.is_variant else _checked(unit, reviewed.get(unit_id))
        targets.append(target)
        if unit_id:
            is_own = target.is_withheld or has_made(target.text, unit.text)
            author = "machine" if is_own and not target.is_confirmed else "person"
            records.append(Record.of(author, target.text, unit.text, unit.key))
            if target.is_confirmed and not target.warnings:
                lessons[is_own].append((unit.text, target.text, unit.context))
    content = document.render(languages[1], targets)
    with write_atomically(output) as stream:
        stream.write(content)
    Lock(records, [FileRecord(file_digest(content), NONE, NONE, NONE, "machine")]).write(output)
    found = dict.fromkeys(warnings_of(document, units, targets))
    warnings = [f"{name}, {place}: {warning}" for place, warning in found]
    count = sum(not target.is_withheld for target in targets if target.text.strip())
    return Merged(languages, count, lessons[True], lessons[False], warnings)


def _checked(unit: Unit, target: Target | None) -> Target:
    if target is None:
        is_due = bool(unit.text.strip())
        return Target(unit.text, False, ["no translation"] * is_due, is_withheld=is_due)
    pair = Pair(unit.text, target.text)
    target.warnings += breaking_issues(pair, SUBJECT, select(unit.flags))
    return target
