"""Finds similar texts as Li, Zhang and Zong do: inverted index, then Dice, then Levenshtein."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from sartor.memory.shard import Indices, Shard, Terms, count_runs
from sartor.memory.terms import Texts

CANDIDATES = 1000  # how many texts Dice passes on to Levenshtein
GOOD = 0.5  # a match this similar is found even if it shares only frequent words
PER_WORD = 20  # how many more each of the query's rarer words may bring

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # odd, and with bits all over
OTHER = " "  # in a spelling, any word that the query does not have


class Scope(NamedTuple):
    """A shard, and which of its texts may be found. None means all."""

    shard: Shard
    allowed: NDArray[np.bool_] | None = None

    def ids(self) -> NDArray[np.int64]:
        return self.shard.pair_ids if self.allowed is None else self.shard.pair_ids[self.allowed]


@dataclass(frozen=True)
class Candidates:
    """The most similar texts first; among equals, the earlier scope and then the later pair.

    A spelling has one character a word, so that string operations can do the work on words.
    """

    query: str  # its spelling
    rarity: dict[str, float]  # the inverse document frequency of each of its words
    spellings: list[str]
    similarities: list[float]
    scopes: list[int]
    pair_ids: list[int]
    fingerprints: list[int]  # equal for texts with the same words


def retrieve(
    scopes: Sequence[Scope], query: Terms, *, broad: bool = False, keep: int | None = None
) -> Candidates:
    """`broad` also takes texts that share just a rare word, which Dice would pass over.

    With `keep`, only so many of the most similar are listed, and any that tie with them.
    """
    words, repeats = count_runs(np.sort(query))
    counts = np.zeros(len(words))
    probes = []
    for scope in scopes:
        places, known = scope.shard.look_up(words)
        counts[known] += scope.shard.counts[places]
        bits = scope.shard.unlisted(places)
        probes.append(
            _Probe(scope, places, np.bitwise_or.reduce(bits), np.sort(repeats[known][bits > 0]))
        )
    rarities = np.log((sum(len(scope.shard) for scope in scopes) + 1) / (counts + 0.5))
    rarity = {chr(ord(OTHER) + 1 + index): value for index, value in enumerate(rarities.tolist())}

    scored = [probe.by_rare_words(len(words)) for probe in probes]
    chosen = _best_by_dice(scored)
    if broad:
        chosen = [_with_rare_words(*each) for each in zip(probes, scored, chosen, strict=True)]
    found = _by_levenshtein(scopes, chosen, query, words)

    # A text that shares only frequent words is in no list. Look for those that could be as good,
    # if they would be good matches or there is little else.
    is_scarce = len(found.pair_ids) < PER_WORD
    wanted = 0.0 if is_scarce else max(found.similarities.max(), GOOD) - 1e-6
    others = [
        probe.by_frequent_words(len(words), wanted * len(query), listed)
        for probe, listed in zip(probes, scored, strict=True)
    ]
    if any(len(each.texts) for each in others):
        more = _by_levenshtein(scopes, _best_by_dice(others), query, words)
        found = _Compared._make(map(np.concatenate, zip(found, more, strict=True)))

    if keep and keep < len(found.pair_ids):
        is_kept = found.similarities >= np.partition(found.similarities, -keep)[-keep]
        found = _Compared(*(column[is_kept] for column in found))
    order = np.lexsort((-found.pair_ids, found.scopes, -found.similarities))
    return Candidates(
        _spell_query(query, words), rarity, *(column[order].tolist() for column in found)
    )


def pairs_with(scope: Scope, wanted: Sequence[Terms]) -> NDArray[np.int64]:
    """The ids of the texts that have a word of each of these sets, in ascending order."""
    shard, texts = scope.shard, None
    for words in wanted:
        places, _ = shard.look_up(words)
        own = [shard.postings[:0], *map(shard.postings_of, places.tolist())]
        if bits := np.bitwise_or.reduce(shard.unlisted(places)):
            own.append(np.flatnonzero(shard.masks & bits).astype(np.int32))
        found, _ = count_runs(np.sort(np.concatenate(own)))
        texts = found if texts is None else np.intersect1d(texts, found, assume_unique=True)
    assert texts is not None
    return shard.pair_ids.take(texts if scope.allowed is None else texts[scope.allowed[texts]])


class _Scored(NamedTuple):
    texts: Indices  # in ascending order
    dice: NDArray[np.float32]  # halved


class _Compared(NamedTuple):
    spellings: NDArray[np.object_]
    similarities: NDArray[np.float64]
    scopes: Indices
    pair_ids: NDArray[np.int64]
    fingerprints: NDArray[np.uint64]


class _Probe(NamedTuple):
    """The query, as one shard knows it."""

    scope: Scope
    places: Indices  # of its words in the vocabulary
    mask: np.uint64  # of its frequent words
    repeats: Indices  # how often it has each of those, in ascending order

    def by_rare_words(self, word_count: int) -> _Scored:
        shard, allowed = self.scope
        postings = [shard.postings[:0], *map(shard.postings_of, self.places.tolist())]
        texts, shared = count_runs(np.sort(np.concatenate(postings)))
        texts = texts.astype(np.intp)
        if allowed is not None:
            texts, shared = texts[allowed[texts]], shared[allowed[texts]]
        return self._scored(
            texts, shared + np.bitwise_count(shard.masks.take(texts) & self.mask), word_count
        )

    def by_frequent_words(self, word_count: int, to_beat: float, listed: _Scored) -> _Scored:
        """The texts not yet `listed` that could agree with the query in over `to_beat` places."""
        shard, allowed = self.scope
        needed = int(np.searchsorted(np.cumsum(self.repeats[::-1]), to_beat, side="right")) + 1
        if needed > len(self.repeats):
            return _Scored(listed.texts[:0], listed.dice[:0])
        overlap = np.bitwise_count(shard.masks & self.mask)
        overlap[listed.texts] = 0
        texts = np.flatnonzero(
            overlap >= needed if allowed is None else (overlap >= needed) & allowed
        )
        return self._scored(texts, overlap[texts], word_count)

    def _scored(self, texts: Indices, overlap: Indices, word_count: int) -> _Scored:
        sizes = self.scope.shard.distinct.take(texts) + word_count
        return _Scored(texts, np.divide(overlap, sizes, dtype=np.float32))


def _best_by_dice(scored: list[_Scored]) -> list[Indices]:
    """The best texts of all scopes together, for each scope."""
    best = np.sort(
        _top(np.concatenate([np.empty(0, np.float32), *(each.dice for each in scored)]), CANDIDATES)
    )
    starts = np.cumsum([0, *(len(each.texts) for each in scored)])
    parts = np.split(best, np.searchsorted(best, starts[1:-1]))
    return [
        each.texts[part - start] for each, part, start in zip(scored, parts, starts, strict=False)
    ]


def _with_rare_words(probe: _Probe, scored: _Scored, chosen: Indices) -> Indices:
    """Adds, for each of the query's rarer words, the best texts that have it."""
    shard, allowed = probe.scope
    found = [chosen]
    for postings in map(shard.postings_of, probe.places.tolist()):
        texts = postings if allowed is None else postings[allowed[postings]]
        found.append(texts[_top(scored.dice[np.searchsorted(scored.texts, texts)], PER_WORD)])
    return np.unique(np.concatenate(found))


def _top(scores: NDArray[np.floating], count: int) -> Indices:
    """The highest scores above zero: `count` of them, or all the perfect ones if those are more."""
    if len(scores) <= count:
        return np.flatnonzero(scores)
    # The threshold of a sample is a lower bound, and spares most of a long array the partition.
    sample = scores[::8] if len(scores) > 32 * count else scores
    hopeful = np.flatnonzero(scores >= max(np.partition(sample, -count)[-count], 1e-9))
    if len(hopeful) <= count:
        return hopeful
    values = scores[hopeful]
    threshold = np.partition(values, -count)[-count]
    above, level = hopeful[values > threshold], hopeful[values == threshold]
    return np.concatenate([above, level if threshold == 0.5 else level[len(above) - count :]])


def _by_levenshtein(
    scopes: Sequence[Scope], chosen: list[Indices], query: Terms, words: Terms
) -> _Compared:
    if not any(map(len, chosen)):
        return _Compared(*(np.empty(0, kind) for kind in (object, float, int, np.int64, np.uint64)))
    found = [(*s.shard.texts(c), s.shard.pair_ids[c]) for s, c in zip(scopes, chosen, strict=True)]
    terms, lengths, pair_ids = map(np.concatenate, zip(*found, strict=True))
    texts = Texts(terms, lengths)
    spellings = _spell(texts, words)
    scorer = Levenshtein.normalized_similarity
    (similarities,) = process.cdist(
        [_spell_query(query, words)], spellings, scorer=scorer, dtype=np.float64
    )
    in_scope = np.repeat(np.arange(len(scopes)), [len(each) for each in chosen])
    return _Compared(
        np.array(spellings, dtype=object), similarities, in_scope, pair_ids, _fingerprints(texts)
    )


def _fingerprints(texts: Texts) -> NDArray[np.uint64]:
    starts = np.cumsum(texts.lengths) - texts.lengths
    columns = (np.arange(len(texts.terms)) - np.repeat(starts, texts.lengths)).astype(np.uint64)
    mixed = (columns << 32 | texts.terms) * _SCRAMBLE
    return np.add.reduceat((mixed ^ mixed >> 32) * _SCRAMBLE, starts)


def _spell(texts: Texts, words: Terms) -> list[str]:
    places = np.searchsorted(words, texts.terms)
    is_shared = words.take(places, mode="clip") == texts.terms
    letters = (ord(OTHER) + (places + 1) * is_shared).astype("<u4")
    joined = np.insert(letters, np.cumsum(texts.lengths)[:-1], ord("\n"))
    return joined.tobytes().decode("utf-32-le", "surrogatepass").split("\n")


def _spell_query(query: Terms, words: Terms) -> str:
    return "".join(map(chr, (np.searchsorted(words, query) + ord(OTHER) + 1).tolist()))
