"""How firmly a clause unit is set off from the one before it.

An argument seldom holds a firmer joint than the one between the arguments, and seldom ends at a weaker one.
"""

import numpy as np

from ..linear.arrays import Array, running_total
from ..linear.hashing import hash_text
from ..syntax.view import View
from .atoms import COUNT

# A joint's firmness, by whether a whole clause follows, by its first word (another, a coordinator or a
# subordinator), and by the mark before it (none, a comma or another).
_FIRMNESS = np.array([[[1, 5, 12], [3, 8, 13], [2, 6, 11]], [[2, 9, 15], [7, 14, 16], [4, 10, 12]]])
# In steps of `View.strength`.
_LIKELY, _SURE = 3, 4
_REACH = 12


class Joints:
    """`kind` and `firmness` have a value for the start of each unit. A sentence's start is of kind 0."""

    def __init__(self, view: View) -> None:
        words, units, grammar = view.words, view.units, view.grammar
        first, own = units.first_word, np.arange(units.count + 1)
        start, end = np.minimum(units.edges, words.size - 1), units.edges.take(own + 1, mode="clip")
        is_clause = grammar.subject.any_in(start, end) & grammar.finite.any_in(start, end)
        kind, kinds = words.kind.take(first), words.classes.kinds
        opener = (kind == kinds["coordinator"]) + 2 * (kind == kinds["subordinator"])
        mark = ~words.is_word.take(first - 1) * np.where(words.word.take(first - 1) == hash_text(","), 1, 2)
        strength = view.strength.take(first)
        self.kind = 1 + 9 * is_clause + 3 * opener + mark
        self.firmness = _FIRMNESS.take(self.kind - 1) * (strength >= _LIKELY)
        self.kind[view.sentence_units] = 0
        following = self.firmness.take(own[:, None] + np.arange(_REACH), mode="clip")
        following[:, 0] = 0
        self._firmest = np.maximum.accumulate(following, axis=1)
        self._sure, self._clauses = running_total(strength >= _SURE), running_total(is_clause)

    def inside(self, first: Array, end: Array, middle: Array, suffix: int) -> dict[str, Array]:
        """Atoms for ranges of units, whose relation has the joint `middle` between its arguments."""
        firmest = self._firmest.take(first * _REACH + np.minimum(end - first, _REACH) - 1)
        return {
            f"firmest{suffix}": firmest,
            f"firmer{suffix}": np.sign(firmest - self.firmness.take(middle)),
            f"sure_joints{suffix}": COUNT(self._sure.take(end) - self._sure.take(first + 1)),
            f"clauses{suffix}": COUNT(self._clauses.take(end) - self._clauses.take(first)),
        }
