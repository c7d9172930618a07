"""Cuts a file into segments for a person, and fills their translations in."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pydantic import BaseModel, Field

from sartor.errors import SartorError
from sartor.file_job import FileJob, lock_entries, warnings_of
from sartor.formats.documents.document import Document, Target, Unit
from sartor.formats.documents.registry import Format
from sartor.formats.lock import LockEntry, recording
from sartor.formats.plurals import form_of
from sartor.formats.temporary import on_disk
from sartor.jobs.values import JobFile
from sartor.memory.memory import Memory
from sartor.text import segmentation
from sartor.text.inline.codes import Kind, blank_codes, find_codes
from sartor.text.inline.syntaxes import select
from sartor.text.languages import Languages
from sartor.text.limits import refuse_unfit
from sartor.text.wrapping import unwrap

MAX_SPLIT = 5_000  # paragraphs that are each looked up before they are split into sentences


class OpenFile(NamedTuple):
    format: Format
    document: Document
    units: list[Unit]


class PartTarget(BaseModel):
    unit: int
    text: str = Field("", description="as it was given, which shows its place in the unit")
    translation: str | None = Field(description="null leaves it untranslated")
    is_confirmed: bool = Field(False, description="if not, it is marked for review")
    confidence: float | None = Field(None, ge=0, le=1, description="to be noted in the file")


def open_file(file: JobFile) -> OpenFile:
    source, target = file.languages
    with on_disk(file.name, file.content) as path:
        job = FileJob(path, source=source, redo_fuzzy=file.redo_fuzzy, joins_lines=file.joins_lines)
        document = job.open(file.languages)
        return OpenFile(job.format, document, document.units(target))


def cut(units: Iterable[Unit], memory: Memory) -> Iterator[tuple[int, Unit, str]]:
    """Each segment, after its unit and that one's number. What the memory has whole stays so."""
    searches = 0
    for number, unit in enumerate(units):
        texts = _sentences(unit, memory.languages)
        if len(texts) > 1 and (searches := searches + 1) <= MAX_SPLIT:
            texts = [unit.text] if memory.exact(unit.text) else texts
        yield from ((number, unit, text) for text in texts if text.strip())


def fill(file: JobFile, parts: Iterable[PartTarget], memory: Memory) -> tuple[bytes, list[str]]:
    """The file with those translations, and its warnings. It is recorded as Sartor's output."""
    kind, document, units = open_file(file)
    given: dict[int, list[PartTarget]] = {}
    for part in parts:
        refuse_unfit(part.translation or "")
        given.setdefault(part.unit, []).append(part)
    targets: list[Target] = []
    for number, unit in enumerate(units):
        own = given.pop(number, [])
        is_like_last = unit.is_variant and not own
        targets.append(targets[-1] if is_like_last else _target(unit, own, file.languages))
    # An entry is written only whole, so an empty form must not keep the others out of it.
    begun = {u.place for u, target in zip(units, targets, strict=True) if not target.is_withheld}
    for unit, target in zip(units, targets, strict=True):
        target.is_withheld &= not (form_of(unit.context) and unit.place in begun)
    if given:
        raise SartorError(f"{file.name}: it has no unit {min(given)}")
    content = document.render(file.languages[1], targets)
    with recording(None) as recorder:
        recorder.add([_credited(each, memory) for each in lock_entries(kind, units, targets)])
    return content, [f"{place}: {each}" for place, each in warnings_of(document, units, targets)]


def between(text: str, parts: Iterable[str]) -> list[str] | None:
    """What lies around them, wherever the release that began the job made its cuts."""
    gaps, done = [], 0
    for part in parts:
        if not part or (start := text.find(part, done)) < 0:
            return None
        gaps.append(text[done:start])
        done = start + len(part)
    gaps.append(text[done:])
    return None if any(map(str.isalpha, blank_codes("".join(gaps)))) else gaps


def _sentences(unit: Unit, languages: Languages) -> list[str]:
    """A unit stays whole if it has a key of its own, lines to wrap, or codes to keep in order."""
    if unit.context or unit.draft or unit.limits or (unwrap(unit.text)[1] and not unit.is_prose):
        return [unit.text]
    if any(code.kind is not Kind.LITERAL for code in find_codes(unit.text, select(unit.flags))):
        return [unit.text]
    _, found = segmentation.split(unit.text, languages[0])
    return [each.text for each in found] if len(found) > 1 else [unit.text]


def _target(unit: Unit, parts: list[PartTarget], languages: Languages) -> Target:
    if len(parts) == 1 and parts[0].text and parts[0].text not in unit.text:
        raise SartorError(f"{unit.place}: the file has another text there than the segment's")
    if parts and all(part.translation is None for part in parts):
        return Target(unit.text, False, [], is_withheld=True)
    texts = [part.text if part.translation is None else part.translation for part in parts]
    texts = texts or [unit.text] * (not unit.text.strip())
    if len(texts) != 1:
        gaps = between(unit.text, (part.text for part in parts))
        gaps = gaps or segmentation.split(unit.text, languages[0])[0]
        if len(gaps) != len(texts) + 1 or not texts:
            raise SartorError(f"{unit.place}: {len(texts)} translations do not fit its segments")
        texts = [segmentation.join(gaps, texts, *languages)]
    is_confirmed = all(part.is_confirmed for part in parts)
    confidence = min((p.confidence for p in parts if p.confidence is not None), default=None)
    return Target(texts[0], is_confirmed, [], is_confirmed, confidence)


def _credited(entry: LockEntry, memory: Memory) -> LockEntry:
    """A client does not say which of its translations are exact matches."""
    match = memory.exact(entry.source) if entry.author == "machine" else None
    is_stored = match and match.target == entry.translation
    return entry._replace(author="memory") if is_stored else entry
