"""Where a pattern of up to three runs of words lies in a text.

A layout is six positions: the start and stop of each run. What lies between two runs is a gap.
Runs that are not needed are empty, and lie at the end.
"""

from typing import NamedTuple

from sartor.engines.hiero.extraction.corpus import MAX_SPAN, Limits
from sartor.engines.hiero.kernels import Array, NoRoomError, inner

WIDTH = 6


class PatternMatches(NamedTuple):
    """Patterns of an input, and where each is found in the corpus."""

    patterns: Array  # layouts in the input
    firsts: Array  # each pattern's first occurrence, and then the number of occurrences
    occurrences: Array  # layouts in the corpus


@inner
def count_runs(layout: Array) -> int:
    return 1 + (layout[3] > layout[2]) + (layout[5] > layout[4])


@inner
def count_symbols(layout: Array) -> int:
    words = layout[1] - layout[0] + layout[3] - layout[2] + layout[5] - layout[4]
    return words + count_runs(layout) - 1


@inner
def widest_gap(layout: Array, limits: Limits) -> int:
    """Before a further word. It is 0 if only the next word may follow, and below that if none."""
    runs, symbols = count_runs(layout), count_symbols(layout)
    room = limits.span - (layout[5] - layout[0]) - 1
    if runs < 3 and symbols + 2 <= limits.symbols[runs]:
        return room
    return min(room, 0) if symbols < limits.symbols[runs - 1] else -1


@inner
def add_first_word(layouts: Array, count: int, position: int) -> int:
    if count == len(layouts):
        raise NoRoomError
    layouts[count, :] = position + 1
    layouts[count, 0] = position
    return count + 1


@inner
def add_next_word(layouts: Array, count: int, layout: Array, gap: int) -> int:
    """Appends the layout with one more word, which comes after a gap of that many, or of none."""
    if count == len(layouts):
        raise NoRoomError
    run, position = count_runs(layout) - (gap == 0), layout[5] + gap
    for index in range(WIDTH):
        layouts[count, index] = layout[index] if index <= 2 * run else position + 1
    if gap > 0:
        layouts[count, 2 * run] = position
    return count + 1


@inner
def is_phrase(phrases: Array, start: int, stop: int) -> bool:
    return 0 < stop - start <= MAX_SPAN and phrases[start] >> (stop - start) & 1 == 1
