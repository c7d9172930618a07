"""Finds every way that a source side can lie over a sentence."""

import numpy as np

from sartor.engines.hiero.hashing import ABSENT, SEED, HashTable
from sartor.engines.hiero.kernels import Array, NoRoomError, inner, kernel, with_room
from sartor.engines.hiero.rules.grammar import GAP_1
from sartor.engines.hiero.rules.sides import find_side

MATCH = np.dtype(
    [
        ("side", "i4"),  # in the table of source sides
        ("start", "i4"),
        ("stop", "i4"),
        ("gap_1", "i4"),  # the cell that fills it, or ABSENT
        ("gap_2", "i4"),
    ]
)


@inner
def cell_of(start: int, stop: int, max_span: int) -> int:
    """A number for a span, higher than those of the spans inside it."""
    return (stop - 1) * max_span + stop - start - 1


def find_matches(table: HashTable, words: Array, max_span: int) -> Array:
    """Those of the sides' beginnings too."""

    def attempt(room: int) -> Array:
        matches = np.empty(room, MATCH)
        return matches[: _match(table, words, max_span, matches)]

    return with_room(attempt, 1000 * (len(words) + 1))


@kernel
def _match(table: HashTable, words: Array, max_span: int, matches: Array) -> int:
    """Each match that is found is extended in its turn, by the next word and by a gap."""
    count = done = 0
    for start in range(len(words)):
        key, stop, gap_1, gap_2 = SEED, start, ABSENT, ABSENT
        limit = min(start + max_span, len(words))
        while True:
            if count + max_span >= len(matches):
                raise NoRoomError
            side = find_side(table, key, words[stop]) if stop < limit else ABSENT
            if side != ABSENT:
                _set(matches, count, side, start, stop + 1, gap_1, gap_2)
                count += 1
            side = find_side(table, key, GAP_1) if gap_2 == ABSENT else ABSENT
            for end in range(stop + 1, limit + 1 if side != ABSENT else 0):
                gap = cell_of(stop, end, max_span)
                gaps = (gap, gap_2) if gap_1 == ABSENT else (gap_1, gap)
                _set(matches, count, side, start, end, gaps[0], gaps[1])
                count += 1
            if done == count:
                break
            match = matches[done]
            key, stop, gap_1, gap_2 = table.keys[match.side], match.stop, match.gap_1, match.gap_2
            done += 1
    return count


@inner
def _set(matches: Array, at: int, side: int, start: int, stop: int, gap_1: int, gap_2: int) -> None:
    match = matches[at]
    match.side, match.start, match.stop, match.gap_1, match.gap_2 = side, start, stop, gap_1, gap_2
