"""Small operations on ragged and grouped arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def ranges(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Concatenate `range(start, start + length)` for each pair; also say which pair each value is from."""
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return np.arange(len(owner)) + (starts - first_rows(lengths))[owner], owner


def first_rows(lengths: Array) -> Array:
    """Where each group starts when groups of these lengths are laid end to end."""
    return lengths.cumsum() - lengths


def running_total(values: Array) -> Array:
    """`total[end] - total[start]` is the sum of `values[start:end]`."""
    total = np.zeros(len(values) + 1, dtype=np.uint64 if values.dtype == np.uint64 else np.int64)
    np.cumsum(values, out=total[1:])
    return total


def sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def softmax(scores: Array) -> Array:
    """(n, labels) scores to probabilities."""
    exp = np.exp(scores - scores.max(axis=1, keepdims=True))
    return exp / exp.sum(axis=1, keepdims=True)


def group_softmax(scores: Array, sizes: Array) -> Array:
    """(n,) scores to probabilities within consecutive, non-empty groups."""
    starts = first_rows(sizes)
    exp = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
    return exp / np.add.reduceat(exp, starts).repeat(sizes)


def group_argmax(scores: Array, sizes: Array) -> Array:
    """The row of each group's highest score; the first one wins a tie."""
    starts = first_rows(sizes)
    best = np.flatnonzero(scores == np.maximum.reduceat(scores, starts).repeat(sizes))
    return best[best.searchsorted(starts)]


def last_true(mask: Array) -> Array:
    """For each position, the nearest true one at or before it, or 0."""
    return np.maximum.accumulate(np.arange(len(mask)) * mask)


def next_true(mask: Array) -> Array:
    """For each position, the nearest true one at or after it, or the last position."""
    return len(mask) - 1 - last_true(mask[::-1])[::-1]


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
    return np.where(sorted_keys.take(index, mode="clip") == values, index, -1)


def columns(rows: Sequence[Sequence[int]], width: int) -> Array:
    """(width, n) integers from n tuples, also when n is 0."""
    return np.array(rows, dtype=np.int64).reshape(len(rows), width).T
