"""The rule that one occurrence of a pattern gives: its gaps, and their places in the target."""

from typing import NamedTuple

from sartor.engines.hiero.extraction.corpus import UNLINKED, Corpus
from sartor.engines.hiero.extraction.layouts import is_phrase
from sartor.engines.hiero.kernels import Array, inner, wide
from sartor.engines.hiero.rules.grammar import GAP_1, GAP_2


class Frame(NamedTuple):
    """A span with two gaps. One that is not needed is empty, at the end."""

    start: int
    gap_1: int
    gap_1_stop: int
    gap_2: int
    gap_2_stop: int
    stop: int


@inner
def edge_widths(corpus: Corpus, layout: Array, leads: int, trails: int) -> tuple[int, int]:
    """The narrowest gaps before and after the words that make the whole a phrase, or else -1.

    Wider ones would give the same rule.
    """
    start, stop = layout[0], layout[5]
    spare = corpus.limits.span - (stop - start)
    for before in range(leads, min(spare, start) + 1 if leads else 1):
        if not leads or is_phrase(corpus.gaps, start - before, start):
            ends = corpus.wholes[start - before] >> (stop - start + before)
            ends &= corpus.gaps[stop] if trails else 1
            if ends:
                after = 0
                while not ends >> after & 1:
                    after += 1
                return before, after
    return -1, -1


@inner
def frame_of(layout: Array, before: int, after: int) -> Frame:
    a, b, c = wide(layout[0]), wide(layout[1]), wide(layout[2])
    d, e, f = wide(layout[3]), wide(layout[4]), wide(layout[5])
    stop = f + after
    if before:
        gap = (b, c) if c > b else (f, stop)
        return Frame(a - before, a - before, a, gap[0], gap[1], stop)
    if c == b:
        return Frame(a, f, stop, stop, stop, stop)
    gap = (d, e) if e > d else (f, stop)
    return Frame(a, b, c, gap[0], gap[1], stop)


@inner
def project(corpus: Corpus, source: Frame) -> Frame:
    """The frame in the target. Its gap 2 may come first; it is empty if no word has a link."""
    low = low_1 = low_2 = UNLINKED
    high = high_1 = high_2 = -1
    for position in range(source.start, source.stop):
        word = corpus.source_words[position]
        if source.gap_1 <= position < source.gap_1_stop:
            low_1, high_1 = min(low_1, word.low), max(high_1, word.high)
        elif source.gap_2 <= position < source.gap_2_stop:
            low_2, high_2 = min(low_2, word.low), max(high_2, word.high)
        else:
            low, high = min(low, word.low), max(high, word.high)
    if low == UNLINKED:
        return Frame(0, 0, 0, 0, 0, 0)
    start, stop = min(low, low_1, low_2), max(high, high_1, high_2) + 1
    return Frame(start, low_1, high_1 + 1, low_2, high_2 + 1, stop)


@inner
def step(frame: Frame, position: int) -> tuple[int, int]:
    """The gap that starts at a position, or else the position; and where the next symbol is."""
    if position == frame.gap_1:
        return GAP_1, frame.gap_1_stop
    if position == frame.gap_2:
        return GAP_2, frame.gap_2_stop
    return position, position + 1


@inner
def index_in(frame: Frame, position: int) -> int:
    """Which of the frame's symbols the word at that position is."""
    index = position - frame.start
    if frame.gap_1 < position:
        index -= frame.gap_1_stop - frame.gap_1 - 1
    if frame.gap_2 < position:
        index -= frame.gap_2_stop - frame.gap_2 - 1
    return index
