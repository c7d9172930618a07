"""A source term, and how it must and must not be translated."""

from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from sartor.text.languages import Languages
from sartor.text.terms.inflection import declined, occurrences
from sartor.text.terms.paradigms import paradigms_of
from sartor.text.words import UNSPACED, Span, is_unspaced, replace_spans, words

# A settled term is the memory's own usual translation.
Authority = Literal["glossary", "correction", "settled"]

# Korean joins its particles to a word.
_IN_WORD = rf"(?![{UNSPACED}\p{{Hangul}}])[\p{{L}}\d]"


class Term(NamedTuple):
    source: str
    targets: tuple[str, ...]  # any will do, the first is preferred; none if it is only `avoided`
    is_english: bool = True  # of the source, which decides what endings it may take
    avoided: tuple[str, ...] = ()  # forbidden by the glossary, or replaced by a correction
    authority: Authority = "glossary"

    def spans(self, text: str) -> list[Span]:
        """Where the source has the term. An acronym counts only in its capitals."""
        # A glossary's `seal` is not `sealed`; a correction holds wherever the old term is written.
        pattern = _pattern(self.source, self.is_english, self.authority == "correction")
        return [found.span() for found in pattern.finditer(text)]

    def is_plural(self, written: str) -> bool | None:
        """Of one of its spans. None if that cannot be told."""
        if not self.is_english or self.source.endswith("s"):
            return None
        return written.lower().endswith("s")

    def brought_into(self, text: str) -> str:
        """The source with the term already translated, for a model to copy."""
        spans = self.spans(text) if self.targets else []
        return replace_spans(text, ((span, self.targets[0]) for span in spans))

    def avoided_forms(self, languages: Languages) -> list[str]:
        paradigms = paradigms_of(languages[1])
        forms = [
            form
            for word in self.avoided
            for cell in paradigms.cells
            for form in (word, declined(word, cell, paradigms)[0])
        ]
        return list(dict.fromkeys([*forms, *(form[0].upper() + form[1:] for form in forms)]))

    def used_in(self, translation: str, languages: Languages) -> list[str]:
        """Those of its targets that are there: in any form, and with their words in any order."""
        paradigms = paradigms_of(languages[1])
        return [
            target
            for target in self.targets
            if all(occurrences(word, translation, paradigms) for word in _content_words(target))
        ]


def _content_words(text: str) -> list[str]:
    return [text] if is_unspaced(text) else regex.findall(r"\w{4,}", text) or [text]


@lru_cache(1 << 13)  # `regex` keeps too few for a glossary
def _pattern(source: str, is_english: bool, may_be_verb: bool) -> "regex.Pattern[str]":
    parts = (_inflected(word, is_english, may_be_verb) for word in words(source) if word != "-")
    pattern = r"[\s-]*".join(parts)
    if not is_unspaced(source):
        pattern = f"(?<!{_IN_WORD}){pattern}(?!{_IN_WORD})"
    return regex.compile(pattern, 0 if source.isupper() else regex.IGNORECASE)


def _inflected(word: str, is_english: bool, may_be_verb: bool) -> str:
    if len(word) < 3 or not word.isalpha():
        return regex.escape(word)
    if not is_english:  # the plurals and cases of most other European languages
        return f"(?:{word}(?:e?[sn]|[eix]|\\p{{Cyrillic}}{{1,3}})?|{word[:-1]}(?<=.{{4}})[ie])"
    forms = [f"{word}(?:s|(?<=[sxzho])es)?", *[f"{word[:-1]}ies"] * (word[-1] in "yY")]
    if may_be_verb:
        forms.append(f"{word[:-1]}(?:{word[-1]}{{0,2}}(?:ed|ing)|ied)")
    return f"(?:{'|'.join(forms)})"
