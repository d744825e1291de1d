"""The words of both arguments of each connective (the paper's section 5).

Reads connectives, and `arg1` as the sentence that holds Arg1. Writes `arg1` and `arg2`. A connective
with nothing to connect is dropped.
"""

from ..arguments import refining
from ..draft import Draft
from ..model import Model, TrainingSet
from ..syntax.view import View


def predict(model: Model, view: View, drafts: list[Draft]) -> list[Draft]:
    targets = [draft for draft in drafts if draft.connective and not draft.arg2]
    for draft in targets:
        draft.arg1 = draft.arg1 or draft.connective  # No locator ran: look in its own sentence.
    refining.refine(model, view, targets, "previous")
    return [draft for draft in drafts if not draft.connective or (draft.arg1 and draft.arg2)]


def train(data: TrainingSet) -> None:
    if data.model.settings.arguments == "words":
        refining.train_words(data, [draft for draft in data.gold if draft.connective], "previous")
    else:
        refining.train_rankers(data)
