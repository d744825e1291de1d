from itertools import pairwise, product

import numpy as np
import pytest

from spacy_discourse.cascade.linear.viterbi import ILLEGAL, transition_counts, viterbi
from spacy_discourse.cascade.stages.arg1_locator import ARG1_YES, NONE_NO, NONE_YES, exactly_one_arg1


def path_score(path, emissions, transitions):
    edge = len(transitions) - 1
    steps = sum(transitions[before, after] for before, after in pairwise([edge, *path, edge]))
    return steps + sum(emissions[position, label] for position, label in enumerate(path))


def brute_force(emissions, transitions):
    paths = product(range(emissions.shape[1]), repeat=len(emissions))
    return max(paths, key=lambda path: path_score(path, emissions, transitions))


@pytest.mark.parametrize("seed", range(20))
def test_equals_brute_force_with_illegal_transitions_and_fixed_labels(seed):
    random = np.random.default_rng(seed)
    lengths = random.integers(1, 6, size=5)
    emissions, transitions = random.normal(size=(lengths.sum(), 3)), random.normal(size=(4, 4))
    transitions[1, 2] = transitions[2, 2] = transitions[3, 1] = ILLEGAL
    emissions[random.random(len(emissions)) < 0.3, 1:] = ILLEGAL
    splits = lengths.cumsum()[:-1]

    found = np.split(viterbi(emissions, lengths, transitions), splits)

    assert [tuple(path) for path in found] == [
        brute_force(part, transitions) for part in np.split(emissions, splits)
    ]


def test_no_sequences():
    assert viterbi(np.zeros((0, 2)), np.zeros(0, dtype=int), np.zeros((3, 3))).tolist() == []


def test_transitions_are_counted_with_start_and_end_but_not_across_sequences():
    counts = transition_counts(np.array([0, 1, 1]), np.array([2, 1]), 2)
    assert counts.tolist() == [[0, 1, 0], [0, 0, 2], [1, 1, 0]]


@pytest.mark.parametrize("length", range(1, 6))
def test_the_locators_constraints_allow_exactly_the_sequences_with_one_arg1(length):
    free = np.zeros((length, 3))
    legal = {p for p in product(range(3), repeat=length) if path_score(p, free, exactly_one_arg1()) == 0}
    assert legal == {(NONE_NO,) * n + (ARG1_YES,) + (NONE_YES,) * (length - n - 1) for n in range(length)}
