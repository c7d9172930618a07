"""Finds the rules that a language pair can do without, by which ones the search uses.

BLEU would be the direct measure, but on the tuning pairs its standard error is as large as the loss
that matters. Those pairs have thousands of uses of rules, and counting them needs no reference.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.decoding.pruning import RuleSignals, with_threshold
from sartor.engines.hiero.decoding.search import search
from sartor.engines.hiero.decoding.uses import expected_uses
from sartor.engines.hiero.kernels import Array, in_threads
from sartor.engines.hiero.model import TOP_K, Model, posteriors_of
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.tuning.tuner import POPS, TuningPair
from sartor.regression import logistic_regression

# Pruning comes after extraction. Only this filter spares much of that: a third run is not sought.
CHEAPER = Filter(dropped_patterns=frozenset("d"))
FILTERED_USE = 0.01  # the share of all uses that may fall to the rules that it drops
PRUNED_USE = 0.005  # and to those that are pruned
MIN_SHARE = 0.14  # of the rules; to prune more would risk quality and save next to no time
SAMPLE = 50_000  # rules, from which the used ones are told apart
STEPS = 30


class Choice(NamedTuple):
    filter: Filter
    pruning: Array | None
    share: float  # of all the tuning pairs' rules

    def __str__(self) -> str:
        unsought = "; those of pattern d are not extracted" * (self.filter == CHEAPER)
        return f"Keeping {self.share:.0%} of the rules, by their use on the tuning pairs{unsought}"


class _Observed(NamedTuple):
    """Of one pair's rules."""

    signals: RuleSignals
    uses: Array
    passes: Array  # the CHEAPER filter


def choose_rules(model: Model, pairs: Sequence[TuningPair], weights: Array, seed: int) -> Choice:
    """For a search with those `weights`, which are tuned on all rules."""

    def observe(pair: TuningPair) -> _Observed:
        found = search(pair.problem, model.language_model, weights[:-1], POPS, TOP_K)
        uses = expected_uses(found, posteriors_of(found.features @ weights[:-1], weights))
        signals = RuleSignals.of(pair.problem, pair.kinds, weights[:-1])
        return _Observed(signals, uses[: len(pair.kinds)], pair.allowed_by(CHEAPER))

    observed = list(in_threads(observe, pairs))
    if not (total := sum(each.uses.sum() for each in observed)):
        return Choice(Filter(), None, 1.0)
    is_filtered = sum(each.uses[~each.passes].sum() for each in observed) <= FILTERED_USE * total
    pruning = _fit_pruning(observed, np.random.default_rng(seed))
    kept = [each.signals.kept_by(pruning) & (each.passes | (not is_filtered)) for each in observed]
    return Choice(CHEAPER if is_filtered else Filter(), pruning, np.concatenate(kept).mean())


def _fit_pruning(observed: Sequence[_Observed], random: np.random.Generator) -> Array:
    """Tells rules drawn by their use from rules drawn evenly, which ranks them by use per rule."""
    rate = SAMPLE / sum(len(each.uses) for each in observed)
    even = np.concatenate([s.matrix(random.random(len(uses)) < rate) for s, uses, _ in observed])
    used = np.concatenate([signals.matrix(uses > 0) for signals, uses, _ in observed])
    uses = np.concatenate([each.uses[each.uses > 0] for each in observed])
    rows, ones = np.concatenate([even, used[random.random(len(uses)) < uses]]), np.ones(len(even.T))
    labels = (np.arange(len(rows)) >= len(even)).astype(float)
    ranking = logistic_regression(rows, labels, 0 * ones, ones, STEPS)
    by_use = np.quantile(used @ ranking, PRUNED_USE, weights=uses, method="inverted_cdf")
    return with_threshold(ranking, min(by_use, np.quantile(even @ ranking, 1 - MIN_SHARE)))
