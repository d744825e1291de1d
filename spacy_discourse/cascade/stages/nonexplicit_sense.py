"""Relations without a connective: where there is one, its type and its sense (the paper's section 7).

Reads the relations so far. Adds one for each pair of spans that it accepts, with those spans as
rough arguments. It proposes adjacent sentences that nothing relates yet, and each clause unit with
the rest of its sentence. A relation that is given with arguments but no sense gets a sense.
"""

from collections.abc import Collection, Iterator, Mapping
from itertools import compress

import numpy as np

from ...core.best_senses import best_senses, likeliest_senses
from ...core.relation_types import SENSELESS_TYPES
from ..arguments.refining import sentences_of
from ..confidence import calibrated
from ..draft import Draft, longest_pieces
from ..features.pair_features import BETWEEN, WITHIN, between_atoms, features, within_atoms
from ..linear.arrays import Array
from ..model import NONE, Model, TrainingSet, select
from ..syntax.view import View

# The chance of some relation from which a pair is accepted. Chosen on GUM's dev split.
_ACCEPT_FROM = {BETWEEN: 0.4, WITHIN: 0.3}
_ATOMS = {BETWEEN: between_atoms, WITHIN: within_atoms}


def predict(model: Model, view: View, drafts: list[Draft]) -> list[Draft]:
    related = [draft for draft in drafts if draft.arg1 and draft.arg2]
    classify(model, view, [draft for draft in related if not draft.connective and not draft.senses], related)
    found = []
    for name, spans in _proposals(model, view, related).items():
        if name in model.weights and spans.shape[1]:
            chances = _chances(model, name, view, spans, related)
            rows = np.flatnonzero(chances.sum(axis=1) >= model.threshold(name, _ACCEPT_FROM[name]))
            accepted = [Draft("", (), (), ((a, b),), ((c, d),)) for a, b, c, d in spans[:, rows].T.tolist()]
            _set_senses(model.weights[name].labels, accepted, chances[rows])
            found += accepted
    # Training fits the calibration to all that is proposed, so it has none yet.
    if "calibration" in model.tables and (least := model.threshold("least unmarked score", 0.0)):
        found = list(compress(found, calibrated(model, view, found) >= least))
    return drafts + found


def classify(model: Model, view: View, drafts: list[Draft], related: list[Draft]) -> None:
    """Set the type and sense of relations whose arguments are given."""
    for labels, group, chances in given_chances(model, view, drafts, related):
        _set_senses(labels, group, chances)


def given_chances(
    model: Model, view: View, drafts: list[Draft], related: list[Draft]
) -> Iterator[tuple[tuple[str, ...], list[Draft], Array]]:
    """For each classifier: its labels, the drafts that are its business, and their chances."""
    if not drafts:
        return
    first, second = sentences_of(view, drafts)
    is_within = (first == second) & (WITHIN in model.weights) | (BETWEEN not in model.weights)
    for name, is_own in ((WITHIN, is_within), (BETWEEN, ~is_within)):
        if (group := list(compress(drafts, is_own))) and name in model.weights:
            spans = np.vstack(
                [longest_pieces([d.arg1 for d in group]), longest_pieces([d.arg2 for d in group])]
            )
            yield model.weights[name].labels, group, _chances(model, name, view, spans, related)


def by_sense(labels: tuple[str, ...], chances: Array) -> tuple[list[str], Array]:
    """From the chances of "type:sense" labels, those of each sense if there is a relation."""
    own = [label.partition(":")[2] for label in labels]
    senses = sorted(set(own) - {""})
    pooled = np.einsum("nl,ls->ns", chances + 1e-12, np.array(own)[:, None] == np.array(senses))
    return senses, pooled / pooled.sum(axis=1, keepdims=True)


def train(data: TrainingSet, explicit: list[Draft]) -> None:
    """`explicit` are the relations that the earlier stages find in text that they have not seen."""
    model, view = data.model, data.view
    gold = [draft for draft in data.gold if not draft.connective and draft.senses]
    labels: dict[tuple[str, int], Collection[str]] = {}
    for draft, (first, second) in zip(gold, sentences_of(view, gold).T.tolist(), strict=True):
        place = (WITHIN if first == second else BETWEEN, int(view.words.next_word[draft.anchor]))
        if second - first <= 1:
            labels[place] = [*labels[place], *_labels(draft)] if place in labels else _labels(draft)
    covered = 0
    for name, spans in _proposals(model, view, explicit).items():
        spans = spans[:, data.included[view.words.next_word[spans[2]]]]
        right = [labels.get((name, anchor), [NONE]) for anchor in view.words.next_word[spans[2]].tolist()]
        is_related = np.array([senses != [NONE] for senses in right], dtype=bool)
        covered += is_related.sum()
        if is_related.any():
            rows = np.flatnonzero(is_related | (model.settings.none_class or name == WITHIN))
            atoms = select(_ATOMS[name](model, view, spans, explicit), rows)
            learner = data.learner(name, epochs=4, l2=4.0 if name == BETWEEN else 2.0, prune=0.03)
            model.weights[name] = learner.classifier(
                features(name, model.settings), atoms, [right[row] for row in rows]
            )
    data.skip("non-explicit relations that are not among the pairs proposed", len(gold) - covered)


def _labels(draft: Draft) -> Collection[str]:
    """Its `targets` as "type:sense"."""
    if not isinstance(shares := draft.targets, Mapping):
        return [f"{draft.type}:{sense}" for sense in shares]
    type = "Implicit" if draft.type in SENSELESS_TYPES else draft.type
    return {f"{sense if sense in SENSELESS_TYPES else type}:{sense}": shares[sense] for sense in shares}


def _chances(model: Model, name: str, view: View, spans: Array, related: list[Draft]) -> Array:
    """(n, labels), with 0 for None."""
    chances = model.probabilities(name, _ATOMS[name](model, view, spans, related))
    return chances * [label != NONE for label in model.weights[name].labels]


def _set_senses(labels: tuple[str, ...], drafts: list[Draft], chances: Array) -> None:
    best, chance = best_senses(labels, chances + [1e-12 * (label != NONE) for label in labels])
    rows = zip(
        drafts, best.tolist(), chance.tolist(), likeliest_senses(*by_sense(labels, chances)), strict=True
    )
    for draft, label, score, probabilities in rows:
        draft.type, _, sense = labels[label].partition(":")
        draft.senses, draft.score, draft.probabilities = (sense,), score, probabilities


def _proposals(model: Model, view: View, related: list[Draft]) -> dict[str, Array]:
    """(4, n) for each classifier: where the rough Arg1 starts and ends, and where the rough Arg2 does."""
    sentences, units = view.sentences, view.units
    first, second = sentences_of(view, related)
    is_free = sentences.is_text & np.roll(sentences.is_text, 1)
    is_free[second[second - first == 1]] = False
    if model.settings.coverage == "paper":
        is_free &= ~view.words.paragraph_start.take(sentences.edges, mode="clip")
    sentence = np.flatnonzero(is_free)
    proposals = {BETWEEN: sentences.edges.take([sentence - 1, sentence, sentence, sentence + 1])}
    if model.settings.coverage == "full":
        unit = np.flatnonzero(units.is_text)
        sentence = sentences.of.take(units.edges.take(unit))
        low, high = view.sentence_units.take(sentence), view.sentence_units.take(sentence + 1)
        is_taken = np.zeros(units.count, dtype=bool)
        is_taken[
            units.of.take([d.anchor for d in compress(related, first == second) if not d.connective]).astype(
                np.int64
            )
        ] = True
        # A sentence's first unit relates to what follows it, as in "To see it, we left".
        arg1 = np.where(unit == low, [unit + 1, high], [low, unit])
        proposals[WITHIN] = units.edges.take([*arg1, unit, unit + 1])[:, (high - low > 1) & ~is_taken[unit]]
    return proposals
