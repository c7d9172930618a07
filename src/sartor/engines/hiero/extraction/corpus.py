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
        empty = np.zeros(0, np.int32)
        no_words = np.zeros(0, _WORD)
        none = Corpus(bitext, limits, empty, empty, no_words, no_words, empty, empty, empty)
        return none._described(bitext, suffixes or list(map(sort_suffixes, texts)))

    def with_more(self, more: Bitext, *, may_lag: bool = False) -> "Corpus":
        """If it `may_lag`, the earlier words keep their lexical weights, which is far quicker."""
        old, new = self.bitext, self.bitext.followed_by(more)
        suffixes = [
            add_suffixes(self.source_suffixes, new.source.words, len(old.source.words) - 1),
            add_suffixes(self.target_suffixes, new.target.words, len(old.target.words) - 1),
        ]
        return self._described(new, suffixes) if may_lag else Corpus.of(new, self.limits, suffixes)

    def _described(self, bitext: Bitext, suffixes: list[Array]) -> "Corpus":
        """For a bitext that starts with the words that this one describes."""
        texts, links = (bitext.source.words, bitext.target.words), bitext.links.T
        known = self.source_words, self.target_words
        start = len(self.source_words)
        first = int(np.searchsorted(links[0], start))
        counts = _link_counts(texts[0].take(links[0]), texts[1].take(links[1]), first)
        tallies = [_tallied(*side) for side in zip(texts, links, strict=True)]
        source, target = (
            _describe_words(
                known[a], texts[a], texts[b], links[a], links[b], counts, tallies[a], tallies[b]
            )
            for a, b in ((0, 1), (1, 0))
        )
        phrases = (np.pad(each, (0, len(source) - start)) for each in (self.gaps, self.wholes))
        linked, alone, _ = tallies[0]
        needed = np.append(linked > NEEDED * (linked + alone + 0.5), False)  # for all later words
        corpus = Corpus(bitext, self.limits, *suffixes, source, target, needed, *phrases)  # type: ignore[call-arg]
        _find_phrases(corpus, start)
        return corpus


def _link_counts(source: Array, target: Array, first: int) -> Array:
    """For each link from the `first` on, how often its two words are linked anywhere."""
    is_new = np.zeros((2, max(source.max(initial=0), target.max(initial=0)) + 1), bool)
    is_new[0, source[first:]] = is_new[1, target[first:]] = True
    is_alike = np.flatnonzero(is_new[0].take(source) & is_new[1].take(target))
    kinds, _ = number_keys(source[is_alike].astype(np.int64) << 32 | target[is_alike])
    return np.bincount(kinds)[kinds[len(kinds) - len(source) + first :]]


def _tallied(words: Array, linked: Array) -> Array:
    """For each word: how often it has links, how often it has none, and how many it has in all."""
    tally = np.zeros((3, words.max() + 1), np.int64)
    _tally(words, np.ascontiguousarray(linked), np.zeros(len(words), np.bool_), tally)
    return tally


def _describe_words(
    known: Array,
    own: Array,
    other: Array,
    here: Array,
    there: Array,
    counts: Array,
    *tallies: Array,
) -> Array:
    """The lexical weights are those of Koehn, Och and Marcu (2003).

    `here` and `there` are the two ends of each link. `counts` are for the links of the words that
    come after the `known` ones.
    """
    start, first = len(known), len(here) - len(counts)
    words, places = np.zeros(len(own) - start, _WORD), here[first:] - start
    words["low"] = UNLINKED
    np.minimum.at(words["low"], places, there[first:])
    np.maximum.at(words["high"], places, there[first:])
    degrees = np.bincount(places, minlength=len(words))
    words["links_before"] = first + np.cumsum(degrees) - degrees

    alone, events, new = tallies[0][1], tallies[1][1:].sum(0), own[start:]
    mean = np.bincount(places, counts / events[other[there[first:]]], len(words))
    weights = np.where(degrees, mean / np.maximum(degrees, 1), alone[new] / max(alone.sum(), 1))
    words["cost"] = -np.log10(weights, where=new != 0, out=np.zeros(len(words)))
    return np.concatenate([known.view(np.int32), words.view(np.int32)]).view(_WORD)


@kernel
def _tally(words: Array, linked: Array, is_linked: Array, tally: Array) -> None:
    for place in linked:
        is_linked[place] = True
        tally[2, words[place]] += 1
    for place in range(len(words)):
        tally[0 if is_linked[place] else 1, words[place]] += words[place] != 0


@kernel
def _find_phrases(corpus: Corpus, first: int) -> None:
    text, source, target = corpus.bitext.source.words, corpus.source_words, corpus.target_words
    for start in range(first, len(text)):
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
