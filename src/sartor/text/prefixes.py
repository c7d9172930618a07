"""Continues what a translator has typed with the rest of a translation that need not start so."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from sartor.text.inline.codes import Code, Kind, fill_codes, find_codes, replace_codes
from sartor.text.inline.syntaxes import Syntaxes
from sartor.text.terms.inflection import fold
from sartor.text.words import WORD

WINDOW = 60  # typed words that are compared; the ones before are taken to match
_QUOTES = dict.fromkeys("„“”«»‚‘'", '"')
_UNFINISHED = 2  # edits that it counts as, if no word goes on from what is typed


class Rest(NamedTuple):
    text: str
    edits: int  # in words, between the prefix and what the translation has before its rest
    start: int


def rest_after(prefix: str, translation: str) -> Rest:
    """A null character in either is passed over."""
    typed, found = (
        [each for each in WORD.finditer(text) if each[0] != "\0"] for text in (prefix, translation)
    )
    is_unfinished = bool(typed) and typed[-1].end() == len(prefix) and prefix[-1].isalnum()
    last = fold(typed[-1][0]) if is_unfinished else ""
    skipped = min(max(0, len(typed) - WINDOW), len(found))
    wanted, keys = (
        [_QUOTES.get(w[0], fold(w[0])) for w in side[skipped:]] for side in (typed, found)
    )
    options = []
    for count in range(min(len(keys), len(wanted) + WINDOW) + 1):
        end = found[skipped + count - 1].end() if skipped + count else 0
        edits = Levenshtein.distance(wanted, keys[:count]) + _UNFINISHED * is_unfinished
        if last and count and keys[count - 1].startswith(last):
            edits = Levenshtein.distance(wanted[:-1], keys[: count - 1])
            end = found[skipped + count - 1].start() + len(last)
        has_same_end = bool(count and wanted) and keys[count - 1] == wanted[-1]
        options.append((edits, not has_same_end, abs(count - len(wanted)), end))
    edits, *_, start = min(options)
    rest = translation[start:]
    if not prefix or prefix[-1].isspace():
        rest = rest.lstrip(" \xa0\u202f" + "\n" * prefix.endswith("\n"))
    elif rest[:1].isalpha() and not start:
        rest = f" {rest}"
    return Rest(rest, edits, len(translation) - len(rest))


def continued(prefix: str, translation: str, wanted: Sequence[Code], syntaxes: Syntaxes) -> Rest:
    """The rest has each of the `wanted` codes that the prefix lacks, and no other of them."""
    known = {code.text for code in wanted}
    codes = [code for code in find_codes(translation, syntaxes) if code.text in known]
    if translation.startswith(prefix):
        found = Rest("", 0, len(prefix))
    else:
        tags = [code for code in codes if code.is_paired]
        found = rest_after(without_tags(prefix, wanted, "\0"), fill_codes(translation, tags, "\0"))
    inside = [code for code in codes if code.start < found.start < code.end]
    start = inside[0].end if inside else max(0, found.start)
    begun = prefix + " " * (found.start < 0)
    begun += translation[found.start : start] if inside and translation.startswith(prefix) else ""
    due = Counter(code.text for code in wanted) - typed_codes(begun, wanted)
    later = Counter(code.text for code in codes if code.start >= start)
    repeated, passed, lost = later - due, list[Code](), due - later
    for code in reversed([code for code in codes if code.start < start]):
        if lost[code.text] > 0:
            lost[code.text] -= 1
            passed.insert(0, code)
    edits = []
    for code in (code for code in codes if code.start >= start):
        repeated[code.text] -= 1
        edits += [(code._replace(start=code.start - start), "")] * (repeated[code.text] >= 0)
    rest = replace_codes(translation[start:], edits)
    word, middle, stop = regex.fullmatch(r"(?s)(\w*)(.*?)([.!?:…。]*\s*)", rest).groups()  # type: ignore[union-attr]
    missing = "".join(f" {text}" for text in lost.elements())
    # What the translator has passed over goes around the next word, or after it.
    opening = "".join(code.text for code in passed if code.kind is Kind.OPEN)
    closing = "".join(" " * (not c.is_paired) + c.text for c in passed if c.kind is not Kind.OPEN)
    word = word + opening if begun[-1:].isalnum() else opening + word
    rest = begun[len(prefix) :] + word + closing + middle + missing + stop
    return Rest(rest.lstrip(" ") if prefix.endswith(" ") else rest, found.edits, start)


def typed_codes(prefix: str, wanted: Sequence[Code]) -> Counter[str]:
    """By their texts, since half a pair of tags would not be read as a tag."""
    return Counter(any_of(code.text for code in wanted).findall(prefix))


def without_tags(prefix: str, wanted: Sequence[Code], filler: str = "") -> str:
    tags = {code.text for code in wanted if code.is_paired}
    codes = any_of(code.text for code in wanted)
    return codes.sub(lambda e: filler * len(e[0]) if e[0] in tags else e[0], prefix)


def any_of(texts: Iterable[str]) -> "regex.Pattern[str]":
    """Of two that start at one place, it finds the longer."""
    longest_first = sorted(set(filter(None, texts)), key=len, reverse=True)
    return regex.compile("|".join(map(regex.escape, longest_first)) or "(?!)")
