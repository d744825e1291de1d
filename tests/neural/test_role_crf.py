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
    roles, chances = role_crf.best_roles(scores)
    totals = log_partition(torch.tensor(scores))
    for anchor, paths in enumerate(map(every_path, scores)):
        best, total = max(paths, key=paths.get), np.logaddexp.reduce(list(paths.values()))
        assert tuple(roles[anchor]) == best
        assert chances[anchor] == pytest.approx(np.exp(paths[best] - total))
        assert totals[anchor].item() == pytest.approx(total)
