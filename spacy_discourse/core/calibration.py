"""Platt scaling: from a model's own probability to the share that is right."""

from collections.abc import Sequence

import numpy as np

# Pulls a curve fitted on few examples toward leaving the probability as it is.
_PRIOR_STRENGTH = 1.0
IDENTITY = (1.0, 0.0)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def fit_logistic(
    features: np.ndarray, is_right: np.ndarray, prior: Sequence[float], strength: float
) -> list[float]:
    """Logistic regression on (n, k) features by Newton's method, its weights drawn toward `prior`."""
    weights = np.array(prior, dtype=np.float64)
    for _ in range(100):
        probs = sigmoid(features @ weights)
        gradient = features.T @ (probs - is_right) + strength * (weights - prior)
        hessian = (features.T * (probs * (1 - probs))) @ features + strength * np.eye(len(prior))
        step = np.linalg.solve(hessian, gradient)
        weights -= step / max(1.0, 4 * np.abs(step).max())  # A full step can overshoot from far away.
    return weights.round(4).tolist()


def fit_curve(probabilities: np.ndarray, is_right: np.ndarray) -> tuple[float, float]:
    """The slope and intercept of a regression on the log-odds."""
    features = np.stack([_logit(probabilities), np.ones(len(probabilities))], axis=1)
    slope, intercept = fit_logistic(features, is_right, IDENTITY, _PRIOR_STRENGTH)
    return slope, intercept


def apply_curve(
    probabilities: np.ndarray, slope: np.ndarray | float, intercept: np.ndarray | float
) -> np.ndarray:
    return sigmoid(slope * _logit(probabilities) + intercept)


def _logit(probabilities: np.ndarray) -> np.ndarray:
    clipped = probabilities.clip(1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))
