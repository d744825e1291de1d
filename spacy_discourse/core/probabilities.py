"""For both parsers: choosing a sense by its probability, and calibrating probabilities."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from .records import Probabilities
from .senses import at_level

LIKELIEST_SENSES = 5
_LEAST_PROBABILITY = 0.001


def best_senses(labels: tuple[str, ...], probs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest label within the likeliest level-2 sense, and the probability of that level-2 sense."""
    pooled = np.einsum("nl,lk->nk", probs, _same_at_level_two(labels))
    in_best = pooled >= pooled.max(axis=1, keepdims=True)
    return np.where(in_best, probs, -1).argmax(axis=1), pooled.max(axis=1)


def likeliest_senses(senses: Sequence[str], probs: np.ndarray) -> list[Probabilities]:
    """What a parser keeps of each row of (n, senses) probs. Rounding down keeps their sum within 1."""
    best = (-probs).argsort(axis=1, kind="stable")[:, :LIKELIEST_SENSES]
    names, values = np.array(senses, dtype=object)[best], probs[np.arange(len(best))[:, None], best]
    rounded, counts = np.floor(values * 10_000) / 10_000, (values >= _LEAST_PROBABILITY).sum(axis=1)
    pairs = zip(names.tolist(), rounded.tolist(), counts.tolist(), strict=True)
    return [tuple(zip(own[:count], shares, strict=False)) for own, shares, count in pairs]


def likeliest(probs: Mapping[str, float]) -> Probabilities:
    return likeliest_senses(list(probs), np.array([list(probs.values())]))[0]


@lru_cache(maxsize=64)
def _same_at_level_two(labels: Sequence[str]) -> np.ndarray:
    coarse = np.array([at_level(label, 2) for label in labels])
    return (coarse[:, None] == coarse).astype(np.float64)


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
