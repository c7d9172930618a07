"""Finds a sample of the occurrences of each of a sentence's patterns, at a bounded cost.

A pattern is sought around occurrences of its rarest run of words: first in the pairs nearest to
the sentence, then at even steps through the suffix array. Where that has found all there is to
find, a longer pattern need only look at those occurrences.
"""

import math
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.extraction.corpus import Corpus
from sartor.engines.hiero.extraction.layouts import (
    WIDTH,
    PatternMatches,
    add_first_word,
    add_next_word,
    count_runs,
    is_phrase,
    widest_gap,
)
from sartor.engines.hiero.extraction.suffixes import narrow
from sartor.engines.hiero.hashing import ABSENT
from sartor.engines.hiero.kernels import Array, NoRoomError, inner, kernel, wide, with_room
from sartor.engines.hiero.vocabulary import BOUNDARY, ranges


class SampleSize(NamedTuple):
    sample: int  # occurrences of a pattern
    probes: int  # places where it is sought


class Query(NamedTuple):
    words: Array  # with a boundary at either end
    ranges: Array  # (position, length, 2): each phrase's range of the suffix array

    @staticmethod
    def of(corpus: Corpus, words: Array) -> "Query":
        query = Query(words, np.zeros((len(words), corpus.limits.symbols[0] + 1, 2), np.int64))
        _find_ranges(corpus, query)
        return query


_PARENTS = np.dtype(
    [
        ("parent", "i4"),  # the pattern without its last word, or ABSENT
        ("bar", "i4"),  # a run must be rarer than this for a new search to find more
    ]
)


class _Nearby(NamedTuple):
    starts: Array  # of the near pairs' sources
    stops: Array
    places: Array  # where they have each of the query's words, the nearest pair first
    firsts: Array  # of each position's places


def sample(
    corpus: Corpus, query: Query, near: Array, effort: SampleSize, max_runs: int
) -> PatternMatches:
    source = corpus.bitext.source
    starts, stops = source.starts[near], source.starts[near + 1] - 1
    places = ranges(starts, stops)
    positions, found = np.nonzero(query.words[:, None] == source.words[places])
    firsts = np.searchsorted(positions, np.arange(len(query.words) + 1))
    nearby = _Nearby(starts, stops, places[found], firsts)

    def attempt(room: int) -> PatternMatches:
        layouts = (np.empty((size, WIDTH), np.int32) for size in (room, 8 * room))
        seen = PatternMatches(next(layouts), np.zeros(room + 1, np.int64), next(layouts))
        count = _sample(corpus, query, nearby, effort, max_runs, seen, np.empty(room, _PARENTS))
        firsts = seen.firsts[: count + 1]
        return PatternMatches(seen.patterns[:count], firsts, seen.occurrences[: firsts[-1]])

    return with_room(attempt, 500 * len(query.words))


@kernel
def _find_ranges(corpus: Corpus, query: Query) -> None:
    suffixes, text = corpus.source_suffixes, corpus.bitext.source.words
    for start in range(len(query.words)):
        low, high = 0, len(suffixes)
        for depth in range(corpus.limits.symbols[0]):
            if query.words[start + depth] == BOUNDARY:
                break
            low, high = narrow(suffixes, text, low, high, depth, query.words[start + depth])
            query.ranges[start, depth + 1, 0], query.ranges[start, depth + 1, 1] = low, high


@kernel
def _sample(
    corpus: Corpus,
    query: Query,
    nearby: _Nearby,
    effort: SampleSize,
    max_runs: int,
    seen: PatternMatches,
    parents: Array,
) -> int:
    """Only a pattern that is found is extended."""
    count = done = 0
    for position in range(1, len(query.words) - 1):
        count = add_first_word(seen.patterns, count, position)
        parents[count - 1].parent = ABSENT
    while done < count:
        pattern, parent, first = seen.patterns[done], parents[done].parent, seen.firsts[done]
        anchor, low, size = _rarest_run(query, pattern)
        if parent != ABSENT and size >= parents[parent].bar:
            stop = _inherit(corpus, query.words, seen, parent, pattern, first)
            parents[done].bar = parents[parent].bar
        else:
            stop = _seek(
                corpus, query, nearby, effort, pattern, (anchor, low, size), seen.occurrences, first
            )
            is_full = stop - first >= effort.sample
            parents[done].bar = len(corpus.gaps) if is_full else size * (size > effort.probes)
        if stop > first:
            widest = min(widest_gap(pattern, corpus.limits), len(query.words) - 2 - pattern[5])
            for gap in range((widest if count_runs(pattern) < max_runs else min(widest, 0)) + 1):
                count = add_next_word(seen.patterns, count, pattern, gap)
                parents[count - 1].parent = done
        done += 1
        seen.firsts[done] = stop
    return count


@inner
def _rarest_run(query: Query, pattern: Array) -> tuple[int, int, int]:
    """Which it is, where its range of the suffix array starts, and the range's size."""
    anchor = low = size = 0
    for run in range(count_runs(pattern)):
        bounds = query.ranges[pattern[2 * run], pattern[2 * run + 1] - pattern[2 * run]]
        if run == 0 or bounds[1] - bounds[0] < size:
            anchor, low, size = run, bounds[0], bounds[1] - bounds[0]
    return anchor, low, size


@inner
def _inherit(
    corpus: Corpus, words: Array, seen: PatternMatches, parent: int, pattern: Array, count: int
) -> int:
    text, word = corpus.bitext.source.words, words[pattern[5] - 1]
    has_gap = count_runs(pattern) > count_runs(seen.patterns[parent])
    for index in range(seen.firsts[parent], seen.firsts[parent + 1]):
        found = seen.occurrences[index]
        stop, widths = found[5], corpus.gaps[found[5]] if has_gap else 1
        for gap in range(corpus.limits.span - (stop - found[0])):
            if not widths >> gap:
                break
            if widths >> gap & 1 and text[stop + gap] == word:
                count = add_next_word(seen.occurrences, count, found, gap)
    return count


@inner
def _seek(
    corpus: Corpus,
    query: Query,
    nearby: _Nearby,
    effort: SampleSize,
    pattern: Array,
    rarest: tuple[int, int, int],
    found: Array,
    count: int,
) -> int:
    anchor, low, size = rarest
    # Coroutine by the golden ratio spread evenly however early they stop, and reach every place.
    step = int(0.618 * size) + 1
    while size > 1 and math.gcd(step, size) > 1:
        step += 1
    places = nearby.places[
        nearby.firsts[pattern[2 * anchor]] : nearby.firsts[pattern[2 * anchor] + 1]
    ]
    offset, full = 0, count + effort.sample
    for probe in range(-len(places) if size > 0 else 0, min(size, effort.probes)):
        if probe < 0:
            place = places[len(places) + probe]
        else:
            place, offset = corpus.source_suffixes[low + offset], offset + step
            offset -= size * (offset >= size)
        more = _add_around(corpus, query.words, pattern, anchor, wide(place), found, count)
        if more > count and (probe < 0 or not _is_near(nearby, place)):
            count = more
            if count >= full:
                break
    return count


@inner
def _is_near(nearby: _Nearby, place: int) -> bool:
    is_near = False
    for pair in range(len(nearby.starts)):
        is_near |= (nearby.starts[pair] <= place) & (place < nearby.stops[pair])
    return is_near


@inner
def _add_around(
    corpus: Corpus, words: Array, pattern: Array, anchor: int, place: int, found: Array, count: int
) -> int:
    """Adds the occurrences that have the anchor run at that place, and phrases in their gaps."""
    text, span, runs = corpus.bitext.source.words, corpus.limits.span, count_runs(pattern)
    first, second = words[pattern[0] : pattern[1]], words[pattern[2] : pattern[3]]
    third = words[pattern[4] : pattern[5]]
    for a in range(max(place - span + 1, 1), place) if anchor else range(place, place + 1):
        if not _has(text, a, first):
            continue
        b, limit = a + len(first), a + span
        if runs == 1:
            count = _add(found, count, (a, b, b, b, b, b))
            continue
        for c in _starts(b, anchor == 1, place, limit - len(second)):
            if not (is_phrase(corpus.gaps, b, c) and _has(text, c, second)):
                continue
            d = c + len(second)
            if runs == 2:
                count = _add(found, count, (a, b, c, d, d, d))
                continue
            for e in _starts(d, anchor == 2, place, limit - len(third)):
                if is_phrase(corpus.gaps, d, e) and _has(text, e, third):
                    count = _add(found, count, (a, b, c, d, e, e + len(third)))
    return count


@inner
def _starts(gap: int, is_anchor: bool, place: int, latest: int) -> range:
    return range(place, min(place, latest) + 1) if is_anchor else range(gap + 1, latest + 1)


@inner
def _has(text: Array, start: int, run: Array) -> bool:
    index = 0
    while index < len(run) and text[start + index] == run[index]:
        index += 1
    return index == len(run)


@inner
def _add(found: Array, count: int, layout: tuple[int, ...]) -> int:
    if count == len(found):
        raise NoRoomError
    for index in range(WIDTH):
        found[count, index] = layout[index]
    return count + 1
