"""Max-marginals, by the inside-outside algorithm over a chart with no language model."""

import numpy as np

from sartor.engines.hiero.decoding.problem import Problem
from sartor.engines.hiero.hashing import ABSENT
from sartor.engines.hiero.kernels import Array, Record, inner, kernel

_UNREACHED = -1e9  # finite, so that a difference of two is a number


def margins(problem: Problem, scores: Array) -> Array:
    """For each rule, how far the best derivation that has it falls short of the best of all.

    A derivation scores the sum of its rules' `scores`. The margin is huge if none has the rule.
    """
    best = np.maximum.reduceat(scores, np.flatnonzero(np.diff(problem.sides, prepend=-1)))
    inside, outside = np.full((2, len(problem.match_starts) - 1), _UNREACHED)
    marginals = np.full(len(best), _UNREACHED)
    _inside_outside(problem, best, inside, outside, marginals)
    return (inside[-1] - marginals + best)[problem.sides] - scores


@kernel
def _inside_outside(
    problem: Problem, best: Array, inside: Array, outside: Array, marginals: Array
) -> None:
    """`best` and `marginals` are by source side, and the other two by cell."""
    for cell in range(len(inside)):
        for index in range(problem.match_starts[cell], problem.match_starts[cell + 1]):
            inside[cell] = max(inside[cell], _score(problem.matches[index], best, inside))
    outside[-1] = 0
    for cell in range(len(inside) - 1, -1, -1):
        for index in range(problem.match_starts[cell], problem.match_starts[cell + 1]):
            match = problem.matches[index]
            total = outside[cell] + _score(match, best, inside)
            marginals[match.side] = max(marginals[match.side], total)
            for gap in (match.gap_1, match.gap_2):
                if gap != ABSENT:
                    outside[gap] = max(outside[gap], total - inside[gap])


@inner
def _score(match: Record, best: Array, inside: Array) -> float:
    score = np.float64(best[match.side])
    for gap in (match.gap_1, match.gap_2):
        if gap != ABSENT:
            score += inside[gap]
    return score
