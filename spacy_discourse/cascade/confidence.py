"""The last step of a relation: its score becomes the chance that both arguments and the sense are right."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..core.calibration import IDENTITY, apply_curve, fit_curve
from .arguments.refining import sentences_of
from .draft import Draft
from .linear.arrays import Array
from .model import Model
from .syntax.view import View

_FEWEST_ALTLEX = 100


def calibrate(model: Model, view: View, drafts: list[Draft]) -> None:
    for draft, score in zip(drafts, calibrated(model, view, drafts).round(4).tolist(), strict=True):
        draft.score = score


def calibrated(model: Model, view: View, drafts: list[Draft]) -> Array:
    if not drafts:
        return np.zeros(0)
    curves = model.tables.get("calibration", {})
    slope, intercept = np.array([curves.get(group, IDENTITY) for group in _groups(view, drafts)]).T
    return apply_curve(np.array([draft.score for draft in drafts]), slope, intercept)


def learn_curves(
    view: View, held_out: list[Draft], is_right: Sequence[bool]
) -> dict[str, tuple[float, float]]:
    """A curve for each type within and between sentences, from relations that the model had not seen."""
    outcomes = defaultdict(list)
    for group, draft, right in zip(_groups(view, held_out), held_out, is_right, strict=True):
        outcomes[group].append((draft.score, right))
    curves = {group: fit_curve(*np.array(rows).T) for group, rows in sorted(outcomes.items())}
    # The same stages find both, and a corpus marks too few AltLex to show how far they can be trusted.
    for place in ("within", "between"):
        if len(outcomes[f"AltLex {place}"]) < _FEWEST_ALTLEX and f"Explicit {place}" in curves:
            curves[f"AltLex {place}"] = curves[f"Explicit {place}"]
    return curves


def _groups(view: View, drafts: list[Draft]) -> list[str]:
    first, second = sentences_of(view, drafts)
    places = np.where(first == second, "within", "between").tolist()
    return [f"{draft.type} {place}" for draft, place in zip(drafts, places, strict=True)]
