"""Training for the three kinds of decision: a label, one of several candidates, a label sequence."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, log

import numpy as np

from .arrays import Array, first_rows, group_argmax, group_softmax, ranges, softmax
from .hashing import ABSENT, Atoms, Hasher
from .optimizers import AdaGrad, Averaged
from .viterbi import transition_counts, viterbi
from .weights import LinearWeights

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

        Where they come as a mapping, like a teacher's chances, each is right by its share.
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
        bits, slots, features = self._index(Hasher(templates).keys(atoms), len(sizes))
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
                scores = current.take(batch.features, axis=0).sum(axis=0)
                change = batch.by_feature(gradient(scores, batch.rows, batch.sizes))
                change[0] = 0  # Row 0 stands for absent and dropped features.
                optimizer.step(batch.used, change + penalty.take(batch.used, axis=0) * learned)
        values = (start + optimizer.average())[1:]
        return LinearWeights.quantize(templates, labels, bits, slots, values, transitions(), self.prune)

    def _index(self, keys: Array, groups: int) -> tuple[int, Array, Array]:
        """The table's size, its used slots, and each feature's row: 1 for the first slot, 0 for none."""
        distinct, counts = np.unique(keys, return_counts=True)
        kept = distinct[(distinct != ABSENT) & (counts >= (1 if groups < _SMALL_CORPUS else 2))]
        wanted = (_SLOTS_PER_FEATURE * len(kept)).bit_length()
        bits = self.prior.bits if self.prior else min(max(wanted, _FEWEST_BITS), _MOST_BITS)
        shift = np.uint32(32 - bits)
        slots = np.union1d(kept >> shift, self.prior.slots if self.prior else kept[:0])
        slots = slots[slots != ABSENT]
        rows = np.zeros(1 << bits, dtype=np.int32)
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
    features: Array  # (features, rows) indices into `used`

    def by_feature(self, gradient: Array) -> Array:
        """(rows, labels) to (used, labels): each feature gets the sum over the rows that have it."""
        if gradient.shape[1] > 4:  # With many labels, one matrix product beats a pass for each.
            counts = np.zeros((len(self.used), len(self.rows)), dtype=np.float32)
            counts[self.features, np.arange(len(self.rows))] = 1
            return counts @ gradient
        flat, repeats = self.features.ravel(), len(self.features)
        sums = [np.bincount(flat, np.tile(column, repeats), len(self.used)) for column in gradient.T]
        return np.array(sums, dtype=np.float32).T


def _batches(features: Array, sizes: Array, batch_size: int, random: np.random.Generator) -> list[_Batch]:
    order, starts, batches = random.permutation(len(sizes)), first_rows(sizes), []
    local = np.zeros(features.max() + 1, dtype=np.int32)
    by_row = np.ascontiguousarray(features.T)
    for first in range(0, len(order), batch_size):
        groups = order[first : first + batch_size]
        rows, _ = ranges(starts[groups], sizes[groups])
        found = by_row[rows].T
        ordered = np.sort(np.append(found, np.int32(0)))
        used = ordered[np.append(True, ordered[1:] != ordered[:-1])].astype(np.int64)
        local[used] = np.arange(len(used))
        batches.append(_Batch(rows, sizes[groups], used, local.take(found)))
    return batches
