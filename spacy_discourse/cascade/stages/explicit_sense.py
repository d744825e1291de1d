"""The sense of each relation that has a connective (the paper's sections 6 and 10).

Reads connectives and arguments. Writes `senses`, and the calibrated `score`. A relation that is too
unlikely is dropped.
"""

from functools import cache
from itertools import compress

import numpy as np

from ...core.probabilities import likeliest_senses
from ...core.relation_types import ALTLEX, ATTRIBUTION, EXPLICIT, NON_PDTB_TYPES
from .. import confidence
from ..dictionary import connective_keys, dictionary
from ..draft import Draft, Ranges, as_spans, longest_pieces, without
from ..features.atoms import argument_atoms, bag, pairs, signal_atoms, topic_words
from ..linear.arrays import Array
from ..linear.hashing import Atoms, templates
from ..model import Model, TrainingSet
from ..modifiers import cores
from ..syntax.view import View

# Lin et al. (2014), with the syntax of Pitler and Nenkova (2009).
PAPER_FEATURES = templates("conn, conn_tags, conn prev, label parent_label, conn label parent_label")
MORE_FEATURES = templates("""
    usual_sense, usual_sense family, usual_sense order, conn order, conn words_before, conn next
    conn next_tag, conn next next2, conn prev_tag, conn first2, conn first1, conn tense1 tense2
    conn head_tag1 head_tag2, conn head1, conn head2, conn modal1, conn modal2, conn negation1 negation2
    conn subject_kind1 subject_kind2, conn same_subject, conn same_head, conn time1 time2
    conn number1 number2, conn length2, conn head_label2, conn unit_first, usual_sense tense1 tense2
    usual_sense negation1 negation2, usual_sense same_head, conn last1, head_stem1, head_stem2
    conn subject2, conn head_kind1 head_kind2, conn stop2, words2*, conn_kinds2*, conn_kinds1*
    conn first2 second2, conn rule2, conn first_tags2, conn last2, conn head_word, conn last_tag1
    conn prev2 prev, stems1*, stems2*, conn last_tag2 head_tag2, conn prev tense2 subject_kind2
    conn modal2 negation2 prev, conn first_tag1 modal2, conn order head_tag2 negation2
    family first_tag prev, usual_sense negated, usual_sense first_tag lead_kind, first_stem first_tag next
""")


def predict(model: Model, view: View, drafts: list[Draft]) -> list[Draft]:
    targets = [draft for draft in drafts if draft.connective and not draft.senses]
    classify(model, view, targets)
    complete = [draft for draft in targets if draft.senses and draft.arg1 and draft.arg2]
    confidence.calibrate(model, view, complete)
    return without(drafts, complete, but=confidence.likely(model, complete))


def classify(model: Model, view: View, drafts: list[Draft]) -> None:
    if not drafts or "explicit_sense" not in model.weights:
        return
    signals = cores(model, view.words, drafts)
    senses, allowed = _allowed_senses(model, view, drafts, signals)
    is_open = np.add.reduce(allowed, axis=1) != 1
    for draft, sense, has_choice in zip(
        drafts, allowed.argmax(axis=1).tolist(), is_open.tolist(), strict=True
    ):
        if not has_choice:
            draft.senses, draft.probabilities = (senses[sense],), ((senses[sense], 1.0),)
            draft.weigh(1.0)
    if undecided := list(compress(drafts, is_open)):
        table = _probs(model, view, undecided, list(compress(signals, is_open)), allowed[is_open])
        best, probs = confidence.best_labels(model, senses, table)
        for draft, sense, probability, likeliest in zip(
            undecided, best, probs, likeliest_senses(senses, table), strict=True
        ):
            draft.senses, draft.probabilities = (senses[sense],), likeliest
            draft.weigh(probability)


def sense_probs(model: Model, view: View, drafts: list[Draft]) -> tuple[tuple[str, ...], Array]:
    """The senses, and (drafts, senses) probabilities. A sense that a signal cannot have gets none."""
    signals = cores(model, view.words, drafts)
    senses, allowed = _allowed_senses(model, view, drafts, signals)
    return senses, _probs(model, view, drafts, signals, allowed)


def _allowed_senses(
    model: Model, view: View, drafts: list[Draft], signals: list[Ranges]
) -> tuple[tuple[str, ...], Array]:
    """The senses, and (drafts, senses): which each can have, by its signal and its type. None is no limit."""
    keys = connective_keys(view.words, as_spans(signals))
    senses, allowed = dictionary(model).allowed_senses(keys, model.weights["explicit_sense"].labels)
    if ATTRIBUTION in model.tables.types:
        fits = _is_attribution(senses) == np.array([[draft.type == ATTRIBUTION] for draft in drafts])
        allowed = fits & (allowed | ~np.logical_or.reduce(allowed & fits, axis=1, keepdims=True))
    return senses, allowed


def _probs(model: Model, view: View, drafts: list[Draft], signals: list[Ranges], allowed: Array) -> Array:
    learned = model.probabilities("explicit_sense", _atoms(model, view, drafts, signals))
    probs = np.zeros(allowed.shape)
    probs[:, : learned.shape[1]] = learned
    limited = (probs + 1e-12) * allowed
    total = np.add.reduce(limited, axis=1, keepdims=True)
    return np.divide(limited, total, out=probs, where=total > 0)


@cache
def _is_attribution(senses: tuple[str, ...]) -> Array:
    return np.array([sense.startswith(ATTRIBUTION) for sense in senses])


def known_senses(model: Model) -> list[str]:
    weights = model.weights.get("explicit_sense")
    return sorted({*weights.labels, *dictionary(model).senses}) if weights else []


def known_labels(model: Model) -> list[tuple[str, str]]:
    """The types and senses that go together."""
    types = [EXPLICIT, ALTLEX, *(name for name in NON_PDTB_TYPES if name in model.tables.types)]
    senses = known_senses(model)
    return [(t, s) for t in types for s in senses if (t == ATTRIBUTION) == s.startswith(ATTRIBUTION)]


def train(data: TrainingSet) -> None:
    model = data.model
    gold = [draft for draft in data.gold if draft.connective and draft.senses]
    if gold:
        features = PAPER_FEATURES + (MORE_FEATURES if model.settings.features == "full" else ())
        is_perceptron = model.settings.sense_learner == "perceptron"
        learner = data.learner(
            "explicit_sense", perceptron=is_perceptron, epochs=4, rate=0.2, damping=0.3, l2=3.0
        )
        atoms = _atoms(model, data.view, gold, cores(model, data.view.words, gold))
        model.weights["explicit_sense"] = learner.classifier(
            features, atoms, [draft.targets for draft in gold]
        )


def _atoms(model: Model, view: View, drafts: list[Draft], signals: list[Ranges]) -> Atoms:
    words, connective = view.words, signal_atoms(model, view, signals)
    spans = longest_pieces([(d.arg1 or d.connective, d.arg2 or d.connective) for d in drafts])
    arguments, sentence = argument_atoms(view, spans), view.sentences.of.take(spans[::2])
    starts, ends, count = spans[::2].ravel(), spans[1::2].ravel(), len(drafts)
    stems = words.stem.take(topic_words(view, starts, ends, 6))
    conn = connective["conn"]
    kinds = pairs(np.concatenate([conn, conn])[None], bag(words.kind, starts, ends, 3))
    compared = {
        "order": np.where(sentence[0] == sentence[1], spans[0] < spans[2], 2),
        "same_subject": (arguments["subject1"] == arguments["subject2"]) + 2 * (arguments["subject2"] == 0),
        "same_head": arguments["head1"] == arguments["head2"],
    }
    return Atoms.join(
        connective,
        arguments,
        compared,
        stems1=stems[:, :count],
        stems2=stems[:, count:],
        words2=bag(words.word, spans[2], spans[3], 6),
        conn_kinds1=kinds[:, :count],
        conn_kinds2=kinds[:, count:],
    )
