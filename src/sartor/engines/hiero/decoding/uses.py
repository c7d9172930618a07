"""Counts the rules in derivations."""

import numpy as np

from sartor.engines.hiero.decoding.kbest import Forest
from sartor.engines.hiero.decoding.search import KBest
from sartor.engines.hiero.hashing import ABSENT
from sartor.engines.hiero.kernels import Array, kernel


def expected_uses(found: KBest, posteriors: Array) -> Array:
    """For each of the problem's rules, how often a derivation drawn by `posteriors` has it."""
    forest = found.forest
    uses = np.zeros(len(forest.problem.features))
    _count(forest, found.roots, posteriors, np.empty(len(forest.path), np.int32), uses)
    return uses


@kernel
def _count(forest: Forest, roots: Array, posteriors: Array, stack: Array, uses: Array) -> None:
    for place in range(len(roots)):
        stack[0], size = roots[place], 1
        while size:
            size -= 1
            item = forest.items[stack[size]]
            uses[forest.options.rules[item.option]] += posteriors[place]
            for filler in (item.first, item.second):
                if filler != ABSENT:
                    stack[size], size = filler, size + 1
