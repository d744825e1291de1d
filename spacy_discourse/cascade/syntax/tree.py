"""Syntax as arrays. Every phrase is known by its head word, so one form serves both kinds of parse."""

from functools import cached_property

import numpy as np

from ..linear.arrays import Array
from ..linear.hashing import combine
from .spelling import Names

# Doubling this often climbs 1,024 levels; the bound also ends the climb in a cycle.
_MOST_DOUBLINGS = 10
_COMPLEMENTS = Names("nsubj nsubjpass csubj dobj ccomp xcomp acomp oprd agent pobj pcomp mark")


class HeadTree:
    """Every array has a value for each position.

    head         a root is its own head
    label        the dependency label, or the categories of the word's highest phrase and of its parent
    depth        levels below the root
    left, right  the first and last word of the phrase that the position heads
    opener       the head of the highest phrase that starts at the word; `closer` likewise ends there
    """

    def __init__(self, tag: Array, label: Array, head: Array, is_word: Array, depth: Array | None = None):
        self.tag, self.label, self.head = tag, label, head
        own = np.arange(len(head))
        self._is_word = is_word
        self.is_root = head == own
        self.parent_label = label.take(head) * ~self.is_root
        self.left, self.right = np.where(is_word, own, len(own) - 1), own * is_word
        if depth is not None:  # Without a parse, every word is a phrase of its own.
            self.depth, self.opener, self.closer = depth, own, own
            return
        self.depth = (~self.is_root).astype(np.int64)
        above = head
        for _ in range(_MOST_DOUBLINGS):
            np.minimum.at(self.left, above, self.left.copy())
            np.maximum.at(self.right, above, self.right.copy())
            gained = self.depth.take(above)
            if not np.count_nonzero(gained):
                break
            self.depth += gained
            above = above.take(above)
        keys = self.depth * len(own) + own
        highest, of_words = np.array([keys, keys]), keys[is_word]
        np.minimum.at(highest[0], self.left[is_word], of_words)
        np.minimum.at(highest[1], self.right[is_word], of_words)
        self.opener, self.closer = highest % len(own)

    @cached_property
    def siblings(self) -> tuple[Array, Array]:
        """The labels of the phrases to the left and right under the same head; 0 at an edge."""
        order = np.argsort(self.head, kind="stable")
        same = self.head[order[1:]] == self.head[order[:-1]]
        before, after = order[:-1][same], order[1:][same]
        left, right = np.zeros_like(self.label), np.zeros_like(self.label)
        left[after], right[before] = self.label[before], self.label[after]
        return left, right

    @cached_property
    def rule(self) -> Array:
        """The production or dependency rule at each position: its tag and its children's labels."""
        children = np.zeros(len(self.label), dtype=np.uint32)
        np.add.at(children, self.head, self.label * self._is_word)
        return combine(self.tag, children)

    @cached_property
    def frame(self) -> Array:
        """The labels of each word's subjects and complements."""
        children = np.zeros(len(self.label), dtype=np.uint32)
        np.add.at(children, self.head, self.label * _COMPLEMENTS.holds(self.label))
        return children

    def path_to_root(self, positions: Array, levels: int = 12) -> Array:
        """The labels on the way up, with repeats as one."""
        path = self.label[positions]
        for _ in range(levels):
            above = self.head[positions]
            if (above == positions).all():
                break
            path = np.where(
                self.label[above] == self.label[positions], path, combine(path, self.label[above])
            )
            positions = above
        return path

    def path_between(self, sources: Array, targets: Array, steps: int = 8) -> Array:
        """The labels up from each source and down to its target, cut off after some steps."""
        up = down = np.zeros(len(sources), dtype=np.uint32)
        for _ in range(steps):
            apart = sources != targets
            climbs = apart & (self.depth[sources] >= self.depth[targets])
            descends = apart & ~climbs
            up = np.where(climbs, combine(up, self.label[sources]), up)
            down = np.where(descends, combine(down, self.label[targets]), down)
            sources = np.where(climbs, self.head[sources], sources)
            targets = np.where(descends, self.head[targets], targets)
        return combine(up, down)
