"""The view of a batch that the stages work on."""

from functools import cached_property

import numpy as np

from ..linear.arrays import Array, running_total
from ..linear.hashing import combine, hash_text
from .boundaries import segment_starts, with_forced_starts
from .grammar import Grammar
from .spelling import Names
from .tree import HeadTree
from .words import Words

# The units start at every word with this chance of starting one. It is low, because the stages
# can ignore a false boundary, and cannot add a missing one.
_UNIT_CHANCE = 0.1
_STRENGTHS = np.array([0.2, 0.35, 0.5, 0.7, 0.9])
_SENTENCE_EDGE = len(_STRENGTHS) + 1
# How many units of a range are looked at to find its head.
_REACH = 8
_OPENING, _CLOSING = Names("( [ {"), Names(") ] }")


class Segments:
    """Consecutive ranges that cover the batch: segment `s` runs from `edges[s]` to `edges[s + 1]`."""

    def __init__(self, words: Words, first_words: Array) -> None:
        self.edges = segment_starts(words, first_words)
        self.count = len(self.edges) - 1
        self.of = np.repeat(np.arange(self.count), np.diff(self.edges))
        self.is_text = words.is_token.take(self.edges, mode="clip")
        self.first_word = words.next_word.take(self.edges, mode="clip") * self.is_text


class View:
    """Words, their tree, and the sentences and clause units that they fall into."""

    def __init__(
        self,
        words: Words,
        tree: HeadTree,
        grammar: Grammar,
        first_words: Array,
        sentence_chance: Array,
        unit_chance: Array,
    ) -> None:
        self.words, self.tree, self.grammar = words, tree, grammar
        self.first_words = with_forced_starts(words, first_words)
        self.sentence_chance, self.unit_chance = sentence_chance, unit_chance
        self.sentences = Segments(words, self.first_words)
        self._kind_totals: dict[tuple[str, ...], Array] = {}

    @cached_property
    def units(self) -> Segments:
        return Segments(self.words, self.first_words | (self.unit_chance >= _UNIT_CHANCE))

    @cached_property
    def strength(self) -> Array:
        """At each position, in steps, how sure it is that a unit starts there."""
        steps = _STRENGTHS.searchsorted(self.unit_chance) + (self.unit_chance >= _UNIT_CHANCE)
        return np.where(self.first_words | ~self.words.is_token, _SENTENCE_EDGE + 1, steps)

    @cached_property
    def sentence_units(self) -> Array:
        """The first unit of each sentence, and then the number of units."""
        return self.units.edges.searchsorted(self.sentences.edges)

    @cached_property
    def gap_before(self) -> Array:
        """The punctuation before each unit's first word."""
        punctuation = self.words.word * ~self.words.is_word
        before = punctuation.take(self.units.first_word - 1)
        return combine(before, punctuation.take(self.units.first_word - 2) * (before != 0))

    @cached_property
    def bracket_depth(self) -> Array:
        """Before each position: equal at both ends of a range whose brackets are paired."""
        word, marks = self.words.word, np.flatnonzero(~self.words.is_word)
        change = np.zeros(len(word), dtype=np.int8)
        change[marks] = _OPENING.holds(word[marks]).astype(np.int8) - _CLOSING.holds(word[marks])
        return running_total(change)

    @cached_property
    def open_brackets(self) -> Array:
        """Likewise for brackets and quotes."""
        return 2 * self.bracket_depth + (running_total(self.words.word == hash_text('"')) & 1)

    def head_of_units(self, first: Array, end: Array) -> Array:
        """The highest word of each range of units; 0 for an empty range."""
        return self._heads.take(first * (_REACH + 1) + np.minimum(end - first, _REACH))

    def head_of(self, start: Array, end: Array) -> Array:
        """The highest word of the units that each range of positions touches."""
        return self.head_of_units(self.units.of.take(start), self.units.of.take(end - 1) + 1)

    def loose_units(self, first: Array, end: Array) -> Array:
        """How many units of each range hang on nothing inside it. One means that it is a single phrase."""
        return self._loose.take(first * (_REACH + 1) + np.minimum(end - first, _REACH))

    def rate_nearby(self, kinds: tuple[str, ...], positions: Array, reach: int = 150) -> Array:
        """Words of some classes per hundred, around each position and within its Doc."""
        if kinds not in self._kind_totals:
            is_counted = np.array([kind in kinds for kind in ("", *self.words.classes.kinds)])
            self._kind_totals[kinds] = running_total(is_counted.take(self.words.kind))
        total, gaps = self._kind_totals[kinds], np.flatnonzero(~self.words.is_token)
        after = gaps.searchsorted(positions).clip(1, len(gaps) - 1)
        start, end = (
            np.maximum(positions - reach, gaps[after - 1]),
            np.minimum(positions + reach, gaps[after]),
        )
        return 100 * (total[end] - total[start]) // np.maximum(end - start, 1)

    @cached_property
    def _following_units(self) -> Array:
        return np.minimum(np.arange(self.units.count + 1)[:, None] + np.arange(_REACH), self.units.count - 1)

    @cached_property
    def _heads(self) -> Array:
        words = self.words
        # At one depth a verb beats other words. A conjunction hangs beside its clause, and never heads it.
        is_minor = ~words.is_word | (words.kind == words.classes.kinds["coordinator"])
        rank = 2 * self.tree.depth + ~self.grammar.verb.holds + 10_000 * is_minor
        keys = np.minimum.reduceat(rank * words.size + np.arange(words.size), self.units.edges[:-1])
        heads = np.zeros((self.units.count + 1, _REACH + 1), dtype=np.int64)
        heads[:, 1:] = np.minimum.accumulate(keys.take(self._following_units), axis=1) % words.size
        return heads

    @cached_property
    def _loose(self) -> Array:
        own = np.arange(self.units.count + 1)
        parent = self.units.of.take(self.tree.head.take(self._heads[:, 1]))
        parent = np.where(parent == own, -1, parent)
        offset = parent.take(self._following_units) - own[:, None]
        # A unit is tied from the length at which the range holds both it and its parent.
        tied_from = np.where(offset < 0, _REACH + 1, np.maximum(offset, np.arange(_REACH)) + 1).clip(
            max=_REACH + 1
        )
        cells = (own[:, None] * (_REACH + 2) + tied_from).ravel()
        tied = np.bincount(cells, minlength=len(own) * (_REACH + 2)).reshape(len(own), -1).cumsum(axis=1)
        return np.arange(_REACH + 1) - tied[:, :-1]
