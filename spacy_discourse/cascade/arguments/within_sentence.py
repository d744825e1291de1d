"""Both arguments within one sentence, chosen together among ranges of clause units.

A candidate is four unit boundaries, c ≤ a < b ≤ d. Arg2 runs from a to b and holds the anchor;
Arg1 is what lies from c to a and from b to d, so it comes before Arg2, after it, or around it.
"""

import numpy as np

from ..dictionary import OPENS_CLAUSE, arg2_half_first, connective_keys, dictionary
from ..draft import Draft, Ranges, as_spans
from ..features.unit_pair_features import FEATURES, Candidates, candidate_atoms
from ..linear.arrays import Array, ranges
from ..linear.hashing import combine
from ..model import Model, TrainingSet
from ..syntax.view import View
from .trimming import Fingerprints

# A range has up to this many units, or else runs to the edge of the sentence.
_MOST_UNITS = 5
_MOST_UNITS_BEFORE_ANCHOR = 2
_MOST_UNITS_AROUND = 2
# A relation can have hundreds of candidates, so they go through in blocks. Each block also
# passes over the whole view, so their number is bounded.
_FEWEST_IN_BLOCK, _MOST_BLOCKS = 500, 16


def choose(model: Model, view: View, drafts: list[Draft]) -> list[tuple[Ranges, Ranges, float]]:
    """Arg1, Arg2 and their probability for each relation; empty where the sentence cannot be divided."""
    spans = _anchors(model, view, drafts)
    size = max(_FEWEST_IN_BLOCK, len(drafts) // _MOST_BLOCKS)
    blocks = (spans[:, first : first + size] for first in range(0, len(drafts), size))
    return [choice for block in blocks for choice in _choose_block(model, view, block)]


def _choose_block(model: Model, view: View, spans: Array) -> list[tuple[Ranges, Ranges, float]]:
    chosen: list[tuple[Ranges, Ranges, float]] = [((), (), 0.0)] * spans.shape[1]
    candidates = _candidates(model, view, spans)
    if len(candidates.owner):
        owners, sizes = np.unique(candidates.owner, return_counts=True)
        rows, probs = model.choose("unit_pairs", candidate_atoms(model, view, spans, candidates), sizes)
        for owner, (c, a, b, d), probability in zip(
            owners.tolist(), candidates.edges[:, rows].T.tolist(), probs.tolist(), strict=True
        ):
            chosen[owner] = (((c, a), (b, d)), ((a, b),), probability)
    return chosen


def train(data: TrainingSet, gold: list[Draft]) -> None:
    model, view, prints = data.model, data.view, Fingerprints(data.view.words)
    spans = _anchors(model, view, gold)
    candidates = _candidates(model, view, spans)
    owner, (c, a, b, d) = candidates.owner, candidates.edges
    cut = spans[:4] * spans[4]
    arg1, arg2 = (
        prints.of_parts(parts, cut)[owner] for parts in ([g.arg1 for g in gold], [g.arg2 for g in gold])
    )
    cut = cut[:, owner]
    is_right = (prints.of_ranges(a, b, cut) == arg2) & (
        prints.of_ranges(c, a, cut) + prints.of_ranges(b, d, cut) == arg1
    )
    atoms = candidate_atoms(model, view, spans, candidates)
    reachable = data.fit_ranker("unit_pairs", FEATURES, atoms, owner, is_right, l2=5.0, batch_size=8)
    data.skip("argument pairs that are not ranges of the units found", len(gold) - reachable)


def _anchors(model: Model, view: View, drafts: list[Draft]) -> Array:
    """(5, n): `as_spans` of the connective, or else of Arg2's first word; and which of the two it is."""
    first_words = view.words.next_word.take([draft.anchor for draft in drafts]).tolist()
    spans = as_spans(
        [
            arg2_half_first(model, view.words, draft.connective) or ((word, word + 1),)
            for draft, word in zip(drafts, first_words, strict=True)
        ]
    )
    return np.vstack([spans, np.array([bool(draft.connective) for draft in drafts], dtype=np.int64)])


def _may_lead(model: Model, view: View, spans: Array) -> Array:
    """Whether Arg2 may start before the anchor."""
    family, _, signal = dictionary(model).traits(connective_keys(view.words, spans[:4]))
    return spans[4] * (combine(family, signal) != OPENS_CLAUSE)


def _candidates(model: Model, view: View, spans: Array) -> Candidates:
    unit, sentence = view.units.of.take(spans[0]), view.sentences.of.take(spans[0])
    low, high = view.sentence_units.take(sentence), view.sentence_units.take(sentence + 1)
    lead, owner = ranges(
        np.zeros_like(unit),
        np.minimum(unit - low, _MOST_UNITS_BEFORE_ANCHOR * _may_lead(model, view, spans)) + 1,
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
    return Candidates(owner.take(kept), cuts.take(kept, axis=1), edges.take(kept, axis=1))


def _steps(room: Array, least: int) -> tuple[Array, Array]:
    """For each row, the numbers of units from `least` to the limit, and then all the room there is."""
    steps, rows = ranges(np.full_like(room, least), np.minimum(room, _MOST_UNITS + 1) + 1 - least)
    return np.where(steps > _MOST_UNITS, room.take(rows), steps), rows
