"""Cuts HTML into tokens that keep their spelling, as the HTML standard's tokenizer would.

`html.parser` takes quadratic time over unclosed tags, and differs between Python's releases.
Here whatever is unclosed runs to the end of the page, as in a browser, so nothing is read twice.
"""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import regex

SPACE = " \t\r\n\f"
VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())

_ATTRIBUTE = regex.compile(
    rf"""(?P<key>[^{SPACE}/>][^{SPACE}/>=]*+)
    (?:[{SPACE}]*+=[{SPACE}]*+(?P<value>"[^"]*+"?|'[^']*+'?|[^{SPACE}>]*+))?""",
    regex.VERBOSE,
)
_NAME = rf"[a-zA-Z][^{SPACE}/>]*+"
_TOKEN = regex.compile(
    rf"""
      (?P<text>(?:[^<]++|<(?![a-zA-Z/!?]))++)
    | <(?P<slash>/?)(?P<name>{_NAME})
        (?:[{SPACE}]++|/(?!>)|{_ATTRIBUTE.pattern})*+(?P<close>/?>)
    | <!--(?:-?>|.*?--!?>)
    | <!\[CDATA\[.*?\]\]>
    | <\?(?:php\b|=).*?\?>
    | <(?!!--|!\[CDATA\[|\?php\b|\?=|/[a-zA-Z])[!?/][^>]*+>
    | (?P<unclosed>.+)
    """,
    regex.VERBOSE | regex.DOTALL,
)
_RAW_TEXT = {
    name: regex.compile(rf"</{name}[{SPACE}/>]|\Z", regex.IGNORECASE)
    for name in ("script", "style", "textarea")
}
_LONG_NUMBER = regex.compile(r"&#0*+([0-9]{0,8})[0-9]*+(?<=[0-9]{9})")  # `int` has a limit


@dataclass
class Token:
    # "other" is a comment or the like, or a whole element that stays.
    kind: Literal["text", "start", "end", "other", "unclosed"]
    raw: str
    line: int
    name: str = ""

    @cached_property
    def values(self) -> list[regex.Match[str]]:
        """A start tag's attributes that have one, each with the groups `key` and `value`."""
        found = _ATTRIBUTE.finditer(self.raw, 1 + len(self.name)) if self.kind == "start" else ()
        return [each for each in found if each["value"]]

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
        elif name and (found["close"] == ">" or name in VOID):
            token.kind = "start"
        yield token
        if token.kind == "start" and name in _RAW_TEXT:
            end = next(_RAW_TEXT[name].finditer(page, end)).start()
            yield Token("other", page[found.end() : end], line)
        at, line = end, line + page.count("\n", at, end)


def unquoted(attribute: regex.Match[str]) -> str:
    value = attribute["value"]
    return value[1:-1] if value[0] in "\"'" else value


def unescape(raw: str) -> str:
    return html.unescape(_LONG_NUMBER.sub(r"&#0\1", raw))
