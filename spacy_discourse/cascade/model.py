"""What the cascade has learned for one kind of syntax, and how stages add to it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from ..lang.en.wordlists import WordLists
from .draft import Draft
from .linear.arrays import Array, group_argmax, group_softmax, softmax
from .linear.hashing import Atoms
from .linear.learner import Learner
from .linear.weights import LinearWeights
from .settings import CascadeSettings
from .syntax.spelling import WordClasses
from .syntax.view import View

# What each atom means. Stored weights are valid only with the atoms that trained them, so an
# existing atom never changes: add a new one, or raise this and keep the old code for old weights.
FEATURE_VERSION = 3
NONE = "None"
EXACT, OVERLAP = "exact", "overlap"

T = TypeVar("T")
Table = TypeVar("Table")


@dataclass
class Tables:
    """What a model knows besides its weights. It is stored as JSON.

    Each default is how weights behave that were stored before the field was added.
    """

    word_lists: WordLists
    dictionary: dict[str, list[str]] = field(default_factory=dict)  # Each connective, with its `Traits`.
    types: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # The dependency labels seen in training.
    has_tags: bool = False
    words_seen: int = 0
    # In place of a stage's own, by relation type or classifier.
    thresholds: dict[str, float] = field(default_factory=dict)
    connective_inside: list[str] = field(default_factory=list)  # The types whose connective is in Arg2.
    arg2_openers: list[int] = field(default_factory=list)  # The hashes of words like the "if" of "if … then".
    role_depths: dict[str, int] = field(default_factory=dict)
    clusters: list[list[int]] = field(default_factory=list)  # Word hashes, and each one's cluster.
    calibration: dict[str, tuple[float, float]] = field(default_factory=dict)
    # What decoding aims at. OVERLAP counts a sense's direction, and takes any type of signal for another.
    measure: str = EXACT
    score_thresholds: dict[str, float] = field(default_factory=dict)  # The lowest score kept, by type.
    modifiers: dict[str, str] = field(default_factory=dict)  # The words that a signal takes in, by class.
    rules_version: int = 0  # Of `lang.rules`, or 0 for none. Weights that follow our guide have them.
    converts_syntax: bool = False  # Whether UD and constituents are read as spaCy's English dependencies.


@dataclass(eq=False)
class Model:
    syntax: str
    settings: CascadeSettings
    weights: dict[str, LinearWeights]
    tables: Tables
    has_own_connectives: bool = False
    _compiled: dict[object, Any] = field(default_factory=dict, repr=False)

    def compiled(self, build: Callable[[Table], T], table: Table) -> T:
        """A table in the form that is quick to use, built once."""
        if build not in self._compiled:
            self._compiled[build] = build(table)
        return self._compiled[build]

    @property
    def classes(self) -> WordClasses:
        return self.compiled(WordClasses, self.tables.word_lists)

    def threshold(self, name: str, default: float) -> float:
        return self.tables.thresholds.get(name, default)

    def probabilities(self, name: str, atoms: Atoms) -> Array:
        return softmax(self.weights[name].scores(atoms).astype(np.float64))

    def choose(self, name: str, atoms: Atoms, sizes: Array) -> tuple[Array, Array]:
        """The best row of each group, and its probability. A ranker that saw no example takes the first."""
        weights = self.weights.get(name)
        scores = weights.scores(atoms)[:, 0].astype(np.float64) if weights else np.zeros(sizes.sum())
        best = group_argmax(scores, sizes)
        return best, group_softmax(scores, sizes)[best]


@dataclass
class TrainingSet:
    """What a stage trains on: the gold relations of a part of a view.

    Where a position is `included`, a candidate that starts there and is not gold is known to be wrong.
    """

    model: Model
    view: View
    gold: list[Draft]
    included: Array
    prior: Model | None = None
    skipped: Counter[str] = field(default_factory=Counter)

    def learner(self, name: str, **options: Any) -> Learner:
        settings = self.model.settings
        options.setdefault("perceptron", settings.learner == "perceptron")
        prior = self.prior.weights.get(name) if self.prior else None
        seniority = self.prior.tables.words_seen / self.view.words.size if self.prior else 0.0
        return Learner(seed=settings.seed, prior=prior, seniority=seniority, **options)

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
            self.model.weights[name] = learner.ranker(templates, atoms.select(rows), sizes, is_right[rows])
        return len(reachable)
