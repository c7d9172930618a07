"""Finds similar texts as Li, Zhang and Zong do: inverted index, then Dice, then Levenshtein."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from sartor.memory.shard import Indices, Shard, Terms, count_runs
from sartor.memory.terms import Texts

CANDIDATES = 1000  # how many texts Dice passes on to Levenshtein
HOLDERS = 20  # how many more each of the query's rarer words may bring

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


def retrieve(scopes: Sequence[Scope], query: Terms, *, broad: bool = False) -> Candidates:
    """`broad` also takes texts that share just a rare word, which Dice would pass over."""
    words, repeats = count_runs(np.sort(query))
    counts = np.zeros(len(words))
    frequent_share = 0.0
    for shard, _ in scopes:
        places, known = shard.look_up(words)
        counts[known] += shard.counts[places]
        frequent = int(repeats[known] @ (shard.bits[places] > 0))
        frequent_share = max(frequent_share, frequent / max(len(query), 1))
    total = sum(len(shard) for shard, _ in scopes)
    rarity = {
        chr(ord(OTHER) + 1 + i): v
        for i, v in enumerate(np.log((total + 1) / (counts + 0.5)).tolist())
    }

    def rank(everything: bool) -> Candidates:
        chosen = _best_by_dice(scopes, words, everything=everything, broad=broad)
        return _by_levenshtein(scopes, chosen, query, words, rarity)

    candidates = rank(everything=False)
    if not counts.any():
        return candidates
    # A text that shares only frequent words is in no list, and can be at most this similar.
    best = candidates.similarities[0] if candidates.similarities else 0.0
    if best <= frequent_share and (frequent_share >= 0.5 or len(candidates.pair_ids) < HOLDERS):
        return rank(everything=True)
    return candidates


def _best_by_dice(
    scopes: Sequence[Scope], words: Terms, *, everything: bool, broad: bool
) -> list[Indices]:
    """The chosen texts of each scope."""
    scored, extras = [], []
    for shard, allowed in scopes:
        places, _ = shard.look_up(words)
        lists = [shard.holders(word) for word in places]
        if allowed is not None:
            lists = [holders[allowed[holders]] for holders in lists]
        texts, shared = count_runs(np.sort(np.concatenate([shard.postings[:0], *lists])))
        mask = np.bitwise_or.reduce(shard.bits[places])
        if everything:
            overlap = np.bitwise_count(shard.masks & mask).astype(np.float32)
            overlap[texts] += shared
            dice = overlap / (shard.distinct + len(words)).astype(np.float32)
            texts = _top(dice if allowed is None else dice * allowed, CANDIDATES)
            scored.append((texts, dice[texts]))
        else:
            overlap = shared + np.bitwise_count(shard.masks[texts] & mask)
            dice = overlap.astype(np.float32) / (shard.distinct[texts] + len(words)).astype(
                np.float32
            )
            scored.append((texts, dice))
        place = (lambda holders: holders) if everything else texts.searchsorted
        extras.append([holders[_top(dice[place(holders)], HOLDERS)] for holders in lists if broad])

    best = np.sort(_top(np.concatenate([np.empty(0), *(dice for _, dice in scored)]), CANDIDATES))
    bounds = pairwise(np.cumsum([0, *(len(texts) for texts, _ in scored)]))
    return [
        np.unique(np.concatenate([texts[best[(start <= best) & (best < end)] - start], *extra]))
        for (texts, _), (start, end), extra in zip(scored, bounds, extras, strict=True)
    ]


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
    scopes: Sequence[Scope],
    chosen: list[Indices],
    query: Terms,
    words: Terms,
    rarity: dict[str, float],
) -> Candidates:
    (spelt_query,) = _spell(Texts(query, np.array([len(query)], dtype=np.int32)), words)
    if not any(map(len, chosen)):
        return Candidates(spelt_query, rarity, [], [], [], [], [])
    found = [(*s.shard.texts(c), s.shard.pair_ids[c]) for s, c in zip(scopes, chosen, strict=True)]
    terms, lengths, pair_ids = map(np.concatenate, zip(*found, strict=True))
    texts = Texts(terms, lengths)
    spellings = _spell(texts, words)
    scorer = Levenshtein.normalized_similarity
    (similarities,) = process.cdist([spelt_query], spellings, scorer=scorer, dtype=np.float64)
    in_scope = np.repeat(np.arange(len(scopes)), [len(each) for each in chosen])
    order = np.lexsort((-pair_ids, in_scope, -similarities))
    columns = (c[order].tolist() for c in (similarities, in_scope, pair_ids, _fingerprints(texts)))
    return Candidates(spelt_query, rarity, [spellings[i] for i in order.tolist()], *columns)


def _fingerprints(texts: Texts) -> NDArray[np.uint64]:
    starts = np.cumsum(texts.lengths) - texts.lengths
    columns = (np.arange(len(texts.terms)) - np.repeat(starts, texts.lengths)).astype(np.uint64)
    mixed = (columns << 32 | texts.terms) * _SCRAMBLE
    return np.add.reduceat((mixed ^ mixed >> 32) * _SCRAMBLE, starts)


def _spell(texts: Texts, words: Terms) -> list[str]:
    if not len(words):
        return [OTHER * length for length in texts.lengths]
    places = np.searchsorted(words, texts.terms).clip(max=len(words) - 1)
    letters = (ord(OTHER) + (places + 1) * (words[places] == texts.terms)).astype("<u4")
    joined = letters.tobytes().decode("utf-32-le", "surrogatepass")
    return [joined[start:end] for start, end in pairwise([0, *np.cumsum(texts.lengths).tolist()])]
