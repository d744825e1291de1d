"""Which sentence holds Arg1 (the paper's section 4).

Reads connectives. Writes that whole sentence as `arg1`; it may be the connective's own.
"""

from itertools import compress

import numpy as np

from ...core.relation_types import ATTRIBUTION, PHRASAL
from ..draft import Draft, as_spans, sentences_of
from ..features.atoms import COUNT, shared_stems, signal_atoms, span_atoms, topic_words
from ..linear.arrays import Array, first_rows, group_argmax, ranges
from ..linear.hashing import Atoms, templates
from ..linear.viterbi import ILLEGAL, viterbi
from ..model import Model, TrainingSet
from ..modifiers import cores
from ..own_connectives import subordinates
from ..syntax.view import View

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
_OF_CONNECTIVE = templates("""
    conn, conn_tags, family, usual_sense, signal, prev, prev_tag, prev2, prev2_tag, next, next_tag, label
    parent_label, words_before, words_after, units_before, units_after, place_in_unit, unit_first, unit_label
    unit_tag, last_verb_tag, opens_paragraph, shape
""")
_OF_SENTENCE = templates(
    "first, second, last, stop, length, tense, negation, head_tag, head_kind, subject_kind"
)


def predict(model: Model, view: View, drafts: list[Draft]) -> list[Draft]:
    if not (targets := [draft for draft in drafts if draft.connective and not draft.arg1]):
        return drafts
    sentence, sizes = _windows(model, view, targets)
    probs = np.ones(len(targets))
    is_open = sizes > (model.settings.locator == "ranker")
    if undecided := list(compress(targets, is_open.tolist())):
        atoms, _ = _candidates(model, view, undecided, sentence[is_open], sizes[is_open])
        rows, probs[is_open] = _decode(model, atoms, sizes[is_open])
        sentence[is_open] = atoms["sentence"][rows]
    edges = view.sentences.edges.data
    for draft, number, probability in zip(targets, sentence.tolist(), probs.tolist(), strict=True):
        draft.arg1 = ((edges[number], edges[number + 1]),)
        draft.weigh(probability)
    return drafts


def train(data: TrainingSet) -> None:
    model, variant = data.model, data.model.settings.locator
    gold = [draft for draft in data.gold if draft.connective]
    if not gold:
        return
    own, sizes = _windows(model, data.view, gold)
    atoms, owner = _candidates(model, data.view, gold, own, sizes)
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
        model.weights["locator"] = data.learner("locator").classifier(features, atoms.select(own), labels)
    elif reachable.any():
        rows = np.flatnonzero(reachable[owner])
        names = TWO_TAGS if variant == "two-tags" else THREE_TAGS
        tags = np.where(is_right, ARG1_YES, np.where(atoms["sentence"] < target, NONE_YES, len(names) - 1))
        model.weights["locator"] = data.learner("locator", batch_size=4).sequences(
            features,
            names,
            atoms.select(rows),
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
        probs = model.probabilities("locator", atoms.select(own))
        is_previous = np.array(weights.labels)[probs.argmax(axis=1)] == "previous"
        return own + (is_previous & (sizes > 1)), probs.max(axis=1)
    assert weights.transitions is not None
    limits = exactly_one_arg1() if variant in ("three-tags-test", "three-tags-train-test") else 0.0
    tags = viterbi(weights.scores(atoms).astype(np.float64), sizes, weights.transitions + limits)
    # The nearest sentence tagged as Arg1, or else the connective's own.
    return group_argmax((tags == ARG1_YES).astype(np.int64), sizes), np.ones(len(sizes))


def _windows(model: Model, view: View, drafts: list[Draft]) -> tuple[Array, Array]:
    """Each connective's sentence, and how many may hold its Arg1."""
    own = view.sentences.of.take([draft.anchor for draft in drafts])
    window = _RANKER_WINDOW if model.settings.locator == "ranker" else _PAPER_WINDOW
    # A pair like "either … or" has both its arguments around it.
    most_pieces = 1 if model.settings.features == "full" else 2
    # A Phrasal signal looks back only where it opens its sentence, as in "The cause was a leak".
    is_local = [
        len(draft.connective[:2]) > most_pieces
        or draft.type == ATTRIBUTION
        or (draft.type == PHRASAL and not view.first_words[draft.anchor])
        for draft in drafts
    ]
    sizes = np.minimum(
        own - view.sentences.first.take(own) + 1, [1 if local else window for local in is_local]
    )
    if model.has_own_connectives:
        sizes[subordinates(model, view, as_spans([draft.connective for draft in drafts]))] = 1
    return own, sizes


def _candidates(
    model: Model, view: View, drafts: list[Draft], own: Array, sizes: Array
) -> tuple[Atoms, Array]:
    """A row for each connective and each sentence from its own backwards, and each row's connective."""
    words, sentences = view.words, view.sentences
    distance, owner = ranges(np.zeros_like(sizes), sizes)
    here = own.take(owner)
    sentence = here - distance
    start, end = sentences.edges[:-1], sentences.edges[1:]
    about, topics = span_atoms(view, start, end), topic_words(view, start, end)
    overlap = shared_stems(view, topics.take(here, axis=1), topics.take(sentence, axis=1)) * (distance > 0)
    paragraph, signals = words.paragraph.take(start), cores(model, words, drafts)
    connective = signal_atoms(model, view, signals)
    last_word = words.last_word.take(end.take(own) - 1)
    more = {
        "verb_before": connective["finite_before"],
        "comma_after": view.grammar.punctuation.any_in(
            np.array([signal[0][1] for signal in signals]), last_word
        ),
        "own_tense": about["tense"].take(own),
        "own_subject_kind": about["subject_kind"].take(own),
    }
    compared = about.only(("subject", "head", "first")).matrix
    atoms = Atoms.join(
        Atoms.join(connective.only(_OF_CONNECTIVE), more).select(owner),
        about.only(_OF_SENTENCE).with_suffix("1").select(sentence),
        Atoms(
            ("same_subject", "same_head", "same_first"),
            compared.take(sentence, axis=1) == compared.take(here, axis=1),
        ),
        {
            "sentence": sentence,
            "distance": distance,
            "is_own": distance == 0,
            "first_after": about["first"].take(sentence + 1),
            "overlap": COUNT(overlap),
            "most_overlap": (overlap == np.maximum.reduceat(overlap, first_rows(sizes)).take(owner))
            * (overlap > 0),
            "paragraphs_back": np.minimum(paragraph.take(here) - paragraph.take(sentence), 3),
            "first_in_paragraph": words.paragraph_start.take(start.take(sentence)),
        },
    )
    return atoms, owner
