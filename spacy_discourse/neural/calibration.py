"""From the probabilities of a relation's parts to the chance that all of it is right."""

from typing import NamedTuple

import numpy as np

from ..cascade.linear.arrays import sigmoid
from ..core.calibration import fit_logistic

PRIOR_STRENGTH = 2.0


class Evidence(NamedTuple):
    """The network's probability for each decision behind a relation."""

    anchor: float
    connective: float
    boundaries: float
    arguments: float
    sense: float


class Calibration(NamedTuple):
    """Two logistic regressions on the evidence: the log-odds of its product, its logs, and a bias."""

    with_connective: list[float]
    without_connective: list[float]

    def scores(self, evidence: list[Evidence], has_connective: list[bool]) -> list[float]:
        weights = np.where(np.c_[has_connective], self.with_connective, self.without_connective)
        return [round(score, 4) for score in sigmoid((_features(evidence) * weights).sum(axis=1)).tolist()]

    @classmethod
    def fit(cls, judged: list[tuple[Evidence, bool, bool]]) -> "Calibration":
        """Fit on held-out relations, each given as (evidence, has a connective, is fully right)."""
        return cls(*(_regress([row for row in judged if row[1] == marked]) for marked in (True, False)))


# What a regression starts from and is drawn back to, so that a handful of relations cannot mislead it.
PRIOR = [1.0] + [0.0] * len(Evidence._fields) + [0.0]
UNCALIBRATED = Calibration(PRIOR, PRIOR)


def _features(evidence: list[Evidence]) -> np.ndarray:
    chances = np.array(evidence, dtype=np.float64).reshape(-1, len(Evidence._fields))
    # Logs alone level off near certainty, which would put a ceiling on the scores.
    product = chances.prod(axis=1).clip(1e-6, 1 - 1e-3)
    return np.c_[np.log(product / (1 - product)), np.log(np.maximum(chances, 1e-6)), np.ones(len(chances))]


def _regress(judged: list[tuple[Evidence, bool, bool]]) -> list[float]:
    features = _features([evidence for evidence, _, _ in judged])
    is_right = np.array([right for _, _, right in judged])
    return fit_logistic(features, is_right, PRIOR, PRIOR_STRENGTH)
