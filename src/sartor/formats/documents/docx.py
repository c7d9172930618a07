"""Translates a Word file: its paragraphs, and the text of its charts, diagrams and pictures."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree

from sartor.errors import SartorError
from sartor.formats.documents.document import OpenOptions
from sartor.formats.documents.office_document import Label, Occurrences, OfficeDocument, Text
from sartor.formats.documents.office_drawings import chart_values
from sartor.formats.documents.office_paragraph import DrawingParagraph, Links, Paragraph, is_reading
from sartor.formats.xml import Element, descendants, local_name

_WORD_PART = re.compile(
    r".*(?:word.*\.main|wordprocessingml\.(?:header|footer|footnotes|endnotes))\+xml"
)
_DRAWING_PART = re.compile(r".*\.(?:chart|chartex|chartshapes|diagramData|diagramDrawing)\+xml")
_READABLE = {"docPr": ("title", "descr"), "shape": ("alt",), "textpath": ("string",)}
_LEFT_ALONE = {
    "OLEObject": "embedded objects",
    "objectEmbed": "embedded objects",
    "altChunk": "embedded documents",
    "commentReference": "comments",
}


class DocxDocument(OfficeDocument):
    def __init__(self, path: Path, options: OpenOptions) -> None:
        super().__init__(path)
        package = self._package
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
                for element in descendants(package.root(part), _LEFT_ALONE)
            )
        )

    def _paragraphs(self, parts: list[str]) -> Iterator[Occurrences]:
        for part in parts:
            root, links = self._package.root(part), self._package.links(part)
            elements = list(root.iter(etree.QName(etree.QName(root).namespace, "p").text))
            for number, element in enumerate(elements, 1):
                if (paragraph := Paragraph(element, links)).has_words:
                    yield Occurrences.of(paragraph, part, f"{Path(part).stem}, paragraph {number}")

    def _rest(self, parts: list[str]) -> Iterable[Occurrences]:
        """One unit for each text, so that a diagram agrees with the drawing that is kept of it."""
        found: dict[str, Occurrences] = {}
        for part in parts:
            for copy in _other_texts(self._package.root(part), self._package.links(part)):
                if copy.has_words and copy.text in found:
                    found[copy.text].copies.append((part, copy))
                elif copy.has_words:
                    found[copy.text] = Occurrences.of(copy, part, Path(part).stem)
        return found.values()


def _other_texts(root: Element, links: Links) -> Iterator[Text]:
    for element in root.iter("{*}p"):
        if "drawingml" in str(element.tag):
            yield DrawingParagraph(element, links)
    for ruby in root.iter("{*}ruby"):
        if not is_reading(ruby):
            yield from (Paragraph(guide, links) for guide in ruby.iterfind("{*}rt"))
    for element in descendants(root, _READABLE):
        yield from (Label(element, attribute) for attribute in _READABLE[local_name(element)])
    yield from map(Label, chart_values(root))
