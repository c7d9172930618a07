"""For each word of a pair, how much its other side looks like a translation of it.

That is a likelihood ratio: of a text that translates the word, against any text of that length.
Only links that the aligner has counted more than once take part, so no pair vouches for itself.
"""

from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.alignment.batch import Stemmed, batch_bounds, cell_keys, make_batch
from sartor.engines.hiero.hashing import HashTable
from sartor.engines.hiero.kernels import Array, in_threads, share_of_cores

DISCOUNT = 1.0  # of each count: as much as the pair itself has added
SMOOTHING = 0.5  # the count of translations that a word has not had yet
USUAL = 0.3  # the probability of a translation


class Evidence(NamedTuple):
    """One entry for each position of one side, as in `WordEvidence`."""

    novelty: Array
    found: Array
    log_ratio: Array
    uses: Array


class TranslationTable:
    def __init__(self, stem_pairs: HashTable, links: Array, frequencies: Array) -> None:
        """From an `Aligner`'s counts."""
        self._stem_pairs, self._frequencies, keys = stem_pairs, frequencies, stem_pairs.keys
        counts = np.maximum(links[:, :-1] - DISCOUNT, 0)
        uses = np.maximum(frequencies - DISCOUNT, 0) + SMOOTHING
        self._probabilities = np.zeros_like(links)  # (side that is given, stem pair)
        self._novelty = np.ones(uses.shape, np.float32)
        for side, stems in enumerate((keys >> 32, keys & 0xFFFFFFFF)):
            known = np.bincount(stems, counts[side], uses.shape[1])
            totals = np.maximum(uses[side], known + SMOOTHING)  # a word may have two links
            self._probabilities[side, :-1] = counts[side] / totals[stems]
            self._novelty[side] = 1 - known / totals
        likely = keys[self._probabilities[0, :-1] >= USUAL]
        self.usual = dict(zip((likely >> 32).tolist(), (likely & 0xFFFFFFFF).tolist(), strict=True))
        """The target stem of each source stem that has a usual one."""
        self._shares = (frequencies + 1) / (frequencies.sum(1, keepdims=True) + 1)

    def evidence(self, sides: list[Stemmed]) -> list[Evidence]:
        source, target = (side.words for side in sides)
        found, ratios = ([np.zeros(len(side.stems)) for side in sides] for _ in range(2))
        lengths = [np.repeat(text.lengths, text.lengths + 1) for text in (source, target)]

        def add(bounds: tuple[int, int]) -> None:
            batch = make_batch(source, target, *bounds)
            entries = self._stem_pairs.find(cell_keys(sides, batch))
            is_same = source.words[batch.sources] == target.words[batch.targets]
            places = batch.sources, batch.targets
            for side, (own, other) in enumerate((places, places[::-1])):
                stems = sides[side].stems[own]
                # What is new is often copied, as names are.
                copied = is_same * self._novelty[side][stems] / 2
                given = self._probabilities[side][entries] + copied
                share = self._shares[1 - side][sides[1 - side].stems[other]]
                chance = np.minimum(share * lengths[1 - side][other - 1], 1)
                np.maximum.at(found[side], own, given.astype(float))
                np.add.at(ratios[side], own, given / chance)

        bounds = list(batch_bounds(source, target))
        list(in_threads(add, bounds, share_of_cores(1, len(bounds))))
        novelty = [self._novelty[side][sides[side].stems] for side in (0, 1)]
        uses = [self._frequencies[side][sides[side].stems] for side in (0, 1)]
        log_ratios = map(np.log, map(np.add, novelty, ratios))
        return list(map(Evidence, novelty, found, log_ratios, uses))
