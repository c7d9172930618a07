"""A user's own codes: patterns, and terms that are not to be translated."""

from collections.abc import Sequence
from functools import cached_property

import regex

from sartor.errors import SartorError
from sartor.text.inline.syntaxes import Syntax
from sartor.text.words import UNSPACED, Span

_LETTER = rf"(?![{UNSPACED}])\w"


class Protected(Syntax):
    """Its `literal` is a pattern as the user wrote it, with its own flags and numbered groups."""

    @cached_property
    def pattern(self) -> "regex.Pattern[str]":
        return regex.compile(f"(?:{self.literal})(?<=(?P<literal>(?s:.)))")

    def spans(self, text: str) -> list[Span]:
        return [found.span() for found in self.pattern.finditer(text) if found[0]]


def protected(patterns: Sequence[str], terms: Sequence[str]) -> tuple[Protected, ...]:
    """A term counts as a whole word, in its own letter case."""
    if terms:
        either = "|".join(map(regex.escape, sorted(terms, key=len, reverse=True)))
        patterns = [*patterns, f"(?<!{_LETTER})(?:{either})(?!{_LETTER})"]
    return tuple(Protected("protected", "", literal=checked(each)) for each in patterns)


def checked(pattern: str) -> str:
    try:
        matches_nothing = regex.compile(pattern).search("")
    except (regex.error, RecursionError) as error:
        raise SartorError(f"{pattern!r} is no regular expression: {error}") from None
    if matches_nothing:
        raise SartorError(f"the pattern {pattern!r} also matches an empty text")
    return pattern
