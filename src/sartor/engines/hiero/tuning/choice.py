"""Finds the roles that a language pair can do without."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.model import Model
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.rules.roles import Role, kinds_among
from sartor.engines.hiero.tuning.bleu import corpus_bleu
from sartor.engines.hiero.tuning.mira import best_statistics, fit
from sartor.engines.hiero.tuning.tuner import Tuner, TuningPair

TOLERANCE = 0.6  # BLEU, for the loss against all rules and twice its standard error
PRICE = 2.0  # the BLEU that dropping all rules would be worth: a small role must cost next to none
RESAMPLES = 200


class Choice(NamedTuple):
    filter: Filter
    weights: Array
    share: float  # of all rules
    loss: float  # of BLEU on the tuning pairs

    def __str__(self) -> str:
        if not (names := self.filter.as_options()["drop"]):
            return "Keeping the rules of all roles"
        return (
            f"Dropping the roles {', '.join(names)}: {self.share:.0%} of the rules are left,"
            f" and BLEU on the tuning pairs changes by {-self.loss:+.1f}"
        )


def choose_filter(model: Model, pairs: Sequence[TuningPair], seed: int) -> Choice:
    """Tries to drop each role in turn, the largest first.

    Trials start from weights that are only roughly tuned, or they would favour all rules.
    """

    def trial(chosen: Filter, start: Array) -> tuple[Array, Array]:
        lists = Tuner(model, pairs, chosen).candidates(start)
        weights = fit(lists, start, np.random.default_rng(seed))
        return weights, best_statistics(lists, weights)

    rough, _ = trial(Filter(), model.weights)
    weights, baseline = trial(Filter(), rough)
    choice, sizes = Choice(Filter(), weights, 1.0, 0.0), _sizes(pairs)
    for role, size in sizes.most_common():
        if role is not Role.LPR:
            fewer, share = Filter(choice.filter.dropped_roles | {role}), size / sizes.total()
            weights, statistics = trial(fewer, rough)
            loss, error = _loss(baseline, statistics)
            if loss + 2 * error <= TOLERANCE and loss - max(choice.loss, 0) <= PRICE * share:
                choice = Choice(fewer, weights, choice.share - share, loss)
    return choice


def _sizes(pairs: Sequence[TuningPair]) -> Counter[Role]:
    kinds, places = kinds_among(np.concatenate([pair.kinds for pair in pairs]))
    sizes: Counter[Role] = Counter()
    for kind, size in zip(kinds, np.bincount(places).tolist(), strict=True):
        sizes[kind.role] += size
    return sizes


def _loss(baseline: Array, statistics: Array) -> tuple[float, float]:
    """With its standard error, by paired bootstrap."""
    samples = np.random.default_rng(0).integers(len(baseline), size=(RESAMPLES, len(baseline)))
    losses = [corpus_bleu(baseline[rows]) - corpus_bleu(statistics[rows]) for rows in samples]
    return corpus_bleu(baseline) - corpus_bleu(statistics), float(np.std(losses))
