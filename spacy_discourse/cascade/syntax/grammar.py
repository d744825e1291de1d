"""Where the verbs, subjects and telling words are, for quick questions about any range of positions."""

from typing import NamedTuple

import numpy as np

from ..linear.arrays import Array, last_true, next_true
from ..linear.hashing import Lookup, templates
from .spelling import COLUMNS, Names
from .tree import HeadTree
from .words import Words

# The rows of `Grammar.layers`. Those that are not 0 in the padding come last, where no offset reaches them.
_LAYERS = (*COLUMNS, "mark", "tag", "label", "parent_label", "rule", "frame", "glued", "paragraph_start")
# The rows of `Grammar.next`. From "modal" on they are classes of the word lists.
MARKS = templates("""
    padding, punctuation, lead, verb, finite, subject
    modal, negation, number, time, positive, negative
""")
_KINDS = MARKS[MARKS.index("modal") :]
# A lead is any word but those that stand between a subject and its verb.
_MINOR_KINDS, _ADVERBS = ("auxiliary", "modal", "negation"), Names("RB ADV")


def lookup(block: str) -> Lookup:
    """One for `Grammar.layers`."""
    return Lookup(_LAYERS, block)


class Marks(NamedTuple):
    """The positions that have some property. A search for one ends at the edge of the Doc."""

    holds: Array
    next: Array
    last: Array

    def first_in(self, start: Array, end: Array) -> Array:
        """The first marked position of each range, or 0, which is padding."""
        found = self.next.take(start)
        return found * (found < end)

    def any_in(self, start: Array, end: Array) -> Array:
        return self.next.take(start) < end


class Grammar:
    def __init__(self, words: Words, tree: HeadTree) -> None:
        rows = (
            words.mark,
            tree.tag,
            tree.label,
            tree.parent_label,
            tree.rule,
            tree.frame,
            words.glued,
            words.paragraph_start,
        )
        self.layers = np.concatenate([words.lexical.ravel(), *rows]).reshape(len(_LAYERS), words.size)
        self.tag, classes = tree.tag, words.classes
        verb, finite = classes.verbs.holds(tree.tag), classes.finite.holds(tree.tag)
        is_minor = np.logical_or.reduce(classes.numbers(_MINOR_KINDS) == words.kind) | _ADVERBS.holds(
            tree.tag
        )
        syntactic = [
            words.is_padding,
            ~words.is_word,
            ~is_minor,
            verb,
            finite,
            classes.subjects.holds(tree.label),
        ]
        holds = np.concatenate([syntactic, classes.numbers(_KINDS) == words.kind])
        stops = holds | words.is_padding
        self.next = next_true(stops)
        marks = map(Marks, holds, self.next, last_true(stops[: len(syntactic)]))
        self.padding, self.punctuation, self.lead, self.verb, self.finite, self.subject = marks
