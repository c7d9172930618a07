"""The content of an XLIFF source or target: from inline elements to a run, and back."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

from sartor.formats.corpora.xliff_states import MEMOQ
from sartor.formats.inline import Inline, Role, Run
from sartor.formats.xml import XML_SPACE, Element, append_text, inherited, local_name

CONTAINERS = ("g", "pc", "mrk")  # inline elements with text to translate inside

_PROTECTED = "protected-range"  # never written: it only holds a range together
_ROLES: dict[str, Role] = {
    **dict.fromkeys(["bpt", "bx", "sc", "sm"], "open"),
    **dict.fromkeys(["ept", "ex", "ec", "em"], "close"),
}
_ANGULAR_NAME = re.compile(r"[A-Z][A-Z0-9_-]+")
_ANGULAR_TAG = re.compile(r"(START|CLOSE)_([\w-]+?)(?:_\d+)?")  # a number tells like tags apart
_ANGULAR_BLOCK = re.compile(
    r"(?:LINE_BREAK|HORIZONTAL_RULE|(?:START|CLOSE)_(?:PARAGRAPH|HEADING_LEVEL\d|LIST_ITEM"
    r"|(?:UN)?ORDERED_LIST|TABLE_[A-Z_]+|TAG_(?:DIV|SECTION|BLOCKQUOTE|TABLE|D[LTD])))(?:_\d+)?"
)
_INDENT = re.compile(r"(?<![ \t])[ \t]*+\n[ \t]\s*")


class Content:
    """The text as revised: without deletions, and without the marks of insertions and comments."""

    def __init__(self, side: Element, data: dict[str | None, str]) -> None:
        """`data` is the unit's native codes, by their ids."""
        self._data = data
        self._elements: dict[Inline, Element] = {}
        self._seen: Counter[tuple[Role, str]] = Counter()
        self._unclosed: dict[str, list[str]] = {}  # the keys of Angular's start tags, by tag
        keeps_space = inherited(side, XML_SPACE) == "preserve"
        self.run = [
            part if keeps_space or isinstance(part, Inline) else _INDENT.sub(" ", part)
            for part in self._flatten(side)
        ]
        self._set_blocks_apart()

    @property
    def text(self) -> str:
        return "".join(part for part in self.run if isinstance(part, str))

    @property
    def is_empty(self) -> bool:
        return not (self._elements or self.text.strip())

    def write(self, run: Run, target: Element) -> None:
        """Replaces what the target holds with a run that has this content's inline elements."""
        target.text, target[:] = None, []
        path = [target]
        for part in run:
            if isinstance(part, str):
                append_text(path[-1], part)
                continue
            element = self._elements[part]
            if element.tag == _PROTECTED:
                path[-1].extend(deepcopy(element)[:])
            elif part.role == "alone" or local_name(element) not in CONTAINERS:
                path[-1].append(deepcopy(element))
                path[-1][-1].tail = None
            elif part.role == "open":
                path.append(etree.SubElement(path[-1], element.tag, dict(element.items())))
            else:
                path.pop()

    def _flatten(self, parent: Element) -> Iterator[str | Inline]:
        yield parent.text or ""
        for element in _with_protected_ranges(parent):
            name = local_name(element)
            is_protected = element.get("translate") == "no" or element.get("mtype") == "protected"
            if not name or is_deletion(element):
                pass
            elif name not in CONTAINERS or is_protected:
                yield self._code(element)
            elif _is_annotation(element):
                yield from self._flatten(element)
            else:
                start = self._data.get(element.get("dataRefStart"), "")
                end = self._data.get(element.get("dataRefEnd"), "")
                opener = self._noted(element, Inline("open", self._key("open", element), start))
                closer = self._noted(element, Inline("close", opener.key, end))
                yield from [opener, *self._flatten(element), closer]
            yield element.tail or ""

    def _code(self, element: Element) -> Inline:
        native = self._data.get(element.get("dataRef")) or "".join(map(str, element.itertext()))
        role = _ROLES.get(local_name(element), "alone")
        tag = _ANGULAR_TAG.fullmatch(_name(element)) if role == "alone" else None
        if tag and tag[1] == "START":
            role, key = "open", self._key("open", element)
            self._unclosed.setdefault(tag[2], []).append(key)
        elif tag and self._unclosed.get(tag[2]):
            role, key = "close", self._unclosed[tag[2]].pop()
        else:
            key = self._key(role, element)
        return self._noted(element, Inline(role, key, native))

    def _set_blocks_apart(self) -> None:
        """No sentence runs across a line break, and beside such tags HTML shows none."""
        for at, part in enumerate(self.run):
            if isinstance(part, Inline) and _ANGULAR_BLOCK.fullmatch(_name(self._elements[part])):
                before, after = str(self.run[at - 1]).rstrip(), str(self.run[at + 1]).lstrip()
                if part.role != "close" and (before or at > 1):
                    self.run[at - 1] = before + "\n"
                if part.role != "open" and (after or at < len(self.run) - 2):
                    self.run[at + 1] = "\n" + after

    def _key(self, role: Role, element: Element) -> str:
        key = f"{local_name(element) if role == 'alone' else 'pair'} {_name(element)}"
        self._seen[role, key] += 1  # ids can be missing, or repeated
        return f"{key} {self._seen[role, key]}"

    def _noted(self, element: Element, inline: Inline) -> Inline:
        self._elements[inline] = element
        return inline


def is_deletion(element: Element) -> bool:
    """Whether it is a tracked one, of Trados or memoQ."""
    return (
        element.get("mtype") in ("x-sdl-deleted", "x-sdl-feedback-deleted")
        or element.get(f"{MEMOQ}tctype") == "del"
    )


def _is_annotation(element: Element) -> bool:
    """Whether it marks an insertion, a comment or a bookmark, none of which is in the document."""
    kind = element.get("mtype") or element.get("type") or ""
    return local_name(element) == "mrk" and (
        kind.startswith("x-sdl-") or kind in ("x-mq-tc", "comment")
    )


def _name(element: Element) -> str:
    """The same on both sides of a unit. In XLIFF 2, Angular's ids only count the elements."""
    if _ANGULAR_NAME.fullmatch(name := element.get("equiv") or element.get("equivStart") or ""):
        return name
    return next(filter(None, map(element.get, ("startRef", "rid", "id", "mid"))), "")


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
            held = etree.Element(_PROTECTED, id=element.get("id", ""))
            held.extend(map(deepcopy, elements[at : end + 1]))
            held.tail, held[-1].tail = held[-1].tail, None
            element, resume = held, end + 1
        yield element
