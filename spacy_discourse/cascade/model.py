"""What the cascade has learned for one kind of syntax, and how stages add to it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from ..linear.arrays import Array, group_argmax, group_softmax, softmax
from ..linear.hashing import Atoms
from ..linear.learner import Learner
from ..linear.weights import Weights
from .draft import Draft
from .settings import Settings
from .syntax.view import View

# What each atom means. Stored weights are valid only with the atoms that trained them, so an
# existing atom never changes: add a new one, or raise this and keep the old code for old weights.
FEATURE_VERSION = 1
NONE = "None"

T = TypeVar("T")


@dataclass(eq=False)
class Model:
    syntax: str
    settings: Settings
    weights: dict[str, Weights] = field(default_factory=dict)
    # JSON-safe knowledge that is not a weight: the dictionary, clusters, calibration curves and the like.
    tables: dict[str, Any] = field(default_factory=dict)
    _compiled: dict[str, Any] = field(default_factory=dict, repr=False)

    def compiled(self, table: str, build: Callable[[Any], T]) -> T:
        """A table in the form that is quick to use, built once."""
        if table not in self._compiled:
            self._compiled[table] = build(self.tables[table])
        return self._compiled[table]

    def probabilities(self, name: str, atoms: Atoms) -> Array:
        return softmax(self.weights[name].scores(atoms).astype(np.float64))

    def choose(self, name: str, atoms: Atoms, sizes: Array) -> tuple[Array, Array]:
        """The best row of each group, and its probability. A ranker that saw no example takes the first."""
        weights = self.weights.get(name)
        scores = weights.scores(atoms)[:, 0].astype(np.float64) if weights else np.zeros(sizes.sum())
        best = group_argmax(scores, sizes)
        return best, group_softmax(scores, sizes)[best]


@dataclass
class Lesson:
    """What a stage trains on: the part of a view that is `included`, and that part's gold relations."""

    model: Model
    view: View
    gold: list[Draft]
    included: Array
    prior: Model | None = None
    skipped: Counter[str] = field(default_factory=Counter)

    def learner(self, name: str, **options: Any) -> Learner:
        settings = self.model.settings
        options.setdefault("perceptron", settings.learner == "perceptron")
        return Learner(
            seed=settings.seed, prior=self.prior.weights.get(name) if self.prior else None, **options
        )

    def skip(self, reason: str, count: int = 1) -> None:
        if count:
            self.skipped[reason] += int(count)

    def fit_ranker(
        self,
        name: str,
        templates: tuple[str, ...],
        atoms: Atoms,
        owner: Array,
        is_right: Array,
        **options: Any,
    ) -> int:
        """Train on the groups that have a right candidate, and return how many of those there are."""
        reachable = np.unique(owner[is_right])
        rows = np.flatnonzero(np.isin(owner, reachable))
        if len(rows):
            sizes = np.bincount(owner[rows])[reachable]
            learner = self.learner(name, **options)
            self.model.weights[name] = learner.ranker(templates, select(atoms, rows), sizes, is_right[rows])
        return len(reachable)


def select(atoms: Atoms, rows: Array) -> dict[str, Array]:
    return {name: atom.take(rows, axis=-1) for name, atom in atoms.items()}
