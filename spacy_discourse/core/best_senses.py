"""From the probabilities of level-3 senses to one sense, for both parsers."""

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
