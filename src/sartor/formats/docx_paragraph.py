"""One Word paragraph as a segment with inline elements, and back.

Its most used formatting is taken as plain, and other formatting becomes a pair of tags. A link is
a pair too, and a field such as a page number is a placeholder. What has a place but no words
(a bookmark, a picture, a note's mark) is an empty pair, which the model never sees.
"""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Literal

from lxml import etree

from sartor.formats.document import Filling
from sartor.formats.inline import Inline
from sartor.formats.markup import Markup
from sartor.formats.xml import XML_SPACE, Element, child, local_name

_WRAPPERS = (
    "hyperlink",
    "ins",
    "moveTo",
    "smartTag",
    "sdt",
    "sdtContent",
    "customXml",
    "bdo",
    "dir",
)
_PROPERTIES = ("pPr", "rPr", "sdtPr", "sdtEndPr", "smartTagPr", "customXmlPr")
_STALE = ("proofErr", "lastRenderedPageBreak", "softHyphen")  # they describe the old words
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = ("lang", "noProof")  # run properties that do not show


@dataclass
class _Node:
    kind: Literal["text", "wrapper", "value", "anchor"]
    elements: list[Element]
    text: str = ""
    properties: Element | None = None  # of the run that holds the text
    children: list["_Node"] = field(default_factory=list)

    @property
    def look(self) -> tuple[object, ...]:
        shown = () if self.properties is None else self.properties.iterdescendants()
        return tuple(
            (each.tag, *sorted(each.items())) for each in shown if local_name(each) not in _UNSEEN
        )


class Paragraph:
    def __init__(self, element: Element) -> None:
        self._element = element
        self._namespace = etree.QName(element).namespace
        self._nodes: dict[str, _Node] = {}
        self._plain: dict[Element, _Node] = {}  # by container
        run = list(self._flatten(element, _fields_folded(list(_read(element)))))
        self.has_words = any(isinstance(part, str) and any(map(str.isalnum, part)) for part in run)
        self.markup = Markup(run)

    def rewrite(self, filling: Filling) -> None:
        # Anchors keep their order, or a bookmark could end before it starts.
        anchors = (node for node in self._nodes.values() if node.kind == "anchor")
        _empty(self._element)
        path = [(self._element, self._plain.get(self._element))]
        for part in self.markup.read(filling):
            container, style = path[-1]
            if isinstance(part, str):
                container.append(self._run(part, style))
                continue
            node = self._nodes[part.key]
            if part.role == "close":
                path.pop()
            elif node.kind == "value":
                container.extend(map(_materialise, node.elements))
            elif node.kind == "anchor":
                container.extend(map(_materialise, next(anchors).elements))
                path.append(path[-1])
            elif node.kind == "wrapper":
                (wrapper,) = node.elements
                container.append(_empty(wrapper))
                path.append((wrapper, self._plain.get(wrapper, style)))
            else:
                path.append((container, node))

    def _flatten(self, container: Element, nodes: list[_Node]) -> Iterator[str | Inline]:
        sizes: Counter[tuple[object, ...]] = Counter()
        for node in nodes:
            if node.kind == "text":
                sizes[node.look] += len(node.text)
        for look, _ in sizes.most_common(1):
            self._plain[container] = next(n for n in nodes if n.kind == "text" and n.look == look)
        for node in _merged(nodes):
            if node.kind == "text" and node.look == self._plain[container].look:
                yield node.text
                continue
            key = str(len(self._nodes))
            self._nodes[key] = node
            if node.kind == "value":
                yield Inline("alone", key)
                continue
            yield Inline("open", key)
            yield from (
                self._flatten(node.elements[0], node.children) if node.children else [node.text]
            )
            yield Inline("close", key)

    def _run(self, text: str, style: _Node | None) -> Element:
        run = etree.Element(etree.QName(self._namespace, "r"))
        if style and style.properties is not None:
            run.append(deepcopy(style.properties))
        for piece in filter(None, re.split(r"([\t\n])", text)):
            name = {"\t": "tab", "\n": "br"}.get(piece, "t")
            element = etree.SubElement(run, etree.QName(self._namespace, name))
            if name == "t":
                element.text = piece
                element.set(XML_SPACE, "preserve")
        return run


def _read(container: Element) -> Iterator[_Node]:
    for element in container:
        name = local_name(element)
        if name == "r":
            yield from _read_run(element)
        elif name in _WRAPPERS:
            yield _Node("wrapper", [element], children=_fields_folded(list(_read(element))))
        elif name not in (*_PROPERTIES, *_STALE):
            yield _Node("value" if name in ("fldSimple", "oMath") else "anchor", [element])


def _read_run(run: Element) -> Iterator[_Node]:
    properties = child(run, "rPr")
    for element in run:
        name = local_name(element)
        if name == "t":
            yield _Node("text", [element], element.text or "", properties)
        elif name in _CHARACTERS and not element.attrib:
            yield _Node("text", [element], _CHARACTERS[name], properties)
        elif name not in (*_PROPERTIES, *_STALE):
            yield _Node("value" if name == "sym" else "anchor", [element])


def _fields_folded(nodes: list[_Node]) -> list[_Node]:
    """A field's marks, instruction and result become one value, unless the result is link text."""
    folded: list[_Node] = []
    starts: list[int] = []
    for node in nodes:
        folded.append(node)
        mark = (
            node.elements[0]
            if node.kind == "anchor" and local_name(node.elements[0]) == "fldChar"
            else None
        )
        kind = (
            None
            if mark is None
            else next((v for name, v in mark.items() if name.endswith("fldCharType")), None)
        )
        if kind == "begin":
            starts.append(len(folded) - 1)
        elif kind == "end" and starts:
            inside = folded[(start := starts.pop()) :]
            instruction = "".join(
                e.text or "" for n in inside for e in n.elements if local_name(e) == "instrText"
            )
            if "HYPERLINK" not in instruction and all(each.kind != "wrapper" for each in inside):
                folded[start:] = [_Node("value", [e for each in inside for e in each.elements])]
    return folded


def _merged(nodes: list[_Node]) -> list[_Node]:
    """Word cuts text into runs wherever it was edited."""
    merged: list[_Node] = []
    for node in nodes:
        last = merged[-1] if merged else None
        if last and last.kind == node.kind == "text" and last.look == node.look:
            merged[-1] = _Node("text", [], last.text + node.text, last.properties)
        elif last and last.kind == node.kind == "anchor":
            merged[-1] = _Node("anchor", last.elements + node.elements)
        else:
            merged.append(node)
    return merged


def _materialise(element: Element) -> Element:
    """A run's child goes back in a run of its own. It is moved, as it may hold paragraphs."""
    parent = element.getparent()
    if parent is None or local_name(parent) != "r":
        return element
    run = etree.Element(parent.tag)
    run.extend([*(deepcopy(each) for each in parent if local_name(each) == "rPr"), element])
    return run


def _empty(container: Element) -> Element:
    container[:] = [element for element in container if local_name(element) in _PROPERTIES]
    return container
