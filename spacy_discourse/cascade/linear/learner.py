"""Training for each kind of decision: a label, one of several candidates, a label sequence."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, log
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Array, first_rows, group_argmax, group_softmax, ranges, softmax
from .hashing import ABSENT, Atoms, Hasher
from .viterbi import transition_counts, viterbi
from .weights import LinearWeights, blocks

if TYPE_CHECKING:
    from scipy.sparse import sparray

# (scores, their rows in the training set, the sizes of their groups) to the gradient of the scores
Gradient = Callable[[Array, Array, Array], Array]

_SLOTS_PER_FEATURE = 16
_FEWEST_BITS, _MOST_BITS = 18, 22
# A small corpus gets more epochs, or its weights would barely leave zero.
_FEWEST_STEPS = 300
# With fewer groups than this, a feature seen once is still worth keeping.
_SMALL_CORPUS = 1500
# Weights that are held to their prior leave it more slowly, and are drawn back more firmly.
_HELD_SLOWING, _HELD_L2 = 0.5, 10.0
# A prior that has seen this many times as much knows its common features better than the new data does,
# so each use of one draws it back.
_FAR_SENIOR = 10


@dataclass(frozen=True)
class Learner:
    """MaxEnt with AdaGrad, or the averaged perceptron. With a `prior`, it learns a change to it."""

    perceptron: bool = False
    epochs: int = 6
    batch_size: int = 16
    rate: float = 0.1
    damping: float = 1.0
    l2: float = 1.0
    prune: float = 0.0
    seed: int = 0
    prior: LinearWeights | None = None
    seniority: float = 0.0  # How many times as much data the prior has seen, which holds the weights near it.

    def classifier(
        self, templates: tuple[str, ...], atoms: Atoms, gold: Sequence[Collection[str]]
    ) -> LinearWeights:
        """Learn a label for each instance. Any of an instance's gold labels counts as right.

        Where they come as a mapping, like a teacher's probabilities, each is right by its share.
        """
        known = self.prior.labels if self.prior else ()
        labels = (*known, *sorted({label for right in gold for label in right}.difference(known)))
        column = {label: index for index, label in enumerate(labels)}
        log_shares = np.full((len(gold), len(labels)), -np.inf, dtype=np.float32)
        is_shared = np.array([isinstance(right, Mapping) for right in gold])[:, None]
        for row, right in enumerate(gold):
            for label in right:
                log_shares[row, column[label]] = log(right[label]) if isinstance(right, Mapping) else 0

        def gradient(scores: Array, rows: Array, _: Array) -> Array:
            allowed = log_shares[rows] + scores * ~is_shared[rows]
            if self.perceptron:
                one_hot = np.eye(len(labels), dtype=np.float32)
                return one_hot[scores.argmax(axis=1)] - one_hot[allowed.argmax(axis=1)]
            return softmax(scores) - softmax(allowed)

        return self._fit(templates, labels, atoms, np.ones(len(gold), dtype=np.int64), gradient)

    def ranker(
        self, templates: tuple[str, ...], atoms: Atoms, sizes: Array, is_right: Array
    ) -> LinearWeights:
        """Learn to pick a right candidate from each group of consecutive rows. Every group has one."""

        def gradient(scores: Array, rows: Array, sizes: Array) -> Array:
            allowed = np.where(is_right[rows], scores[:, 0], -np.inf)
            if not self.perceptron:
                return (group_softmax(scores[:, 0], sizes) - group_softmax(allowed, sizes))[:, None]
            change = np.zeros_like(scores)
            change[group_argmax(scores[:, 0], sizes)] += 1
            change[group_argmax(allowed, sizes)] -= 1
            return change

        return self._fit(templates, ("score",), atoms, sizes, gradient)

    def pointers(
        self, templates: tuple[str, ...], labels: tuple[str, ...], atoms: Atoms, sizes: Array, gold: Array
    ) -> LinearWeights:
        """A ranker for each label, all on the same features. `gold` is (groups, labels): the right rows."""
        is_right = np.zeros((len(atoms), len(labels)), dtype=np.float32)
        is_right[gold, np.arange(len(labels))] = 1

        def gradient(scores: Array, rows: Array, sizes: Array) -> Array:
            if not self.perceptron:
                return group_softmax(scores, sizes) - is_right[rows]
            change = -is_right[rows]
            for label, column in enumerate(scores.T):
                change[group_argmax(column, sizes), label] += 1
            return change

        return self._fit(templates, labels, atoms, sizes, gradient)

    def sequences(
        self,
        templates: tuple[str, ...],
        labels: tuple[str, ...],
        atoms: Atoms,
        lengths: Array,
        gold: Array,
        label_limits: Array,
        transition_limits: Array,
    ) -> LinearWeights:
        """The structured perceptron (Collins 2002). Both limits are 0 or ILLEGAL, and are added to scores."""
        size = len(labels) + 1
        bigrams, one_hot = Averaged(size, size), np.eye(len(labels), dtype=np.float32)
        start = self.prior.transitions if self.prior and self.prior.transitions is not None else 0.0

        def gradient(scores: Array, rows: Array, lengths: Array) -> Array:
            found = viterbi(scores + label_limits[rows], lengths, start + bigrams.weights + transition_limits)
            wrong, right = (transition_counts(path, lengths, len(labels)) for path in (found, gold[rows]))
            bigrams.step(np.arange(size), wrong - right)
            return one_hot[found] - one_hot[gold[rows]]

        learner = replace(self, perceptron=True)
        return learner._fit(templates, labels, atoms, lengths, gradient, lambda: start + bigrams.average())

    def _fit(
        self,
        templates: tuple[str, ...],
        labels: tuple[str, ...],
        atoms: Atoms,
        sizes: Array,
        gradient: Gradient,
        transitions: Callable[[], Array | None] = lambda: None,
    ) -> LinearWeights:
        if self.prior:
            templates = self.prior.templates
        hasher = Hasher(templates)
        keys = np.concatenate([np.ascontiguousarray(hasher.keys(block).T) for block in blocks(atoms)])
        bits, slots, features = self._index(keys, len(sizes))
        start = self._starting_weights(slots, len(labels))
        size = (len(start), len(labels))
        seniority = self.seniority if self.prior else 0.0
        hold = min(seniority / 2, 1.0) ** 2
        rate, l2 = self.rate * (1 - _HELD_SLOWING * hold), self.l2 + _HELD_L2 * hold
        optimizer = Averaged(*size) if self.perceptron else AdaGrad(*size, rate, self.damping)
        random = np.random.default_rng(self.seed)
        batches = _batches(features, sizes, self.batch_size, random)
        # A row's penalty is shared among the batches that use it, so an epoch applies it once.
        uses = np.bincount(np.concatenate([batch.used for batch in batches]), minlength=len(start))
        penalty = (0.0 if self.perceptron else l2) / np.maximum(uses, 1).astype(np.float32)[:, None]
        if seniority > _FAR_SENIOR and not self.perceptron:
            penalty += start.any(axis=1, keepdims=True)
        for _ in range(max(self.epochs, ceil(_FEWEST_STEPS / len(batches)))):
            for index in random.permutation(len(batches)):
                batch = batches[index]
                learned = optimizer.weights.take(batch.used, axis=0)
                current = learned + start.take(batch.used, axis=0) if self.prior else learned
                slopes = gradient(batch.counts @ current, batch.rows, batch.sizes)
                change = batch.transposed @ slopes.astype(np.float32, copy=False)
                change[0] = 0  # Row 0 stands for absent and dropped features.
                optimizer.step(batch.used, change + penalty.take(batch.used, axis=0) * learned)
        values = (start + optimizer.average())[1:]
        return LinearWeights.quantize(templates, labels, bits, slots, values, transitions(), self.prune)

    def _index(self, keys: Array, groups: int) -> tuple[int, Array, Array]:
        """The table's size, its used slots, and each feature's row: 1 for the first slot, 0 for none."""
        ordered = np.sort(keys, axis=None)
        is_first = np.append(True, ordered[1:] != ordered[:-1])
        kept = ordered[is_first if groups < _SMALL_CORPUS else is_first & ~np.append(is_first[1:], True)]
        kept = kept[kept != ABSENT]
        wanted = (_SLOTS_PER_FEATURE * len(kept)).bit_length()
        bits = self.prior.bits if self.prior else min(max(wanted, _FEWEST_BITS), _MOST_BITS)
        shift = np.uint32(32 - bits)
        rows = np.zeros(1 << bits, dtype=np.int32)
        rows[kept >> shift] = rows[self.prior.slots if self.prior else []] = 1
        rows[ABSENT] = 0
        slots = np.flatnonzero(rows)
        rows[slots] = np.arange(1, len(slots) + 1)
        return bits, slots, rows.take(keys >> shift)

    def _starting_weights(self, slots: Array, label_count: int) -> Array:
        start = np.zeros((len(slots) + 1, label_count), dtype=np.float32)
        if prior := self.prior:
            start[slots.searchsorted(prior.slots) + 1, : len(prior.labels)] = prior.values * prior.scale
        return start


@dataclass
class _Batch:
    rows: Array  # in the training set
    sizes: Array
    used: Array  # the weight rows that occur, ascending from 0
    counts: "sparray"  # (rows, used)
    transposed: "sparray"


def _batches(features: Array, sizes: Array, batch_size: int, random: np.random.Generator) -> list[_Batch]:
    """`features` is (rows, features)."""
    from scipy.sparse import csr_array  # It is slow to import, and parsing does not need it.

    order, starts, batches = random.permutation(len(sizes)), first_rows(sizes), []
    local = np.zeros(features.max() + 1, dtype=np.int32)
    for first in range(0, len(order), batch_size):
        groups = order[first : first + batch_size]
        rows, _ = ranges(starts[groups], sizes[groups])
        found = features[rows].ravel()
        ordered = np.sort(np.append(found, np.int32(0)))
        used = ordered[np.append(True, ordered[1:] != ordered[:-1])].astype(np.int64)
        local[used] = np.arange(len(used))
        row_starts = np.arange(0, len(found) + 1, features.shape[1], dtype=np.int32)
        ones = np.ones(len(found), dtype=np.float32)
        counts = csr_array((ones, local.take(found), row_starts), shape=(len(rows), len(used)))
        batches.append(_Batch(rows, sizes[groups], used, counts, counts.T))
    return batches


def _put_rows(table: Array, rows: Array, values: Array) -> None:
    """`table[rows] = values`, several times as fast for narrow rows."""
    row = np.dtype((np.void, table.strides[0]))
    table.view(row).put(rows, np.ascontiguousarray(values, dtype=table.dtype).view(row))


class Averaged:
    """Steps against the gradient, and knows the mean of the weights over all steps.

    The mean is lazy: a change at step t is missing from the t steps before it, so keeping the sum
    of t * change is enough, and a step touches only the rows that it changes.
    """

    def __init__(self, rows: int, columns: int) -> None:
        self.weights = np.zeros((rows, columns), dtype=np.float32)
        self._missed = np.zeros((rows, columns), dtype=np.float32)
        self._steps = 0

    def step(self, rows: Array, gradient: Array) -> None:
        """`rows` has no repeats; `gradient` is (rows, columns)."""
        _put_rows(self.weights, rows, self.weights.take(rows, axis=0) - gradient)
        _put_rows(self._missed, rows, self._missed.take(rows, axis=0) - self._steps * gradient)
        self._steps += 1

    def average(self) -> Array:
        return self.weights - self._missed / max(self._steps, 1)


class AdaGrad(Averaged):
    """Each weight's steps shrink with the gradients that it has seen (Duchi et al. 2011)."""

    def __init__(self, rows: int, columns: int, rate: float, damping: float) -> None:
        super().__init__(rows, columns)
        self._rate = np.float32(rate)
        # Starting above zero keeps a feature seen once from taking a full-size step.
        self._squares = np.full((rows, columns), damping, dtype=np.float32)

    def step(self, rows: Array, gradient: Array) -> None:
        squares = self._squares.take(rows, axis=0) + gradient * gradient
        _put_rows(self._squares, rows, squares)
        super().step(rows, self._rate * gradient / np.sqrt(squares))
