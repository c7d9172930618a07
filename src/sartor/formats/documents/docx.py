"""Translates a Word file: its paragraphs, and the text of its charts, diagrams and pictures."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from sartor.errors import SartorError
from sartor.formats.documents import chart_workbook
from sartor.formats.documents.document import OpenOptions, Target, Unit
from sartor.formats.documents.docx_paragraph import DrawingParagraph, Paragraph, is_reading
from sartor.formats.documents.office_package import Package
from sartor.formats.streams import read_bytes
from sartor.formats.xml import NOT_IN_XML, Element, local_name
from sartor.text.languages import Language

_WORD_PART = re.compile(
    r".*(?:word.*\.main|wordprocessingml\.(?:header|footer|footnotes|endnotes))\+xml"
)
_DRAWING_PART = re.compile(r".*\.(?:chart|chartex|chartshapes|diagramData|diagramDrawing)\+xml")
_READABLE = {"docPr": ("title", "descr"), "shape": ("alt",), "textpath": ("string",)}
_NUMBERS = ("{*}numCache", "{*}numLit", "{*}numDim")  # of a chart, where `1E-3` is no word
_LEFT_ALONE = {
    "OLEObject": "embedded objects",
    "objectEmbed": "embedded objects",
    "altChunk": "embedded documents",
    "commentReference": "comments",
}


class _Label:
    """Text without formatting: an element's own, or one of its attributes."""

    def __init__(self, element: Element, attribute: str | None = None) -> None:
        self._element, self._attribute = element, attribute
        self.text = (element.get(attribute) if attribute else element.text) or ""
        self.has_words = any(map(str.isalpha, self.text))

    def rewrite(self, target: Target) -> None:
        self.text = NOT_IN_XML.sub(" ", target.text)
        if self._attribute:
            self._element.set(self._attribute, self.text)
        else:
            self._element.text = self.text


class _Occurrences(NamedTuple):
    unit: Unit
    copies: list[tuple[str, Paragraph | _Label]]  # each with its part


class DocxDocument:
    languages: tuple[Language | None, Language | None] = (None, None)

    def __init__(self, path: Path, options: OpenOptions) -> None:
        self._package = package = Package(read_bytes(path), str(path))
        words = [
            part
            for part in package.parts
            if _WORD_PART.fullmatch(package.types.get(part, "")) or part == "word/document.xml"
        ]
        if not words:
            raise SartorError(f"{path}: an Office file, but not Word's")
        drawings = [
            part for part in package.parts if _DRAWING_PART.fullmatch(package.types.get(part, ""))
        ]
        # The rest comes last, since a client may hold a job with only the paragraphs' numbers.
        self._occurrences = [*self._paragraphs(words), *self._rest([*words, *drawings])]
        self.notices = list(
            dict.fromkeys(
                (Path(part).stem, f"{_LEFT_ALONE[local_name(element)]} are not translated")
                for part in words
                for element in package.root(part).iter(*(f"{{*}}{name}" for name in _LEFT_ALONE))
            )
        )

    def units(self, language: Language) -> list[Unit]:
        return [each.unit for each in self._occurrences]

    def render(self, language: Language, targets: Sequence[Target]) -> bytes:
        labels: dict[str, dict[str, str]] = {}  # of each changed part, with their translations
        for each, target in zip(self._occurrences, targets, strict=True):
            for part, copy in each.copies if target.text != each.unit.text else ():
                copy.rewrite(target)
                labels.setdefault(part, {})
                if isinstance(copy, _Label):
                    labels[part][each.unit.text] = copy.text
        for part, names in labels.items():
            self._package.save(part)
            if names and (data := self._package.root(part).find(".//{*}externalData")) is not None:
                self._rename_data(part, data, names)
        return self._package.to_bytes()

    def _paragraphs(self, parts: list[str]) -> Iterator[_Occurrences]:
        for part in parts:
            root = self._package.root(part)
            elements = list(root.iter(etree.QName(etree.QName(root).namespace, "p").text))
            for number, paragraph in enumerate(map(Paragraph, elements), 1):
                if paragraph.has_words:
                    place = f"{Path(part).stem}, paragraph {number}"
                    yield _Occurrences(
                        Unit(paragraph.text, place, is_prose=True), [(part, paragraph)]
                    )

    def _rest(self, parts: list[str]) -> Iterable[_Occurrences]:
        """One unit for each text, so that a diagram agrees with the drawing that is kept of it."""
        found: dict[str, _Occurrences] = {}
        for part in parts:
            for copy in _other_texts(self._package.root(part)):
                if copy.has_words:
                    unit = Unit(copy.text, Path(part).stem, is_prose=True)
                    found.setdefault(copy.text, _Occurrences(unit, [])).copies.append((part, copy))
        return found.values()

    def _rename_data(self, chart: str, data: Element, names: dict[str, str]) -> None:
        try:
            if not (workbook := self._package.related(chart, data)):
                raise SartorError("its workbook is another file")
            self._package.save(
                workbook, chart_workbook.renamed(self._package.parts[workbook], names)
            )
        except SartorError as error:
            notice = f"the chart's names will change back when its data is edited ({error})"
            self.notices.append((Path(chart).stem, notice))


def _other_texts(root: Element) -> Iterator[Paragraph | _Label]:
    for element in root.iter("{*}p"):
        if "drawingml" in str(element.tag):
            yield DrawingParagraph(element)
    for ruby in root.iter("{*}ruby"):
        yield from map(Paragraph, [] if is_reading(ruby) else ruby.iterfind("{*}rt"))
    for element in root.iter(*(f"{{*}}{name}" for name in _READABLE)):
        yield from (_Label(element, attribute) for attribute in _READABLE[local_name(element)])
    if local_name(root) == "chartSpace":
        for element in root.iter("{*}v", "{*}pt"):
            if next(element.iterancestors(*_NUMBERS), None) is None:
                yield _Label(element)
