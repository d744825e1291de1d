"""The sense of each relation that has a connective (the paper's sections 6 and 10).

Reads connectives and arguments. Writes `senses`, and the calibrated `score`.
"""

import numpy as np

from ...core.best_senses import best_senses, likeliest_senses
from ..confidence import calibrate
from ..dictionary import connective_keys, dictionary
from ..draft import Draft, longest_pieces
from ..features.atoms import bag, connective_atoms, pairs, span_atoms, topic_words
from ..linear.arrays import Array
from ..linear.hashing import Atoms, templates
from ..model import Model, TrainingSet
from ..syntax.view import View
from .connective_matcher import as_spans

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
""")


def predict(model: Model, view: View, drafts: list[Draft]) -> list[Draft]:
    targets = [draft for draft in drafts if draft.connective and not draft.senses]
    if targets and "explicit_sense" in model.weights:
        labels, table = sense_chances(model, view, targets)
        best, chances = best_senses(labels, table)
        rows = zip(targets, best.tolist(), chances.tolist(), likeliest_senses(labels, table), strict=True)
        for draft, label, chance, probabilities in rows:
            draft.senses, draft.probabilities = (labels[label],), probabilities
            draft.weigh(chance)
        calibrate(model, view, [draft for draft in targets if draft.arg1 and draft.arg2])
    return drafts


def sense_chances(model: Model, view: View, drafts: list[Draft]) -> tuple[tuple[str, ...], Array]:
    """The senses, and (drafts, senses) chances. A sense that a connective cannot have gets none."""
    keys = connective_keys(view.words, as_spans([draft.connective for draft in drafts]))
    chances = model.probabilities("explicit_sense", _atoms(model, view, drafts))
    return dictionary(model).limit(keys, model.weights["explicit_sense"].labels, chances)


def known_senses(model: Model) -> list[str]:
    weights = model.weights.get("explicit_sense")
    return sorted({*weights.labels, *dictionary(model).senses}) if weights else []


def train(data: TrainingSet) -> None:
    model = data.model
    gold = [draft for draft in data.gold if draft.connective and draft.senses]
    if gold:
        features = PAPER_FEATURES + (MORE_FEATURES if model.settings.features == "full" else ())
        is_perceptron = model.settings.sense_learner == "perceptron"
        learner = data.learner(
            "explicit_sense", perceptron=is_perceptron, epochs=6, rate=0.2, damping=0.3, l2=2.0
        )
        model.weights["explicit_sense"] = learner.classifier(
            features, _atoms(model, data.view, gold), [draft.targets for draft in gold]
        )


def _atoms(model: Model, view: View, drafts: list[Draft]) -> Atoms:
    atoms = connective_atoms(model, view, as_spans([draft.connective for draft in drafts]))
    one = longest_pieces([draft.arg1 or draft.connective for draft in drafts])
    two = longest_pieces([draft.arg2 or draft.connective for draft in drafts])
    atoms |= span_atoms(view, one[0], one[1], "1") | span_atoms(view, two[0], two[1], "2")
    sentence, words = view.sentences.of, view.words
    return atoms | {
        "order": np.where(sentence.take(one[0]) == sentence.take(two[0]), one[0] < two[0], 2),
        "same_subject": (atoms["subject1"] == atoms["subject2"]) + 2 * (atoms["subject2"] == 0),
        "same_head": atoms["head1"] == atoms["head2"],
        "stems1": words.stem.take(topic_words(view, one[0], one[1], 6)),
        "stems2": words.stem.take(topic_words(view, two[0], two[1], 6)),
        "words2": bag(words.word, two[0], two[1], 6),
        "conn_kinds1": pairs(atoms["conn"][None], bag(words.kind, one[0], one[1], 3)),
        "conn_kinds2": pairs(atoms["conn"][None], bag(words.kind, two[0], two[1], 3)),
    }
