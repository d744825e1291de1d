"""Syntax as arrays. Every phrase is known by its head word, so one form serves both kinds of parse."""

from functools import cached_property

import numpy as np

from ..linear.arrays import Array
from ..linear.hashing import combine

# Doubling this often climbs 1,024 levels; the bound also ends the climb in a cycle.
_MOST_DOUBLINGS = 10


class HeadTree:
    """Every array has a value for each position.

    head         a root is its own head
    label        the dependency label, or the categories of the word's highest phrase and of its parent
    depth        levels below the root
    left, right  the first and last word of the phrase that the position heads
    """

    def __init__(self, tag: Array, label: Array, head: Array, is_word: Array, depth: Array | None = None):
        self.tag, self.label, self.head = tag, label, head
        self._own = own = np.arange(len(head))
        self._is_word = is_word
        self.is_root = head == own
        self.left, self.right = np.where(is_word, own, len(own) - 1), own * is_word
        self.depth = (~self.is_root).astype(np.int64) if depth is None else depth
        above = head
        for _ in range(_MOST_DOUBLINGS if depth is None else 0):
            np.minimum.at(self.left, above, self.left.copy())
            np.maximum.at(self.right, above, self.right.copy())
            gained = self.depth.take(above)
            if not gained.any():
                break
            self.depth += gained
            above = above.take(above)

    @cached_property
    def opener(self) -> Array:
        """The head of the highest phrase that starts at each word."""
        return self._highest(self.left)

    @cached_property
    def closer(self) -> Array:
        """The head of the highest phrase that ends at each word."""
        return self._highest(self.right)

    @cached_property
    def parent_label(self) -> Array:
        return np.where(self.is_root, 0, self.label.take(self.head))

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
        children = np.zeros_like(self.label)
        np.add.at(children, self.head, self.label * self._is_word)
        return combine(self.tag, children)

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

    def _highest(self, edges: Array) -> Array:
        size = len(edges)
        keys = self.depth * size + self._own
        best = keys.copy()
        np.minimum.at(best, edges[self._is_word], keys[self._is_word])
        return best % size
