"""Word clusters induced from the training text: k-means over the words that stand next to each word."""

import numpy as np

from ..linear.arrays import Array, find
from .words import Words

_MOST_WORDS, _CONTEXTS, _CLUSTERS, _ROUNDS = 4000, 200, 100, 15


def induce_clusters(words: Words, seed: int) -> tuple[Array, Array]:
    """Word hashes in ascending order, and each one's cluster, from 1."""
    distinct, counts = np.unique(words.word[words.is_token], return_counts=True)
    common = distinct[np.argsort(-counts, kind="stable")]
    targets, contexts = np.sort(common[:_MOST_WORDS]), np.sort(common[:_CONTEXTS])
    row, column = find(targets, words.word), find(contexts, words.word)
    seen = np.zeros((len(targets) + 1, 2, len(contexts) + 1), dtype=np.float32)  # -1 is the last of each.
    np.add.at(seen[:, 0], (row[1:], column[:-1]), 1)
    np.add.at(seen[:, 1], (row[:-1], column[1:]), 1)
    vectors = _unit_length(np.sqrt(seen[:-1].reshape(len(targets), -1)))
    centres = vectors[np.random.default_rng(seed).permutation(len(targets))[:_CLUSTERS]]
    for _ in range(_ROUNDS):
        nearest = (vectors @ centres.T).argmax(axis=1)
        centres = _unit_length(np.eye(len(centres), dtype=np.float32)[nearest].T @ vectors)
    return targets, nearest + 1


def _unit_length(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
