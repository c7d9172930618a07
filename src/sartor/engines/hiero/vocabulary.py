"""Words as numbers, and many sentences as one array."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.kernels import Array

BOUNDARY, START, END, UNKNOWN = range(4)
# A class token stands for any token of its kind that a translation carries over as it is.
CODE_CLASS, NUMBER_CLASS, NAME_CLASS = range(4, 7)
RESERVED = ("", "<s>", "</s>", "<unk>", "a code", "a number", "a name")  # no token has a space


class SymbolTable(dict[str, int]):
    """Looking a word up with `[]` adds it if it is new."""

    def __init__(self, words: Iterable[str] = RESERVED) -> None:
        self.words = list(words)
        super().__init__(zip(self.words, range(len(self.words)), strict=True))

    def __missing__(self, word: str) -> int:
        self[word] = len(self.words)
        self.words.append(word)
        return self[word]

    def add(self, words: Iterable[str]) -> Array:
        return np.fromiter(map(self.__getitem__, words), np.int32)

    def known(self, words: Iterable[str]) -> Array:
        return np.array([self.get(word, UNKNOWN) for word in words], np.int32)

    def spell(self, words: Array) -> str:
        return " ".join(self.words[word] for word in words.tolist())

    def converted(self, words: Array, convert: Callable[[str], int]) -> Array:
        """`convert` of each word's spelling, worked out once for each different word."""
        present = np.flatnonzero(np.bincount(words))
        results = np.zeros(words.max(initial=0) + 1, np.int32)
        results[present] = [convert(self.words[word]) for word in present.tolist()]
        return results[words]

    def text(self, sentences: Iterable[Iterable[str]]) -> "Sentences":
        ended = chain.from_iterable(chain(sentence, [""]) for sentence in sentences)
        return Sentences.of(self.add(chain([""], ended)))


class Sentences(NamedTuple):
    """Sentences end to end, with a BOUNDARY before the first and after each."""

    words: Array
    starts: Array  # of each sentence, and then the length of `words`

    @staticmethod
    def of(words: Array) -> "Sentences":
        return Sentences(words, np.flatnonzero(words == BOUNDARY) + 1)

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts) - 1

    def sentence(self, index: int) -> Array:
        return self.words[self.starts[index] : self.starts[index + 1] - 1]

    def owners(self, positions: Array) -> Array:
        """The sentence of each."""
        return np.searchsorted(self.starts, positions, side="right") - 1

    def positions(self, sentences: Array) -> Array:
        """Those of the sentences' words and closing boundaries, after the opening boundary."""
        return np.concatenate([[0], ranges(self.starts[sentences], self.starts[sentences + 1])])

    def only(self, sentences: Array) -> "Sentences":
        return Sentences.of(self.words[self.positions(sentences)])

    def followed_by(self, other: "Sentences") -> "Sentences":
        return Sentences.of(np.concatenate([self.words, other.words[1:]]))


def ranges(starts: Array, stops: Array) -> Array:
    """The numbers from each start up to its stop, end to end."""
    lengths = stops - starts
    return np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
