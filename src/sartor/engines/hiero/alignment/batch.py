"""Some pairs, with a cell for every source word against every target word of each."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.alignment.hmm import REACH, Jumps, Trellis, find_posteriors
from sartor.engines.hiero.kernels import Array, kernel
from sartor.engines.hiero.vocabulary import Sentences

BATCH_CELLS = 1 << 17


class CellBatch(NamedTuple):
    sources: Array  # the source position of each cell; the cells of a target word are adjacent
    targets: Array
    transposed: Array  # the cells, ordered so that those of a source word are adjacent
    source_starts: Array  # of each pair, and the end
    target_starts: Array


class Stemmed(NamedTuple):
    words: Sentences
    stems: Array


def batch_bounds(source: Sentences, target: Sentences) -> Iterator[tuple[int, int]]:
    shares = np.cumsum(source.lengths * target.lengths) // BATCH_CELLS
    firsts = np.flatnonzero(np.diff(shares, prepend=-1))
    return pairwise([*firsts.tolist(), len(shares)])


def make_batch(source: Sentences, target: Sentences, first: int, stop: int) -> CellBatch:
    starts = source.starts[first : stop + 1], target.starts[first : stop + 1]
    cells = int((np.diff(starts[0]) - 1) @ (np.diff(starts[1]) - 1))
    sources, targets, transposed = np.empty((3, cells), np.int64)
    batch = CellBatch(sources, targets, transposed, *starts)
    _lay_out(batch)
    return batch


def cell_keys(sides: list[Stemmed], batch: CellBatch) -> Array:
    """Each cell's two stems, as one number."""
    source, target = sides
    return source.stems[batch.sources].astype(np.int64) << 32 | target.stems[batch.targets]


def posteriors_of(
    source_starts: Array, target_starts: Array, emissions: Array, nulls: Array, jumps: Jumps
) -> tuple[Array, Array]:
    """That of each cell, and counts of the jumps. `nulls` has an entry a target position."""
    longest = max(np.diff(source_starts).max(), np.diff(target_starts).max())
    posteriors, counts = np.empty_like(emissions), np.zeros(2 * REACH + 3)
    work = Trellis.for_pairs(longest)
    _run_pairs(source_starts, target_starts, emissions, nulls, jumps, work, posteriors, counts)
    return posteriors, counts


@kernel
def _lay_out(batch: CellBatch) -> None:
    cell = 0
    for pair in range(len(batch.source_starts) - 1):
        source, target = batch.source_starts[pair], batch.target_starts[pair]
        sources = batch.source_starts[pair + 1] - source - 1
        targets = batch.target_starts[pair + 1] - target - 1
        for j in range(targets):
            for i in range(sources):
                batch.sources[cell + j * sources + i] = source + i
                batch.targets[cell + j * sources + i] = target + j
                batch.transposed[cell + i * targets + j] = cell + j * sources + i
        cell += sources * targets


@kernel
def _run_pairs(
    source_starts: Array,
    target_starts: Array,
    emissions: Array,
    nulls: Array,
    jumps: Jumps,
    work: Trellis,
    posteriors: Array,
    counts: Array,
) -> None:
    cell = 0
    for pair in range(len(source_starts) - 1):
        sources = source_starts[pair + 1] - source_starts[pair] - 1
        own_nulls = nulls[target_starts[pair] : target_starts[pair + 1] - 1]
        stop = cell + sources * len(own_nulls)
        if stop > cell:
            find_posteriors(emissions[cell:], own_nulls, sources, jumps, work, posteriors[cell:])
        last = -1
        for index in range(stop - cell):
            if posteriors[cell + index] > 0.5:
                counts[REACH + 1 + max(-REACH - 1, min(index % sources - last, REACH + 1))] += 1
                last = index % sources
        cell = stop
