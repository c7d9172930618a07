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
    UNITS,
    XliffSegment,
    languages_at,
    segment_marks,
    segments_of,
)
from sartor.formats.xml import XML_SPACE, Element, XmlFile, append_text, child, local_name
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
        for segment, filling in zip(self._open, fillings, strict=True):
            elements: dict[Inline, Element] = {}
            markup = Markup(segment.run(segment.source, elements))
            _fill(_target_of(segment), markup.read(filling), elements)
            _mark_for_review(segment, filling)
        root = self._file.root
        is_version_2 = root.get("version", "").startswith("2")
        for holder in [root] if is_version_2 else root.iterfind("{*}file"):
            name = "trgLang" if is_version_2 else "target-language"
            holder.set(name, holder.get(name) or str(target))
        return self._file.to_bytes()


def _target_of(segment: XliffSegment) -> Element:
    """The element that takes the translation, made if it is not there."""
    if segment.target is not None:
        return segment.target
    is_marked = local_name(segment.source) == "mrk"
    model = child(segment.unit, "seg-source") if is_marked else segment.source
    assert model is not None
    target = child(segment.unit, "target") if is_marked else None
    if target is None:
        before = child(segment.unit, "seg-source")
        before = model if before is None else before
        target = etree.Element(etree.QName(etree.QName(model).namespace, "target"))
        before.addnext(target)
        target.tail, indent = before.tail, before.getprevious()
        before.tail = (
            indent.tail if indent is not None else next(before.iterancestors()).text
        ) or None
        if space := model.get(XML_SPACE):
            target.set(XML_SPACE, space)
    if not is_marked:
        return target
    if not segment_marks(target):
        target.text, target[:] = model.text, deepcopy(model)[:]
        for mark in segment_marks(target).values():
            mark.text, mark[:] = None, []
    mid = segment.source.get("mid", "")
    if mid not in segment_marks(target):
        etree.SubElement(target, segment.source.tag, {"mtype": "seg", "mid": mid})
    return segment_marks(target)[mid]


def _fill(target: Element, run: list[str | Inline], elements: dict[Inline, Element]) -> None:
    target.text, target[:] = None, []
    path = [target]
    for part in run:
        parent = path[-1]
        if isinstance(part, str):
            append_text(parent, part)
        elif part.role == "alone" or local_name(elements[part]) not in CONTAINERS:
            parent.append(deepcopy(elements[part]))
            parent[-1].tail = None
        elif part.role == "open":
            path.append(etree.SubElement(parent, elements[part].tag, dict(elements[part].items())))
        else:
            path.pop()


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
