"""Words, as retrieval and the checks count them."""

import re
from itertools import pairwise

import regex
from rapidfuzz.distance import Levenshtein

# Scripts written without spaces. Each of their characters counts as a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD = regex.compile(rf"[\w--[{UNSPACED}]]+|\S", regex.VERSION1)
_LATIN_WORD = re.compile(r"\w+|\S")
_BEYOND_LATIN = re.compile(r"[^\t\n\r -~\xa0-\xb1\xb4-\xb8\xbb\xbf-\u024f\u2010-\u2027]")
_UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED}]")

UNKNOWN = "\ufffd"  # in a model's output, a character that its vocabulary lacks

Span = tuple[int, int]


def words(text: str) -> list[str]:
    """Words and punctuation marks, in their own case."""
    # The standard library's engine is twice as fast, and agrees wherever there are no marks.
    return (WORD if _BEYOND_LATIN.search(text) else _LATIN_WORD).findall(text)


def word_spans(text: str) -> list[Span]:
    return [found.span() for found in WORD.finditer(text)]


def differences(first: str, second: str) -> list[tuple[str, str]]:
    """Both texts in stretches of words, side by side. Where they agree, both are the first's."""
    pieces = []
    for text in (first, second):  # words, each with the space before it
        ends = [0, *(end for _, end in word_spans(text))]
        pieces.append([text[start:end] for start, end in pairwise(ends)])
    stretches = []
    for edit in Levenshtein.opcodes(*([piece.strip() for piece in side] for side in pieces)):
        own = "".join(pieces[0][edit.src_start : edit.src_end])
        other = "".join(pieces[1][edit.dest_start : edit.dest_end])
        stretches.append((own, own if edit.tag == "equal" else other))
    return stretches


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED_CHARACTER.search(text))


def size(text: str) -> int:
    """A length that compares across scripts: UTF-8 gives a Chinese character three bytes."""
    return sum(3 if ord(character) >= 0x2E80 else 1 for character in text)
