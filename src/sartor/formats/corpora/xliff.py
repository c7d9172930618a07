"""XLIFF 1.2 and 2, with their dialects: their segments, and those as a source of pairs."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.corpora.tmx import markup_of
from sartor.formats.corpora.units import (
    UNREVIEWED,
    ReadOptions,
    Side,
    Skipped,
    TranslationUnit,
    TranslationUnits,
    parse_date,
)
from sartor.formats.corpora.xliff_inline import Content
from sartor.formats.corpora.xliff_states import (
    SDL,
    ReviewStatus,
    State,
    TradosStatus,
    Xliff2Status,
    status_of,
)
from sartor.formats.inline import spell
from sartor.formats.xml import (
    Element,
    child,
    children,
    inherited,
    is_damaged,
    local_name,
    stream_elements,
)
from sartor.text.languages import Language, find_language

SUFFIXES = (".xlf", ".xliff", ".xlf2", ".xliff2", ".sdlxliff", ".mqxliff", ".mxliff")
UNITS = ["trans-unit", "unit"]


@dataclass
class XliffSegment:
    unit: Element
    source: Element
    target: Element | None
    status: ReviewStatus
    data: dict[str | None, str]  # the unit's native codes, by their ids

    @property
    def context(self) -> str:
        return self.unit.get("resname") or self.unit.get("name") or ""

    @cached_property
    def original(self) -> Content:
        return Content(self.source, self.data)

    @cached_property
    def translation(self) -> Content | None:
        content = None if self.target is None else Content(self.target, self.data)
        return None if content is None or content.is_empty else content

    @property
    def is_locked(self) -> bool:
        """Every tool calls its lock `locked`, each in its own namespace."""
        return any(
            name.endswith("locked") and value in ("true", "yes", "1", "locked")
            for holder in (self.status.element, self.unit)
            for name, value in holder.items()
        )

    @property
    def is_translatable(self) -> bool:
        return inherited(self.source, "translate") != "no"

    @property
    def is_translated(self) -> bool:
        """Tools begin a target as a copy of the source, or of its tags."""
        if self.translation is None:
            return False
        original, translation = self.original.text.split(), self.translation.text.split()
        state = self.status.state
        if translation not in ([], original) or state in (State.DRAFT, State.CONFIRMED):
            return True
        source, target = languages_at(self.unit)
        is_one_language = bool(source and target and source.serves(target))
        return (
            state is State.UNSTATED
            and translation == original
            and (is_one_language or not original)
        )

    @property
    def is_reviewed(self) -> bool:
        return self.status.state in (State.CONFIRMED, State.UNSTATED)


def read(path: Path, options: ReadOptions) -> TranslationUnits:
    for element in stream_elements(path, [*UNITS, "xliff"], options.encoding):
        if local_name(element) == "xliff":
            return
        for segment in segments_of(element):
            yield _unit(segment, options.takes_drafts)
    raise SartorError(f"{path}: XML, but not XLIFF")


def segments_of(unit: Element) -> list[XliffSegment]:
    if local_name(unit) == "unit":
        data = {
            each.get("id"): each.text or "" for each in unit.iterfind("{*}originalData/{*}data")
        }
        return [
            XliffSegment(unit, source, child(segment, "target"), Xliff2Status(segment), data)
            for segment in children(unit, "segment")
            for source in children(segment, "source")[:1]
        ]
    source, target = child(unit, "source"), child(unit, "target")
    sources, targets = segment_marks(child(unit, "seg-source")), segment_marks(target)
    if source is None:
        return []
    whole = XliffSegment(unit, source, target, status_of(unit), {})
    if not sources or (not targets and whole.is_translated):
        return [whole]
    # Trados writes the space in a split segment's id as _x0020_ in one place and not the other.
    statuses = {
        each.get("id", "").replace(" ", "_x0020_"): TradosStatus(each)
        for each in unit.iter(f"{SDL}seg")
    }
    return [
        XliffSegment(
            unit,
            mark,
            targets.get(mid),
            statuses.get(mid.replace(" ", "_x0020_"), whole.status),
            {},
        )
        for mid, mark in sources.items()
    ]


def segment_marks(side: Element | None) -> dict[str, Element]:
    marks = [] if side is None else side.iterfind(".//{*}mrk[@mtype='seg']")
    return {mark.get("mid", ""): mark for mark in marks}


def languages_at(element: Element) -> tuple[Language | None, Language | None]:
    source = inherited(element, "source-language") or inherited(element, "srcLang")
    target = inherited(element, "target-language") or inherited(element, "trgLang")
    return find_language(source or ""), find_language(target or "")


def _unit(segment: XliffSegment, takes_drafts: bool) -> TranslationUnit | Skipped:
    line, translation = segment.source.sourceline, segment.translation
    # memoQ marks every locked segment as not to be translated, finished ones too.
    if not (segment.is_translatable or segment.is_locked):
        return Skipped("not to be translated", line)
    if translation is None:
        return Skipped("untranslated", line)
    if not translation.text.strip():
        return Skipped("nothing but tags", line)
    if not segment.is_translated:
        return Skipped("an unconfirmed copy of the source", line)
    if not (segment.is_reviewed or takes_drafts):
        return Skipped(UNREVIEWED, line)
    runs = [segment.original.run, translation.run]
    texts = spell(runs)
    if any(map(is_damaged, texts)):
        return Skipped("control character", line)
    sides = map(Side, languages_at(segment.unit), texts, markup_of(runs))
    date = segment.status.date or parse_date(inherited(segment.unit, "date"))
    return TranslationUnit(list(sides), segment.context, date, line=line)
