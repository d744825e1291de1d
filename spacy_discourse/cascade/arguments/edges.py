"""Both arguments by their four edges, which may fall between any two words.

Each gap near the anchor is scored as the start and as the end of either argument. The best few for each
edge are then combined: the arguments lie apart, or one lies around the other, as in
'"We won," she said, "at last."' The signal is cut out of both afterwards.
"""

from itertools import product

import numpy as np

from ...core.records import WORD_OVERLAP
from ...core.relation_types import ATTRIBUTION, EXPLICIT, HYPOPHORA
from ..draft import Draft, Ranges, outer_edges
from ..features.edge_features import Anchors, edge_atoms, features
from ..linear.arrays import Array, columns, first_rows, group_softmax, ranges
from ..model import Model, TrainingSet
from ..syntax.view import View

EDGES = ("arg1_start", "arg1_end", "arg2_start", "arg2_end")
_ARG2_START, _RULED_OUT = EDGES.index("arg2_start"), -(1 << 14)
# The candidates: every gap, those where a clause may start, or those where a sentence does.
_EVERY_GAP, _CLAUSE_GAPS, _SENTENCE_GAPS = range(3)
_CLAUSE_THRESHOLD = 0.025
# How many further sentences an argument may take in, back and ahead: where both are in one, and in two.
_REACH = (1, 1), (3, 2)
_LONG_REACH = {ATTRIBUTION: (3, 8), HYPOPHORA: (3, 8)}
FARTHEST_UNSIGNALLED = 3
_BEST = 3
_COMBINATIONS = (
    np.array(list(product(range(_BEST), repeat=len(EDGES)))).T + _BEST * np.arange(len(EDGES))[:, None]
)
_MOST_CANDIDATES = 1 << 13
_COLUMNS = np.arange(len(EDGES))
# One of the few likeliest choices is taken, by how many overlap it enough. Being exactly right counts extra.
_CHOSEN, _COMPARED, _EXACT_BONUS = 4, 12, 0.35
# Where the likeliest edges are this likely together, no others are tried.
_SURE = 0.85
# A choice halfway between two likely ones is near both, and may make no sense. So it must be likely itself.
_PLAUSIBLE = 0.2


def choose(
    model: Model, view: View, drafts: list[Draft], sentences: Array
) -> list[tuple[Ranges, Ranges, float]]:
    """Arg1, Arg2 and the probability that both are nearly right. `sentences` is (2, n), as `sentences_of`."""
    if not (weights := model.weights.get("edges")):
        return [((), (), 0.0)] * len(drafts)
    anchors = Anchors(model, view, drafts, sentences)
    gap, owner, sizes = _candidates(view, anchors)
    levels = weights.levels(edge_atoms(view, anchors, gap, owner))
    if np.count_nonzero(anchors.opens_arg2):
        levels[anchors.opens_arg2.take(owner) & (gap != anchors.start.take(owner)), _ARG2_START] = _RULED_OUT
    probs = group_softmax(levels * weights.scale, sizes)
    rows = _best_rows(levels, sizes, 1)[:, 0]
    chosen, joint = gap.take(rows), np.multiply.reduce(probs[rows, _COLUMNS[:, None]])
    # About half of what is left is near.
    probability = (1 + joint) / 2
    is_open = (joint < _SURE) | ~_is_possible(_places(chosen, anchors.start, anchors.end))
    if np.count_nonzero(is_open):
        own, sizes = is_open.take(owner).nonzero()[0], sizes[is_open]
        rows = own.take(_best_rows(levels.take(own, axis=0), sizes, _BEST))
        best_probs = probs[rows, _COLUMNS[:, None, None]] * (sizes > np.arange(_BEST)[:, None])
        gaps = gap.take(rows).reshape(-1, len(sizes))
        places = _places(gaps, anchors.start[is_open], anchors.end[is_open])
        best, probability[is_open] = best_combination(places, best_probs.reshape(gaps.shape))
        chosen[:, is_open] = gaps[_COMBINATIONS.take(best, axis=1), np.arange(len(sizes))]
    return list(map(_arguments, *view.gaps.cut.take(chosen).tolist(), probability.tolist()))


def _places(gaps: Array, start: Array, end: Array) -> Array:
    """In words from the signal, whose own do not count."""
    return (gaps - np.minimum(np.maximum(gaps, start), end)).astype(np.int16)


def _is_possible(edges: Array) -> Array:
    """Neither argument is empty, and they lie apart, or one around the other. `edges` is (EDGES, ...)."""
    starts, ends = edges[::2], edges[1::2]
    fits = (ends <= starts[::-1]) | ((starts < starts[::-1]) & (ends > ends[::-1]))
    return np.logical_or.reduce(fits) & np.logical_and.reduce(starts < ends)


def best_combination(places: Array, probs: Array) -> tuple[Array, Array]:
    """The column of `_COMBINATIONS` that is likeliest to be nearly right, and that probability.

    `places` and `probs` are (edges × best, n): each edge's candidates. The probability is 0 if none fit.
    """
    edges, relations = places.take(_COMBINATIONS, axis=0), np.arange(places.shape[1])
    joint = np.multiply.reduce(probs.take(_COMBINATIONS, axis=0))
    possible = joint * _is_possible(edges)
    likeliest = (-possible).argsort(axis=0, kind="stable")[:_COMPARED]
    edges, own = edges[:, likeliest, relations], possible[likeliest, relations]
    # (arguments, compared, chosen, n)
    starts, ends = edges[::2, :, None], edges[1::2, :, None]
    chosen_starts, chosen_ends = edges[::2, None, :_CHOSEN], edges[1::2, None, :_CHOSEN]
    shared = np.minimum(ends, chosen_ends) - np.maximum(starts, chosen_starts)
    is_near = np.logical_and.reduce(
        shared >= WORD_OVERLAP / 2 * ((ends - starts) + (chosen_ends - chosen_starts))
    )
    # Summed in order, so that the result does not depend on the batch.
    near = np.add.accumulate(own[:, None] * is_near)[-1] * (own[:_CHOSEN] > _PLAUSIBLE * own[0])
    impossible = np.add.accumulate(joint - possible)[-1]
    best = (near + _EXACT_BONUS * own[:_CHOSEN]).argmax(axis=0)
    return likeliest[best, relations], near[best, relations] / np.maximum(1 - impossible, 1e-9)


def train(data: TrainingSet, gold: list[Draft], sentences: Array) -> None:
    view, (first, own) = data.view, sentences
    # No locator runs without a signal, so such a relation comes with the sentence before as its Arg1.
    first = np.where([bool(draft.connective) for draft in gold], first, np.maximum(first, own - 1))
    anchors = Anchors(data.model, view, gold, np.array([first, own]))
    gap, owner, sizes = _candidates(view, anchors)
    arguments = [outer_edges([draft.arg1 for draft in gold]), outer_edges([draft.arg2 for draft in gold])]
    wanted = view.gaps.number.take(np.vstack(arguments)).T
    # An Arg2 that follows its signal starts with it, as a whole sentence or clause does.
    np.copyto(wanted[:, _ARG2_START], anchors.start, where=wanted[:, _ARG2_START] == anchors.end)
    # An edge that is no candidate is learned as the nearest one that is.
    rows = _best_rows(-abs(wanted[owner] - gap[:, None]), sizes, 1)[:, 0].T
    atoms = edge_atoms(view, anchors, gap, owner)
    learner = data.learner("edges", epochs=3, l2=5.0, batch_size=32, rate=0.16)
    data.model.weights["edges"] = learner.pointers(features(data.model), EDGES, atoms, sizes, rows)


def _candidates(view: View, anchors: Anchors) -> tuple[Array, Array, Array]:
    """The gaps of each relation in text order, the relation that each is for, and how many each has."""
    sentences, count, atoms = view.sentences, len(view.gaps.at), view.gap_atoms
    ends_phrase = np.logical_and(
        atoms["ended_phrase"], atoms["last_kind"] != view.words.classes.kinds["preposition"]
    )
    is_listed = np.ones((3, count + 1), dtype=bool)
    is_likely = view.unit_probs.take(view.gaps.at) >= _CLAUSE_THRESHOLD
    is_listed[_CLAUSE_GAPS, :-1] = is_likely | ends_phrase | atoms["mark"].astype(bool)
    is_listed[_SENTENCE_GAPS] = False
    is_listed[_CLAUSE_GAPS:, anchors.sentence_gaps] = True
    listed = is_listed.ravel().nonzero()[0]

    first, own = anchors.sentences
    kinds = map(_kind_of_candidates, anchors.drafts, (first < own).tolist())
    back, ahead, fine = columns(list(kinds), 3)
    earliest = np.maximum(first - back, sentences.first.take(first))
    latest = np.minimum(
        own + 1 + ahead, sentences.of.take(view.grammar.padding.next.take(sentences.edges.take(own)))
    )
    low, start, end, high = anchors.sentence_gaps.take([earliest, first, own + 1, latest])
    # Five stretches: the sentences before, the words before the signal, the signal, and so on.
    bounds = np.maximum.accumulate(
        [low, start + 1, anchors.start, np.minimum(anchors.end + 1, end), end, high + 1]
    )
    levels = np.empty((5, len(first)), dtype=np.int64)
    levels[::4], levels[1::2], levels[2] = _SENTENCE_GAPS, fine, _EVERY_GAP
    levels *= count + 1
    begin, stop = listed.searchsorted(levels + bounds[:-1]), listed.searchsorted(levels + bounds[1:])
    lengths = stop - begin
    rows, stretch = ranges(begin.T.ravel(), lengths.T.ravel())
    return listed.take(rows) % (count + 1), stretch // len(levels), np.add.reduce(lengths)


def _kind_of_candidates(draft: Draft, is_between: bool) -> tuple[int, int, int]:
    """Its reach, and which gaps count inside sentences. A noun phrase may start or end at any."""
    is_clausal = is_between or len(draft.connective) <= (draft.type == EXPLICIT)
    return *_LONG_REACH.get(draft.type, _REACH[is_between]), _CLAUSE_GAPS if is_clausal else _EVERY_GAP


def _best_rows(levels: Array, sizes: Array, count: int) -> Array:
    """(edges, count, groups): the rows with the highest of (rows, edges) integers. The earlier wins a tie."""
    starts = first_rows(sizes)
    place = np.arange(len(levels)) - starts.repeat(sizes)
    keys = place[:, None] - levels * np.int64(_MOST_CANDIDATES)
    rows = []
    for _ in range(count):
        rows.append(starts[:, None] + (np.minimum.reduceat(keys, starts) & (_MOST_CANDIDATES - 1)))
        keys[rows[-1], _COLUMNS] = 1 << 62
    return np.array(rows).transpose(2, 0, 1)


def _arguments(
    start1: int, end1: int, start2: int, end2: int, probability: float
) -> tuple[Ranges, Ranges, float]:
    if not probability:
        return (), (), 0.0
    arg1 = ((start1, start2), (end2, end1)) if start1 < start2 and end2 < end1 else ((start1, end1),)
    arg2 = ((start2, start1), (end1, end2)) if start2 < start1 and end1 < end2 else ((start2, end2),)
    return arg1, arg2, min(probability, 1.0)
