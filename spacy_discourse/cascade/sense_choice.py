"""From the probabilities of level-3 senses to one sense."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..linear.arrays import Array
from ..records import LIKELIEST_SENSES, Probabilities, likeliest
from ..senses import at_level


def best_senses(labels: tuple[str, ...], chances: Array) -> tuple[Array, Array]:
    """The likeliest label within the likeliest level-2 sense, and the probability of that level-2 sense."""
    pooled = np.einsum("nl,lk->nk", chances, _same_at_level_two(labels))
    in_best = pooled >= pooled.max(axis=1, keepdims=True)
    return np.where(in_best, chances, -1).argmax(axis=1), pooled.max(axis=1)


def likeliest_senses(senses: Sequence[str], chances: Array) -> list[Probabilities]:
    """For each row of (n, senses) chances."""
    best = np.argsort(-chances, axis=1, kind="stable")[:, :LIKELIEST_SENSES]
    names, values = np.array(senses, dtype=object)[best], np.take_along_axis(chances, best, axis=1)
    return list(map(likeliest, map(zip, names.tolist(), values.tolist())))


@lru_cache(maxsize=64)
def _same_at_level_two(labels: Sequence[str]) -> Array:
    coarse = np.array([at_level(label, 2) for label in labels])
    return (coarse[:, None] == coarse).astype(np.float64)
