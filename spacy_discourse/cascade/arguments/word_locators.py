"""The paper's five word locators, which label each word of a sentence (sections 5 and 8)."""

from itertools import pairwise

import numpy as np

from ..dictionary import connective_keys
from ..draft import Draft, Ranges, as_spans
from ..features.atoms import COUNT
from ..linear.arrays import Array, first_rows, ranges
from ..linear.hashing import Atoms, templates
from ..linear.viterbi import ILLEGAL, viterbi
from ..model import Model, TrainingSet
from ..syntax.view import View

LABELS = ("None", "Arg1", "Arg2", "CP")
OUTSIDE, ARG1, ARG2, CP = range(4)
# Each locator's name, and the arguments that it may find.
SAME_SENTENCE = "words_same_sentence"
ARGUMENTS = {
    SAME_SENTENCE: (ARG1, ARG2),
    "words_previous_arg1": (ARG1,),
    "words_previous_arg2": (ARG2,),
    "words_nonexplicit_arg1": (ARG1,),
    "words_nonexplicit_arg2": (ARG2,),
}

FEATURES = templates("""
    word, tag, word-1, word+1, tag-1 tag, tag tag+1, word-1 word, label, kind, word is_first is_last
    unit_first, unit_verb, conn side, conn side word, side tag, side distance, conn side commas
    side unit_distance, conn side unit_distance, path side, conn path side, conn under_head side
    conn under_grandparent side, conn place side, path_to_root, side unit_label
    side unit_first unit_distance, in_quotes unit_kind
""")


def choose(
    model: Model, view: View, name: str, drafts: list[Draft], sentence: Array
) -> list[tuple[Ranges, Ranges]]:
    """The words of each relation's `sentence` that are Arg1, and those that are Arg2."""
    if not drafts:
        return []
    atoms, lengths, limits = _sequences(view, name, drafts, sentence)
    weights = model.weights.get(name)
    if weights is None or weights.transitions is None:
        labels = np.where(limits[:, CP] == 0, CP, ARGUMENTS[name][0])
    else:
        labels = viterbi(weights.scores(atoms) + limits, lengths, weights.transitions)
    rows = zip(view.sentences.edges[sentence].tolist(), np.split(labels, lengths.cumsum()[:-1]), strict=True)
    return [(_runs(start, row == ARG1), _runs(start, row == ARG2)) for start, row in rows]


def train(data: TrainingSet, name: str, gold: list[Draft], sentence: Array) -> None:
    if not gold:
        return
    atoms, lengths, limits = _sequences(data.view, name, gold, sentence)
    labels = np.full(len(limits), OUTSIDE)
    starts = data.view.sentences.edges[sentence]
    for draft, row, start, length in zip(gold, first_rows(lengths), starts, lengths, strict=True):
        for label in ARGUMENTS[name]:
            for first, end in draft.arg1 if label == ARG1 else draft.arg2:
                labels[row : row + length][max(first - start, 0) : max(end - start, 0)] = label
    labels[limits[:, CP] == 0] = CP
    learner = data.learner(name, batch_size=8)
    free = np.zeros((len(LABELS) + 1,) * 2)
    data.model.weights[name] = learner.sequences(FEATURES, LABELS, atoms, lengths, labels, limits, free)


def _runs(start: int, holds: Array) -> Ranges:
    changes = (np.flatnonzero(np.diff(holds, prepend=False, append=False)) + start).tolist()
    return tuple(pairwise(changes))[::2]


def _sequences(view: View, name: str, drafts: list[Draft], sentence: Array) -> tuple[Atoms, Array, Array]:
    words, tree, units = view.words, view.tree, view.units
    start, end = view.sentences.edges[sentence], view.sentences.edges[sentence + 1]
    at, owner = ranges(start, end - start)
    spans = as_spans([draft.connective or ((0, 0),) for draft in drafts])
    cut = spans[:, owner]
    is_connective = ((at >= cut[0]) & (at < cut[1])) | ((at >= cut[2]) & (at < cut[3]))
    # The connective's words are fixed to CP, and no other word may be.
    limits = np.full((len(at), len(LABELS)), ILLEGAL, dtype=np.float32)
    limits[np.ix_(~is_connective, [OUTSIDE, *ARGUMENTS[name]])] = 0
    limits[is_connective, CP] = 0
    # Positions are measured from the connective, or from the start of a sentence that has none.
    anchor = np.array([draft.anchor for draft in drafts])
    anchor = np.where((anchor >= start) & (anchor < end), anchor, start)[owner]
    head = tree.head[anchor]
    grandparent = tree.head[head]
    unit = units.of[at]
    unit_head = view.head_of_units(unit, unit + 1)
    marks = np.arange(words.size + 1) - words.words_before
    atoms = {
        "word": words.word[at],
        "word-1": words.word[at - 1],
        "word+1": words.word[at + 1],
        "tag": tree.tag[at],
        "tag-1": tree.tag[at - 1],
        "tag+1": tree.tag[at + 1],
        "label": tree.label[at],
        "kind": words.kind[at],
        "is_first": at == start[owner],
        "is_last": at == end[owner] - 1,
        "conn": connective_keys(words, spans)[owner],
        "side": np.sign(at - anchor),
        "distance": COUNT(abs(at - anchor)),
        "place": COUNT(anchor - start[owner]),
        "commas": COUNT(abs(marks[at] - marks[anchor])),
        "in_quotes": view.open_brackets[at] != view.open_brackets[start[owner]],
        "path": tree.path_between(at, anchor, steps=5),
        "path_to_root": tree.path_to_root(at, levels=4),
        "under_head": (at >= tree.left[head]) & (words.last_word[at] <= tree.right[head]),
        "under_grandparent": (at >= tree.left[grandparent])
        & (words.last_word[at] <= tree.right[grandparent]),
        "unit_distance": COUNT(abs(unit - units.of[anchor])),
        "unit_first": words.word[units.first_word[unit]],
        "unit_verb": words.word[unit_head],
        "unit_kind": words.kind[unit_head],
        "unit_label": tree.label[unit_head],
    }
    return Atoms.join(atoms), end - start, limits
