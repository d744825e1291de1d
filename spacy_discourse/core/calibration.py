"""Platt scaling: from a model's own probability to the chance of being right."""

from collections.abc import Sequence

import numpy as np

from ..cascade.linear.arrays import Array, sigmoid

# Pulls a curve fitted on few examples toward leaving the probability as it is.
_PRIOR_STRENGTH = 1.0
IDENTITY = (1.0, 0.0)


def fit_logistic(features: Array, is_right: Array, prior: Sequence[float], strength: float) -> list[float]:
    """Logistic regression on (n, k) features by Newton's method, its weights drawn toward `prior`."""
    weights = np.array(prior, dtype=np.float64)
    for _ in range(100):
        chance = sigmoid(features @ weights)
        gradient = features.T @ (chance - is_right) + strength * (weights - prior)
        hessian = (features.T * (chance * (1 - chance))) @ features + strength * np.eye(len(prior))
        step = np.linalg.solve(hessian, gradient)
        weights -= step / max(1.0, 4 * np.abs(step).max())  # A full step can overshoot from far away.
    return weights.round(4).tolist()


def fit_curve(probabilities: Array, is_right: Array) -> tuple[float, float]:
    """The slope and intercept of a regression on the log-odds."""
    features = np.stack([_logit(probabilities), np.ones(len(probabilities))], axis=1)
    slope, intercept = fit_logistic(features, is_right, IDENTITY, _PRIOR_STRENGTH)
    return slope, intercept


def apply_curve(probabilities: Array, slope: Array | float, intercept: Array | float) -> Array:
    return sigmoid(slope * _logit(probabilities) + intercept)


def _logit(probabilities: Array) -> Array:
    clipped = probabilities.clip(1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))
