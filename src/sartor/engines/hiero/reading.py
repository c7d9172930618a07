"""From a masked sentence to what the model sees, and from its symbols back to text."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.extraction.corpus import Bitext
from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.learning import CLASS_TOKENS, spell_out, starts_sentence
from sartor.engines.hiero.rules.grammar import COPY
from sartor.engines.hiero.tokens import JOINER, TokenKind, bare, detokenise, fold, kind_of, tokenise
from sartor.engines.hiero.vocabulary import NAME_CLASS, UNKNOWN, SymbolTable

_HYPHEN = f"{JOINER}-{JOINER}"
_BONDS = {f"{JOINER}{mark}{JOINER}" for mark in "-'’"}
_ACRONYM = re.compile(r"(?!NOT?$)[A-Z]{2,3}")


class Reading(NamedTuple):
    """The arrays have a boundary at either end."""

    tokens: list[str]
    words: Array
    forms: Array
    copies: Array
    unknown: list[str]  # ordinary words that no source has


class Reader:
    def __init__(self, vocabulary: SymbolTable, bitext: Bitext, pads: bool) -> None:
        self._vocabulary, self._pads = vocabulary, pads
        counts = map(np.bincount, (bitext.source.words, bitext.forms))
        self._has_word, self._has_form = (partial(self._occurs, each) for each in counts)

    def read(self, text: str) -> Reading:
        tokens = list(self._with_names_whole(tokenise(spell_out(text))))
        words, forms = self._vocabulary.known(map(fold, tokens)), self._vocabulary.known(tokens)
        copies, unknown = forms.copy(), []
        for at, token in enumerate(tokens):
            word_class = CLASS_TOKENS.get(
                kind_of(token), NAME_CLASS if len(bare(token)) > 1 else None
            )
            is_new = not self._has_word(fold(token)) and not self._has_form(token)
            if word_class and (
                word_class != NAME_CLASS
                or not self._has_word(fold(token))
                or self._is_acronym(tokens, at)
            ):
                words[at] = word_class
            if words[at] == word_class or forms[at] == UNKNOWN:
                copies[at] = COPY - tokens.index(token)
            if is_new and token.isalpha() and token[1:] == token[1:].lower():
                unknown.append(token)
        padded = (np.pad(each, 1) for each in (words, forms, copies))
        return Reading(
            tokens, next(padded), next(padded), next(padded), list(dict.fromkeys(unknown))
        )

    def write(self, symbols: Array, reading: Reading) -> str:
        words = self._vocabulary.words
        tokens = [words[s] if s >= 0 else reading.tokens[COPY - s] for s in symbols.tolist()]
        tokens = _without_new_hyphens(tokens, reading.tokens)
        is_kept = tokens[0] in reading.tokens or not tokens[0].islower()  # as `iPhone` is
        if starts_sentence(reading.tokens[0]) and not is_kept:
            tokens[0] = tokens[0][0].title() + tokens[0][1:]
        return detokenise(tokens, self._pads)

    def as_reference(self, target: str, reading: Reading) -> tuple[Array, int]:
        """The symbols that `write` turns into that text, and another that may come first."""
        tokens = tokenise(target)
        first = tokens[0].lower() if starts_sentence(reading.tokens[0]) else tokens[0]
        own = dict(zip(reading.tokens, reading.copies[1:].tolist(), strict=False))
        symbols = [own.get(t, self._vocabulary.get(t, UNKNOWN)) for t in (*tokens, first)]
        return np.array(symbols[:-1], np.int32), symbols[-1]

    def _occurs(self, counts: Array, word: str) -> bool:
        number = self._vocabulary.get(word, UNKNOWN)
        return number < len(counts) and bool(counts[number])

    def _is_acronym(self, tokens: list[str], at: int) -> bool:
        """`US` is not `us`, unless its neighbours are in capitals too."""
        is_alone = sum(map(str.isupper, tokens[max(at - 1, 0) : at + 2])) == 1
        return is_alone and bool(_ACRONYM.fullmatch(tokens[at])) and not self._has_form(tokens[at])

    def _with_names_whole(self, tokens: list[str]) -> Iterator[str]:
        """A single letter stays with an unknown word that it is bound to: `e-mail`, `O'Brien`."""
        at = 0
        while at < len(tokens):
            letter, bond, word = (*tokens[at : at + 3], "", "")[:3]
            is_bound = len(letter) == 1 and bond in _BONDS and kind_of(letter) is TokenKind.WORD
            is_elided = letter.islower() and bond != _HYPHEN  # as in `l'eau`
            if (
                is_bound
                and not is_elided
                and len(word) > 2
                and word.isalpha()
                and not self._has_word(fold(word))
            ):
                yield letter + bare(bond) + word
                at += 3
            else:
                yield letter
                at += 1


def _without_new_hyphens(tokens: list[str], source: list[str]) -> list[str]:
    """Words that are all just carried over make no compound, unless they did in the source."""
    if _HYPHEN not in tokens:
        return tokens
    joined = {
        (source[at - 1], source[at + 1])
        for at in range(1, len(source) - 1)
        if source[at] == _HYPHEN
    }
    compounds = np.cumsum(
        [_HYPHEN not in tokens[max(at - 1, 0) : at + 1] for at in range(len(tokens))]
    )
    kept: list[str] = []
    for _, places in groupby(range(len(tokens)), compounds.__getitem__):
        part = [tokens[at] for at in places]
        is_copied = all(token in source for token in part if token != _HYPHEN)
        kept += (
            token
            for at, token in enumerate(part)
            if token != _HYPHEN or not is_copied or tuple(part[at - 1 : at + 2 : 2]) in joined
        )
    return kept or tokens
