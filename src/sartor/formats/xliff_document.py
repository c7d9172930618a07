"""Fills in the targets of an XLIFF or SDLXLIFF file."""

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

from lxml import etree

from sartor.errors import SartorError
from sartor.formats.document import Filling, OpenOptions, Slot
from sartor.formats.inline import Inline
from sartor.formats.markup import Markup
from sartor.formats.streams import read_bytes
from sartor.formats.xliff import (
    CONTAINERS,
    NEEDS_REVIEW,
    PROTECTED,
    UNITS,
    XliffSegment,
    languages_at,
    segment_marks,
    segments_of,
)
from sartor.formats.xml import XML_SPACE, Element, XmlFile, append_text, children, local_name
from sartor.text.languages import Language


class XliffDocument:
    def __init__(self, path: Path, options: OpenOptions) -> None:
        self._file = XmlFile(read_bytes(path), str(path), options.encoding)
        root = self._file.root
        if local_name(root) != "xliff":
            raise SartorError(f"{path}: XML, but not XLIFF")
        pairs = {languages_at(file) for file in root.iterfind("{*}file")}
        if len(pairs) > 1:
            raise SartorError(f"{path}: its parts are for different languages; split it first")
        self.languages = pairs.pop() if pairs else (None, None)
        self._open = [
            segment
            for unit in root.iter(*(f"{{*}}{name}" for name in UNITS))
            for segment in segments_of(unit)
            if not segment.is_locked
            and (len(segment.source) or (segment.source.text or "").strip())
            and (not segment.is_translated or (options.redo_fuzzy and not segment.is_reviewed))
        ]

    def slots(self, target: Language) -> list[Slot]:
        return [
            Slot(Markup(each.run(each.source)).text, f"line {each.source.sourceline}", each.context)
            for each in self._open
        ]

    def render(self, target: Language, fillings: Sequence[Filling]) -> bytes:
        marks: dict[Element, dict[str, Element]] = {}
        filled = list(zip(self._open, fillings, strict=True))
        for segment, filling in filled:
            elements: dict[Inline, Element] = {}
            markup = Markup(segment.run(segment.source, elements))
            _fill(_target_of(segment, marks), markup.read(filling), elements)
        # Segments may share their unit's state, so that one to review outweighs the rest.
        for segment, filling in sorted(filled, key=lambda each: not each[1].is_confirmed):
            (_mark_translated if filling.is_confirmed else _mark_for_review)(segment, filling)
        root = self._file.root
        is_version_2 = root.get("version", "").startswith("2")
        for holder in [root] if is_version_2 else root.iterfind("{*}file"):
            name = "trgLang" if is_version_2 else "target-language"
            holder.set(name, holder.get(name) or str(target))
        return self._file.to_bytes()


def _target_of(segment: XliffSegment, marks: dict[Element, dict[str, Element]]) -> Element:
    """The element that takes the translation, made if need be. `marks` remembers each unit's."""
    if segment.target is not None:
        return segment.target
    if local_name(segment.source) != "mrk":
        return _new_target(segment.unit, segment.source)
    (model,) = children(segment.unit, "seg-source")[:1]
    (target,) = children(segment.unit, "target")[:1] or [_new_target(segment.unit, model)]
    if segment.unit not in marks:
        if not segment_marks(target):
            target.text, target[:] = model.text, deepcopy(model)[:]
            for mark in segment_marks(target).values():
                mark.text, mark[:] = None, []
        marks[segment.unit] = segment_marks(target)
    mid = segment.source.get("mid", "")
    if mid in marks[segment.unit]:
        return marks[segment.unit][mid]
    return etree.SubElement(target, segment.source.tag, {"mtype": "seg", "mid": mid})


def _new_target(unit: Element, source: Element) -> Element:
    """In its place in the schema's order, and indented like the source."""
    target = etree.Element(etree.QName(etree.QName(source).namespace, "target"))
    if space := source.get(XML_SPACE):
        target.set(XML_SPACE, space)
    before = (children(unit, "seg-source") or [source])[0]
    previous = before.getprevious()
    before.addnext(target)
    target.tail = before.tail
    before.tail = next(before.iterancestors()).text if previous is None else previous.tail
    return target


def _fill(target: Element, run: list[str | Inline], elements: dict[Inline, Element]) -> None:
    target.text, target[:] = None, []
    path = [target]
    for part in run:
        parent = path[-1]
        if isinstance(part, str):
            append_text(parent, part)
        elif elements[part].tag == PROTECTED:
            parent.extend(deepcopy(elements[part])[:])
        elif part.role == "alone" or local_name(elements[part]) not in CONTAINERS:
            parent.append(deepcopy(elements[part]))
            parent[-1].tail = None
        elif part.role == "open":
            path.append(etree.SubElement(parent, elements[part].tag, dict(elements[part].items())))
        else:
            path.pop()


def _mark_translated(segment: XliffSegment, _: Filling) -> None:
    status = segment.status
    if status is None:
        (target,) = segment.unit.findall("{*}target")[:1]
        target.set("state", "translated")
        target.attrib.pop("state-qualifier", "")
        segment.unit.attrib.pop("approved", "")
    elif local_name(status) == "segment":
        status.set("state", "translated")
        status.attrib.pop("subState", "")
    else:
        status.attrib.pop("percent", "")
        status.attrib.update({"conf": "Translated", "origin": "interactive"})


def _mark_for_review(segment: XliffSegment, filling: Filling) -> None:
    status = segment.status
    if status is None:
        (target,) = segment.unit.findall("{*}target")[:1]
        target.set("state", "needs-review-translation")
        target.set("state-qualifier", "leveraged-tm" if filling.is_from_memory else "mt-suggestion")
        if segment.unit.get("approved"):
            segment.unit.set("approved", "no")
    elif local_name(status) == "segment":
        status.set("state", "initial")
        status.set("subState", NEEDS_REVIEW)
    else:
        status.attrib.pop("percent", "")
        status.attrib.update({"conf": "Draft", "origin": "mt", "origin-system": "Sartor"})
