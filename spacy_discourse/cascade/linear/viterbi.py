"""Exact decoding of many label sequences at once."""

import numpy as np

from .arrays import Array, first_rows

ILLEGAL = -np.inf


def viterbi(emissions: Array, lengths: Array, transitions: Array) -> Array:
    """The best label at each position.

    emissions    (positions, labels), the sequences end to end; ILLEGAL rules a label out
    lengths      (sequences,), each at least 1
    transitions  (labels + 1, labels + 1), from row to column; the last row is the start and the
                 last column the end; ILLEGAL rules a transition out
    """
    labels = np.zeros(len(emissions), dtype=np.int64)
    if not len(lengths):
        return labels
    # Longest first, so that the sequences still running at a step are a prefix.
    order = np.argsort(-lengths, kind="stable")
    starts, lengths = first_rows(lengths)[order], lengths[order]
    running = (-lengths).searchsorted(-np.arange(lengths[0]))
    best = emissions[starts] + transitions[-1, :-1]
    previous = np.zeros(emissions.shape, dtype=np.int64)
    for step in range(1, lengths[0]):
        positions = starts[: running[step]] + step
        paths = best[: len(positions), :, None] + transitions[:-1, :-1]
        previous[positions] = paths.argmax(axis=1)
        best[: len(positions)] = paths.max(axis=1) + emissions[positions]
    labels[starts + lengths - 1] = (best + transitions[:-1, -1]).argmax(axis=1)
    for step in range(lengths[0] - 1, 0, -1):
        positions = starts[: running[step]] + step
        labels[positions - 1] = previous[positions, labels[positions]]
    return labels


def transition_counts(labels: Array, lengths: Array, label_count: int) -> Array:
    """How often each label bigram occurs, in the layout of `transitions`."""
    starts = first_rows(lengths)
    before = np.roll(labels, 1)
    before[starts] = label_count
    counts = np.zeros((label_count + 1, label_count + 1))
    np.add.at(counts, (before, labels), 1)
    np.add.at(counts, (labels[starts + lengths - 1], label_count), 1)
    return counts
