"""Two HMMs, one for each direction, trained to agree (Liang, Taskar and Klein 2006).

Nothing is sampled, so the same pairs always give the same links.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.alignment.batch import (
    CellBatch,
    Stemmed,
    batch_bounds,
    cell_keys,
    make_batch,
    posteriors_of,
)
from sartor.engines.hiero.alignment.evidence import Evidence, TranslationTable
from sartor.engines.hiero.alignment.hmm import REACH, Jumps
from sartor.engines.hiero.hashing import HashTable, distinct
from sartor.engines.hiero.kernels import Array, in_threads
from sartor.engines.hiero.vocabulary import BOUNDARY, UNKNOWN, Sentences, SymbolTable

MAX_WORDS = 1000  # on one side of a pair; a longer one gets no links
STEM = 5  # letters that stand for a word, so that its forms share their counts
FLAT_ROUNDS, ROUNDS = 3, 6  # the first ones ignore word order
NULL_SHARE = 0.08  # of words stem from nothing, and are then as likely as they are frequent
SMOOTHING = 1.0  # the count that each word spreads over all others
IDENTITY = 1.0  # the count that a word starts with for its own spelling on the other side
SLACK = 0.03  # how far a link counts that only one direction finds, as in a compound
NEGLIGIBLE = 0.003  # a count
THRESHOLD = 0.4  # of the two directions' mean posterior of a link
AFFINITY = 0.4


class _Posteriors(NamedTuple):
    batch: CellBatch
    entries: Array  # of each cell, in the table of stem pairs
    links: list[Array]  # for each cell, by direction
    jumps: list[Array]
    affinities: Array  # for each cell, the product of its words' translation probabilities

    def linked(self) -> Array:
        """For each cell. Words left over that plainly belong together are linked, however far."""
        is_linked = self.links[0] + self.links[1] > 2 * THRESHOLD
        cells = np.flatnonzero(self.affinities > AFFINITY)
        for side in (self.batch.sources, self.batch.targets):
            cells = cells[~np.isin(side[cells], side[is_linked])]
        is_linked[cells] = True
        return is_linked


@dataclass
class Aligner:
    """Direction 0 explains the target by the source, and direction 1 the other way round."""

    stems: SymbolTable
    stem_pairs: HashTable
    counts: Array  # (direction, stem pair), and a last 0 for pairs that are absent
    frequencies: Array  # (side, stem)
    jumps: Array  # (direction, distance)

    @staticmethod
    def train(source: Sentences, target: Sentences, vocabulary: SymbolTable) -> "Aligner":
        stems = SymbolTable()
        stem_of = stems.add(map(_stem, vocabulary.words))
        texts = (text.only(_fitting(source, target)) for text in (source, target))
        sides = [Stemmed(text, stem_of[text.words]) for text in texts]
        table = HashTable.of(_stem_pairs(sides))
        counts = np.zeros((2, len(table.keys) + 1), np.float32)
        flat = np.zeros((2, 2 * REACH + 3))
        frequencies = [np.bincount(s.stems, s.stems != BOUNDARY, len(stems)) for s in sides]
        aligner = Aligner(stems, table, counts, np.array(frequencies), flat)
        for done in range(1, ROUNDS + 1):
            aligner = aligner._improved(sides)
            if done < FLAT_ROUNDS:
                aligner.jumps = flat
        return aligner

    def align(self, source: Sentences, target: Sentences, vocabulary: SymbolTable) -> Array:
        """(source position, target position) of each link, in order."""
        pairs = _fitting(source, target)
        sides = [self._stemmed(text.only(pairs), vocabulary) for text in (source, target)]
        sources, targets = source.positions(pairs), target.positions(pairs)
        links = [np.empty((0, 2), np.int32)]
        for posteriors in self._posteriors(sides):
            batch = posteriors.batch
            cells = batch.transposed[posteriors.linked()[batch.transposed]]
            links.append(
                np.stack([sources[batch.sources[cells]], targets[batch.targets[cells]]], axis=1)
            )
        return np.concatenate(links, dtype=np.int32)

    def evidence(
        self, source: Sentences, target: Sentences, vocabulary: SymbolTable
    ) -> list[Evidence]:
        """For each side. Time grows with the product of each pair's lengths."""
        return self._table.evidence([self._stemmed(text, vocabulary) for text in (source, target)])

    def usual(self, word: str) -> str:
        """The stem of a source word's usual translation, or nothing."""
        stem = self._table.usual.get(self.stems.get(_stem(word), UNKNOWN), BOUNDARY)
        return self.stems.words[stem]

    def _stemmed(self, text: Sentences, vocabulary: SymbolTable) -> Stemmed:
        stems = vocabulary.converted(text.words, lambda word: self.stems.get(_stem(word), UNKNOWN))
        return Stemmed(text, stems)

    def _improved(self, sides: list[Stemmed]) -> "Aligner":
        """One round of expectation maximisation. A link counts if both directions find it."""
        counts, jumps = np.zeros_like(self.counts), np.zeros_like(self.jumps)
        for posteriors in self._posteriors(sides):
            for direction in (0, 1):
                own, other = posteriors.links[direction], posteriors.links[1 - direction]
                np.add.at(
                    counts[direction], posteriors.entries, own * (other * (1 - SLACK) + SLACK)
                )
            jumps += posteriors.jumps
        kept = np.flatnonzero(counts[:, :-1].max(axis=0) > NEGLIGIBLE)
        table, counts = (
            HashTable.of(self.stem_pairs.keys[kept]),
            np.pad(counts[:, kept], [(0, 0), (0, 1)]),
        )
        return Aligner(self.stems, table, counts, self.frequencies, jumps)

    def _posteriors(self, sides: list[Stemmed]) -> Iterator[_Posteriors]:
        source, target = sides
        nulls = [self._nulls[direction][sides[1 - direction].stems] for direction in (0, 1)]
        scales = [self._scales[direction][sides[direction].stems] for direction in (0, 1)]
        jumps = [Jumps.from_counts(counts) for counts in self.jumps]

        def infer(bounds: tuple[int, int]) -> _Posteriors:
            batch = make_batch(source.words, target.words, *bounds)
            entries = self.stem_pairs.find(cell_keys(sides, batch))
            is_same = source.words.words[batch.sources] == target.words.words[batch.targets]
            prior = np.float32(SMOOTHING / len(self.stems)) + np.float32(IDENTITY) * is_same
            forward = (self.counts[0][entries] + prior) * scales[0][batch.sources]
            backward = (self.counts[1][entries] + prior) * scales[1][batch.targets]
            affinities, starts = forward * backward, (batch.source_starts, batch.target_starts)
            forward, ahead = posteriors_of(*starts, forward, nulls[0], jumps[0])
            backward[batch.transposed], back = posteriors_of(
                *starts[::-1], backward[batch.transposed], nulls[1], jumps[1]
            )
            return _Posteriors(batch, entries, [forward, backward], [ahead, back], affinities)

        return in_threads(infer, batch_bounds(source.words, target.words))

    @cached_property
    def _table(self) -> TranslationTable:
        return TranslationTable(self.stem_pairs, self.counts, self.frequencies)

    @cached_property
    def _scales(self) -> Array:
        """What turns the counts of a stem into probabilities."""
        keys = self.stem_pairs.keys
        totals = [
            np.bincount(stems, own[:-1], len(self.stems))
            for stems, own in zip((keys >> 32, keys & 0xFFFFFFFF), self.counts, strict=True)
        ]
        return ((1 - NULL_SHARE) / (np.array(totals) + SMOOTHING)).astype(np.float32)

    @cached_property
    def _nulls(self) -> Array:
        counts = self.frequencies[::-1] + 0.1
        return (NULL_SHARE * counts / counts.sum(axis=1, keepdims=True)).astype(np.float32)


def links_by_pair(source: Sentences, target: Sentences, links: Array) -> Iterator[list[list[int]]]:
    """With positions from the start of each pair."""
    for pair, bounds in enumerate(pairwise(np.searchsorted(links[:, 0], source.starts))):
        yield (links[slice(*bounds)] - [source.starts[pair], target.starts[pair]]).tolist()


def _fitting(source: Sentences, target: Sentences) -> Array:
    return np.flatnonzero(np.maximum(source.lengths, target.lengths) <= MAX_WORDS)


def _stem(word: str) -> str:
    return word.lower()[:STEM] if word.isalpha() else word.lower()


def _stem_pairs(sides: list[Stemmed]) -> Array:
    """All that meet in some pair."""
    source, target = (side.words for side in sides)
    found = [np.empty(0, np.int64)]
    for keys in in_threads(
        lambda bounds: distinct(cell_keys(sides, make_batch(source, target, *bounds))),
        batch_bounds(source, target),
    ):
        found.append(keys)
        if sum(map(len, found)) > 3 * len(found[0]):
            found = [distinct(np.concatenate(found))]
    return distinct(np.concatenate(found))
