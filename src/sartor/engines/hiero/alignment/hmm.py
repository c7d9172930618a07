"""The HMM of Vogel, Ney and Tillmann (1996): how likely each word is to stem from each other.

A jump of up to REACH positions has a probability of its own, and all longer ones share a floor,
so a pair takes time in proportion to the product of its lengths. A word that stems from nothing
leaves the position as it was.
"""

from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.kernels import Array, inner

REACH = 7
RESERVE = 0.005  # for each distance, or a corpus that is mostly in order would rule out the rest


class Jumps(NamedTuple):
    excess: Array  # over the floor, from -REACH to REACH
    floor: float

    @staticmethod
    def from_counts(counts: Array) -> "Jumps":
        """`counts` has one more entry at each end, for all the longer jumps that way."""
        smoothed = counts + 1 + RESERVE * counts.sum()
        shares = smoothed / smoothed.sum()
        floor = float(shares[0] + shares[-1]) / (2 * REACH)
        return Jumps(np.maximum(shares[1:-1] - floor, 0).astype(np.float32), floor)


class Trellis(NamedTuple):
    """Work space. `row` has REACH zeros on either side, so that no jump needs a check."""

    reached: Array
    scales: Array
    norms: Array  # of the jumps from each position
    row: Array
    moved: Array
    state: Array

    @staticmethod
    def for_pairs(longest: int) -> "Trellis":
        return Trellis(*(np.zeros(longest + 2 * REACH, np.float32) for _ in Trellis._fields))


@inner
def find_posteriors(
    emissions: Array, nulls: Array, sources: int, jumps: Jumps, work: Trellis, posteriors: Array
) -> None:
    """`emissions` and `posteriors` are (target words, source words), end to end."""
    for i in range(sources + 2 * REACH):
        work.row[i] = REACH <= i < REACH + sources
    _spread(work.row, sources, jumps, -1, work.norms)
    _forward(emissions, nulls, sources, jumps, work, posteriors)
    _backward(emissions, nulls, sources, jumps, work, posteriors)


@inner
def _forward(
    emissions: Array, nulls: Array, sources: int, jumps: Jumps, work: Trellis, posteriors: Array
) -> None:
    state, moved = work.state, work.moved
    for i in range(sources):
        moved[i] = _jump(jumps, i + 1)
        state[i] = i == 0
    _normalise(moved[:sources])
    for j in range(len(nulls)):
        emitted, linked = emissions[j * sources :], posteriors[j * sources :]
        for i in range(sources):
            linked[i] = moved[i] * emitted[i]
            state[i] = linked[i] + state[i] * nulls[j]
        work.scales[j] = _normalise(state[:sources])
        row = work.row[REACH:]
        for i in range(sources):
            row[i] = state[i] / work.norms[i]
        _spread(work.row, sources, jumps, 1, moved)


@inner
def _backward(
    emissions: Array, nulls: Array, sources: int, jumps: Jumps, work: Trellis, posteriors: Array
) -> None:
    rest, moved, row = work.moved, work.reached, work.row[REACH:]
    total = 0.0
    for i in range(sources):
        rest[i] = _jump(jumps, sources - i)
        total += rest[i] * work.state[i]
    for i in range(sources):
        rest[i] /= total
    for j in range(len(nulls) - 1, -1, -1):
        emitted, linked = emissions[j * sources :], posteriors[j * sources :]
        for i in range(sources):
            rest[i] *= work.scales[j]
            linked[i] *= rest[i]
            row[i] = emitted[i] * rest[i]
        _spread(work.row, sources, jumps, -1, moved)
        for i in range(sources):
            rest[i] = moved[i] / work.norms[i] + nulls[j] * rest[i]


@inner
def _spread(row: Array, sources: int, jumps: Jumps, direction: int, result: Array) -> None:
    """What arrives at each position from `row`; or, backwards, what each can reach in it."""
    total = np.float32(0)
    for i in range(sources + REACH):
        total += row[i]
    for i in range(sources):
        result[i] = total * np.float32(jumps.floor)
    for jump in range(-REACH, REACH + 1):
        weight, shifted = jumps.excess[REACH + jump], row[REACH - direction * jump :]
        for i in range(sources):
            result[i] += weight * shifted[i]


@inner
def _jump(jumps: Jumps, distance: int) -> float:
    return jumps.floor + (jumps.excess[REACH + distance] if distance <= REACH else 0)


@inner
def _normalise(values: Array) -> float:
    """Scales them to sum to 1, and returns the factor."""
    total = np.float32(0)
    for value in values:
        total += value
    factor = np.float32(1) / total
    for i in range(len(values)):
        values[i] *= factor
    return float(factor)
