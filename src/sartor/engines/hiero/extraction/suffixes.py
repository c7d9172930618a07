"""A suffix array: the positions of a text, sorted by the words that follow within the sentence."""

import numpy as np

from sartor.engines.hiero.kernels import Array, inner, kernel
from sartor.engines.hiero.vocabulary import BOUNDARY

DEPTH = 16  # words that decide the order, and so the longest phrase that can be found


def sort_suffixes(words: Array) -> Array:
    """By prefix doubling."""
    ranks, reach = words.astype(np.int64), 1
    while reach < DEPTH:
        following = np.pad(ranks, (0, reach))[reach:]
        ranks = np.unique(ranks << 32 | following, return_inverse=True)[1]
        reach *= 2
    order = np.argsort(ranks, kind="stable")
    return order[words[order] != BOUNDARY].astype(np.int32)


def add_suffixes(suffixes: Array, words: Array, boundary: int) -> Array:
    """Takes in the positions after `boundary`, where the text used to end."""
    new = sort_suffixes(words[boundary:]) + np.int32(boundary)
    places = np.empty(len(new), np.int64)
    _find_places(suffixes, words, new, places)
    return np.insert(suffixes, places, new)


@inner
def narrow(
    suffixes: Array, words: Array, low: int, high: int, depth: int, word: int
) -> tuple[int, int]:
    """Of a range of suffixes that agree up to `depth`, those that go on with the word."""
    low = _first_reaching(suffixes, words, low, high, depth, word)
    return low, _first_reaching(suffixes, words, low, high, depth, word + 1)


@inner
def find_phrase(suffixes: Array, words: Array, phrase: Array) -> tuple[int, int]:
    low, high = 0, len(suffixes)
    for depth in range(min(len(phrase), DEPTH)):
        low, high = narrow(suffixes, words, low, high, depth, phrase[depth])
        if phrase[depth] == BOUNDARY:
            break
    return low, high


@inner
def _first_reaching(
    suffixes: Array, words: Array, low: int, high: int, depth: int, word: int
) -> int:
    while low < high:
        middle = (low + high) >> 1
        if words[suffixes[middle] + depth] < word:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _find_places(suffixes: Array, words: Array, positions: Array, places: Array) -> None:
    for index in range(len(positions)):
        places[index] = find_phrase(suffixes, words, words[positions[index] :])[1]
