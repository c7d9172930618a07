"""Logistic regression."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def logistic_regression(
    signals: Floats, labels: Floats, prior: Floats, stiffness: Floats, steps: int = 8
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


def logistic(logits: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -logits))
