from itertools import product

import numpy as np
import pytest
import torch

from spacy_discourse.neural import role_crf
from spacy_discourse.neural.training.losses import log_partition


def every_path(scores):
    """The score of each way to give units roles that has both arguments."""
    paths = {}
    for roles in product(role_crf.ROLES, repeat=len(scores)):
        if role_crf.ARG1 in roles and role_crf.ARG2 in roles:
            state, paths[roles] = (role_crf.OUTSIDE, 0), 0.0
            for unit, role in enumerate(roles):
                paths[roles] += scores[unit, role_crf.STATES.index(state), role]
                state = (role, state[1] | role)
    return paths


@pytest.mark.parametrize("units", [2, 3, 5])
def test_decoding_and_training_agree_with_brute_force(units):
    scores = 2 * np.random.default_rng(units).normal(
        size=(6, units, len(role_crf.STATES), len(role_crf.ROLES))
    )
    roles, probs = role_crf.best_roles(scores)
    totals = log_partition(torch.tensor(scores))
    for anchor, paths in enumerate(map(every_path, scores)):
        best, total = max(paths, key=paths.get), np.logaddexp.reduce(list(paths.values()))
        assert tuple(roles[anchor]) == best
        assert probs[anchor] == pytest.approx(np.exp(paths[best] - total))
        assert totals[anchor].item() == pytest.approx(total)


def test_sampled_paths_are_possible_and_as_frequent_as_they_are_likely():
    scores = np.random.default_rng(0).normal(size=(6, 4, len(role_crf.STATES), len(role_crf.ROLES)))
    for sample, paths in zip(role_crf.sample_roles(scores), map(every_path, scores), strict=True):
        assert set(map(tuple, sample)) <= set(paths)
        probs = np.exp(list(paths.values()) - np.logaddexp.reduce(list(paths.values())))
        in_arg1 = probs @ (np.array(list(paths)) == role_crf.ARG1)
        assert (sample == role_crf.ARG1).mean(axis=0) == pytest.approx(in_arg1, abs=0.15)


def test_many_long_arguments_that_agree_outweigh_one_likelier_short_one():
    # Arg2 stops after its first unit with a probability of 0.4, and else after its second or third.
    probs = np.array([[0, 1, 0], [0, 0, 1], [0.4, 0, 0.6], [0.5, 0, 0.5]])
    scores = np.log(probs + 1e-9)[None, :, None].repeat(len(role_crf.STATES), axis=2)
    scores[0, 3, role_crf.STATES.index((role_crf.OUTSIDE, 3))] = [0, -20, -20]
    assert role_crf.best_roles(scores)[0].tolist() == [[1, 2, 0, 0]]
    roles, share = role_crf.safest_roles(scores, np.array([[3, 3, 9, 1]]), exact_weight=0.3)
    assert roles[0, :3].tolist() == [1, 2, 2] and share[0] == pytest.approx(0.6, abs=0.05)
