"""Both arguments within one sentence, chosen together among ranges of clause units.

A candidate is four unit boundaries, c ≤ a < b ≤ d. Arg2 runs from a to b and holds the anchor;
Arg1 is what lies from c to a and from b to d, so it comes before Arg2, after it, or around it.
"""

from dataclasses import dataclass

import numpy as np

from ..linear.arrays import Array, ranges
from ..linear.hashing import Atoms, combine, templates
from ..syntax.view import View
from .atoms import COUNT, LENGTH, connective_atoms
from .connective_matcher import as_spans
from .draft import Draft, Ranges
from .edges import Fingerprints
from .model import Lesson, Model, select

# A range has up to this many units, or else runs to the edge of the sentence.
_MOST_UNITS = 5
_MOST_UNITS_BEFORE_ANCHOR = 2
_MOST_UNITS_AROUND = 2

FEATURES = templates("""
    # The order of the arguments
    order cue, order family, order cue words_before, order cue prev, order cue unit_label, order family prev_tag
    order cue next_tag, order family head1_label head2_label, order cue head1_label, order cue link
    order link head2_label, order cue head1_tag head2_tag, order family head1_tag head2_tag, order same_tag cue
    order loose1 loose2, order cue loose1, order cue loose2, order cue size1, order cue size2, order family size1 size2
    order family length1, order family length2, order cue finite1 finite2, order cue subject1 subject2
    order head1_word, order head1_kind family, order head2_kind family, order balanced1 balanced2, order cue holds_second
    order head1_label head1_parent, order head2_label head2_parent, order cue same_depth, order cue governor
    # Where Arg2 starts
    lead cue, lead place_in_unit a_strength, lead a_first, lead a_strength cue order, lead a_label unit_label
    lead a_gap family order
    # Where Arg2 ends
    b_strength order, b_strength cue order, b_gap order family, b_first order, b_gap b_first order, b_first cue
    b_label b_parent order, b_label b_tag family order, b_last_kind b_tag order, b_gap b_label b_parent, b_prev_first b_first order
    b_gap b_subject order family, b_strength finite2 order, b_first b_parent
    # Where Arg1 starts
    c_strength order, c_strength cue, c_gap order family, c_first order, c_gap c_first, c_first cue, c_prev_first order
    c_prev_label c_prev_parent, c_prev_kind c_prev_tag, c_prev_label c_label family, c_gap c_label c_tag, c_first c_prev_first
    c_prev_word, c_tag head2_tag cue, c_subject subject2 cue, c_gap c_strength size1, c_first first2
    # Where Arg1 ends, if it follows Arg2
    d_strength order, d_gap d_first, d_first order, d_label d_parent, d_gap d_label
""")


@dataclass
class _Candidates:
    owner: Array
    cuts: Array  # (4, n) units: c, a, b, d
    edges: Array  # The same, as positions.


def choose(model: Model, view: View, drafts: list[Draft]) -> list[tuple[Ranges, Ranges, float]]:
    """Arg1, Arg2 and their probability for each relation; empty where the sentence cannot be divided."""
    chosen: list[tuple[Ranges, Ranges, float]] = [((), (), 0.0)] * len(drafts)
    spans = _anchors(view, drafts)
    candidates = _candidates(view, spans)
    if len(candidates.owner):
        owners, sizes = np.unique(candidates.owner, return_counts=True)
        rows, chances = model.choose("unit_pairs", _atoms(model, view, spans, candidates), sizes)
        for owner, (c, a, b, d), chance in zip(
            owners.tolist(), candidates.edges[:, rows].T.tolist(), chances.tolist(), strict=True
        ):
            chosen[owner] = (((c, a), (b, d)), ((a, b),), chance)
    return chosen


def train(lesson: Lesson, gold: list[Draft]) -> None:
    view, prints = lesson.view, Fingerprints(lesson.view.words)
    spans = _anchors(view, gold)
    candidates = _candidates(view, spans)
    owner, (c, a, b, d) = candidates.owner, candidates.edges
    cut = spans[:4] * spans[4]
    arg1, arg2 = (
        prints.of_parts(parts, cut)[owner] for parts in ([g.arg1 for g in gold], [g.arg2 for g in gold])
    )
    cut = cut[:, owner]
    is_right = (prints.of_ranges(a, b, cut) == arg2) & (
        prints.of_ranges(c, a, cut) + prints.of_ranges(b, d, cut) == arg1
    )
    atoms = _atoms(lesson.model, view, spans, candidates)
    reachable = lesson.fit_ranker("unit_pairs", FEATURES, atoms, owner, is_right, l2=3.0, batch_size=8)
    lesson.skip("argument pairs that are not ranges of the units found", len(gold) - reachable)


def _anchors(view: View, drafts: list[Draft]) -> Array:
    """(5, n): as `as_spans`, with Arg2's first word where there is no connective; and whether there is one."""
    first_words = view.words.next_word.take([draft.anchor for draft in drafts]).tolist()
    spans = as_spans(
        [d.connective or ((word, word + 1),) for d, word in zip(drafts, first_words, strict=True)]
    )
    return np.vstack([spans, np.array([bool(draft.connective) for draft in drafts], dtype=np.int64)])


def _candidates(view: View, spans: Array) -> _Candidates:
    unit, sentence = view.units.of.take(spans[0]), view.sentences.of.take(spans[0])
    low, high = view.sentence_units.take(sentence), view.sentence_units.take(sentence + 1)
    lead, owner = ranges(
        np.zeros_like(unit), np.minimum(unit - low, _MOST_UNITS_BEFORE_ANCHOR * spans[4]) + 1
    )
    a = unit.take(owner) - lead
    size, rows = _steps(high.take(owner) - unit.take(owner), 1)
    owner, a = owner.take(rows), a.take(rows)
    b = unit.take(owner) + size
    before, rows = _steps(a - low.take(owner), 0)
    owner, a, b = owner.take(rows), a.take(rows), b.take(rows)
    after, rows = _steps((high.take(owner) - b) * (before <= _MOST_UNITS_AROUND), 0)
    owner, a, b = owner.take(rows), a.take(rows), b.take(rows)
    cuts = np.array([a - before.take(rows), a, b, b + after])
    edges = view.units.edges.take(cuts)
    words = view.words.words_before.take(edges)
    own_words = ((spans[1] - spans[0]) * spans[4]).take(owner)
    kept = np.flatnonzero((words[2] - words[1] > own_words) & (words[1] + words[3] > words[0] + words[2]))
    return _Candidates(owner.take(kept), cuts.take(kept, axis=1), edges.take(kept, axis=1))


def _steps(room: Array, least: int) -> tuple[Array, Array]:
    """For each row, the numbers of units from `least` to the limit, and then all the room there is."""
    steps, rows = ranges(np.full_like(room, least), np.minimum(room, _MOST_UNITS + 1) + 1 - least)
    return np.where(steps > _MOST_UNITS, room.take(rows), steps), rows


def _atoms(model: Model, view: View, spans: Array, candidates: _Candidates) -> Atoms:
    words, tree, owner = view.words, view.tree, candidates.owner
    (c, a, b, d), edges = candidates.cuts, candidates.edges
    anchor = connective_atoms(model, view, spans[:4])
    has_connective = spans[4] > 0
    # Without a connective, the cue is Arg2's first word if that is a function word, and else its tag.
    plain_cue = np.where(words.stem.take(spans[0]) == 0, anchor["conn"], anchor["first_tag"])
    anchor["cue"] = np.where(has_connective, anchor["conn"], plain_cue)
    anchor["family"] = np.where(has_connective, anchor["family"], 1)
    used = ("cue", "family", "words_before", "prev", "prev_tag", "next_tag", "unit_label", "place_in_unit")

    def side(position: Array) -> Array:
        """Before the relation, in the first piece of Arg1, in Arg2, in the second piece, or after."""
        return (position >= edges).sum(axis=0)

    def parent_side(position: Array) -> Array:
        return np.where(tree.is_root.take(position), 5, side(tree.head.take(position)))

    is_before, is_after = c < a, b < d
    first1, end1 = np.where(is_after, b, c), np.where(is_after, d, a)
    start1, stop1 = view.units.edges.take(first1), view.units.edges.take(end1)
    head1, head2 = view.head_of_units(first1, end1), view.head_of_units(a, b)
    unit_heads = view.head_of_units(np.arange(view.units.count + 1), np.arange(view.units.count + 1) + 1)
    count = words.words_before.take(edges)
    brackets = view.open_brackets.take(edges)
    atoms = {
        **select({name: anchor[name] for name in used}, owner),
        "order": is_before + 2 * is_after,
        "lead": view.units.of.take(spans[0]).take(owner) - a,
        "size1": COUNT(a - c + d - b),
        "size2": COUNT(b - a),
        "length1": LENGTH(count[1] - count[0] + count[3] - count[2]),
        "length2": LENGTH(count[2] - count[1]),
        "loose1": view.loose_units(first1, end1),
        "loose2": view.loose_units(a, b),
        "balanced1": brackets[0] == brackets[3],
        "balanced2": brackets[1] == brackets[2],
        "link": (tree.head.take(head2) == head1)
        + 2 * (tree.head.take(head1) == head2)
        + 4 * (tree.head.take(head1) == tree.head.take(head2)),
        "same_tag": tree.tag.take(head1) == tree.tag.take(head2),
        "same_depth": (tree.depth.take(head1) - tree.depth.take(head2)).clip(-3, 3),
        "governor": combine(
            side(tree.head.take(anchor["node"]).take(owner)),
            tree.head.take(anchor["node"]).take(owner) == head1,
        ),
        "holds_second": side(spans[2].take(owner)),
        "first2": words.word.take(words.next_word.take(spans[1])).take(owner),
        "head1_word": words.word.take(head1),
    }
    for number, head, start, stop in (("1", head1, start1, stop1), ("2", head2, edges[1], edges[2])):
        atoms[f"head{number}_label"] = tree.label.take(head)
        atoms[f"head{number}_tag"] = tree.tag.take(head)
        atoms[f"head{number}_kind"] = words.kind.take(head)
        atoms[f"head{number}_parent"] = parent_side(head)
        atoms[f"finite{number}"] = view.grammar.finite.any_in(start, stop)
        atoms[f"subject{number}"] = view.grammar.subject.any_in(start, stop)
    # What stands on either side of each boundary. Nothing is seen across the edge of the sentence.
    is_inner = np.ones(view.units.count + 1, dtype=bool)
    is_inner[view.sentence_units] = False
    first, previous = view.units.first_word, np.roll(unit_heads, 1) * is_inner
    outer_first, outer_head = first * is_inner, unit_heads * is_inner
    has_subject = view.grammar.subject.any_in(
        np.minimum(view.units.edges, words.size - 1), np.roll(view.units.edges, -1)
    )
    strength, gap = view.strength.take(first), view.gap_before * is_inner
    previous_first = words.word.take(np.roll(first, 1) * is_inner)
    c, d = c * is_before, d * is_after  # Unit 0 is padding.
    for name, cut, by_unit in (
        ("a", a, {"strength": strength, "gap": gap, "first": words.word.take(first), "label": tree.label.take(unit_heads)}),
        ("b", b, {
            "strength": strength, "gap": gap, "first": words.word.take(outer_first), "label": tree.label.take(outer_head),
            "tag": tree.tag.take(outer_head), "last_kind": words.kind.take(previous), "prev_first": previous_first,
            "subject": has_subject & is_inner,
        }),
        ("c", c, {
            "strength": strength, "gap": gap, "first": words.word.take(first), "label": tree.label.take(unit_heads),
            "tag": tree.tag.take(unit_heads), "subject": has_subject, "prev_first": previous_first,
            "prev_label": tree.label.take(previous), "prev_kind": words.kind.take(previous),
            "prev_tag": tree.tag.take(previous), "prev_word": words.word.take(previous),
        }),
        ("d", d, {"strength": strength, "gap": gap, "first": words.word.take(outer_first), "label": tree.label.take(outer_head)}),
    ):  # fmt: skip
        atoms |= {f"{name}_{trait}": values.take(cut) for trait, values in by_unit.items()}
    atoms["b_parent"] = parent_side(outer_head.take(b))
    atoms["d_parent"] = parent_side(outer_head.take(d))
    atoms["c_prev_parent"] = parent_side(previous.take(c))
    return atoms
