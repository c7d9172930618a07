"""Keeps from the search those of a sentence's rules that it is unlikely to use."""

from functools import cache
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.decoding.marginals import margins
from sartor.engines.hiero.decoding.problem import LANGUAGE_MODEL, Problem
from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.rules.roles import Role, RuleKind, kinds_among

OWN_SIGNALS = (*(role.name for role in Role), "Margin")  # the rule's features come after them
LM_SHARE = 0.6  # of the language model's weight, as it has seen a rule's words with no context
MAX_MARGIN = 60.0
_TIE = 1e-3


class RuleSignals(NamedTuple):
    """What foretells a rule's use. Each has a row a rule."""

    roles: Array  # places in `Role`
    margins: Array
    features: Array

    @staticmethod
    def of(problem: Problem, kinds: Array, weights: Array) -> "RuleSignals":
        """Of the rules that come from the grammar, which have those `kinds`."""
        weights = weights.astype(np.float32)
        weights[LANGUAGE_MODEL] *= LM_SHARE
        found = margins(problem, np.einsum("rf,f->r", problem.features, weights))[: len(kinds)]
        among, places = kinds_among(kinds)
        roles = np.array(list(map(_role_place, among)), np.int8)[places]
        return RuleSignals(roles, np.minimum(found, MAX_MARGIN), problem.features[: len(kinds)])

    def matrix(self, rules: Array) -> Array:
        """(rule, signal)"""
        roles, *others = (each[rules] for each in self)
        return np.column_stack([np.eye(len(Role))[roles], *others])

    def scores(self, pruning: Array) -> Array:
        """`matrix @ pruning` for all rules, without the copy."""
        by_role, (by_margin,), by_feature = np.split(pruning, [len(Role), len(OWN_SIGNALS)])
        own = by_role[self.roles] + by_margin * self.margins
        return own + np.einsum("rf,f->r", self.features, by_feature.astype(np.float32))

    def kept_by(self, pruning: Array) -> Array:
        """The best derivation's rules always stay, or a word might be left with none."""
        return (self.scores(pruning) >= 0) | (self.margins < _TIE)


def with_threshold(ranking: Array, threshold: float) -> Array:
    """The pruning that keeps what scores that much. Every rule has one role, which bears it."""
    return ranking - threshold * (np.arange(len(ranking)) < len(Role))


@cache
def _role_place(kind: RuleKind) -> int:
    return list(Role).index(kind.role)
