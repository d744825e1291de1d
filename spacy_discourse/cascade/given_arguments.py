"""Senses for relations whose connectives and arguments are given: the shared task's supplementary track."""

from collections.abc import Sequence
from dataclasses import replace

from spacy.tokens import Doc

from ..records import Record
from .draft import Draft, to_drafts
from .model import Model
from .runner import Runner
from .stages import explicit_sense, nonexplicit_sense
from .syntax.view import View


def classify_senses(
    runner: Runner, docs: Sequence[Doc], given: Sequence[Sequence[Record]]
) -> list[list[Record]]:
    """The same relations with predicted senses. Their own senses and types are not looked at."""
    results = [[replace(record, senses=()) for record in records] for records in given]
    for numbers, model, words in runner.groups(docs):
        drafts = [to_drafts(words, n, results[number]) for n, number in enumerate(numbers)]
        set_senses(model, runner.view(model, words), [draft for group in drafts for draft in group])
        for number, group in zip(numbers, drafts, strict=True):
            results[number] = [
                replace(record, type=draft.type, senses=draft.senses, score=None)
                for record, draft in zip(results[number], group, strict=True)
            ]
    return results


def set_senses(model: Model, view: View, drafts: list[Draft]) -> None:
    complete = [draft for draft in drafts if draft.arg1 and draft.arg2]
    explicit_sense.predict(model, view, complete)
    nonexplicit_sense.classify(model, view, [draft for draft in complete if not draft.connective], complete)
