"""Senses for relations whose connectives and arguments are given: the shared task's supplementary track."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from ..core.records import Record
from .draft import Draft, to_drafts
from .features.pair_features import BETWEEN, WITHIN
from .linear.arrays import Array
from .model import Model
from .parser import Runner
from .stages import explicit_sense, nonexplicit_sense
from .syntax.view import View


def sense_probs(
    runner: Runner, docs: Sequence[Doc], given: Sequence[Sequence[Record]]
) -> list[list[dict[str, float]]]:
    """For each relation, by its parts alone, the probability of every sense; {} if it lacks an argument."""
    results: list[list[dict[str, float]]] = [[{} for _ in records] for records in given]
    for numbers, model, words in runner.groups(docs):
        drafts = [to_drafts(words, n, given[number]) for n, number in enumerate(numbers)]
        complete = [draft for group in drafts for draft in group if draft.arg1 and draft.arg2]
        nothing = dict.fromkeys(_all_senses(model), 0.0)
        probs = {
            draft: nothing | dict(zip(senses, row, strict=True))
            for senses, group, table in _tables(model, runner.view(model, words), complete)
            for draft, row in zip(group, table.tolist(), strict=True)
        }
        for number, group in zip(numbers, drafts, strict=True):
            results[number] = [probs.get(draft, {}) for draft in group]
    return results


def _all_senses(model: Model) -> list[str]:
    labels = [
        label for name in (BETWEEN, WITHIN) if name in model.weights for label in model.weights[name].labels
    ]
    return sorted(
        {*explicit_sense.known_senses(model), *(label.partition(":")[2] for label in labels)} - {""}
    )


def _tables(
    model: Model, view: View, drafts: list[Draft]
) -> Iterator[tuple[Sequence[str], list[Draft], Array]]:
    if (explicit := [draft for draft in drafts if draft.connective]) and "explicit_sense" in model.weights:
        labels, probs = explicit_sense.sense_probs(model, view, explicit)
        yield labels, explicit, probs
    others = [draft for draft in drafts if not draft.connective]
    for labels, group, probs in nonexplicit_sense.given_probs(model, view, others, drafts):
        senses, probs = nonexplicit_sense.by_sense(labels, probs)
        yield senses, group, probs


def set_senses(model: Model, view: View, drafts: list[Draft]) -> None:
    complete = [draft for draft in drafts if draft.arg1 and draft.arg2]
    explicit_sense.classify(model, view, [draft for draft in complete if draft.connective])
    nonexplicit_sense.classify(model, view, [draft for draft in complete if not draft.connective], complete)
