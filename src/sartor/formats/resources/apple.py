"""Apple's .strings and .stringsdict."""

import html
import re
from functools import partial

from sartor.formats.plurals import CATEGORIES
from sartor.formats.resources.tree import Member, ParseError, PluralForm, Value, separator_at
from sartor.formats.resources.xml_spans import Node, escaped, parse_nodes
from sartor.formats.text_files import with_surrogates_joined

_GAP = r"(?:\s|//.*|/\*(?s:.*?)\*/)*+"
_WORD = r'"(?:[^"\\]|\\(?s:.))*+"|[\w$+/:.-]++'
_ENTRY = re.compile(rf"{_GAP}(?P<key>{_WORD}){_GAP}(?:={_GAP}(?P<value>{_WORD}){_GAP})?;")
_ESCAPE = re.compile(r"\\(?:[Uu]([0-9a-fA-F]{1,4})|([0-7]{1,3})|(.))", re.DOTALL)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}
_SPELLINGS = str.maketrans({"\\": "\\\\", '"': '\\"'} | {v: f"\\{k}" for k, v in _LETTERS.items()})


def parse_strings(text: str) -> Member:
    members, done = list[Member](), 0
    while found := _ENTRY.match(text, done):
        name, done = _unquoted(found["key"]), found.end()
        if found["value"]:
            value = Value(*found.span("value"), _unquoted(found["value"]), _quoted)
        else:  # the key is its own value
            value = Value(done - 1, done - 1, name, lambda text: f" = {_quoted(text)}")
        members.append(Member(name, found.start("key"), done, value=value))
    if (rest := re.compile(_GAP).match(text, done)) and rest.end() < len(text):
        raise ParseError('not an entry such as "key" = "text";', rest.end())
    return Member("", 0, len(text), members)


def parse_stringsdict(text: str) -> Member:
    root = parse_nodes(text)
    if [each.tag for each in (root, *root.children)] != ["plist", "dict"]:
        raise ParseError("XML, but not a property list", root.start)
    return _dictionary(text, root.children[0], Member("", 0, len(text)))


def _dictionary(text: str, node: Node, parent: Member) -> Member:
    for key, value in zip(node.children[::2], node.children[1::2], strict=False):
        name = html.unescape(text[key.inner_start : key.inner_end])
        parent.children.append(member := Member(name, key.start, value.end))
        parent.separator = separator_at(text, key.start)
        if value.tag == "dict":
            _dictionary(text, value, member)
        elif value.tag == "string" and value.inner_end < value.end and not name.endswith("TypeKey"):
            raw = re.sub(r"<!\[CDATA\[|\]\]>", "", text[value.inner_start : value.inner_end])
            span = value.inner_start, value.inner_end
            member.value = Value(*span, html.unescape(raw), partial(escaped, file=text))
            member.form = PluralForm(name, key.inner_start) if name in CATEGORIES else None
    return parent


def _unquoted(word: str) -> str:
    def character(found: re.Match[str]) -> str:
        code = int(found[1], 16) if found[1] else int(found[2], 8) if found[2] else None
        return _LETTERS.get(found[3], found[3]) if code is None else chr(code)

    text = _ESCAPE.sub(character, word[1:-1]) if word.startswith('"') else word
    return with_surrogates_joined(text)


def _quoted(text: str) -> str:
    return f'"{text.translate(_SPELLINGS)}"'
