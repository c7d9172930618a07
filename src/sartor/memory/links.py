"""Aligns the words of one pair, by a hidden Markov model over what the lexicon knows of them.

A target word that no source word accounts for falls to one whose own translation is missing.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from sartor.memory.lexicon import Lexicon
from sartor.text.inline.codes import fill_codes, find_codes
from sartor.text.inline.masking import Pair
from sartor.text.terms.inflection import MIN_STEM, fold, occurrences, rewritten
from sartor.text.words import UNSPACED, is_unspaced

LINK = 0.15  # the Dice coefficient from which a source word accounts for a target word
COPY = 0.9  # what counts in its place for a token that both sides have
ODDS = 300  # of a pair of words with a coefficient of 1, against a word that may mean anything
SPARE = 0.02  # the odds that a word whose translation is there accounts for one more
FILLER = 5  # times its frequency is added to those, as a frequent word needs no cause
JUMPS = {-1: 0.4, 0: 0.3, 1: 1.0, 2: 0.4, -2: 0.15, 3: 0.15}  # along the source
FAR = 0.02

_TOKEN = regex.compile(
    rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|\0+|\d+|[(),.:;!?，。：；（）]",
    regex.VERSION1,
)

Matrix = NDArray[np.float64]


class Token(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tokens_of(text: str) -> list[Token]:
    """Words, numbers, codes and stops."""
    found = _TOKEN.finditer(fill_codes(text, find_codes(text), "\0"))
    return [Token("\0" if "\0" in each[0] else each[0], each.start()) for each in found]


class Links:
    """Its tokens are those that carry meaning, or that help to find the place of the others."""

    def __init__(self, pair: Pair, lexicon: Lexicon) -> None:
        self._pair, self._lexicon = pair, lexicon
        source, target = map(tokens_of, pair)
        self._phrases = [lexicon.singular(token.text.lower()) for token in source]
        target = [part for token in target for part in self._parts(token)]
        scores = np.array([self._scores(source, each) for each in target]).reshape(-1, len(source))
        is_small = [lexicon.is_function_word(token.text) for token in target]
        rows = [n for n, small in enumerate(is_small) if not small or scores[n].max() > 3 * LINK]
        rows = [n for n in rows if target[n].text.isalpha() or scores[n].any()]
        is_linked = scores[rows].max(0, initial=0) >= LINK
        columns = [n for n, t in enumerate(source) if is_linked[n] or self._is_content(t.text)]
        self.source, self.target = [source[n] for n in columns], [target[n] for n in rows]
        self.scores: Matrix = scores[rows][:, columns]  # (target, source)

    def posteriors(self, lacking: list[int], fits: list[float]) -> Matrix:
        """For each target token, that it translates one of the source's that are `lacking`."""
        scores = np.where(self.scores >= LINK / 2, self.scores, 0)
        scores[:, lacking] = 0
        is_free = 1 - np.minimum(scores.max(0) / (2 * LINK), 1)
        odds = ODDS * scores**2 + SPARE + is_free * list(map(self._novelty, self.source))
        frequencies = [self._lexicon.frequency(self._lexicon.key(t.text)) for t in self.target]
        odds += np.minimum(FILLER * np.array(frequencies), 5 * SPARE)[:, None]
        odds[:, lacking] = np.maximum(fits, SPARE)[:, None]
        forward, backward = np.zeros((2, *odds.shape))
        steps, count = self._transitions, len(self.source)
        state, rest = steps[-1, :count], steps[:count, count]
        for row, back in zip(range(len(odds)), reversed(range(len(odds))), strict=True):
            forward[row], backward[back] = _normal(state * odds[row]), rest
            state = forward[row] @ steps[:count, :count]
            rest = _normal(steps[:count, :count] @ (rest * odds[back]))
        found: Matrix = _normal(forward * backward)[:, lacking].sum(1)
        return found

    def unexplained(self) -> float:
        """The share of both sides' words that have no link."""
        is_linked = self.scores >= LINK
        found = [
            not linked
            for tokens, axis in ((self.source, 0), (self.target, 1))
            for token, linked in zip(tokens, np.atleast_1d(is_linked.any(axis)), strict=True)
            if token.text.isalpha()
        ]
        return max(0, sum(found) - 2) / (len(found) + 1)  # but for the term's own

    @cached_property
    def _transitions(self) -> Matrix:
        """Its last column is for the end, and its last row for the start."""
        places = range(len(self.source) + 1)
        return np.array([[JUMPS.get(j - i, FAR) for j in places] for i in (*places[:-1], -1)])

    def _scores(self, source: list[Token], token: Token) -> list[float]:
        lexicon, text = self._lexicon, self._pair.target
        keys = [lexicon.key(token.text)] if token.text.isalpha() else []
        if is_unspaced(token.text):  # a character means little by itself
            keys = [text[max(0, start) : start + 2] for start in (token.start - 1, token.start)]
        return [
            COPY
            if fold(own.text) == fold(token.text)
            else max((lexicon.dice(lexicon.usage(phrase), key) for key in keys), default=0)
            if own.text.isalpha()
            else 0.0
            for own, phrase in zip(source, self._phrases, strict=True)
        ]

    def _novelty(self, token: Token) -> float:
        """The odds of a translation that it has not had, which fall with its number of pairs."""
        return token.text.isalpha() * (0.2 + 4 / (5 + self._lexicon.count(token.text.lower())))

    def _is_content(self, word: str) -> bool:
        is_rare = 50 * self._lexicon.usage(word.lower()).total <= max(self._lexicon.size, 100)
        return word.isalpha() and (len(word) > 4 or is_rare or self._has_usual(word.lower()))

    def _has_usual(self, word: str) -> bool:
        usual = self._lexicon.usual(self._lexicon.singular(word))
        return usual is not None and usual.dice > 3 * LINK

    def _parts(self, token: Token) -> Iterator[Token]:
        """A compound is cut where it begins or ends with a source word's usual translation."""
        paradigms = self._lexicon.paradigms
        for phrase in self._phrases if paradigms.linking and token.text[2 * MIN_STEM - 1 :] else ():
            usual = self._lexicon.usual(phrase) if phrase.isalpha() and phrase[2:] else None
            if not usual or usual.dice < 2 * LINK:
                continue
            forms = map(fold, rewritten(usual.text, paradigms.linking))
            cuts = sorted(len(form) for form in forms if fold(token.text).startswith(form))[-1:]
            cuts += (each.span[0] for each in occurrences(usual.text, token.text, paradigms))
            for cut in cuts:
                if 3 <= cut <= len(token.text) - MIN_STEM:
                    yield from self._parts(Token(token.text[:cut], token.start))
                    yield from self._parts(Token(token.text[cut:], token.start + cut))
                    return
        yield token


def _normal(weights: Matrix) -> Matrix:
    normal: Matrix = weights / weights.sum(-1, keepdims=True)
    return normal
