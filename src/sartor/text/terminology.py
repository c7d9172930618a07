"""Finds a glossary's terms in a source and in a translation, inflected or not."""

import unicodedata
from typing import NamedTuple

import regex

from sartor.text.words import Span, is_unspaced, replace_spans, words


class Term(NamedTuple):
    source: str
    targets: tuple[str, ...]  # any will do; the first is the one to bring in
    is_english: bool = True  # of the source, which decides what endings it may take

    def spans(self, text: str) -> list[Span]:
        """Where the source has the term. An acronym counts only in its capitals."""
        pattern = r"[\s-]*".join(
            _inflected(word, self.is_english) for word in words(self.source) if word != "-"
        )
        if not is_unspaced(self.source):
            pattern = rf"(?<![\p{{L}}\d]){pattern}(?![\p{{L}}\d])"
        flags = 0 if self.source.isupper() else regex.IGNORECASE
        return [found.span() for found in regex.finditer(pattern, text, flags)]

    def is_used_in(self, translation: str) -> bool:
        """With any ending, and also inside a compound."""
        text = _folded(translation)
        return any(
            all(
                regex.search(_stem(word), text) for word in words(_folded(target)) if word.isalnum()
            )
            for target in self.targets
        )

    def brought_into(self, text: str) -> str:
        """The source with the term already translated: a model then copies and inflects it."""
        return replace_spans(text, ((span, self.targets[0]) for span in self.spans(text)))


def _inflected(word: str, is_english: bool) -> str:
    if len(word) < 3 or not word.isalpha():
        return regex.escape(word)
    if is_english:
        return (
            f"(?:{word}(?:s|(?<=[sxzho])es)?|{word[:-1]}{'ies' if word[-1] in 'yY' else word[-1]})"
        )
    # The plurals and cases of most other European languages.
    return f"(?:{word}(?:e?[sn]|[eix]|\\p{{Cyrillic}}{{1,3}})?|{word[:-1]}(?<=.{{4}})[ie])"


def _stem(word: str) -> str:
    if len(word) <= 3 and word.isascii():
        return rf"\b{word}|{word}(?:e?[sn])?\b"
    return regex.sub(r"(?<=.{4})(?:[aeiouyаеиоыяй]{1,2}|[sь]|al|um|us)$", "", word)


def _folded(text: str) -> str:
    """Without case and accents, since `Haus` becomes `Häuser`."""
    return regex.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))
