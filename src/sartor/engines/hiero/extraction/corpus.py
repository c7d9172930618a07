"""Aligned pairs, and the index over them that extraction reads."""

from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.extraction.suffixes import DEPTH, add_suffixes, sort_suffixes
from sartor.engines.hiero.hashing import number_keys
from sartor.engines.hiero.kernels import Array, kernel
from sartor.engines.hiero.vocabulary import Sentences
from sartor.errors import SartorError

MAX_SPAN = 30  # a position's phrases are bits of one number
NEEDED = 0.9  # the share of a word's occurrences that have links
UNLINKED = np.iinfo(np.int32).max
# A word's first and last link, and its share of a rule's lexical weight as a cost. A rule never
# cuts a link, so that share is the same in every rule.
_WORD = np.dtype([("low", "i4"), ("high", "i4"), ("cost", "f4"), ("links_before", "i4")])


class Limits(NamedTuple):
    """The defaults are Chiang's."""

    span: int = 10  # source words that a rule covers, its gaps included
    target_span: int = 10
    symbols: tuple[int, ...] = (
        5,
        5,
        5,
    )  # words and gaps on a source side with 1, 2, 3 runs of words
    is_tight: bool = True  # whether a rule's first and last source words must have links

    def checked(self) -> "Limits":
        if not (0 < self.span <= MAX_SPAN and 0 < self.target_span <= MAX_SPAN):
            raise SartorError(f"a rule may span 1 to {MAX_SPAN} words")
        one, two, three = map(int, self.symbols)
        if not DEPTH >= one >= two >= three > 0:
            raise SartorError(f"a source side may have 1 to {DEPTH} symbols")
        return Limits(int(self.span), int(self.target_span), (one, two, three), bool(self.is_tight))


class Bitext(NamedTuple):
    source: Sentences
    forms: Array  # how each source word was written, where `source` has one spelling for several
    target: Sentences
    links: Array  # (link, side): positions in the texts, in order

    def only(self, pairs: Array) -> "Bitext":
        """`pairs` are in ascending order."""
        kept = self.source.positions(pairs), self.target.positions(pairs)
        links = self.links[np.isin(self.links[:, 0], kept[0])]
        moved = [np.searchsorted(kept[side], links[:, side]) for side in (0, 1)]
        source, target = self.source.only(pairs), self.target.only(pairs)
        return Bitext(source, self.forms[kept[0]], target, np.stack(moved, 1).astype(np.int32))

    def followed_by(self, other: "Bitext") -> "Bitext":
        shifts = np.array([len(self.source.words), len(self.target.words)], np.int32) - 1
        return Bitext(
            self.source.followed_by(other.source),
            np.concatenate([self.forms, other.forms[1:]]),
            self.target.followed_by(other.target),
            np.concatenate([self.links, other.links + shifts]),
        )


class Corpus(NamedTuple):
    bitext: Bitext
    limits: Limits
    source_suffixes: Array
    target_suffixes: Array
    source_words: Array
    target_words: Array
    is_needed: Array  # for each word: whether the sources nearly always have it linked
    # Bit n is set where the n source words from here are a phrase that no link leaves.
    gaps: Array  # with links at both ends
    wholes: Array  # as `limits.is_tight` says

    @staticmethod
    def of(bitext: Bitext, limits: Limits, suffixes: list[Array] | None = None) -> "Corpus":
        texts = bitext.source.words, bitext.target.words
        source_suffixes, target_suffixes = suffixes or map(sort_suffixes, texts)
        links = bitext.links.T
        kinds, _ = number_keys(texts[0][links[0]].astype(np.int64) << 32 | texts[1][links[1]])
        counts = np.bincount(kinds)[kinds]
        corpus = Corpus(
            bitext,
            limits,
            source_suffixes,
            target_suffixes,
            _describe_words(texts[0], texts[1], links[0], links[1], counts),
            _describe_words(texts[1], texts[0], links[1], links[0], counts),
            _needed_words(texts[0], links[0]),
            *np.zeros((2, len(texts[0])), np.int32),
        )
        _find_phrases(corpus)
        return corpus

    def with_more(self, more: Bitext) -> "Corpus":
        old, new = self.bitext, self.bitext.followed_by(more)
        suffixes = [
            add_suffixes(self.source_suffixes, new.source.words, len(old.source.words) - 1),
            add_suffixes(self.target_suffixes, new.target.words, len(old.target.words) - 1),
        ]
        return Corpus.of(new, self.limits, suffixes)


def _needed_words(words: Array, linked: Array) -> Array:
    """It ends with an entry for all later words."""
    is_linked = np.zeros(len(words), bool)
    is_linked[linked] = True
    return np.append(np.bincount(words, is_linked) > NEEDED * (np.bincount(words) + 0.5), False)


def _describe_words(own: Array, other: Array, here: Array, there: Array, counts: Array) -> Array:
    """The lexical weights are those of Koehn, Och and Marcu (2003).

    `here` and `there` are the two ends of each link, and `counts` says how often its words are
    linked anywhere.
    """
    words = np.zeros(len(own), _WORD)
    words["low"] = UNLINKED
    np.minimum.at(words["low"], here, there)
    np.maximum.at(words["high"], here, there)
    degrees = np.bincount(here, minlength=len(own))
    words["links_before"] = np.cumsum(degrees) - degrees

    other_events = np.maximum(np.bincount(there, minlength=len(other)), 1)
    probabilities = counts / np.bincount(other, other_events)[other[there]]
    is_alone = (degrees == 0) & (own != 0)
    from_nothing = np.bincount(own, is_alone)[own] / max(is_alone.sum(), 1)
    mean = np.bincount(here, probabilities, len(own)) / np.maximum(degrees, 1)
    words["cost"] = -np.log10(
        np.where(is_alone, from_nothing, mean), where=own != 0, out=np.zeros(len(own))
    )
    return words


@kernel
def _find_phrases(corpus: Corpus) -> None:
    text, source, target = corpus.bitext.source.words, corpus.source_words, corpus.target_words
    for start in range(len(text)):
        low, high = UNLINKED, 0
        for last in range(start, start + corpus.limits.span):
            if text[last] == 0:
                break
            low, high = min(low, source[last].low), max(high, source[last].high)
            if not low <= high < low + corpus.limits.target_span:
                continue
            links = source[last + 1].links_before - source[start].links_before
            if links == target[high + 1].links_before - target[low].links_before:
                is_tight = source[start].low != UNLINKED and source[last].low != UNLINKED
                corpus.gaps[start] |= is_tight << (last + 1 - start)
                corpus.wholes[start] |= (is_tight or not corpus.limits.is_tight) << (
                    last + 1 - start
                )
