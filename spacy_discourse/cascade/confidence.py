"""The last step of a relation: its score becomes the probability that its arguments and sense are right."""

from collections import defaultdict
from collections.abc import Sequence
from math import exp, log

import numpy as np

from ..core.probabilities import IDENTITY, best_senses, fit_curve
from ..core.relation_types import ALTLEX, EXPLICIT
from .draft import Draft, sentences_of
from .linear.arrays import Array
from .model import OVERLAP, Model
from .syntax.view import View

_FEWEST_ALTLEX = 100
_SURE = 1e-4  # How near to 0 and to 1 a probability may come.


def best_labels(model: Model, labels: tuple[str, ...], probs: Array) -> tuple[list[int], list[float]]:
    """The label of each row that the model's measure most likely accepts, and that probability."""
    if model.tables.measure == OVERLAP:
        return probs.argmax(axis=1).tolist(), np.maximum.reduce(probs, axis=1).tolist()
    best, pooled = best_senses(labels, probs)
    return best.tolist(), pooled.tolist()


def calibrate(model: Model, view: View, drafts: list[Draft]) -> None:
    for draft, score in zip(drafts, calibrated(model, view, drafts), strict=True):
        draft.score = round(score, 4)


def calibrated(model: Model, view: View, drafts: list[Draft]) -> list[float]:
    scores = []
    for draft, group in zip(drafts, _groups(view, drafts), strict=True):
        slope, intercept = model.tables.calibration.get(group, IDENTITY)
        probability = min(max(draft.score or 0.0, _SURE), 1 - _SURE)
        scores.append(1 / (1 + exp(-slope * log(probability / (1 - probability)) - intercept)))
    return scores


def likely(model: Model, drafts: list[Draft]) -> list[Draft]:
    """Those whose calibrated score reaches their type's threshold. Training has no calibration yet."""
    thresholds = model.tables.score_thresholds if model.tables.calibration else {}
    return [draft for draft in drafts if (draft.score or 0.0) >= thresholds.get(draft.type, 0.0)]


def learn_curves(
    view: View, held_out: list[Draft], is_right: Sequence[bool]
) -> dict[str, tuple[float, float]]:
    """A curve for each type within and between sentences, from relations that the model had not seen."""
    outcomes = defaultdict(list)
    for group, draft, right in zip(_groups(view, held_out), held_out, is_right, strict=True):
        outcomes[group].append((draft.score, right))
    curves = {group: fit_curve(*np.array(rows).T) for group, rows in sorted(outcomes.items())}
    # The same stages find both, and a corpus may mark too few AltLex to show how far they can be trusted.
    for place in ("within", "between"):
        if len(outcomes[f"{ALTLEX} {place}"]) < _FEWEST_ALTLEX and f"{EXPLICIT} {place}" in curves:
            curves[f"{ALTLEX} {place}"] = curves[f"{EXPLICIT} {place}"]
    return curves


def _groups(view: View, drafts: list[Draft]) -> list[str]:
    first, second = sentences_of(view, drafts).tolist()
    places = ("within" if one == other else "between" for one, other in zip(first, second, strict=True))
    return [f"{draft.type} {place}" for draft, place in zip(drafts, places, strict=True)]
