"""From the probabilities of a relation's parts to the probability that all of it is right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.probabilities import fit_logistic, sigmoid
from ..core.records import Record

PRIOR_STRENGTH, TYPE_PRIOR_STRENGTH = 2.0, 8.0
FEWEST_OF_A_TYPE = 50


class Evidence(NamedTuple):
    """The network's probability for each decision behind a relation."""

    anchor: float
    connective: float
    boundaries: float
    arguments: float
    sense: float


class Judged(NamedTuple):
    record: Record
    evidence: Evidence
    is_right: bool


class Calibration(NamedTuple):
    """Logistic regressions on the evidence: the log-odds of its product, its logs, and a bias."""

    with_connective: list[float]
    without_connective: list[float]
    by_type: dict[str, list[float]]  # For the types that were frequent enough to get their own.

    def scores(self, records: Sequence[Record], evidence: Sequence[Evidence]) -> list[float]:
        usual = (self.without_connective, self.with_connective)
        weights = [self.by_type.get(record.type, usual[bool(record.connective)]) for record in records]
        logits = (_features(evidence) * np.reshape(weights, (-1, len(PRIOR)))).sum(axis=1)
        return [round(score, 4) for score in sigmoid(logits).tolist()]

    @classmethod
    def fit(cls, judged: Sequence[Judged]) -> "Calibration":
        """Fit on held-out relations."""
        marked, unmarked = (
            [row for row in judged if bool(row.record.connective) == has] for has in (True, False)
        )
        general = cls(_regress(marked, PRIOR), _regress(unmarked, PRIOR), {})
        for type in sorted({row.record.type for row in judged}):
            own = [row for row in judged if row.record.type == type]
            if len(own) >= FEWEST_OF_A_TYPE:
                prior = general.with_connective if own[0].record.connective else general.without_connective
                general.by_type[type] = _regress(own, prior, TYPE_PRIOR_STRENGTH)
        return general


# What a regression starts from and is drawn back to, so that a handful of relations cannot mislead it.
PRIOR = [1.0] + [0.0] * len(Evidence._fields) + [0.0]
UNCALIBRATED = Calibration(PRIOR, PRIOR, {})


def _features(evidence: Sequence[Evidence]) -> np.ndarray:
    probs = np.array(evidence, dtype=np.float64).reshape(-1, len(Evidence._fields))
    # Logs alone level off near certainty, which would put a ceiling on the scores.
    product = probs.prod(axis=1).clip(1e-6, 1 - 1e-3)
    return np.c_[np.log(product / (1 - product)), np.log(np.maximum(probs, 1e-6)), np.ones(len(probs))]


def _regress(judged: Sequence[Judged], prior: list[float], strength: float = PRIOR_STRENGTH) -> list[float]:
    is_right = np.array([row.is_right for row in judged])
    return fit_logistic(_features([row.evidence for row in judged]), is_right, prior, strength)
