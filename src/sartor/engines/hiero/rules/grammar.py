"""Rules as flat arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.vocabulary import ranges

# A symbol is a word of the vocabulary, a gap, or the input's token at position `COPY - symbol`.
GAP_1, GAP_2, COPY = -1, -2, -3  # gaps are numbered from left to right on the source side

RULE = np.dtype(
    [
        ("source", "i4"),  # where its symbols start
        ("target", "i4"),
        ("stop", "i4"),
        ("links", "i4"),
        ("links_stop", "i4"),
    ]
)


class Grammar(NamedTuple):
    rules: Array
    symbols: Array
    links: Array  # (link, side): positions in the rule, with gaps counted
    features: Array  # (rule, feature)

    @staticmethod
    def with_room(rules: int, symbols: int, features: int) -> "Grammar":
        """For a kernel to fill. There is room for as many links as symbols."""
        return Grammar(
            np.empty(rules, RULE),
            np.empty(symbols, np.int32),
            np.empty((symbols, 2), np.uint8),
            np.zeros((rules, features), np.float32),
        )

    @staticmethod
    def joined(parts: Sequence["Grammar"]) -> "Grammar":
        """A part may lack the last features."""
        width = max(part.features.shape[1] for part in parts)
        shifted, symbols, links = [], 0, 0
        for part in parts:
            shifts = np.array([symbols] * 3 + [links] * 2, np.int32)
            rules = (part.rules.view(np.int32).reshape(-1, len(shifts)) + shifts).view(RULE).ravel()
            features = np.pad(part.features, [(0, 0), (0, width - part.features.shape[1])])
            shifted.append(part._replace(rules=rules, features=features))
            symbols, links = symbols + len(part.symbols), links + len(part.links)
        return Grammar(*map(np.concatenate, zip(*shifted, strict=True)))

    def first(self, count: int) -> "Grammar":
        """The rules that a kernel has filled in, without the spare room."""
        symbols, links = (self.rules[end][:count].max(initial=0) for end in ("stop", "links_stop"))
        parts = self.rules[:count], self.symbols[:symbols], self.links[:links]
        return Grammar(*(part.copy() for part in (*parts, self.features[:count])))

    def only(self, chosen: Array | slice) -> "Grammar":
        return self._replace(rules=self.rules[chosen], features=self.features[chosen])

    def sides(self, rule: int) -> tuple[list[int], list[int]]:
        source, target, stop, *_ = self.rules[rule].item()
        return self.symbols[source:target].tolist(), self.symbols[target:stop].tolist()


def with_words(grammar: Grammar, words: Array) -> Grammar:
    """Where source sides have positions in `words`, gives them the words instead."""
    places = ranges(grammar.rules["source"], grammar.rules["target"])
    places, symbols = places[grammar.symbols[places] >= 0], grammar.symbols.copy()
    symbols[places] = words[symbols[places]]
    return grammar._replace(symbols=symbols)
