"""The view of a batch that the stages work on."""

from functools import cached_property

import numpy as np

from ..linear.arrays import Array, last_true, running_total
from ..linear.hashing import Atoms, combine, templates
from .boundaries import Gaps, with_forced_starts
from .grammar import Grammar
from .spelling import Flag
from .tree import HeadTree
from .words import Words

# A unit starts at every word with the first of these probabilities of starting one. It is low, because
# the stages can ignore a false boundary, and cannot add a missing one.
_STRENGTHS = np.array([np.nextafter(0.1, 0), 0.2, 0.35, 0.5, 0.7, 0.9])
_SENTENCE_EDGE = len(_STRENGTHS) + 1
# How many units of a range are looked at to find its head.
_REACH = 8
_FOLLOWING = np.arange(_REACH)
# The rows of `View.totals`.
COUNTED = templates(
    "opening, closing, quotes, commas, breaks, words, verbs, finites, subjects, joints, reports"
)
QUOTES = COUNTED.index("quotes")
_COUNTED_FLAGS = np.array([Flag.OPENING, Flag.CLOSING, Flag.QUOTE, Flag.COMMA, Flag.BREAK], dtype=np.uint32)[
    :, None
]
_LIKELY = 4  # The strength of a joint.
_NEARBY = 150
# By a gap's strength, by the mark before it (none, a comma or a break), and by whether a subject follows.
_FIRMNESS = np.array(
    [
        *[[[0, 0], [1, 1], [6, 9]]] * 2,
        *[[[2, 3], [4, 5], [9, 12]]] * 2,
        *[[[6, 7], [8, 10], [11, 13]]] * 3,
        [[15, 15]] * 3,
    ]
)


class Segments:
    """Consecutive ranges that cover the batch: segment `s` runs from `edges[s]` to `edges[s + 1]`."""

    def __init__(self, words: Words, gaps: Gaps, first_words: Array) -> None:
        is_edge = np.concatenate([words.paragraph_start, words.paragraph_start[:1]])
        is_edge[gaps.cut[first_words.take(gaps.at)]] = True
        self.edges = is_edge.nonzero()[0]
        self.count = len(self.edges) - 1
        self.of = np.add.accumulate(is_edge[:-1], dtype=np.int64) - 1
        self.is_text = words.is_token.take(self.edges, mode="clip")
        self.first_word = words.next_word.take(self.edges, mode="clip") * self.is_text

    @cached_property
    def first(self) -> Array:
        """The first segment of each one's Doc."""
        return last_true(~self.is_text) + 1


class View:
    """Words, their tree, and the sentences and clause units that they fall into.

    first_words     true where a sentence starts
    sentence_probs  at each word, the probability that a sentence starts; `unit_probs` that either does
    strength        the latter in steps
    sentence_units  the first unit of each sentence, and then the number of units
    gap_atoms       what the boundaries were judged by
    """

    def __init__(
        self,
        words: Words,
        tree: HeadTree,
        grammar: Grammar,
        gaps: Gaps,
        gap_atoms: Atoms,
        first_words: Array,
        sentence_probs: Array,
        unit_probs: Array,
    ) -> None:
        self.words, self.tree, self.grammar, self.gaps, self.gap_atoms = words, tree, grammar, gaps, gap_atoms
        self.first_words = with_forced_starts(words, gaps, first_words)
        self.sentence_probs, self.unit_probs = sentence_probs, unit_probs
        self.strength = _STRENGTHS.searchsorted(unit_probs)
        self.strength[self.first_words | words.is_padding] = _SENTENCE_EDGE
        self.sentences = Segments(words, gaps, self.first_words)
        self.units = Segments(words, gaps, self.strength.astype(bool))
        self.sentence_units = self.units.edges.searchsorted(self.sentences.edges)
        # The atoms of the connectives found, which every later stage asks for: each one's column, and all.
        self.connectives: tuple[dict[tuple[tuple[int, int], ...], int], Atoms] | None = None
        self._kind_totals: dict[tuple[str, ...], Array] = {}

    @cached_property
    def totals(self) -> Array:
        """(COUNTED, positions + 1): how many of each there are before each position."""
        words, grammar = self.words, self.grammar
        others = [
            words.is_word,
            grammar.verb.holds,
            grammar.finite.holds,
            grammar.subject.holds,
            self.strength >= _LIKELY,
            words.kind == words.classes.kinds["reporting"],
        ]
        return running_total(np.concatenate([(words.flags & _COUNTED_FLAGS).astype(bool), others]))

    @cached_property
    def firmness(self) -> Array:
        """For each gap, from 0 to 15: how firmly it divides the text."""
        at, atoms = self.gaps.at, self.gap_atoms
        flags = self.words.flags.take(at - 1)
        mark = (flags & Flag.COMMA.value).astype(bool) + 2 * (flags & Flag.BREAK.value).astype(bool)
        return _FIRMNESS[self.strength.take(at), mark, atoms["subject_ahead"]]

    @cached_property
    def content_words(self) -> Array:
        """Their positions, and then the end of the batch."""
        return np.concatenate([self.words.stem.nonzero()[0], [self.words.size]])

    @cached_property
    def gap_before(self) -> Array:
        """The punctuation before each unit's first word."""
        before = self.words.mark.take(self.units.first_word - 1)
        return combine(before, self.words.mark.take(self.units.first_word - 2) * (before != 0))

    @cached_property
    def bracket_depth(self) -> Array:
        """Before each position: equal at both ends of a range whose brackets are paired."""
        return self.totals[0] - self.totals[1]

    @cached_property
    def open_brackets(self) -> Array:
        """Likewise for brackets and quotes."""
        return 2 * self.bracket_depth + (self.totals[QUOTES] & 1)

    @cached_property
    def head_of_unit(self) -> Array:
        """The highest word of each unit."""
        return self._head_keys % self.words.size

    def head_of_units(self, first: Array, end: Array) -> Array:
        """The highest word of each range of units; 0 for an empty range."""
        return self._heads.take(first * (_REACH + 1) + np.minimum(end - first, _REACH))

    def head_of(self, start: Array, end: Array) -> Array:
        """The highest word of the units that each range of positions touches."""
        return self.head_of_units(self.units.of.take(start), self.units.of.take(end - 1) + 1)

    def loose_units(self, first: Array, end: Array) -> Array:
        """How many units of each range hang on nothing inside it. One means that it is a single phrase."""
        return self._loose.take(first * (_REACH + 1) + np.minimum(end - first, _REACH))

    def rate_nearby(self, kinds: tuple[str, ...], positions: Array) -> Array:
        """Words of some classes per hundred, around each position and within its Doc."""
        if kinds not in self._kind_totals:
            is_counted = np.logical_or.reduce(self.words.classes.numbers(kinds) == self.words.kind)
            self._kind_totals[kinds] = running_total(is_counted)
        total, padding = self._kind_totals[kinds], self.grammar.padding
        start = np.maximum(positions - _NEARBY, padding.last.take(positions))
        end = np.minimum(positions + _NEARBY, padding.next.take(positions))
        return 100 * (total[end] - total[start]) // np.maximum(end - start, 1)

    def _following_units(self) -> Array:
        return np.minimum(np.arange(self.units.count + 1)[:, None] + _FOLLOWING, self.units.count - 1)

    @cached_property
    def _head_keys(self) -> Array:
        words = self.words
        # At one depth a verb beats other words. A conjunction hangs beside its clause, and never heads it.
        is_minor = ~words.is_word | (words.kind == words.classes.kinds["coordinator"])
        rank = 2 * self.tree.depth + ~self.grammar.verb.holds + 10_000 * is_minor
        return np.minimum.reduceat(rank * words.size + np.arange(words.size), self.units.edges[:-1])

    @cached_property
    def _heads(self) -> Array:
        heads = np.zeros((self.units.count + 1, _REACH + 1), dtype=np.int64)
        following = self._head_keys.take(self._following_units())
        heads[:, 1:] = np.minimum.accumulate(following, axis=1) % self.words.size
        return heads

    @cached_property
    def _loose(self) -> Array:
        own = np.arange(self.units.count + 1)
        parent = self.units.of.take(self.tree.head.take(self._heads[:, 1]))
        parent = np.where(parent == own, -1, parent)
        offset = parent.take(self._following_units()) - own[:, None]
        # A unit is tied from the length at which the range holds both it and its parent.
        tied_from = np.where(offset < 0, _REACH + 1, np.maximum(offset, np.arange(_REACH)) + 1).clip(
            max=_REACH + 1
        )
        cells = (own[:, None] * (_REACH + 2) + tied_from).ravel()
        tied = np.bincount(cells, minlength=len(own) * (_REACH + 2)).reshape(len(own), -1).cumsum(axis=1)
        return np.arange(_REACH + 1) - tied[:, :-1]
