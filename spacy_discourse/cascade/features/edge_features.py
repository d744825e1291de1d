"""Features of a gap between words as an edge of an argument."""

import numpy as np

from ..dictionary import arg2_half_first
from ..draft import Draft, as_spans
from ..linear.arrays import Array, Buckets
from ..linear.hashing import Atoms, hash_text, templates
from ..model import Model
from ..modifiers import cores
from ..syntax.grammar import lookup
from ..syntax.view import COUNTED, QUOTES, View
from .atoms import COUNT, signal_atoms

# `side` says where the gap lies beside the anchor. `role`, `kin` and `cue` are that together with the
# relation's type, its signal's family, and the signal itself. `place` says where it lies among the edges of
# the relation's sentences, and `zone` is both `side` and `place`.
FEATURES = templates("""
    # Where the gap is
    place, zone type, zone cue next_tag, zone kin prev_tag, zone kin conn_label head_side, cue half_side
    zone kin finite_before finite_after, zone kin lead_tag next_tag, zone type quotes_before quotes_after
    role offset gap, role offset paragraphs, role offset paragraphs in_quotes was_in_quotes
    # The words around it
    role gap strength, cue word, side gap word, role last_word, side last_word gap, side last_tag gap tag
    role last_tag tag, side word tag+1, side last_word-1 last_word, role last_kind kind, role phrase
    role ended_phrase gap, side last_label label, kin label, role gap tag tag+1, side last_tag-1 last_tag kind
    # The units on either side
    side unit_first gap, role unit_kind gap, role previous_kind kind, role unit_label unit_tag strength
    side previous_head, role gap verb_behind verb_ahead, kin same_tense gap_subject_ahead subject_ahead
    cue same_word same_tag
    # What lies between it and the anchor, and beyond it in the sentence
    kin words, role words gap, kin joints strength, kin commas gap, kin finites subjects, kin verbs strength
    role breaks gap, role quotes gap, role brackets, role firmest firmness, role firmer finites subjects
    kin reports last_kind finites, role outer_words strength, kin outer_finites outer_subjects strength
""")
TREE_FEATURES = templates("""
    role left_of right_of gap strength, role left_of right_of conn_label conn_parent, role opens parent_kind
    role closes_under closes, role opens_under opens closes_under closes, role closes closes_size
""")

_OF_SIGNAL = templates("""
    next_tag, prev_tag, head_side, finite_before, finite_after, subject_ahead, lead_tag, quotes_before
    quotes_after, label, parent_label, next, next_tag, next_verb_tag
""")
_OF_GAP = templates("""
    gap, kind, label, last_word, last_word-1, last_tag, last_tag-1, last_kind, last_label, phrase
    ended_phrase, verb_behind, verb_ahead, subject_ahead, tag+1, word, tag, next_verb_tag
""")
_OF_GAP_IN_TREE = templates("opens, closes, closes_size, parent_kind")
# Both have some names. The last three of each are compared: parallel clauses start alike.
_SIGNAL_NAMES = tuple({"label": "conn_label", "parent_label": "conn_parent"}.get(n, n) for n in _OF_SIGNAL)
_GAP_NAMES = tuple({"subject_ahead": "gap_subject_ahead"}.get(name, name) for name in _OF_GAP)
_COMPARED = ("same_word", "same_tag", "same_tense")
_UNITS = lookup("""
    unit_first=word first, unit_kind=kind head, unit_label=label head, unit_tag=tag head
    previous_head=word previous, previous_kind=kind previous
""")
_BETWEEN = COUNTED[QUOTES:]
_OUTER = slice(COUNTED.index("words"), COUNTED.index("subjects") + 1)
_OUTER_NAMES = tuple(f"outer_{name}" for name in COUNTED[_OUTER])
_FEW = Buckets(1, 2, 3, 5, 8, 13, 21)
_ANCESTORS = 4
_BITS, _SIGNS = 1 << np.arange(_ANCESTORS, dtype=np.uint8)[:, None], 3 ** np.arange(4)
_FIRMEST = 64


class Anchors:
    """What the relations' arguments are found from: the signal, or else the word that opens the rough Arg2.

    start, end     its gaps; they are the same where there is no signal
    sentences      (2, n): that of Arg1, and its own
    sentence_gaps  the first gap of every sentence of the view
    """

    def __init__(self, model: Model, view: View, drafts: list[Draft], sentences: Array) -> None:
        words, next_word, first_words = view.words, view.words.next_word.data, view.sentences.first_word.data
        signalled = iter(cores(model, words, [draft for draft in drafts if draft.connective]))
        judged, pieces = [], []
        for draft, first, own in zip(drafts, *sentences.tolist(), strict=True):
            if draft.connective:
                whole, core = arg2_half_first(model, words, draft.connective), next(signalled)
                # The "or" of "either … or" cuts a sentence as it does alone.
                judged.append(core if whole[0] == draft.connective[0] else whole[:1])
                pieces.append(whole)
            else:
                word = first_words[own] if first < own else next_word[draft.anchor]
                judged.append(((word, word + 1),))
                pieces.append(((word, word),))
        spans = as_spans(pieces)
        self.drafts, self.sentences = drafts, sentences
        self.gaps = view.gaps.number.take(spans)
        self.start, self.end = self.gaps[0], self.gaps[1]
        self.sentence_gaps = view.gaps.number.take(view.sentences.edges)
        self.atoms = signal_atoms(model, view, judged)
        self.has_signal, self.is_pair = spans[1] > spans[0], spans[3].astype(bool)
        # Certain of the second half of a pair, and of a unit that was accepted as a relation's start.
        self.opens_arg2 = np.where(
            self.has_signal, self.is_pair & (spans[2] < spans[0]), sentences[0] == sentences[1]
        )
        self.type = np.array([hash_text(draft.type) for draft in drafts])


def features(model: Model) -> tuple[str, ...]:
    return FEATURES + TREE_FEATURES * (model.syntax != "none")


def edge_atoms(view: View, anchors: Anchors, gap: Array, owner: Array) -> Atoms:
    """For each candidate `gap` of the relation `owner`."""
    signal, (first, own) = anchors.atoms, anchors.sentences
    starts = anchors.sentence_gaps.take([first, first + 1, own, own + 1])
    marks = np.concatenate([anchors.gaps, starts]).take(owner, axis=1)
    signs = np.sign(gap - marks)
    # Before the signal, at its start, in it, at its end or after it.
    side = signs[0] + signs[1] + (2 + 5 * np.minimum(own - first, 2)).take(owner)
    is_after, place = gap >= marks[1], _SIGNS @ signs[4:]
    # Without a signal, the cue is Arg2's first word if that is a function word, and else its tag.
    cue = np.where(
        anchors.has_signal >= signal["first_stem"].astype(bool), signal["conn"], signal["first_tag"]
    )
    kin = np.where(anchors.has_signal, signal["family"], signal["first_tag"])
    conditions = (np.array([anchors.is_pair, kin, cue]) + anchors.type).take(owner, axis=1)
    of_signal = signal.only(_OF_SIGNAL).matrix.take(owner, axis=1)
    of_gap = view.gap_atoms.only(_OF_GAP).matrix.take(gap, axis=1)
    at, previous = view.gaps.at.take(gap), view.gaps.previous.take(gap)
    units = view.units.of.take([at, previous])
    heads = view.head_of_unit.take(units)
    return Atoms.join(
        Atoms(_SIGNAL_NAMES, of_signal),
        Atoms(_GAP_NAMES, of_gap),
        Atoms(_COMPARED, of_signal[-3:] == of_gap[-3:]),
        Atoms(("role", "kin", "cue"), conditions * 16 + side),
        {
            "type": anchors.type.take(owner),
            "side": side,
            "place": place,
            "zone": 9 * place + 3 * signs[1] + signs[0],
            "half_side": (signs[2] + signs[3] + 3) * marks[3].astype(bool),
            "strength": view.strength.take(at),
        },
        _UNITS(
            view.grammar.layers, first=view.units.first_word.take(units[0]), head=heads[0], previous=heads[1]
        ),
        *_distance_atoms(view, gap, owner, marks, is_after),
        _sentence_atoms(view, anchors, gap, owner, np.where(is_after, previous, at)),
        *(_tree_atoms(view, anchors, gap, owner) if "opens" in view.gap_atoms.names else ()),
    )


def _distance_atoms(
    view: View, gap: Array, owner: Array, marks: Array, is_after: Array
) -> list[Atoms | dict[str, Array]]:
    """What lies between the gap and the anchor, and between it and the edge of the relation's sentences."""
    totals = view.totals.take(view.gaps.at, axis=1)
    inner, outer = np.where(is_after, marks[1::6], marks[::4])
    here = totals.take(gap, axis=1)
    between, beyond = here - totals.take(inner, axis=1), here[_OUTER] - totals[_OUTER].take(outer, axis=1)
    # An argument seldom holds a firmer joint than the one that it ends at.
    firmness, floor = view.firmness.take(gap), _FIRMEST * owner
    ahead = np.maximum.accumulate(floor + firmness * (gap > marks[1]))
    behind = np.maximum.accumulate((firmness * (gap < marks[0]) - floor)[::-1])[::-1]
    firmest = np.zeros(len(gap), dtype=np.int64)
    firmest[1:] = ahead[:-1] * is_after[1:]
    firmest[:-1] += behind[1:] * ~is_after[:-1]
    firmest = (firmest & (_FIRMEST - 1)) * (gap != inner)
    return [
        Atoms(_BETWEEN + _OUTER_NAMES, _FEW(abs(np.concatenate([between[QUOTES:], beyond])))),
        {
            "brackets": np.sign(between[0] - between[1]),
            "firmness": firmness,
            "firmest": firmest,
            "firmer": np.sign(firmness - firmest),
        },
    ]


def _sentence_atoms(view: View, anchors: Anchors, gap: Array, owner: Array, inner: Array) -> dict[str, Array]:
    """How far off the gap lies, and whether a quotation is open. `inner` is its word on the anchor's side."""
    words, gaps, quotes = view.words, view.gaps, view.totals[QUOTES]
    first, own = anchors.sentences.take(owner, axis=1)
    anchor, cut = gaps.at.take(anchors.start).take(owner), gaps.cut.take(gap)
    sentence, paragraph = (
        view.sentences.of.take(cut),
        words.paragraph.take([gaps.previous.take(gap), anchor, inner]),
    )
    # Quotes are counted from the start of the paragraph.
    in_quotes = (quotes.take([cut, anchor]) - quotes.take(words.paragraph_starts.take(paragraph[:2]))) & 1
    is_edge = anchors.sentence_gaps.take(sentence) == gap
    return {
        "offset": COUNT(np.maximum(sentence - own, first - sentence + 1) * is_edge),
        "paragraphs": 2 * np.minimum(abs(paragraph[2] - paragraph[1]), 2) + gaps.opens_paragraph.take(gap),
        "in_quotes": in_quotes[0],
        "was_in_quotes": in_quotes[1],
    }


def _tree_atoms(view: View, anchors: Anchors, gap: Array, owner: Array) -> list[Atoms]:
    """Which of the anchor's ancestors start or end at the gap, and which the phrases there hang on."""
    tree, gaps = view.tree, view.gaps
    chain = [anchors.atoms["node"].astype(np.int64)]
    for _ in range(_ANCESTORS - 1):
        chain.append(tree.head.take(chain[-1]))
    ancestors = np.array(chain)
    theirs = np.array([tree.left.take(ancestors), tree.right.take(ancestors), ancestors, ancestors])
    parents = tree.head.take([tree.opener.take(gaps.at), tree.closer.take(gaps.previous)])
    ours = np.array([gaps.at, gaps.previous, *parents]).take(gap, axis=1)
    matches = np.add.reduce((theirs.take(owner, axis=2) == ours[:, None]) * _BITS, axis=1, dtype=np.uint8)
    return [
        Atoms(("left_of", "right_of", "opens_under", "closes_under"), matches),
        view.gap_atoms.only(_OF_GAP_IN_TREE).select(gap),
    ]
