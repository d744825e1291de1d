"""Relations without a connective: where there is one, its type and its sense (the paper's section 7).

Reads the relations so far. Adds one for each pair of spans that it accepts, with those spans as
rough arguments. It proposes adjacent sentences that nothing relates yet, and each clause unit with
the rest of its sentence. A relation that is given with arguments but no sense gets a sense.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import compress

import numpy as np

from ...core.probabilities import likeliest_senses
from ...core.relation_types import ATTRIBUTION, IMPLICIT, SENSELESS_TYPES
from ..arguments.edges import FARTHEST_UNSIGNALLED
from ..confidence import best_labels, calibrated
from ..draft import Draft, longest_pieces, sentences_of
from ..features.pair_features import BETWEEN, WITHIN, between_atoms, features, within_atoms
from ..linear.arrays import Array
from ..model import NONE, Model, TrainingSet
from ..syntax.view import View

# The probability of some relation from which a pair is accepted. Chosen on GUM's dev split.
_THRESHOLDS = {BETWEEN: 0.4, WITHIN: 0.3}
_ATOMS = {BETWEEN: between_atoms, WITHIN: within_atoms}


def predict(model: Model, view: View, drafts: list[Draft]) -> list[Draft]:
    related = [draft for draft in drafts if draft.arg1 and draft.arg2]
    classify(model, view, [draft for draft in related if not draft.connective and not draft.senses], related)
    found = []
    for name, spans in _proposals(model, view, related).items():
        if name in model.weights:
            probs = _probs(model, name, view, spans, related)
            rows = np.flatnonzero(probs.sum(axis=1) >= model.threshold(name, _THRESHOLDS[name]))
            proposed = [Draft("", (), (), ((a, b),), ((c, d),)) for a, b, c, d in spans[:, rows].T.tolist()]
            labels, probs = model.weights[name].labels, probs[rows]
            _set_senses(model, labels, proposed, probs)
            # Training fits the calibration to all that is proposed, so it has none yet.
            if model.tables.calibration and (threshold := model.threshold("implicit_threshold", 0.0)):
                is_kept = [score >= threshold for score in calibrated(model, view, proposed)]
                proposed, probs = list(compress(proposed, is_kept)), probs[is_kept]
            _set_probabilities(labels, proposed, probs)
            found += proposed
    return drafts + found


def classify(model: Model, view: View, drafts: list[Draft], related: list[Draft]) -> None:
    """Set the type and sense of relations whose arguments are given."""
    for labels, group, probs in given_probs(model, view, drafts, related):
        _set_senses(model, labels, group, probs)
        _set_probabilities(labels, group, probs)


def given_probs(
    model: Model, view: View, drafts: list[Draft], related: list[Draft]
) -> Iterator[tuple[tuple[str, ...], list[Draft], Array]]:
    """For each classifier: its labels, the drafts that are its business, and their probabilities."""
    if not drafts:
        return
    first, second = sentences_of(view, drafts)
    is_within = (first == second) & (WITHIN in model.weights) | (BETWEEN not in model.weights)
    for name, is_own in ((WITHIN, is_within), (BETWEEN, ~is_within)):
        if (group := list(compress(drafts, is_own))) and name in model.weights:
            spans = longest_pieces([(draft.arg1, draft.arg2) for draft in group])
            yield model.weights[name].labels, group, _probs(model, name, view, spans, related)


def by_sense(labels: tuple[str, ...], probs: Array) -> tuple[list[str], Array]:
    """From the probabilities of "type:sense" labels, those of each sense if there is a relation."""
    senses, has_sense = _senses(labels)
    pooled = np.einsum("nl,ls->ns", probs + 1e-12, has_sense)
    return senses, pooled / pooled.sum(axis=1, keepdims=True)


@cache
def _senses(labels: tuple[str, ...]) -> tuple[list[str], Array]:
    own = [label.partition(":")[2] for label in labels]
    senses = sorted(set(own) - {""})
    return senses, (np.array(own)[:, None] == np.array(senses)).astype(np.float64)


@cache
def _is_relation(labels: tuple[str, ...]) -> Array:
    return np.array([label != NONE for label in labels])


def train(data: TrainingSet, explicit: list[Draft]) -> None:
    """`explicit` are the relations that the earlier stages find in text that they have not seen."""
    model, view = data.model, data.view
    gold = [draft for draft in data.gold if not draft.connective and draft.senses]
    # Of the ways to find arguments, only "edges" can leave the sentence before Arg2 out of Arg1.
    farthest = FARTHEST_UNSIGNALLED if model.settings.arguments == "edges" else 1
    labels: dict[tuple[str, int], Collection[str]] = {}
    for draft, (first, second) in zip(gold, sentences_of(view, gold).T.tolist(), strict=True):
        anchor = view.words.next_word[draft.anchor] if first == second else view.sentences.first_word[second]
        place = (WITHIN if first == second else BETWEEN, int(anchor))
        if second - first <= farthest:
            labels[place] = [*labels[place], *_labels(draft)] if place in labels else _labels(draft)
    covered = 0
    for name, spans in _proposals(model, view, explicit).items():
        spans = spans[:, data.included[view.words.next_word[spans[2]]]]
        right = [labels.get((name, anchor), [NONE]) for anchor in view.words.next_word[spans[2]].tolist()]
        is_related = np.array([senses != [NONE] for senses in right], dtype=bool)
        covered += is_related.sum()
        if is_related.any():
            rows = np.flatnonzero(is_related | (model.settings.none_class or name == WITHIN))
            atoms = _ATOMS[name](model, view, spans[:, rows], explicit)
            learner = data.learner(name, epochs=4, l2=_l2(name, len(rows)), batch_size=32, prune=0.01)
            model.weights[name] = learner.classifier(
                features(name, model.settings), atoms, [right[row] for row in rows]
            )
    data.skip("non-explicit relations that are not among the pairs proposed", len(gold) - covered)


def _l2(name: str, count: int) -> float:
    """Most words say little about the sense between two sentences, which shows only in a large corpus."""
    return max(4.0, count**0.5 / 8) if name == BETWEEN else 3.0


def _labels(draft: Draft) -> Collection[str]:
    """Its `targets` as "type:sense"."""
    if not isinstance(shares := draft.targets, Mapping):
        return [f"{draft.type}:{sense}" for sense in shares]
    type = IMPLICIT if draft.type in SENSELESS_TYPES else draft.type
    return {f"{sense if sense in SENSELESS_TYPES else type}:{sense}": shares[sense] for sense in shares}


def _probs(model: Model, name: str, view: View, spans: Array, related: list[Draft]) -> Array:
    """(n, labels), with 0 for None."""
    probs = model.probabilities(name, _ATOMS[name](model, view, spans, related))
    return probs * _is_relation(model.weights[name].labels)


def _set_senses(model: Model, labels: tuple[str, ...], drafts: list[Draft], probs: Array) -> None:
    if not drafts:
        return
    best, scores = best_labels(model, labels, probs + 1e-12 * _is_relation(labels))
    for draft, label, score in zip(drafts, best, scores, strict=True):
        draft.type, _, sense = labels[label].partition(":")
        draft.senses, draft.score = (sense,), score


def _set_probabilities(labels: tuple[str, ...], drafts: list[Draft], probs: Array) -> None:
    if drafts:
        for draft, likeliest in zip(drafts, likeliest_senses(*by_sense(labels, probs)), strict=True):
            draft.probabilities = likeliest


def _proposals(model: Model, view: View, related: list[Draft]) -> dict[str, Array]:
    """(4, n) for each classifier that has any: the start and end of the rough Arg1, and those of Arg2."""
    sentences, units, proposals = view.sentences, view.units, {}
    places = list(zip(related, *sentences_of(view, related).tolist(), strict=True))
    is_free = np.zeros(len(sentences.is_text), dtype=bool)
    is_free[1:] = sentences.is_text[1:] & sentences.is_text[:-1]
    is_free[[second for _, first, second in places if second - first == 1]] = False
    if model.settings.coverage == "paper":
        is_free &= ~view.words.paragraph_start.take(sentences.edges, mode="clip")
    if len(sentence := is_free.nonzero()[0]):
        proposals[BETWEEN] = sentences.edges.take([sentence - 1, sentence, sentence, sentence + 1])
    if model.settings.coverage == "full":
        within = [draft for draft, first, second in places if first == second]
        if len(unit := _free_units(model, view, within)):
            sentence = sentences.of.take(units.edges.take(unit))
            low, high = view.sentence_units.take(sentence), view.sentence_units.take(sentence + 1)
            # A sentence's first unit relates to what follows it, as in "To see it, we left".
            arg1 = np.where(unit == low, [unit + 1, high], [low, unit])
            proposals[WITHIN] = units.edges.take([*arg1, unit, unit + 1])
    return proposals


def _free_units(model: Model, view: View, within: list[Draft]) -> Array:
    """The units that may open an Arg2 inside their sentence, beside the relations that are `within` one."""
    units, first_units = view.units, view.sentence_units[:-1]
    is_free, of = units.is_text.copy(), units.of.data
    is_free[first_units] &= view.sentence_units[1:] - first_units > 1
    is_free[[of[draft.anchor] for draft in within if not draft.connective]] = False
    if model.tables.rules_version:
        # Neither does one that a signal ties to the unit before it, nor a main clause that opens a sentence.
        first_word = units.first_word.data
        tied = [
            d.anchor for d in within if d.connective and d.type != ATTRIBUTION and d.arg1[0][0] < d.anchor
        ]
        is_free[[of[anchor] for anchor in tied if first_word[of[anchor]] == anchor]] = False
        start, end = units.edges.take(first_units), units.edges[1:].take(first_units)
        is_free[first_units] &= ~view.grammar.finite.any_in(start, end)
    return is_free.nonzero()[0]
