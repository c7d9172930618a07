"""Files to translate or import. The server keeps none: each request brings its own."""

import asyncio
import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter
from pydantic import Base64Bytes, BaseModel, Field

from sartor.errors import SartorError
from sartor.file_job import FileJob, lock_entries, warnings_of
from sartor.formats.documents.document import Document, Filling, Slot
from sartor.formats.documents.registry import Format, format_of
from sartor.formats.lock import Entry, recording
from sartor.memory.memory import Memory
from sartor.server.context import TheService
from sartor.server.guard import UPLOADS
from sartor.server.languages import Languages
from sartor.server.schemas import LanguagePair, Text
from sartor.text import segmentation
from sartor.text.inline.codes import Kind, blank_codes, find_codes
from sartor.text.inline.syntaxes import select
from sartor.text.limits import refuse_unfit
from sartor.text.wrapping import unwrap

router = APIRouter(prefix=UPLOADS.rstrip("/"))

MAX_SPLIT = 5_000  # paragraphs that are each looked up before they are parted into sentences
AT_ONCE = 100  # look-ups that other clients may have to wait for


class Upload(LanguagePair):
    name: str = Field(description="its ending tells the format")
    content: Base64Bytes


class Job(Upload):
    redo_fuzzy: bool = Field(False, description="also fuzzy, draft and needs-review units")
    joins_lines: bool = Field(False, description="a paragraph wrapped in plain text is one unit")


class Part(Text):
    unit: int = Field(description="the same for the sentences of one paragraph")
    place: str


class Filled(BaseModel):
    unit: int
    text: str = Field("", description="as it was given, which shows its place in the unit")
    translation: str
    is_confirmed: bool = Field(False, description="if not, it is marked for review")


class FilledJob(Job):
    segments: list[Filled]


class Finished(BaseModel):
    content: str = Field(description="in Base64")
    warnings: list[str]


class Imported(BaseModel):
    pairs: int
    report: str


@router.post("/segments")
async def segments(service: TheService, job: Job) -> list[Part]:
    """The segments of a file that await translation."""
    languages = service.languages(job.source, job.target)

    def read() -> list[tuple[Slot, list[str]]]:
        _, _, slots = _open(job, languages)
        return [(slot, _sentences(slot, languages)) for slot in slots]

    def stored_whole(memory: Memory) -> set[str]:
        texts = [slot.text for slot, parts in units if len(parts) > 1][:MAX_SPLIT]
        return {t for t in texts if any(match.similarity == 1 for match in memory.search(t, 1))}

    units = await asyncio.to_thread(read)
    whole = await service.read(languages, stored_whole)
    return [
        Part(
            text=text,
            context=slot.context,
            is_prose=slot.is_prose,
            flags=list(slot.flags),
            unit=unit,
            place=slot.place,
        )
        for unit, (slot, parts) in enumerate(units)
        for text in ([slot.text] if slot.text in whole else parts)
        if text.strip()
    ]


@router.post("/fill")
async def fill(service: TheService, job: FilledJob) -> Finished:
    """The file with a translation for each of its segments, and all else as it was."""
    languages = service.languages(job.source, job.target)
    try:
        format_of(Path(job.name), languages[0])
    except SartorError:  # Sartor 0.1 began jobs on such files, as plain text
        job.name = re.sub(r"(?i)(\.[gx]z)?$", r".txt\1", job.name, count=1)

    def render() -> tuple[Finished, list[Entry]]:
        kind, document, slots = _open(job, languages)
        fillings = _fillings(job, kind, slots, languages)
        content = base64.b64encode(document.render(languages[1], fillings)).decode()
        warnings = [f"{place}: {each}" for place, each in warnings_of(document, slots, fillings)]
        entries = lock_entries(kind, slots, fillings)
        return Finished(content=content, warnings=warnings), entries

    def record() -> None:
        with recording(None) as recorder:
            recorder.add(credited)

    finished, entries = await asyncio.to_thread(render)
    credited: list[Entry] = []
    for start in range(0, len(entries), AT_ONCE):
        credited += await service.read(
            languages, partial(_credited, entries[start : start + AT_ONCE])
        )
    await asyncio.to_thread(record)
    return finished


@router.post("/import")
async def import_pairs(service: TheService, upload: Upload) -> Imported:
    """Adds a file's pairs to the memory, all or none, under the served origin or else its name."""

    def add(memory: Memory) -> Imported:
        with _on_disk(upload) as path:
            (report,) = memory.add_files(path, origin=None if memory.is_limited else path.name)
        report.name = path.name
        return Imported(pairs=report.added, report=str(report))

    return await service.change(service.languages(upload.source, upload.target), add)


def _open(job: Job, languages: Languages) -> tuple[Format, Document, list[Slot]]:
    with _on_disk(job) as path:
        file = FileJob(
            path, source=languages[0], redo_fuzzy=job.redo_fuzzy, joins_lines=job.joins_lines
        )
        document = file.open(languages)
        return file.format, document, document.slots(languages[1])


def _credited(entries: list[Entry], memory: Memory) -> list[Entry]:
    """A client does not say which of its translations are exact matches."""

    def is_stored(entry: Entry) -> bool:
        matches = memory.search(entry.source, 1)
        return any(m.similarity == 1 and m.target == entry.translation for m in matches)

    return [
        each._replace(author="memory") if each.author == "machine" and is_stored(each) else each
        for each in entries
    ]


def _fillings(
    job: FilledJob, kind: Format, slots: list[Slot], languages: Languages
) -> list[Filling]:
    given: dict[int, list[Filled]] = {}
    for segment in job.segments:
        refuse_unfit(segment.translation)
        given.setdefault(segment.unit, []).append(segment)
    # A job that Sartor 0.1 began lacks the last units of a Word file: its charts and the like.
    known = max(given) + 1 if given and kind.name == "DOCX" else len(slots)
    fillings = [
        _filling(slot, given.pop(unit, []), languages)
        if unit < known
        else Filling(slot.text, False, ["left untranslated; open the file anew to translate it"])
        for unit, slot in enumerate(slots)
    ]
    if given:
        raise SartorError(f"{job.name}: it has no unit {min(given)}")
    return fillings


def _sentences(slot: Slot, languages: Languages) -> list[str]:
    """A unit stays whole if it has a key of its own, lines to wrap, or codes to keep in order."""
    codes = find_codes(slot.text, select(slot.flags))
    if slot.context or any(code.kind is not Kind.LITERAL for code in codes):
        return [slot.text]
    if unwrap(slot.text)[1] and not slot.is_prose:
        return [slot.text]
    _, found = segmentation.split(slot.text, languages[0])
    return [each.text for each in found] if len(found) > 1 else [slot.text]


def _filling(slot: Slot, parts: list[Filled], languages: Languages) -> Filling:
    texts = [part.translation for part in parts] or [slot.text] * (not slot.text.strip())
    if len(texts) != 1:
        between = _between(slot.text, parts) or segmentation.split(slot.text, languages[0])[0]
        if len(between) != len(texts) + 1 or not texts:
            raise SartorError(f"{slot.place}: {len(texts)} translations do not fit its segments")
        texts = [segmentation.join(between, texts, *languages)]
    is_confirmed = all(part.is_confirmed for part in parts)
    return Filling(texts[0], is_confirmed, [], is_confirmed)


def _between(text: str, parts: list[Filled]) -> list[str] | None:
    """What lies around them, wherever the version that began the job made its cuts."""
    between, done = [], 0
    for part in parts:
        if not part.text or (start := text.find(part.text, done)) < 0:
            return None
        between.append(text[done:start])
        done = start + len(part.text)
    between.append(text[done:])
    return None if any(map(str.isalpha, blank_codes("".join(between)))) else between


@contextmanager
def _on_disk(upload: Upload) -> Iterator[Path]:
    """In a private folder, for as long as it is read. Errors name just the file."""
    name = re.sub(r"[^\w.@+ -]", "_", re.split(r"[/\\]", upload.name)[-1])[-60:].strip(". ")
    with TemporaryDirectory(prefix="sartor-") as folder:
        path = Path(folder, name or "text.txt")
        path.write_bytes(upload.content)
        try:
            yield path
        except SartorError as error:
            raise SartorError(str(error).replace(str(path), path.name)) from None
