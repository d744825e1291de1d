"""Features of a pair of arguments within one sentence. `within_sentence` explains the cuts c, a, b and d."""

from dataclasses import dataclass

import numpy as np

from ..linear.arrays import Array, running_total
from ..linear.hashing import Atoms, combine, hash_text, templates
from ..model import Model
from ..syntax.view import View
from .atoms import COUNT, LENGTH, connective_atoms

FEATURES = templates("""
    # The order of the arguments
    order cue, order family, order family prev_tag, order cue head1_label, order link head2_label
    order cue head1_tag head2_tag, order family head1_tag head2_tag, order same_tag cue, order loose1 loose2
    order family size1 size2, order family length1, order cue finite1 finite2, order head1_kind family
    order balanced1 balanced2, order cue other_half_side, is_pair other_half_side
    is_pair other_half_side order, order head1_label head1_parent, order head2_label head2_parent
    order cue same_depth, order cue governor, order family words_before, order family prev
    order family finite1 finite2, order family subject1 subject2, order family whole, order cue whole
    order family link
    # Where Arg2 starts
    lead family, lead family prev_tag, lead family a_strength place_in_unit, lead place_in_unit a_strength
    lead a_first, lead a_label unit_label, lead a_gap family order
    # Where Arg2 ends
    b_strength order, b_gap order family, b_first order, b_gap b_first order, b_first cue
    b_label b_parent order, b_prev_kind b_tag order, b_gap b_label b_parent, b_prev_first b_first order
    b_strength finite2 order
    # Where Arg1 starts
    c_strength order, c_first order, c_prev_first order, c_prev_label c_prev_parent, c_prev_kind c_prev_tag
    c_prev_label c_label family, c_gap c_label c_tag, c_tag head2_tag cue, c_gap c_strength size1
    c_first first2
    # Where Arg1 ends, if it follows Arg2
    d_strength order, d_gap d_first, d_label d_parent
    # The joints between the arguments, at their outer edges and inside them
    order joint firmest1, order joint firmest2, order family joint start_joint firmest1
    order family joint end_joint firmest2, order cue joint end_joint, order cue firmer1, order cue firmer2
    order cue sure_joints1, order cue sure_joints2, order family clauses1 clauses2, order joint clauses1
    order joint clauses2
""")


_ANCHOR_ATOMS = ("words_before", "prev", "prev_tag", "next_tag", "unit_label", "place_in_unit", "node")
# The traits of a unit boundary that each cut uses. "outer" ones are blank at the edge of the sentence.
_CUT_TRAITS = {
    "c": "strength gap first label tag subject prev_first prev_label prev_kind prev_tag prev_word",
    "a": "strength gap first label",
    "b": "strength gap outer_first outer_label outer_tag outer_subject prev_first prev_kind",
    "d": "strength gap outer_first outer_label",
}
_NO_PARENT = 5


@dataclass
class Candidates:
    owner: Array  # The relation.
    cuts: Array  # (4, n) units: c, a, b, d
    edges: Array  # The same, as positions.

    def side(self, position: Array) -> Array:
        """Before the relation, in the first piece of Arg1, in Arg2, in the second piece, or after."""
        return (position >= self.edges).sum(axis=0)

    def parent_side(self, view: View, position: Array) -> Array:
        return np.where(
            view.tree.is_root.take(position), _NO_PARENT, self.side(view.tree.head.take(position))
        )


def candidate_atoms(model: Model, view: View, anchors: Array, candidates: Candidates) -> Atoms:
    """`anchors` is (5, relations): as `as_spans` lays out a connective, and whether it really is one."""
    atoms = {name: atom.take(candidates.owner) for name, atom in _anchor_atoms(model, view, anchors).items()}
    atoms |= _argument_atoms(view, candidates) | _cut_atoms(view, candidates)
    governor = view.tree.head.take(atoms["node"])
    at_edge = np.zeros(view.units.count + 1, dtype=bool)
    at_edge[view.sentence_units] = True
    return Atoms.join(
        atoms,
        {
            "whole": at_edge.take(candidates.cuts[0]) + 2 * at_edge.take(candidates.cuts[3]),
            "lead": atoms["unit"] - candidates.cuts[1],
            "governor": combine(candidates.side(governor), governor == atoms["head1"]),
            "other_half_side": candidates.side(atoms["other_half"])
            + 5 * (atoms["other_half"] > atoms["node"]),
        },
    )


def _anchor_atoms(model: Model, view: View, anchors: Array) -> dict[str, Array]:
    words, has_connective = view.words, anchors[4] > 0
    # The "or" of "either … or" cuts a sentence as it does alone.
    is_pair, spans = anchors[3] > 0, anchors[:4].copy()
    spans[2:, anchors[2] < anchors[0]] = 0
    atoms = connective_atoms(model, view, spans)
    # Without a connective, the cue is Arg2's first word if that is a function word, and else its tag.
    is_cue = has_connective | (words.stem.take(anchors[0]) == 0)
    return {
        **{name: atoms[name] for name in _ANCHOR_ATOMS},
        "cue": np.where(is_cue, atoms["conn"], atoms["first_tag"]),
        "family": np.where(has_connective, atoms["family"], 1),
        "first2": words.word.take(words.next_word.take(anchors[1])),
        "unit": view.units.of.take(anchors[0]),
        "is_pair": is_pair,
        "other_half": anchors[2],
    }


def _argument_atoms(view: View, candidates: Candidates) -> dict[str, Array]:
    words, tree, (c, a, b, d) = view.words, view.tree, candidates.cuts
    count, brackets = words.words_before.take(candidates.edges), view.open_brackets.take(candidates.edges)
    joints, middle = Joints(view), np.where(b < d, b, a)
    atoms = {
        "order": (c < a) + 2 * (b < d),
        "joint": joints.kind.take(middle),
        "start_joint": joints.kind.take(c),
        "end_joint": joints.kind.take(d),
        "size1": COUNT(a - c + d - b),
        "size2": COUNT(b - a),
        "length1": LENGTH(count[1] - count[0] + count[3] - count[2]),
        "length2": LENGTH(count[2] - count[1]),
        "balanced1": brackets[0] == brackets[3],
        "balanced2": brackets[1] == brackets[2],
    }
    # An Arg1 that lies around Arg2 is known by its second piece.
    for number, first, end in ((1, np.where(b < d, b, c), np.where(b < d, d, a)), (2, a, b)):
        head, start, stop = (
            view.head_of_units(first, end),
            view.units.edges.take(first),
            view.units.edges.take(end),
        )
        atoms |= joints.inside(first, end, middle, number) | {
            f"head{number}": head,
            f"head{number}_word": words.word.take(head),
            f"head{number}_kind": words.kind.take(head),
            f"head{number}_tag": tree.tag.take(head),
            f"head{number}_label": tree.label.take(head),
            f"head{number}_parent": candidates.parent_side(view, head),
            f"loose{number}": view.loose_units(first, end),
            f"finite{number}": view.grammar.finite.any_in(start, stop),
            f"subject{number}": view.grammar.subject.any_in(start, stop),
        }
    one, two = atoms["head1"], atoms["head2"]
    above_one, above_two = tree.head.take(one), tree.head.take(two)
    return atoms | {
        "link": (above_two == one) + 2 * (above_one == two) + 4 * (above_one == above_two),
        "same_tag": atoms["head1_tag"] == atoms["head2_tag"],
        "same_depth": (tree.depth.take(one) - tree.depth.take(two)).clip(-3, 3),
    }


def _cut_atoms(view: View, candidates: Candidates) -> dict[str, Array]:
    traits = _boundary_traits(view)
    c, a, b, d = candidates.cuts
    cuts = {"c": c * (c < a), "a": a, "b": b, "d": d * (b < d)}  # Unit 0 is padding.
    atoms = {
        f"{name}_{trait.removeprefix('outer_')}": traits[trait].take(cut)
        for name, cut in cuts.items()
        for trait in _CUT_TRAITS[name].split()
    }
    return atoms | {
        "b_parent": candidates.parent_side(view, traits["outer_head"].take(cuts["b"])),
        "d_parent": candidates.parent_side(view, traits["outer_head"].take(cuts["d"])),
        "c_prev_parent": candidates.parent_side(view, traits["prev_head"].take(cuts["c"])),
    }


def _boundary_traits(view: View) -> dict[str, Array]:
    """For each unit boundary, about the unit that starts there and the one before it in its sentence."""
    words, tree, units = view.words, view.tree, view.units
    unit = np.arange(units.count + 1)
    is_inner = np.ones(len(unit), dtype=bool)
    is_inner[view.sentence_units] = False
    head, before = view.head_of_units(unit, unit + 1), (unit - 1) * is_inner
    ends = units.edges.take(unit + 1, mode="clip")
    traits = {
        "head": head,
        "first": words.word.take(units.first_word),
        "word": words.word.take(head),
        "kind": words.kind.take(head),
        "tag": tree.tag.take(head),
        "label": tree.label.take(head),
        "subject": view.grammar.subject.any_in(np.minimum(units.edges, words.size - 1), ends),
    }
    return {
        **traits,
        **{f"outer_{name}": values * is_inner for name, values in traits.items()},
        **{f"prev_{name}": values.take(before) for name, values in traits.items()},
        "strength": view.strength.take(units.first_word),
        "gap": view.gap_before * is_inner,
    }


# A joint's firmness, by whether a whole clause follows, by its first word (another, a coordinator or a
# subordinator), and by the mark before it (none, a comma or another).
_FIRMNESS = np.array([[[1, 5, 12], [3, 8, 13], [2, 6, 11]], [[2, 9, 15], [7, 14, 16], [4, 10, 12]]])
# In steps of `View.strength`.
_LIKELY, _SURE = 3, 4
_REACH = 12


class Joints:
    """How firmly each clause unit is set off from the one before it.

    An argument seldom holds a firmer joint than the one between the arguments, and seldom ends at a weaker.
    `kind` and `firmness` have a value for the start of each unit. A sentence's start is of kind 0.
    """

    def __init__(self, view: View) -> None:
        words, units, grammar = view.words, view.units, view.grammar
        first, own = units.first_word, np.arange(units.count + 1)
        start, end = np.minimum(units.edges, words.size - 1), units.edges.take(own + 1, mode="clip")
        is_clause = grammar.subject.any_in(start, end) & grammar.finite.any_in(start, end)
        kind, kinds = words.kind.take(first), words.classes.kinds
        opener = (kind == kinds["coordinator"]) + 2 * (kind == kinds["subordinator"])
        mark = ~words.is_word.take(first - 1) * np.where(words.word.take(first - 1) == hash_text(","), 1, 2)
        strength = view.strength.take(first)
        self.kind = 1 + 9 * is_clause + 3 * opener + mark
        self.firmness = _FIRMNESS.take(self.kind - 1) * (strength >= _LIKELY)
        self.kind[view.sentence_units] = 0
        following = self.firmness.take(own[:, None] + np.arange(_REACH), mode="clip")
        following[:, 0] = 0
        self._firmest = np.maximum.accumulate(following, axis=1)
        self._sure, self._clauses = running_total(strength >= _SURE), running_total(is_clause)

    def inside(self, first: Array, end: Array, middle: Array, suffix: int) -> dict[str, Array]:
        """Atoms for ranges of units, whose relation has the joint `middle` between its arguments."""
        firmest = self._firmest.take(first * _REACH + np.minimum(end - first, _REACH) - 1)
        return {
            f"firmest{suffix}": firmest,
            f"firmer{suffix}": np.sign(firmest - self.firmness.take(middle)),
            f"sure_joints{suffix}": COUNT(self._sure.take(end) - self._sure.take(first + 1)),
            f"clauses{suffix}": COUNT(self._clauses.take(end) - self._clauses.take(first)),
        }
