"""Tunes a model's weights, and says what that gains on pairs that they were not tuned on."""

from collections.abc import Sequence

import numpy as np

from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.model import Model
from sartor.engines.hiero.tuning.bleu import corpus_bleu
from sartor.engines.hiero.tuning.mira import NBestList, fit
from sartor.engines.hiero.tuning.tuner import Tuner, tuning_pairs
from sartor.text.inline.masking import Pair


def cross_validated_weights(model: Model, pairs: Sequence[Pair]) -> tuple[Array, Array]:
    """With what each masked pair adds to BLEU, under weights from the other half of them."""
    prepared, random = tuning_pairs(model, pairs), np.random.default_rng(0)
    tuners = [Tuner(model, prepared[half::2], model.filter) for half in (0, 1)]
    lists = [tuner.candidates(model.weights) for tuner in tuners]
    weights = [fit(each, model.weights, random) for each in lists]
    old = np.array([_best(each, model.weights) for half in lists for each in half])
    new = [
        _best(each, others)
        for tuner, others in zip(tuners, reversed(weights), strict=True)
        for each in tuner.candidates(others)
    ]
    changed = [corpus_bleu(totals[None]) for totals in old.sum(0) - old + np.array(new)]
    return np.mean(weights, axis=0), np.array(changed) - corpus_bleu(old)


def _best(candidates: NBestList, weights: Array) -> Array:
    return candidates.statistics[np.argmax(candidates.features @ weights)]
