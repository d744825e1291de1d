"""From the probabilities of level-3 senses to one sense, for both parsers."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from ..cascade.linear.arrays import Array
from .records import Probabilities
from .senses import at_level

LIKELIEST_SENSES = 5
_LEAST_CHANCE = 0.001


def best_senses(labels: tuple[str, ...], chances: Array) -> tuple[Array, Array]:
    """The likeliest label within the likeliest level-2 sense, and the probability of that level-2 sense."""
    pooled = np.einsum("nl,lk->nk", chances, _same_at_level_two(labels))
    in_best = pooled >= pooled.max(axis=1, keepdims=True)
    return np.where(in_best, chances, -1).argmax(axis=1), pooled.max(axis=1)


def likeliest_senses(senses: Sequence[str], chances: Array) -> list[Probabilities]:
    """What a parser keeps of each row of (n, senses) chances. Rounding down keeps their sum within 1."""
    best = np.argsort(-chances, axis=1, kind="stable")[:, :LIKELIEST_SENSES]
    names, values = np.array(senses, dtype=object)[best], np.take_along_axis(chances, best, axis=1)
    rounded, counts = np.floor(values * 10_000) / 10_000, (values >= _LEAST_CHANCE).sum(axis=1)
    pairs = zip(names.tolist(), rounded.tolist(), counts.tolist(), strict=True)
    return [tuple(zip(own[:count], shares, strict=False)) for own, shares, count in pairs]


def likeliest(chances: Mapping[str, float]) -> Probabilities:
    return likeliest_senses(list(chances), np.array([list(chances.values())]))[0]


@lru_cache(maxsize=64)
def _same_at_level_two(labels: Sequence[str]) -> Array:
    coarse = np.array([at_level(label, 2) for label in labels])
    return (coarse[:, None] == coarse).astype(np.float64)
