"""Cuts HTML into tokens that keep their spelling, as the HTML standard's tokenizer would.

`html.parser` takes quadratic time over unclosed tags, and differs between Python's releases.
Here whatever is unclosed runs to the end of the page, as in a browser, so nothing is read twice.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

SPACE = " \t\r\n\f"
VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())

_KEY = rf"[^{SPACE}/>][^{SPACE}/>=]*+"
_EQUALS = rf"[{SPACE}]*+=[{SPACE}]*+"
_VALUE = rf"""(?:"[^"]*+"?|'[^']*+'?|[^{SPACE}>]*+)"""
_ATTRIBUTE = re.compile(rf"(?P<key>{_KEY})(?:{_EQUALS}(?P<value>{_VALUE}))?")
_TOKEN = re.compile(
    rf"""
      (?P<text>(?!<[a-zA-Z/!?]).+?(?=<[a-zA-Z/!?]|\Z))
    | <(?P<slash>/?)(?P<name>[a-zA-Z][^{SPACE}/>]*+)
        (?:[{SPACE}/]++|{_KEY}(?:{_EQUALS}{_VALUE})?)*+>
    | <!--(?:-?>|.*?--!?>)
    | <!\[CDATA\[.*?\]\]>
    | <\?(?:php\b|=).*?\?>
    | <(?!!--|!\[CDATA\[|\?php\b|\?=|/[a-zA-Z])[!?/][^>]*+>
    | (?P<unclosed>.+)
    """,
    re.VERBOSE | re.DOTALL,
)
_RAW_TEXT = {
    name: re.compile(rf"</{name}[{SPACE}/>]|\Z", re.IGNORECASE)
    for name in ("script", "style", "textarea")
}
_LONG_NUMBER = re.compile(r"&#0*+([0-9]{0,8})[0-9]*+(?<=[0-9]{9})")  # `int` has a limit


@dataclass
class Token:
    # "other" is a comment or the like, or a whole element that stays.
    kind: Literal["text", "start", "end", "other", "unclosed"]
    raw: str
    line: int
    name: str = ""

    @cached_property
    def values(self) -> list[re.Match[str]]:
        """A start tag's attributes that have one, each with the groups `key` and `value`."""
        found = _ATTRIBUTE.finditer(self.raw, 1 + len(self.name)) if self.kind == "start" else ()
        return [each for each in found if each["value"]]

    @property
    def closes_itself(self) -> bool:
        """In `<a href=a/>`, the slash is part of the value."""
        return self.raw.endswith("/>") and all(v.end() < len(self.raw) - 1 for v in self.values)

    def get(self, key: str) -> str:
        return next((unquoted(each) for each in self.values if each["key"].lower() == key), "")


def tokens_of(page: str) -> Iterator[Token]:
    at, line = 0, 1
    while found := _TOKEN.match(page, at):
        end, name = found.end(), (found["name"] or "").lower()
        token = Token("other", found[0], line, name)
        if found["text"] or found["unclosed"]:
            token.kind = "text" if found["text"] else "unclosed"
        elif found["slash"]:
            token.kind = "end"
        elif name:
            token.kind = "start"
            if name not in VOID and token.closes_itself:
                token.kind, token.values = "other", []
        yield token
        if token.kind == "start" and name in _RAW_TEXT:
            end = next(_RAW_TEXT[name].finditer(page, end)).start()
            yield Token("other", page[found.end() : end], line)
        at, line = end, line + page.count("\n", at, end)


def unquoted(attribute: re.Match[str]) -> str:
    value = attribute["value"]
    return value[1:-1] if value[0] in "\"'" else value


def unescape(raw: str) -> str:
    return html.unescape(_LONG_NUMBER.sub(r"&#0\1", raw))
