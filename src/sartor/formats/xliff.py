"""XLIFF 1.2, XLIFF 2 and SDLXLIFF: their segments, and those as a source of pairs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from lxml import etree

from sartor.errors import SartorError
from sartor.formats.inline import Inline, Role, spell
from sartor.formats.tmx import markup_of
from sartor.formats.units import ReadOptions, Side, Skipped, Unit, Units, parse_date
from sartor.formats.xml import (
    XML_SPACE,
    Element,
    child,
    children,
    is_damaged,
    local_name,
    stream_elements,
)
from sartor.text.languages import Language, find_language

SUFFIXES = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")
UNITS = ["trans-unit", "unit"]
NEEDS_REVIEW = "sartor:needs-review"  # the subState of our own translations in XLIFF 2
PROTECTED = "protected-range"  # never written: it only holds a range together
CONTAINERS = ("g", "pc", "mrk")  # inline elements with text to translate inside

_SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
_SDL_CONFIRMED = ("Translated", "ApprovedTranslation", "ApprovedSignOff")
_DONE = ("translated", "reviewed", "final", "signed-off")
_GUESSES = ("mt-suggestion", "leveraged-mt", "fuzzy-match", "tm-suggestion")
_OPENERS, _CLOSERS = ("bpt", "bx", "sc", "sm"), ("ept", "ex", "ec", "em")


@dataclass
class XliffSegment:
    unit: Element
    source: Element
    target: Element | None
    status: Element | None  # `sdl:seg` or, in XLIFF 2, `segment`

    @property
    def context(self) -> str:
        return self.unit.get("resname") or self.unit.get("name") or ""

    @property
    def is_locked(self) -> bool:
        holders = [each for each in (self.status, self.unit) if each is not None]
        locks = (
            value for each in holders for name, value in each.items() if name.endswith("locked")
        )
        return inherited(self.source, "translate") == "no" or any(
            v in ("true", "yes", "locked") for v in locks
        )

    @property
    def is_translated(self) -> bool:
        """Tools fill a target that they mark as new with a copy of the source, or of its tags."""
        if self.target is None or not (len(self.target) or self.words(self.target)):
            return False
        is_ours = self.status is not None and self.status.get("subState") == NEEDS_REVIEW
        is_new = self._state in ("new", "needs-translation", "initial") and not is_ours
        return not (is_new and self.words(self.target) in ("", self.words(self.source)))

    @property
    def is_reviewed(self) -> bool:
        if self.status is not None and self.status.tag == f"{_SDL}seg":
            return self.status.get("conf") in _SDL_CONFIRMED
        if self._state and not self._state.startswith("x-"):
            return self._state in _DONE
        target = child(self.unit, "target")
        is_guess = target is not None and target.get("state-qualifier") in _GUESSES
        return self.unit.get("approved") == "yes" or not (
            is_guess or self.unit.get("approved") == "no"
        )

    @property
    def date(self) -> int | None:
        for value in (
            [] if self.status is None else self.status.iterfind(f"{_SDL}value[@key='modified_on']")
        ):
            with suppress(ValueError):
                return parse_date(
                    datetime.strptime(value.text or "", "%m/%d/%Y %H:%M:%S").isoformat()
                )
        return parse_date(inherited(self.unit, "date"))

    def run(
        self, side: Element, elements: dict[Inline, Element] | None = None
    ) -> list[str | Inline]:
        """The content of the source or the target. Each inline element is noted in `elements`."""
        data = {
            each.get("id"): each.text or ""
            for each in self.unit.iterfind("{*}originalData/{*}data")
        }
        run = list(_flatten(side, data, {} if elements is None else elements))
        if inherited(side, XML_SPACE) == "preserve":
            return run
        return [
            re.sub(r"[ \t]*+\n[ \t]\s*", " ", part) if isinstance(part, str) else part
            for part in run
        ]

    def words(self, side: Element) -> str:
        return "".join(part for part in self.run(side) if isinstance(part, str)).strip()

    @property
    def _state(self) -> str | None:
        holder = child(self.unit, "target") if self.status is None else self.status
        return None if holder is None else holder.get("state")


def read(path: Path, options: ReadOptions) -> Units:
    for element in stream_elements(path, [*UNITS, "xliff"], options.encoding):
        if local_name(element) == "xliff":
            return
        for segment in segments_of(element):
            yield _unit(segment)
    raise SartorError(f"{path}: XML, but not XLIFF")


def segments_of(unit: Element) -> list[XliffSegment]:
    if local_name(unit) == "unit":
        found = ((segment, child(segment, "source")) for segment in children(unit, "segment"))
        return [
            XliffSegment(unit, source, child(each, "target"), each)
            for each, source in found
            if source is not None
        ]
    source, target = child(unit, "source"), child(unit, "target")
    sources, targets = segment_marks(child(unit, "seg-source")), segment_marks(target)
    if source is None:
        return []
    whole = XliffSegment(unit, source, target, None)
    if not sources or (not targets and whole.is_translated):
        return [whole]
    statuses = {status.get("id", ""): status for status in unit.iter(f"{_SDL}seg")}
    # Trados writes the space in a split segment's id as _x0020_ in one place and not the other.
    return [
        XliffSegment(
            unit,
            mark,
            targets.get(mid),
            statuses.get(mid.replace("_x0020_", " "), statuses.get(mid)),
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


def inherited(element: Element, attribute: str) -> str | None:
    return next(
        filter(None, (each.get(attribute) for each in (element, *element.iterancestors()))), None
    )


def _unit(segment: XliffSegment) -> Unit | Skipped:
    line = segment.source.sourceline
    if inherited(segment.source, "translate") == "no":
        return Skipped("not to be translated", line)
    if segment.target is None or not segment.is_translated:
        return Skipped("untranslated", line)
    if not segment.words(segment.target):
        return Skipped("nothing but tags", line)
    if not segment.is_reviewed:
        return Skipped("draft or in need of review", line)
    runs = [segment.run(segment.source), segment.run(segment.target)]
    texts = spell(runs)
    if any(map(is_damaged, texts)):
        return Skipped("control character", line)
    sides = map(Side, languages_at(segment.unit), texts, markup_of(runs))
    return Unit(list(sides), segment.context, segment.date)


def _flatten(
    parent: Element, data: dict[str | None, str], elements: dict[Inline, Element]
) -> Iterator[str | Inline]:
    def noted(role: Role, element: Element, native: str) -> Inline:
        kind = {"close": "pair", "open": "pair"}.get(role, local_name(element))
        names = (element.get(name) for name in ("startRef", "rid", "id", "mid"))
        inline = Inline(role, f"{kind} {next(filter(None, names), '')}", native)
        while elements.get(inline, element) is not element:  # ids can be missing, or repeated
            inline = inline._replace(key=inline.key + "'")
        elements[inline] = element
        return inline

    yield parent.text or ""
    for element in _with_protected_ranges(parent):
        name = local_name(element)
        is_protected = element.get("translate") == "no" or element.get("mtype") == "protected"
        if name in CONTAINERS and not is_protected:
            opener = noted("open", element, data.get(element.get("dataRefStart"), ""))
            closer = Inline("close", opener.key, data.get(element.get("dataRefEnd"), ""))
            elements[closer] = element
            yield from [opener, *_flatten(element, data, elements), closer]
        elif name:
            role: Role = "open" if name in _OPENERS else "close" if name in _CLOSERS else "alone"
            yield noted(
                role,
                element,
                data.get(element.get("dataRef")) or "".join(map(str, element.itertext())),
            )
        yield element.tail or ""


def _with_protected_ranges(parent: Element) -> Iterator[Element]:
    """The children, with copies of all from `<sm translate="no"/>` to its `<em/>` as one."""
    elements = list(parent)
    ends = {
        each.get("startRef"): at for at, each in enumerate(elements) if local_name(each) == "em"
    }
    resume = 0
    for at, element in enumerate(elements):
        end = ends.get(element.get("id"), -1)
        if at < resume:
            continue
        if local_name(element) == "sm" and element.get("translate") == "no" and end > at:
            held = etree.Element(PROTECTED, id=element.get("id", ""))
            held.extend(map(deepcopy, elements[at : end + 1]))
            held.tail, held[-1].tail = held[-1].tail, None
            element, resume = held, end + 1
        yield element
