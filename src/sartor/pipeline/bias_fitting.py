"""Fits the weights of the n-gram bias, so that a reference's tokens win among the model's best."""

from collections.abc import Sequence

import numpy as np

from sartor.engines.protocol import Choices
from sartor.regression import Floats, conditional_logit, softmax

# How firmly the fit holds to: the model's inverse temperature, the bias's scale, each weight.
STIFFNESS = 0.1, 1.0, 20.0
MAX_LOSS = 5.0  # of a token; one that is far behind is lost whatever the weights


def fitted_weights(sample: Sequence[Choices], weights: Sequence[float]) -> tuple[float, ...]:
    """They start from `weights`, and a small sample moves little more than their scale."""
    scores, ngrams, is_right = map(np.concatenate, zip(*sample, strict=True))
    features = np.dstack([scores, ngrams @ weights, ngrams])
    prior = np.pad([1.0, 1.0], (0, len(weights)))
    stiffness = np.pad(STIFFNESS, (0, len(weights) - 1), "edge")
    sharpness, scale, *own = conditional_logit(features, is_right, prior, stiffness)
    fitted = (scale * np.array(weights) + own) / max(sharpness, 0.1)
    return tuple(fitted.clip(0).round(2).tolist())


def losses_with(sample: Sequence[Choices], weights: Sequence[float]) -> Floats:
    """Of each sentence, at the temperature that suits the sample: search does not depend on it."""
    scores, ngrams, is_right = map(np.concatenate, zip(*sample, strict=True))
    totals = (scores + ngrams @ weights)[..., None]
    sharpness = conditional_logit(totals, is_right, np.ones(1), np.array(STIFFNESS[:1]))
    right = (softmax(totals @ sharpness) * is_right).sum(1)
    starts = np.cumsum([0, *(len(each.scores) for each in sample[:-1])])
    return np.add.reduceat(-np.log(right.clip(np.exp(-MAX_LOSS))), starts)
