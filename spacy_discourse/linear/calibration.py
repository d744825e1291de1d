"""Platt scaling: from a model's own probability to the chance of being right."""

import numpy as np

from .arrays import Array, sigmoid

# Pulls a curve fitted on few examples toward leaving the probability as it is.
_PRIOR_STRENGTH = 1.0
IDENTITY = (1.0, 0.0)


def fit_curve(probabilities: Array, is_right: Array) -> tuple[float, float]:
    """The slope and intercept of a logistic regression on the log-odds, by Newton's method."""
    inputs = np.stack([_logit(probabilities), np.ones(len(probabilities))], axis=1)
    curve = np.array(IDENTITY)
    for _ in range(100):
        chance = sigmoid(inputs @ curve)
        gradient = inputs.T @ (chance - is_right) + _PRIOR_STRENGTH * (curve - IDENTITY)
        hessian = (inputs.T * (chance * (1 - chance))) @ inputs + _PRIOR_STRENGTH * np.eye(2)
        step = np.linalg.solve(hessian, gradient)
        curve -= step / max(1.0, 4 * np.abs(step).max())  # A full step can overshoot from far away.
    return round(float(curve[0]), 4), round(float(curve[1]), 4)


def apply_curve(probabilities: Array, slope: Array | float, intercept: Array | float) -> Array:
    return sigmoid(slope * _logit(probabilities) + intercept)


def _logit(probabilities: Array) -> Array:
    clipped = probabilities.clip(1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))
