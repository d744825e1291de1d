"""Where the verbs, subjects and telling words are, for quick questions about any range of positions."""

from functools import cached_property

import numpy as np

from ..linear.arrays import Array, last_true, next_true
from .tree import HeadTree
from .words import Words


class Marks:
    """The positions that have some property."""

    def __init__(self, holds: Array, words: Words) -> None:
        self.holds = holds
        self._stops = holds | ~words.is_token  # A search ends at the edge of the Doc.

    @cached_property
    def next(self) -> Array:
        return next_true(self._stops)

    @cached_property
    def last(self) -> Array:
        return last_true(self._stops)

    def first_in(self, start: Array, end: Array) -> Array:
        """The first marked position of each range, or 0, which is padding."""
        found = self.next.take(start)
        return found * (found < end)

    def any_in(self, start: Array, end: Array) -> Array:
        return self.next.take(start) < end


class Grammar:
    def __init__(self, words: Words, tree: HeadTree) -> None:
        self.verb = Marks(words.classes.verbs.holds(tree.tag), words)
        self.finite = Marks(words.classes.finite.holds(tree.tag), words)
        self.subject = Marks(words.classes.subjects.holds(tree.label), words)
        self.punctuation = Marks(~words.is_word, words)
        self._words = words
        self._kinds: dict[str, Marks] = {}

    def kind(self, name: str) -> Marks:
        """The words of one class of the word lists."""
        if name not in self._kinds:
            self._kinds[name] = Marks(
                self._words.kind == np.uint32(self._words.classes.kinds[name]), self._words
            )
        return self._kinds[name]
