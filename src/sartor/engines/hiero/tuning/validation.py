"""Tunes a model's weights, and says what that gains on pairs that they were not tuned on."""

from collections.abc import Sequence

import numpy as np

from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.model import Model
from sartor.engines.hiero.tuning.bleu import corpus_bleu
from sartor.engines.hiero.tuning.mira import Pool, fit
from sartor.engines.hiero.tuning.tuner import Tuner, tuning_pairs
from sartor.text.inline.masking import Pair


def cross_validated_weights(model: Model, pairs: Sequence[Pair]) -> tuple[Array, Array]:
    """With what each masked pair adds to BLEU, under weights from the other half of them."""
    prepared, random = tuning_pairs(model, pairs), np.random.default_rng(0)
    tuners = [Tuner(model, prepared[half::2], model.filter) for half in (0, 1)]
    lists = [tuner.candidates(model.weights) for tuner in tuners]
    weights = [fit(each, model.weights, random) for each in lists]
    crossed = zip(tuners, reversed(weights), strict=True)
    old = np.concatenate([Pool.of(half).best(model.weights) for half in lists])
    new = np.concatenate([Pool.of(tuner.candidates(own)).best(own) for tuner, own in crossed])
    changed = [corpus_bleu(totals[None]) for totals in old.sum(0) - old + new]
    return np.mean(weights, axis=0), np.array(changed) - corpus_bleu(old)
