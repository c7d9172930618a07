"""Logistic regression: of a yes or no, and of one choice among several."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
STEPS = 8  # of Newton's method


def logistic_regression(
    signals: Floats, labels: Floats, prior: Floats, stiffness: Floats, steps: int = STEPS
) -> Floats:
    """The likeliest weights under a Gaussian prior, by Newton's method. A label may be a share."""
    weights = prior.copy()
    for _ in range(steps):
        predicted = logistic(signals @ weights)
        gradient = signals.T @ (predicted - labels) + stiffness * (weights - prior)
        # The curvature has a floor, as a full step from a saturated start would overshoot.
        curvature = np.maximum(predicted * (1 - predicted), 0.02)
        weights -= np.linalg.solve(signals.T * curvature @ signals + np.diag(stiffness), gradient)
    return weights


def conditional_logit(
    features: Floats, is_right: NDArray[np.bool_], prior: Floats, stiffness: Floats
) -> Floats:
    """The same for (choices, candidates, features). A choice with no right one is passed over."""
    features, is_right = features[is_right.any(1)], is_right[is_right.any(1)]
    weights = np.zeros_like(prior)  # from a saturated start, a step would overshoot
    for _ in range(STEPS):
        shares = softmax(features @ weights)[..., None]
        centred = features - (shares * features).sum(1, keepdims=True)
        curvature = np.tensordot(shares * centred, centred, ([0, 1], [0, 1]))
        gradient = centred[is_right].sum(0) - stiffness * (weights - prior)
        weights += np.linalg.solve(curvature + np.diag(stiffness), gradient)
    return weights


def softmax(logits: Floats) -> Floats:
    shares: Floats = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
    return shares


def logistic(logits: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -logits))
