"""The nearest pair, then the pairs that show most of what it does not.

The second-nearest pair usually repeats the nearest. A pair that is less similar, but has the
sentence's remaining words and phrases, teaches more.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sartor.memory.matches import Match, Neighbours

PHRASE_WEIGHTS = (1.0, 0.5, 0.3)  # of one, two and three words
SHOWN_DISCOUNT = 0.5  # what a phrase is still worth once a chosen pair has it
SIMILARITY_WEIGHT = 0.1
_EDGE = "\n"  # marks the ends of a sentence, so that how it begins and ends counts too

Floats = NDArray[np.float64]


class Coverage:
    """Which of a sentence's phrases each of its neighbours has. There must be a neighbour."""

    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours, self._pool = neighbours, neighbours.distinct()
        candidates = neighbours.candidates
        query = _EDGE + candidates.query + _EDGE
        ranges = ((start, start + n) for n in (1, 2, 3) for start in range(len(query) - n + 1))
        phrases = sorted({query[start:end] for start, end in ranges} - {_EDGE})
        spellings = np.array([_EDGE + candidates.spellings[index] + _EDGE for index in self._pool])
        self._has = np.stack([np.strings.find(spellings, each) >= 0 for each in phrases], axis=1)

        # A phrase is at least as rare as its rarest word.
        rarity = [max(candidates.rarity.get(word, 0.0) for word in phrase) for phrase in phrases]
        worth = np.array(rarity) * [PHRASE_WEIGHTS[len(phrase) - 1] for phrase in phrases]
        self._learnable = worth * self._has.any(axis=0)
        self.familiarity = float(self._learnable.sum() / worth.sum())
        """The share of the sentence's phrases, by worth, that the memory has at all."""

    def matches(self, is_sound: Callable[[Match], bool]) -> Iterator[tuple[Match, float]]:
        """In order of choice, each with the share of the learnable phrases that it adds."""
        candidates, pool = self._neighbours.candidates, self._pool
        worth = self._learnable / self._learnable.sum()
        lengths = np.array([len(candidates.spellings[index]) for index in pool])
        bonus = SIMILARITY_WEIGHT * np.array([candidates.similarities[index] for index in pool])

        @cache
        def match_at(row: int) -> Match | None:
            return next(filter(is_sound, self._neighbours.matches_like(pool[row])), None)

        bonus[next(filter(match_at, range(len(pool))), 0)] = np.inf  # the nearest comes first
        relative = lengths / len(candidates.query)
        chosen = greedy_cover(self._has, worth, relative, SHOWN_DISCOUNT, bonus, match_at)
        return ((match, added) for row, added, _ in chosen if (match := match_at(row)))


def greedy_cover(
    shown: NDArray[Any],
    worth: Floats,
    lengths: Floats,
    discount: float,
    bonus: Floats,
    is_usable: Callable[[int], object] = lambda row: True,
) -> Iterator[tuple[int, float, float]]:
    """In turn, the pair that shows most of what no earlier one does.

    `shown` has a row for each pair, and a column for each part of the sentence. `lengths` are
    relative to the sentence's. Gives the row, the worth that it adds, and that for its length.
    """
    dilution = np.maximum(1, lengths) ** 0.5
    for _ in shown:
        row = int(np.argmax(shown @ worth / dilution + bonus))
        added = float(shown[row] @ worth)
        if is_usable(row):
            yield row, added, added / dilution[row]
            worth[shown[row] > 0] *= discount
        bonus[row] = -np.inf
