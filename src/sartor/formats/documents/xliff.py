"""Fills in the targets of an XLIFF file."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path

from lxml import etree

from sartor.errors import SartorError
from sartor.formats.corpora.xliff import (
    UNITS,
    XliffSegment,
    languages_at,
    segment_marks,
    segments_of,
)
from sartor.formats.corpora.xliff_inline import CONTAINERS
from sartor.formats.corpora.xliff_states import ReviewStatus
from sartor.formats.documents.document import OpenOptions, Target, Unit
from sartor.formats.documents.markup import Markup
from sartor.formats.documents.xliff_limits import excesses, limits_of
from sartor.formats.inline import generic_names, with_names
from sartor.formats.streams import read_bytes
from sartor.formats.xml import XML_SPACE, Element, XmlFile, children, descendants, local_name
from sartor.text.inline.syntaxes import flags_of_format
from sartor.text.languages import Language

_NOTES = "{*}note", "{*}context"


class XliffDocument:
    def __init__(self, path: Path, options: OpenOptions) -> None:
        self._bytes = read_bytes(path)
        self._file = XmlFile(self._bytes, str(path), options.encoding)
        root = self._file.root
        if local_name(root) != "xliff":
            raise SartorError(f"{path}: XML, but not XLIFF")
        pairs = {languages_at(file) for file in root.iterfind("{*}file")}
        if len(pairs) > 1:
            raise SartorError(f"{path}: its parts are for different languages; split it first")
        self.languages = pairs.pop() if pairs else (None, None)
        self._open: list[XliffSegment] = []
        self._drafts: set[ReviewStatus] = set()  # of the translations that stay, and await review
        for unit in descendants(root, UNITS):
            for segment in segments_of(unit):
                is_draft = segment.is_translated and not segment.is_reviewed
                is_due = not segment.is_translated or (is_draft and options.redo_fuzzy)
                if is_due and _may_be_filled(segment):
                    self._open.append(segment)
                elif is_draft:
                    self._drafts.add(segment.status)

    def units(self, language: Language) -> list[Unit]:
        return list(map(_unit, self._open))

    def render(self, language: Language, targets: Sequence[Target]) -> bytes:
        filled = [each for each in zip(self._open, targets, strict=True) if not each[1].is_withheld]
        self._open, targets = [segment for segment, _ in filled], [target for _, target in filled]
        if not self._open:
            return self._bytes
        marks: dict[Element, dict[str, Element]] = {}
        elements = [_target_of(segment, marks) for segment in self._open]
        for segment, target, element in zip(self._open, targets, elements, strict=True):
            segment.original.write(Markup(segment.original.run).read(target), element)
        for element in dict.fromkeys(segment.unit for segment in self._open):
            _drop_repeated_codes(element)
        for target, warnings in zip(targets, excesses(elements), strict=True):
            target.warnings += warnings
        self._mark(targets)
        self._name_language(language)
        return self._file.to_bytes()

    def _mark(self, targets: Sequence[Target]) -> None:
        """Segments may share their unit's status, and then one to review outweighs the rest."""
        shared: dict[ReviewStatus, list[Target]] = {}
        for segment, target in zip(self._open, targets, strict=True):
            shared.setdefault(segment.status, []).append(target)
        for status, its_targets in shared.items():
            unconfirmed = [each for each in its_targets if not each.is_confirmed]
            if unconfirmed:
                status.mark_for_review(all(each.is_from_memory for each in unconfirmed))
            elif status not in self._drafts:
                status.confirm()
            confidences = (each.confidence for each in unconfirmed if each.confidence is not None)
            status.rate(min(confidences, default=None))

    def _name_language(self, language: Language) -> None:
        root = self._file.root
        is_version_2 = root.get("version", "").startswith("2")
        for holder in [root] if is_version_2 else root.iterfind("{*}file"):
            name = "trgLang" if is_version_2 else "target-language"
            holder.set(name, holder.get(name) or str(language))


def _unit(segment: XliffSegment) -> Unit:
    """The `datatype` of the unit, or of what it lies in, selects its syntaxes."""
    text, source = Markup(segment.original.run).text, segment.source
    datatype = next(filter(None, (each.get("datatype") for each in source.iterancestors())), "")
    notes = ("".join(each.itertext()).strip() for each in segment.unit.iter(*_NOTES))
    return Unit(
        text,
        f"line {source.sourceline}",
        segment.context,
        flags=flags_of_format(datatype, text),
        notes=tuple(filter(None, notes)),
        draft=_draft(segment),
        limits=tuple(limits_of(segment.unit)),
    )


def _draft(segment: XliffSegment) -> str:
    """With the names that the source's codes have."""
    if not (segment.translation and segment.is_translated):
        return ""
    run = segment.translation.run
    return with_names(run, generic_names([segment.original.run, run]))


def _may_be_filled(segment: XliffSegment) -> bool:
    return segment.is_translatable and not segment.is_locked and not segment.original.is_empty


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


def _drop_repeated_codes(unit: Element) -> None:
    """A code that the source has in a segment may have stood beside that in the empty target."""
    for model, target in zip(children(unit, "seg-source"), children(unit, "target"), strict=False):
        inside = {
            _identity(each) for mark in segment_marks(target).values() for each in mark.iter()
        }
        repeated = inside - set(map(_identity, _between_segments(model)))
        for element in list(_between_segments(target)):
            if element.get("id") and _identity(element) in repeated:
                element.tag = "unwrap" if local_name(element) in CONTAINERS else "drop"
        etree.strip_tags(target, "unwrap")
        etree.strip_elements(target, "drop", with_tail=False)


def _between_segments(parent: Element) -> Iterator[Element]:
    for element in parent.iterchildren("{*}*"):
        if element.get("mtype") != "seg":
            yield element
            yield from _between_segments(element)


def _identity(code: Element) -> tuple[str, str | None]:
    return local_name(code), code.get("id")
