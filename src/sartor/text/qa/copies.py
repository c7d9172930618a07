"""Text that a translation has left in the source language. Quoted words and names may stay."""

from collections.abc import Iterator
from itertools import groupby

import regex

from sartor.text.identification import may_be_in
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language
from sartor.text.quotations import find_quotations
from sartor.text.words import without_identifiers

COPIED_RUN = 3  # words; single ones are often the same in two languages

_SOURCE_WORD = regex.compile(r"\w+|\S")
_WORD = regex.compile(r"\w+|[^\w\s-]|(?<!\w)-")  # a hyphen may have joined them: `Skip-to-Main`


def is_mostly_copied(pair: Pair) -> bool:
    """Whether most of the source's ordinary words come back in runs, or make up the translation."""
    marked = _marked(pair)
    ordinary = [is_copied for word, is_copied in marked if _is_ordinary(word)]
    read = {word for word, _ in marked if word.isalpha()} if " " in pair.source.strip() else set()
    written = [word for word in _WORD.findall(pair.target) if word.isalpha()]
    copied = [word for word in written if word in read]
    may_be_a_name = any(map(str.istitle, copied[1:]))
    least = 1 if copied == written and copied[1:] and not may_be_a_name else 2
    is_same = sum(map(str.islower, copied)) >= least and len(copied) > 0.7 * len(written)
    return is_same or sum(ordinary) > max(1, len(ordinary) / 2)


def copied_runs(pair: Pair, language: Language) -> Iterator[str]:
    """In a source in title case, capitals do not show what is a name, but its letters may."""
    marked, written = _marked(pair), set(_WORD.findall(pair.target))
    is_title = not any(_is_ordinary(word) for word, _ in marked)
    for is_copied, group in groupby(marked, lambda each: each[1]):
        run = [word for word, _ in group]
        lower = [word for word in run if word.islower()] if is_copied else []
        if is_title and is_copied and sum(map(str.istitle, run)) > 1:
            is_left = may_be_in(" ".join(run).lower(), language)
        else:  # with a capital, it has become a loanword: `Server-Version`
            is_most = len(run) > 0.6 * len(marked)
            is_left = len(lower if is_most else written.intersection(lower)) > 1
        if is_left:
            yield " ".join(run)


def copied_words(pair: Pair) -> set[str]:
    """In lower case."""
    return set(_WORD.findall(pair.source.lower())) & set(_WORD.findall(pair.target.lower()))


def _marked(pair: Pair) -> list[tuple[str, bool]]:
    """The source's words, each with whether it comes back in a run."""
    source = _SOURCE_WORD.findall(without_identifiers(_unquoted(pair.source)))
    target = _WORD.findall(pair.target.lower())
    runs = {tuple(target[at : at + COPIED_RUN]) for at in range(len(target))}
    copied = {
        at
        for start in range(len(source) - COPIED_RUN + 1)
        if tuple(run := [word.lower() for word in source[start : start + COPIED_RUN]]) in runs
        and all(map(str.isalpha, run))
        for at in range(start, start + COPIED_RUN)
    }
    return [(word, at in copied) for at, word in enumerate(source)]


def _is_ordinary(word: str) -> bool:
    return word.islower() and len(word) > 2


def _unquoted(text: str) -> str:
    """A sentence that is quoted as a whole stays."""
    for each in find_quotations(text):
        if each.opener and each.closer and regex.search(r"\w", text[: each.opener[0]]):
            start, end = each.opener[1], each.closer[0]
            text = text[:start] + " " * (end - start) + text[end:]
    return text
