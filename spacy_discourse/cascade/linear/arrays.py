"""Small operations on ragged and grouped arrays.

One sentence costs what numpy's calls do, whatever their size. So the cascade prefers methods and ufuncs
to wrappers like `np.isin`, `np.clip` and `np.unique`, which take several times as long on a short array.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def ranges(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Concatenate `range(start, start + length)` for each pair; also say which pair each value is from."""
    owner = np.arange(len(lengths)).repeat(lengths)
    return np.arange(len(owner)) + (starts - first_rows(lengths))[owner], owner


def first_rows(lengths: Array) -> Array:
    """Where each group starts when groups of these lengths are laid end to end."""
    return np.add.accumulate(lengths) - lengths


def running_total(values: Array) -> Array:
    """`total[..., end] - total[..., start]` is the sum of `values[..., start:end]`."""
    dtype = np.uint64 if values.dtype == np.uint64 else np.int64
    total = np.zeros((*values.shape[:-1], values.shape[-1] + 1), dtype=dtype)
    np.add.accumulate(values, axis=-1, dtype=dtype, out=total[..., 1:])
    return total


def softmax(scores: Array) -> Array:
    """(n, labels) scores to probabilities."""
    exp = np.exp(scores - np.maximum.reduce(scores, axis=1, keepdims=True))
    return exp / np.add.reduce(exp, axis=1, keepdims=True)


def group_softmax(scores: Array, sizes: Array) -> Array:
    """(n, ...) scores to probabilities within consecutive, non-empty groups of rows."""
    starts = first_rows(sizes)
    exp = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes, axis=0))
    return exp / np.add.reduceat(exp, starts).repeat(sizes, axis=0)


def group_argmax(scores: Array, sizes: Array) -> Array:
    """The row of each group's highest score; the first one wins a tie."""
    starts = first_rows(sizes)
    best = (scores == np.maximum.reduceat(scores, starts).repeat(sizes)).nonzero()[0]
    return best[best.searchsorted(starts)]


def last_true(mask: Array) -> Array:
    """For each position of the last axis, the nearest true one at or before it, or 0."""
    return np.maximum.accumulate(np.arange(mask.shape[-1]) * mask, axis=-1)


def next_true(mask: Array) -> Array:
    """For each position of the last axis, the nearest true one at or after it, or the last position."""
    return mask.shape[-1] - 1 - last_true(mask[..., ::-1])[..., ::-1]


class Buckets:
    """Coarsens counts: a value's bucket is the number of edges that it reaches."""

    def __init__(self, *edges: int) -> None:
        self._table = np.searchsorted(edges, np.arange(edges[-1] + 1), side="right").astype(np.uint32)

    def __call__(self, counts: Array) -> Array:
        return self._table.take(counts, mode="clip")


def find(sorted_keys: Array, values: Array) -> Array:
    """Each value's index among the keys, or -1."""
    if not len(sorted_keys):
        return np.full(values.shape, -1)
    index = sorted_keys.searchsorted(values)
    index[sorted_keys.take(index, mode="clip") != values] = -1
    return index


def distinct(values: Array) -> tuple[list[int], Array]:
    """The values that occur, in ascending order, and each value's index among them."""
    order = values.argsort()
    ordered, is_new = values[order], np.zeros(len(values), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    index = np.empty(len(values), dtype=np.int64)
    index[order] = np.add.accumulate(is_new, dtype=np.int64)
    is_new[:1] = True
    return ordered[is_new].tolist(), index


def columns(rows: Sequence[Sequence[int]], width: int) -> Array:
    """(width, n) integers from n tuples, also when n is 0."""
    values = np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * width)
    return values.reshape(len(rows), width).T
