"""Which sentence holds Arg1 (the paper's section 4).

Reads connectives. Writes that whole sentence as `arg1`; it may be the connective's own.
"""

import numpy as np

from ..arguments.refining import sentences_of
from ..draft import Draft
from ..features.atoms import COUNT, connective_atoms, shared_stems, span_atoms, topic_words
from ..linear.arrays import Array, first_rows, group_argmax, last_true, ranges
from ..linear.hashing import Atoms, templates
from ..linear.viterbi import ILLEGAL, viterbi
from ..model import Model, TrainingSet, select
from ..own_connectives import subordinates
from ..syntax.view import View
from .connective_matcher import as_spans

# The sentences looked at, the connective's among them.
_PAPER_WINDOW, _RANKER_WINDOW = 6, 8
THREE_TAGS, TWO_TAGS = ("Arg1_yes", "None_yes", "None_no"), ("Arg1", "None")
ARG1_YES, NONE_YES, NONE_NO, EDGE = range(4)

# Lin et al. (2014), Pitler and Nenkova (2009).
PAPER_FEATURES = templates("""
    distance, distance conn, distance words_before, distance conn words_before, distance conn_tags
    distance prev, distance prev_tag, distance prev conn, distance prev_tag conn_tags
    distance prev2, distance prev2_tag, distance prev2 conn, distance prev2_tag conn_tags
    distance next conn, distance next_tag conn_tags, distance label parent_label, distance family
    is_own first1, is_own last1, is_own tense1 own_tense, is_own overlap
""")
MORE_FEATURES = templates("""
    is_own conn unit_label, is_own family units_before units_after, is_own family unit_label unit_tag
    is_own family words_before last_verb_tag, is_own family place_in_unit units_before
    is_own unit_first units_before, is_own family verb_before, distance paragraphs_back
    paragraphs_back first_in_paragraph opens_paragraph, distance opens_paragraph words_before
    distance length1, is_own overlap length1, distance stop1, is_own usual_sense overlap, is_own most_overlap
    is_own same_subject, is_own same_head, is_own head_tag1, is_own subject_kind1 own_subject_kind
    is_own head_kind1, distance first_after, is_own family words_before, is_own family prev words_before
    is_own family verb_before place_in_unit, is_own family words_before comma_after, distance family signal
    is_own family verb_before units_after
    is_own family words_after prev, is_own family words_after
""")


def predict(model: Model, view: View, drafts: list[Draft]) -> list[Draft]:
    targets = [draft for draft in drafts if draft.connective and not draft.arg1]
    if targets:
        atoms, _, sizes = _candidates(model, view, targets)
        rows, chances = _decode(model, atoms, sizes)
        sentence = atoms["sentence"][rows]
        starts, ends = view.sentences.edges[sentence].tolist(), view.sentences.edges[sentence + 1].tolist()
        for draft, start, end, chance in zip(targets, starts, ends, chances.tolist(), strict=True):
            draft.arg1 = ((start, end),)
            draft.weigh(chance)
    return drafts


def train(data: TrainingSet) -> None:
    model, variant = data.model, data.model.settings.locator
    gold = [draft for draft in data.gold if draft.connective]
    if not gold:
        return
    atoms, owner, sizes = _candidates(model, data.view, gold)
    target = sentences_of(data.view, gold)[0, owner]
    is_right = atoms["sentence"] == target
    features = PAPER_FEATURES + (MORE_FEATURES if model.settings.features == "full" else ())
    reachable = np.isin(np.arange(len(gold)), owner[is_right])
    data.skip("relations whose Arg1 is too far back", (~reachable).sum())
    if variant == "ranker":
        data.fit_ranker("locator", features, atoms, owner, is_right, l2=3.0)
    elif variant == "same-or-previous":
        own = first_rows(sizes)
        labels = [["same" if same else "previous"] for same in is_right[own]]
        model.weights["locator"] = data.learner("locator").classifier(features, select(atoms, own), labels)
    elif reachable.any():
        rows = np.flatnonzero(reachable[owner])
        names = TWO_TAGS if variant == "two-tags" else THREE_TAGS
        tags = np.where(is_right, ARG1_YES, np.where(atoms["sentence"] < target, NONE_YES, len(names) - 1))
        model.weights["locator"] = data.learner("locator", batch_size=4).sequences(
            features,
            names,
            select(atoms, rows),
            sizes[reachable],
            tags[rows],
            np.zeros((len(rows), len(names))),
            exactly_one_arg1() if variant == "three-tags-train-test" else np.zeros((len(names) + 1,) * 2),
        )


def exactly_one_arg1() -> Array:
    """Limits on transitions, read from the connective's sentence backwards."""
    limits = np.zeros((4, 4))
    papers = [(ARG1_YES, ARG1_YES), (ARG1_YES, NONE_NO), (NONE_YES, NONE_NO), (NONE_YES, ARG1_YES)]
    # The paper's four still allow a sequence with no Arg1.
    for before, after in [*papers, (EDGE, NONE_YES), (NONE_NO, NONE_YES), (NONE_NO, EDGE)]:
        limits[before, after] = ILLEGAL
    return limits


def _decode(model: Model, atoms: Atoms, sizes: Array) -> tuple[Array, Array]:
    variant, weights = model.settings.locator, model.weights.get("locator")
    if variant == "ranker" or weights is None:
        return model.choose("locator", atoms, sizes)
    own = first_rows(sizes)
    if variant == "same-or-previous":
        chances = model.probabilities("locator", select(atoms, own))
        is_previous = np.array(weights.labels)[chances.argmax(axis=1)] == "previous"
        return own + (is_previous & (sizes > 1)), chances.max(axis=1)
    assert weights.transitions is not None
    limits = exactly_one_arg1() if variant in ("three-tags-test", "three-tags-train-test") else 0.0
    tags = viterbi(weights.scores(atoms).astype(np.float64), sizes, weights.transitions + limits)
    # The nearest sentence tagged as Arg1, or else the connective's own.
    return group_argmax((tags == ARG1_YES).astype(np.int64), sizes), np.ones(len(sizes))


def _candidates(model: Model, view: View, drafts: list[Draft]) -> tuple[Atoms, Array, Array]:
    """A row for each connective and each sentence from its own backwards."""
    words, sentences = view.words, view.sentences
    spans = as_spans([draft.connective for draft in drafts])
    own = sentences.of.take(spans[0])
    window = _RANKER_WINDOW if model.settings.locator == "ranker" else _PAPER_WINDOW
    sizes = np.minimum(own - last_true(~sentences.is_text).take(own), window)
    if model.settings.features == "full":
        sizes[spans[3] > 0] = 1  # A pair like "either … or" has both its arguments around it.
    if model.has_own_connectives:
        sizes[subordinates(model, view, spans)] = 1
    distance, owner = ranges(np.zeros_like(sizes), sizes)
    here = own.take(owner)
    sentence = here - distance
    start, end = sentences.edges[:-1], sentences.edges[1:]
    about, topics = span_atoms(view, start, end, ""), topic_words(view, start, end)
    overlap = shared_stems(view, topics.take(here, axis=1), topics.take(sentence, axis=1)) * (distance > 0)
    paragraph = words.paragraph.take(start)
    connective = connective_atoms(model, view, spans)
    connective["verb_before"] = view.grammar.finite.any_in(start.take(own), spans[0])
    connective["comma_after"] = view.grammar.punctuation.any_in(
        spans[1], words.last_word.take(end.take(own) - 1)
    )
    used = (
        "first",
        "second",
        "last",
        "stop",
        "length",
        "tense",
        "head_tag",
        "head_kind",
        "subject_kind",
        "negation",
    )
    atoms = {
        **select(connective, owner),
        **{f"{name}1": about[name].take(sentence) for name in used},
        **{
            f"same_{name}": about[name].take(sentence) == about[name].take(here)
            for name in ("subject", "head", "first")
        },
        "sentence": sentence,
        "distance": distance,
        "is_own": distance == 0,
        "own_tense": about["tense"].take(here),
        "own_subject_kind": about["subject_kind"].take(here),
        "first_after": about["first"].take(sentence + 1),
        "overlap": COUNT(overlap),
        "most_overlap": (overlap == np.maximum.reduceat(overlap, first_rows(sizes)).take(owner))
        * (overlap > 0),
        "paragraphs_back": np.minimum(paragraph.take(here) - paragraph.take(sentence), 3),
        "first_in_paragraph": words.paragraph_start.take(start.take(sentence)),
    }
    return atoms, owner, sizes
