"""The exact arguments of relations without a connective (the paper's section 8).

Reads their rough arguments. Writes the refined ones, and the calibrated `score`.
"""

from ..arguments import refining
from ..confidence import calibrate
from ..draft import Draft
from ..model import Model, TrainingSet
from ..syntax.view import View


def predict(model: Model, view: View, drafts: list[Draft]) -> list[Draft]:
    targets = [draft for draft in drafts if not draft.connective and draft.arg1 and draft.arg2]
    refining.refine(model, view, targets, "nonexplicit")
    calibrate(model, view, [draft for draft in targets if draft.arg1 and draft.arg2])
    return [draft for draft in drafts if draft.connective or (draft.arg1 and draft.arg2)]


def train(data: TrainingSet) -> None:
    """With clause units, the explicit stage's rankers have learned from these relations too."""
    if data.model.settings.arguments == "words":
        gold = [draft for draft in data.gold if not draft.connective and draft.type != "EntRel"]
        refining.train_words(data, gold, "nonexplicit")
