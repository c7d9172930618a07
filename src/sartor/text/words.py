"""Words, as retrieval and the checks count them."""

import re
from collections.abc import Iterable

import regex

# Scripts written without spaces. Each of their characters counts as a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD = regex.compile(rf"[\w--[{UNSPACED}]]+|\S", regex.VERSION1)
_LATIN_WORD = re.compile(r"\w+|\S")
_BEYOND_LATIN = re.compile(r"[^\t\n\r -~\xa0-\xb1\xb4-\xb8\xbb\xbf-\u024f\u2010-\u2027]")
_IDENTIFIER = re.compile(r"^(?=[!-~]+$)(?:-|.*?(?:[/\\_=$@]|\w[.:]+\w))")
_SPACED_WORD = regex.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_WIDE = re.compile("[^\0-\u2e7f]")
_UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED}]")

UNKNOWN = "\ufffd"  # in a model's output, a character that its vocabulary lacks

Span = tuple[int, int]


def words(text: str) -> list[str]:
    """Words and punctuation marks, in their own case."""
    # The standard library's engine is twice as fast, and agrees wherever there are no marks.
    return (WORD if _BEYOND_LATIN.search(text) else _LATIN_WORD).findall(text)


def spaced_words(text: str) -> list[str]:
    """What spaces set apart, as translators count: a mark belongs to its word."""
    return _SPACED_WORD.findall(text)


def with_plain_apostrophes(text: str) -> str:
    """A source is read alike however they were typed, also where they serve as quotes."""
    return text.replace("’", "'").replace("‘", "'")


def word_spans(text: str) -> list[Span]:
    return [found.span() for found in WORD.finditer(text)]


def without_identifiers(text: str) -> str:
    """With a 0 for each path, address, option or name in a program: they are in no language."""
    return " ".join("0" if _IDENTIFIER.search(run) else run for run in text.split())


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def is_within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def replace_spans(text: str, edits: Iterable[tuple[Span, str]]) -> str:
    """`edits` come in the order of the text."""
    parts: list[str] = []
    done = 0
    for (start, end), replacement in edits:
        parts += text[done:start], replacement
        done = end
    return "".join(parts) + text[done:]


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED_CHARACTER.search(text))


def size(text: str) -> int:
    """A length that compares across scripts: UTF-8 gives a Chinese character three bytes."""
    return len(text) + 2 * len(_WIDE.findall(text))
