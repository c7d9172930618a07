"""One paragraph of Word or of a drawing as a segment with inline elements, and back.

Its most used formatting is taken as plain, and other formatting becomes a pair of tags. A link is
a pair too, and a field such as a page number is a placeholder. What has a place but no words
(a bookmark, a picture, a note's mark) is an empty pair, which the model never sees. If it
parts the words, as a page break does, the pair holds a tab, which no sentence runs across.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice
from typing import Literal

import regex
from lxml import etree

from sartor.formats.documents.document import Target
from sartor.formats.documents.markup import Markup
from sartor.formats.inline import Inline
from sartor.formats.xml import XML_SPACE, Element, child, children, local_name

_WRAPPERS = "hyperlink ins moveTo smartTag sdt sdtContent customXml bdo dir".split()
_PROPERTIES = ("pPr", "rPr", "sdtPr", "sdtEndPr", "smartTagPr", "customXmlPr", "endParaRPr")
_STALE = ("proofErr", "lastRenderedPageBreak", "softHyphen")  # they describe the old words
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SEPARATORS = ("br", "ptab")  # where no character stands for them
_UNSEEN = ("lang", "noProof", "altLang", "dirty", "err", "smtClean")  # properties that do not show
_VALUES = ("fldSimple", "oMath", "fld")
_IDENTIFYING = ("id", "name", "anchor", "type", "instr", "font", "char")  # attributes

Look = tuple[object, ...]
Links = Mapping[str, str]  # a part's relationships: the target of each id


@dataclass
class Node:
    kind: Literal["text", "wrapper", "value", "anchor"]
    elements: list[Element]
    text: str = ""
    style: "Style | None" = None  # of the run that holds the text
    children: list["Node"] = field(default_factory=list)

    @property
    def look(self) -> Look:
        return self.style.look if self.style else ()

    @property
    def is_separator(self) -> bool:
        return self.kind == "anchor" and any(local_name(e) in _SEPARATORS for e in self.elements)

    def describe(self, links: Links) -> str:
        """What a tag stands for, in terms that no translation changes."""
        if self.kind == "text":
            return self.style.describe(links) if self.look and self.style else "plain"
        words = []
        for element in self.elements:
            # A field's result is left out, as it changes when it is updated.
            if (name := local_name(element)) not in ("t", "fldChar", "instrText"):
                words += [name, *_attributes(element, links, _IDENTIFYING)]
            if name in ("instrText", "oMath", "m"):
                words += "".join(element.itertext()).split()
        return " ".join(words) or "field"


@dataclass
class Style:
    properties: Element

    @cached_property
    def look(self) -> Look:
        """Word has its properties in elements, and a drawing has most of them in attributes."""
        own = [item for item in sorted(self.properties.items()) if item[0] not in _UNSEEN]
        shown = (e for e in self.properties.iterdescendants() if local_name(e) not in _UNSEEN)
        return (*own, *((each.tag, *sorted(each.items())) for each in shown))

    def describe(self, links: Links) -> str:
        words = _attributes(self.properties, links)
        for each in self.properties.iterdescendants("{*}*"):
            if local_name(each) not in _UNSEEN:
                words += [local_name(each), *_attributes(each, links)]
        return " ".join(words)

    @cached_property
    def is_raised(self) -> bool:
        """Or lowered."""
        has_offset = self.properties.get("baseline", "0") not in ("0", "0%")
        aligned = child(self.properties, "vertAlign")
        return has_offset or (aligned is not None and "baseline" not in aligned.values())


class Paragraph:
    def __init__(self, element: Element, links: Links) -> None:
        self._element, self._links = element, links
        self._namespace = etree.QName(element).namespace
        self._nodes: dict[str, Node] = {}
        self._plain: dict[Element, Node] = {}  # by container
        run = list(self._flatten(element, self._read()))
        self.has_words = any(isinstance(part, str) and any(map(str.isalnum, part)) for part in run)
        self._markup = Markup(run)
        self.text, self.tags = self._markup.text, self._markup.tags

    def rewrite(self, target: Target) -> None:
        # Anchors keep their order, or a bookmark could end before it starts.
        anchors = (node for node in self._nodes.values() if node.kind == "anchor")
        # What is used again never leaves the tree: lxml takes quadratic time to detach a branch.
        old = etree.SubElement(self._element, "old")
        _empty(self._element, old)
        path = [(self._element, self._plain.get(self._element))]
        tab = ""  # that stands for the separator just written
        for part in self._markup.read(target):
            container, style = path[-1]
            if isinstance(part, str):
                if text := part.removeprefix(tab):
                    container.append(self._run(text, style))
                continue
            node = self._nodes[part.key]
            tab = "\t" * (part.role == "open" and node.is_separator)
            if part.role == "close":
                path.pop()
            elif node.kind == "value":
                _move(node.elements, container)
            elif node.kind == "anchor":
                _move(next(anchors).elements, container)
                path.append(path[-1])
            elif node.kind == "wrapper":
                _move(node.elements[:1], container)
                _empty(inner := node.elements[-1], old)
                path.append((inner, self._plain.get(inner, style)))
            else:
                path.append((container, node))
        old.clear()
        self._element.remove(old)

    def _read(self) -> list[Node]:
        return _fields_folded(list(_read(self._element)))

    def _plain_look(self, texts: list[Node]) -> Look:
        sizes: Counter[Look] = Counter()
        for node in texts:  # in `1st`, it is not the ending that is plain
            sizes[node.look] += 0 if node.style and node.style.is_raised else len(node.text)
        return sizes.most_common(1)[0][0]

    def _flatten(self, container: Element, nodes: list[Node]) -> Iterator[str | Inline]:
        if texts := [node for node in nodes if node.kind == "text"]:
            look = self._plain_look(texts)
            self._plain[container] = next(node for node in texts if node.look == look)
        for node in _merged(nodes):
            if node.kind == "text" and node.look == self._plain[container].look:
                yield node.text
                continue
            key = str(len(self._nodes))
            self._nodes[key], name = node, node.describe(self._links)
            if node.kind == "value":
                yield Inline("alone", key, f"<{name}/>")
                continue
            yield Inline("open", key, f"<{name}>")
            yield from (
                self._flatten(node.elements[-1], node.children)
                if node.children
                else ["\t" if node.is_separator else node.text]
            )
            yield Inline("close", key, f"</{name}>")

    def _run(self, text: str, style: Node | None) -> Element:
        run = etree.Element(etree.QName(self._namespace, "r"))
        if style and style.style:
            run.append(deepcopy(style.style.properties))
        self._fill(run, text)
        return run

    def _fill(self, run: Element, text: str) -> None:
        for piece in filter(None, re.split(r"([\t\n])", text)):
            name = {"\t": "tab", "\n": "br"}.get(piece, "t")
            element = etree.SubElement(run, etree.QName(self._namespace, name))
            if name == "t":
                element.text = piece
                element.set(XML_SPACE, "preserve")


class DrawingParagraph(Paragraph):
    """In a chart or a diagram, where a run has just text, and a break lies between runs."""

    def rewrite(self, target: Target) -> None:
        super().rewrite(target)
        self._element.extend(children(self._element, "endParaRPr"))

    def _fill(self, run: Element, text: str) -> None:
        etree.SubElement(run, etree.QName(self._namespace, "t")).text = text.replace("\n", " ")


class BaseStyleParagraph(Paragraph):
    """Takes as plain the formatting that all other adds to, if there is one.

    Unlike the most used formatting, that is the same in a translation.
    """

    def _plain_look(self, texts: list[Node]) -> Look:
        looks = {node.look for node in texts if any(map(str.isalnum, node.text))}
        least = min(looks, key=len, default=())
        is_base = looks and all(map(set(least).issubset, looks))
        return least if is_base else super()._plain_look(texts)


class ShapeParagraph(BaseStyleParagraph, DrawingParagraph):
    """On a slide or a sheet. An equation is a word of its sentence."""

    def _read(self) -> list[Node]:
        nodes = super()._read()
        for node in nodes:
            if local_name(node.elements[0]) in ("m", "AlternateContent"):
                node.kind = "value"
        # PowerPoint often begins to say `baseline="0"` in the middle of a sentence.
        styles = [node.style for node in nodes if node.style]
        if any("baseline" not in style.properties.attrib for style in styles):
            for style in styles:
                if style.properties.get("baseline") in ("0", "0%"):
                    style.properties = deepcopy(style.properties)
                    del style.properties.attrib["baseline"]
        return nodes


def is_reading(ruby: Element) -> bool:
    """Ruby over Chinese characters says how they sound, which is of no use over other words."""
    base = "".join(each.text or "" for each in ruby.iterfind("{*}rubyBase//{*}t"))
    return bool(regex.search(r"\p{Han}", base))


def _attributes(element: Element, links: Links, only: Iterable[str] | None = None) -> list[str]:
    """A link is told by its target, as Office numbers the ids anew when it saves."""
    found = []
    for qualified, value in element.items():
        namespace, _, name = qualified.rpartition("}")
        if name not in _UNSEEN and (only is None or name in only):
            is_link = namespace.endswith("/relationships")
            found.append(f'{name}="{links.get(value, value) if is_link else value}"')
    return sorted(found)


def _read(container: Element) -> Iterator[Node]:
    for element in container:
        name = local_name(element)
        if name == "r":
            yield from _read_run(element)
        elif name in _WRAPPERS:
            yield Node("wrapper", [element], children=_fields_folded(list(_read(element))))
        elif name not in (*_PROPERTIES, *_STALE):
            yield Node("value" if name in _VALUES else "anchor", [element])


def _read_run(run: Element) -> Iterator[Node]:
    properties = child(run, "rPr")
    style = None if properties is None else Style(properties)
    for element in run:
        name = local_name(element)
        if name == "t":
            yield Node("text", [element], element.text or "", style)
        elif name in _CHARACTERS and not element.attrib:
            yield Node("text", [element], _CHARACTERS[name], style)
        elif name == "ruby" and (base := child(element, "rubyBase")) is not None:
            if is_reading(element):
                yield from _read(base)
            else:
                yield Node("wrapper", [element, base], children=_fields_folded(list(_read(base))))
        elif name not in (*_PROPERTIES, *_STALE):
            yield Node("value" if name == "sym" else "anchor", [element])


def _fields_folded(nodes: list[Node]) -> list[Node]:
    """A field's marks, instruction and result become one value, unless the result is link text."""
    spans: list[tuple[int, int]] = []
    starts: list[int] = []
    last_link = -1
    instruction = ""  # its end, as Word may cut a word in two
    for index, node in enumerate(nodes):
        element = node.elements[0]
        if local_name(element) == "instrText":
            instruction = instruction[-8:] + (element.text or "")
        if node.kind == "wrapper" or "HYPERLINK" in instruction:
            last_link, instruction = index, ""
        kind = next((v for name, v in element.items() if name.endswith("fldCharType")), None)
        if kind == "begin":
            starts.append(index)
        elif kind == "end" and starts and (start := starts.pop()) > last_link:
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, index + 1))
    folded: list[Node] = []
    done = 0
    for start, end in spans:
        folded += nodes[done:start]
        folded.append(Node("value", [e for each in nodes[start:end] for e in each.elements]))
        done = end
    return folded + nodes[done:]


def _merged(nodes: list[Node]) -> Iterator[Node]:
    """Word cuts text into runs wherever it was edited."""
    for (kind, _), group in groupby(nodes, key=lambda node: (node.kind, node.look)):
        alike = list(group)
        if kind == "text":
            yield Node(kind, [], "".join(node.text for node in alike), alike[0].style)
        elif kind == "anchor":
            yield Node(kind, [element for node in alike for element in node.elements])
        else:
            yield from alike


def _move(elements: list[Element], container: Element) -> None:
    """A run's child gets a run of its own. It is not copied, as it may hold paragraphs."""
    for element in elements:
        parent = element.getparent()
        if parent is not None and local_name(parent) == "r":
            properties = [deepcopy(e) for e in islice(parent, 1) if local_name(e) == "rPr"]
            etree.SubElement(container, parent.tag).extend([*properties, element])
        else:
            container.append(element)


def _empty(container: Element, into: Element) -> None:
    into.extend([e for e in container if e is not into and local_name(e) not in _PROPERTIES])
