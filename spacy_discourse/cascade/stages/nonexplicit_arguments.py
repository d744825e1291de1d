"""The exact arguments of relations without a connective (the paper's section 8).

Reads their rough arguments. Writes the refined ones, and the calibrated `score`. A relation that is too
unlikely is dropped.
"""

from ...core.relation_types import ENTREL
from .. import confidence
from ..arguments import refining
from ..draft import Draft, without
from ..model import Model, TrainingSet
from ..syntax.view import View


def predict(model: Model, view: View, drafts: list[Draft]) -> list[Draft]:
    if not (targets := [draft for draft in drafts if not draft.connective]):
        return drafts
    rough = [draft for draft in targets if draft.arg1 and draft.arg2]
    refining.refine(model, view, rough, "nonexplicit")
    complete = [draft for draft in rough if draft.arg1 and draft.arg2]
    confidence.calibrate(model, view, complete)
    return without(drafts, targets, but=confidence.likely(model, complete))


def train(data: TrainingSet) -> None:
    """The explicit stage's rankers have learned from these relations too."""
    if data.model.settings.arguments == "words":
        gold = [draft for draft in data.gold if not draft.connective and draft.type != ENTREL]
        refining.train_words(data, gold, "nonexplicit")
