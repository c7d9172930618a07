"""Android's string resources."""

import html
import re
from collections.abc import Collection, Iterator
from functools import partial

from sartor.errors import SartorError
from sartor.formats.plurals import CATEGORIES
from sartor.formats.resources.tree import Member, ParseError, PluralForm, Value, separator_at
from sartor.formats.resources.xml_spans import TAG, Node, escaped, parse_nodes
from sartor.formats.text_files import with_surrogates_joined

_CDATA = r"<!\[CDATA\[(?P<data>(?s:.*?))\]\]>"
_ENTITY = r"&(?!(?:amp|lt|gt|quot|apos);)[\w.-]+;"  # of the file's own
_PIECE = re.compile(rf"{_CDATA}|<!--(?s:.*?)-->|(?P<markup>{TAG}|{_ENTITY})|(?P<text>&?[^<&]*)")
_TOKEN = re.compile(r'\\(u[0-9a-fA-F]{4}|.)|(")|([ \t\r\n]+)|[^\\" \t\r\n]+', re.DOTALL)
_ARGUMENT = re.compile(r"%(\d+\$)?[-#+0,(]*\d*(\.\d+)?[sdfSxc]")
_ESCAPES = {"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t"}
_ROOT = re.compile(r"<resources\b[^<>]*>")
_LISTS = {"plurals": "plurals/", "string-array": "array/"}


class NoResourcesError(ParseError):
    pass


def parse(text: str) -> Member:
    root = parse_nodes(text)
    if root.tag != "resources":
        raise NoResourcesError("XML, but not Android's <resources>", root.start)
    members = [_resource(text, each) for each in root.children]
    for each in members:
        each.is_optional = not (each.value or each.children)
    separator = separator_at(text, members[0].start) if members else ""
    return Member("", 0, len(text), members, separator)


def with_namespaces(text: str, source: str) -> str:
    """A string that is copied from the source may have a prefix that only that declares."""
    if not (own := _ROOT.search(text)) or not (other := _ROOT.search(source)):
        return text
    declared = re.findall(r"""\s(xmlns:([\w.-]+)\s*=\s*["'][^"']*["'])""", other[0])
    needed = (
        each for each, name in declared if f"xmlns:{name}" not in own[0] and f"{name}:" in text
    )
    at = own.start() + len("<resources")
    return text[:at] + "".join(f" {each}" for each in needed) + text[at:]


def _resource(text: str, node: Node) -> Member:
    prefix = "" if node.tag == "string" else _LISTS.get(node.tag, f"{node.tag}/")
    name = " ".join(filter(None, map(node.attributes.get, ("name", "product"))))
    member = Member(prefix + name, node.start, node.end)
    if node.attributes.get("translatable") == "false":
        return member
    if node.tag == "string":
        member.value = _value(text, node)
    for number, item in enumerate(node.children if node.tag in _LISTS else ()):
        quantity = item.attributes.get("quantity")
        each = Member(quantity or str(number), item.start, item.end, value=_value(text, item))
        if quantity in CATEGORIES and each.value:
            at = text.index("quantity", item.start) + len("quantity")
            each.form = PluralForm(quantity, text.index(quantity, at))
        member.children.append(each)
        member.separator = separator_at(text, item.start)
    return member


def _value(text: str, node: Node) -> Value | None:
    """None for a reference to another resource. Real tags stand in the text as they are."""
    raw = text[node.inner_start : node.inner_end]
    if raw.lstrip()[:1] in ("@", "?") or node.inner_end == node.end:
        return None
    if node.attributes.get("translatable") == "false":
        return None
    pieces = list(_PIECE.finditer(raw.strip(" \t\r\n")))
    plain = with_surrogates_joined("".join(_unescaped(pieces)))
    markup = {each["markup"] for each in pieces if each["markup"]}
    in_data = not markup and any(each["data"] for each in pieces)
    is_formatted = node.attributes.get("formatted") != "false" and _ARGUMENT.search(plain)
    flags = ("java-printf-format",) * bool(is_formatted)
    return Value(
        node.inner_start, node.inner_end, plain, partial(_spell, text, markup, in_data), flags
    )


def _unescaped(pieces: list[re.Match[str]]) -> Iterator[str]:
    """Android's own escapes come after XML's. Outside quotes, a run of spaces is one."""
    is_quoted = False
    for piece in pieces:
        yield piece["markup"] or ""
        for token in _TOKEN.finditer(piece["data"] or html.unescape(piece["text"] or "")):
            if (letter := token[1]) and len(letter) > 1:
                yield chr(int(letter[1:], 16))
            elif letter:
                yield {"n": "\n", "t": "\t"}.get(letter, letter)
            elif token[2]:
                is_quoted = not is_quoted
            else:
                yield " " if token[3] and not is_quoted else token[0]


def _spell(file: str, markup: Collection[str], in_data: bool, text: str) -> str:
    pattern = "|".join(map(re.escape, markup)) or "(?!)"
    pieces = re.split(f"({pattern})", text)
    for number in range(0, len(pieces), 2):
        piece = re.sub(r"(?<= ) ", r"\\u0020", pieces[number].translate(str.maketrans(_ESCAPES)))
        pieces[number] = piece if in_data else escaped(piece, file)
    spelt = re.sub(r"^(?=[@?])", r"\\", re.sub(r"^ | $", r"\\u0020", "".join(pieces)))
    if in_data:
        return f"<![CDATA[{spelt.replace(']]>', ']]]]><![CDATA[>')}]]>"
    try:
        parse_nodes(f"<a>{re.sub(_ENTITY, '', spelt)}</a>")
    except ParseError:
        raise SartorError("its tags do not nest") from None
    return spelt
