"""How far an argument reaches when the other one is in another sentence.

It is its sentence, that sentence without some clause units, or it and further sentences on the
side away from the other argument.
"""

from dataclasses import dataclass

import numpy as np

from ...core.relation_types import HYPOPHORA
from ..draft import Draft, Ranges, as_spans
from ..features.atoms import COUNT, LENGTH
from ..linear.arrays import Array, last_true, next_true, ranges
from ..linear.hashing import Atoms, hash_text, templates
from ..model import Model, TrainingSet
from ..syntax.view import View
from .trimming import Fingerprints

_MOST_UNITS_CUT = 3
_MOST_SENTENCES_ADDED = 3
# An answer may run on for longer, as far as the end of its paragraph.
_MOST_SENTENCES_IN_ANSWER = 12

FEATURES = templates("""
    # What is added
    role added, role added cue, role edge_of_paragraph is_longer, role paragraphs_added
    role added core_length, role is_longer outer_first, role is_longer inner_first
    role is_longer outer_stop, role is_longer inner_stop, is_longer core_length core_stop
    role is_longer core_first, role is_longer edge_of_paragraph inner_length
    # What is cut
    role cut, cut is_second, cut cue, cut size_cut, cut kept_length, cut cut_kind, cut cut_word
    cut cut_first, cut cut_label, cut start_strength end_strength, cut start_gap end_gap, cut kept_label
    cut kept_first, cut cut_kind cut_label start_gap end_gap, cut kept_finite, cut balanced
""")


@dataclass
class _Candidates:
    """An argument is the units from `first` to `end`, without the one at `hole` if that is not 0."""

    owner: Array  # Arg1 of relation r is 2r, and its Arg2 is 2r + 1.
    core: Array  # The sentence.
    added: Array
    first: Array
    end: Array
    hole: Array

    def edges(self, view: View) -> Array:
        """(4, n): two ranges of positions, the second empty unless there is a hole."""
        gap = np.where(self.hole > 0, [self.hole, self.hole + 1], self.end)
        return view.units.edges.take([self.first, gap[0], gap[1], self.end])


def choose(
    model: Model, view: View, drafts: list[Draft], sentences: Array
) -> list[tuple[Ranges, Ranges, float]]:
    """Arg1, Arg2 and their probability. `sentences` is (2, n): the sentence of each."""
    candidates = _candidates(view, drafts, sentences)
    rows, probs = model.choose("extents", _atoms(view, drafts, candidates), np.bincount(candidates.owner))
    parts = [
        ((a, b), (c, d)) if c < d else ((a, b),) for a, b, c, d in candidates.edges(view)[:, rows].T.tolist()
    ]
    return list(zip(parts[::2], parts[1::2], (probs[::2] * probs[1::2]).tolist(), strict=True))


def train(data: TrainingSet, gold: list[Draft], sentences: Array) -> None:
    view, prints = data.view, Fingerprints(data.view.words)
    candidates = _candidates(view, gold, sentences)
    owner, (a, b, c, d) = candidates.owner, candidates.edges(view)
    cut = _connectives(gold)
    wanted = prints.of_parts([part for draft in gold for part in (draft.arg1, draft.arg2)], cut)[owner]
    is_right = prints.of_ranges(a, b, cut[:, owner]) + prints.of_ranges(c, d, cut[:, owner]) == wanted
    reachable = data.fit_ranker("extents", FEATURES, _atoms(view, gold, candidates), owner, is_right)
    data.skip("arguments that are not a range of the sentences or units found", 2 * len(gold) - reachable)


def _connectives(drafts: list[Draft]) -> Array:
    return as_spans([draft.connective or ((0, 0),) for draft in drafts]).repeat(2, axis=1)


def _candidates(view: View, drafts: list[Draft], sentences: Array) -> _Candidates:
    core = sentences.T.ravel()
    is_second = np.arange(len(core)) % 2 == 1
    low, high = view.sentence_units.take(core), view.sentence_units.take(core + 1)
    is_padding = ~view.sentences.is_text
    room = (
        np.where(is_second, next_true(is_padding).take(core) - core, core - last_true(is_padding).take(core))
        - 1
    )
    is_answer = is_second & np.array([draft.type == HYPOPHORA for draft in drafts]).repeat(2)
    limit = np.where(is_answer, _MOST_SENTENCES_IN_ANSWER, _MOST_SENTENCES_ADDED)
    added, owner = ranges(np.zeros_like(core), np.minimum(room, limit) + 1)
    first = view.sentence_units.take(core.take(owner) - added * ~is_second.take(owner))
    end = view.sentence_units.take(core.take(owner) + 1 + added * is_second.take(owner))
    whole = np.array([owner, added, first, end, np.zeros_like(owner)])

    spare = np.minimum(high - low - 1, _MOST_UNITS_CUT)
    front, owner = ranges(np.zeros_like(core), spare + 1)
    back, rows = ranges(
        (front == 0).astype(np.int64),
        np.minimum((high - low - 1).take(owner) - front, _MOST_UNITS_CUT) + (front > 0),
    )
    owner, nothing = owner.take(rows), np.zeros_like(rows)
    shorter = np.array([owner, nothing, low.take(owner) + front.take(rows), high.take(owner) - back, nothing])

    hole, owner = ranges(low + 1, (high - low - 2).clip(0, _MOST_UNITS_CUT))
    holed = np.array([owner, np.zeros_like(owner), low.take(owner), high.take(owner), hole])

    table = np.concatenate([whole, shorter, holed], axis=1)
    owner, added, first, end, hole = table.take(np.argsort(table[0], kind="stable"), axis=1)
    return _Candidates(owner, core.take(owner), added, first, end, hole)


def _atoms(view: View, drafts: list[Draft], candidates: _Candidates) -> Atoms:
    words, tree, sentences = view.words, view.tree, view.sentences
    owner, core, added, first, end, hole = vars(candidates).values()
    is_second = owner % 2
    start, stop = view.units.edges.take(first), view.units.edges.take(end)
    # The argument's outermost sentence, and the one beyond it.
    inner = core + added * (2 * is_second - 1)
    outer = inner + 2 * is_second - 1
    low, high = view.sentence_units.take(core), view.sentence_units.take(core + 1)
    front, back = first > low, end < high
    cut_first = np.where(hole > 0, hole, np.where(back, end, low))
    cut_end = np.where(hole > 0, hole + 1, np.where(back, high, np.maximum(first, low)))
    cut_head = view.head_of_units(cut_first, cut_end)
    cut = front + 2 * back + 4 * (hole > 0)
    is_cut = cut > 0
    connective = _connectives(drafts)[0].take(owner)
    holds_connective = (connective >= start) & (connective < stop) & (view.units.of.take(connective) != hole)
    first_word = words.word.take(sentences.first_word)
    last_word = words.last_word.take(np.roll(sentences.edges, -1) - 1)
    final_mark = words.mark.take(last_word + 1, mode="clip")
    length = LENGTH(np.diff(words.words_before.take(sentences.edges)))
    paragraph = words.paragraph.take(sentences.edges, mode="clip")
    types = np.array([hash_text(draft.type) for draft in drafts], dtype=np.int64)
    return Atoms.join(
        {
            "role": types.take(owner // 2) + is_second,
            "is_second": is_second + 2 * ((connective > 0) & ~holds_connective),
            "cue": words.word.take(connective) + is_second,
            "added": COUNT(added),
            "is_longer": np.where(is_cut, 2, added > 0),
            "edge_of_paragraph": paragraph.take(inner) != paragraph.take(outer),
            "paragraphs_added": np.minimum(abs(paragraph.take(inner) - paragraph.take(core)), 2),
            "core_length": length.take(core),
            "core_first": first_word.take(core),
            "core_stop": final_mark.take(core),
            "inner_length": length.take(inner),
            "inner_first": first_word.take(inner),
            "inner_stop": final_mark.take(inner),
            "outer_first": first_word.take(outer),
            # After a Doc's end, the mark would be the next Doc's opening quote.
            "outer_stop": final_mark.take(outer) * (sentences.is_text.take(outer) | (is_second == 0)),
            "cut": cut,
            "size_cut": (high - low - end + first) * is_cut,
            "kept_length": LENGTH(words.words_before.take(stop) - words.words_before.take(start)) * is_cut,
            "kept_label": tree.label.take(view.head_of_units(first, end) * is_cut),
            "kept_first": words.word.take(view.units.first_word.take(first) * is_cut),
            "kept_finite": view.grammar.finite.any_in(start, stop),
            "balanced": view.open_brackets.take(start) == view.open_brackets.take(stop),
            "cut_word": words.word.take(cut_head),
            "cut_kind": words.kind.take(cut_head),
            "cut_label": tree.label.take(cut_head),
            "cut_first": words.word.take(view.units.first_word.take(cut_first) * is_cut),
            "start_strength": view.strength.take(view.units.first_word.take(first)),
            "end_strength": view.strength.take(view.units.first_word.take(end)),
            "start_gap": view.gap_before.take(first) * front,
            "end_gap": view.gap_before.take(end) * back,
        }
    )
