"""Where the verbs, subjects and telling words are, for quick questions about any range of positions."""

from functools import cached_property

import numpy as np

from ...lang.en.wordlists import FINITE_TAGS, SUBJECT_LABELS, VERB_TAGS
from ...linear.arrays import Array, last_true, next_true
from .spelling import KINDS, Names
from .tree import Tree
from .words import Words

_VERBS, _FINITE, _SUBJECTS = Names(VERB_TAGS), Names(FINITE_TAGS), Names(SUBJECT_LABELS)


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
    def __init__(self, words: Words, tree: Tree) -> None:
        self.verb = Marks(_VERBS.holds(tree.tag), words)
        self.finite = Marks(_FINITE.holds(tree.tag), words)
        self.subject = Marks(_SUBJECTS.holds(tree.label), words)
        self.punctuation = Marks(~words.is_word, words)
        self._words = words
        self._kinds: dict[str, Marks] = {}

    def kind(self, name: str) -> Marks:
        """The words of one class of `wordlists.WORD_CLASSES`."""
        if name not in self._kinds:
            self._kinds[name] = Marks(self._words.kind == np.uint32(KINDS[name]), self._words)
        return self._kinds[name]
