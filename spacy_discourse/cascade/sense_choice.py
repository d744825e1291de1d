"""From the probabilities of level-3 senses to one sense."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..linear.arrays import Array
from ..senses import at_level


def best_senses(labels: tuple[str, ...], chances: Array) -> tuple[Array, Array]:
    """The likeliest label within the likeliest level-2 sense, and the probability of that level-2 sense."""
    pooled = np.einsum("nl,lk->nk", chances, _same_at_level_two(labels))
    in_best = pooled >= pooled.max(axis=1, keepdims=True)
    return np.where(in_best, chances, -1).argmax(axis=1), pooled.max(axis=1)


@lru_cache(maxsize=64)
def _same_at_level_two(labels: Sequence[str]) -> Array:
    coarse = np.array([at_level(label, 2) for label in labels])
    return (coarse[:, None] == coarse).astype(np.float64)
