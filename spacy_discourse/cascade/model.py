"""What the cascade has learned for one kind of syntax, and how stages add to it."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, TypedDict, TypeVar

import numpy as np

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
FEATURE_VERSION = 2
NONE = "None"
# Version 1 did not count its training text. Its bundled weights had about this much.
_WORDS_OF_VERSION1 = 130_000

T = TypeVar("T")


class Tables(TypedDict, total=False):
    """What a model knows besides its weights. It is stored as JSON."""

    word_lists: dict[str, Any]  # Version 1 stored none.
    dictionary: dict[str, list[str]]  # Each connective, with its `Traits`.
    types: list[str]
    labels: list[str]  # The dependency labels seen in training.
    has_tags: bool
    words_seen: int
    thresholds: dict[str, float]  # In place of a stage's own, by relation type or classifier.
    connective_inside: list[str]  # The types whose connective is part of Arg2.
    arg2_openers: list[int]  # The hashes of words like the "if" of "if … then".
    role_depths: dict[str, int]
    clusters: list[list[int]]  # Word hashes, and each one's cluster.
    calibration: dict[str, tuple[float, float]]


@dataclass(eq=False)
class Model:
    syntax: str
    settings: CascadeSettings
    weights: dict[str, LinearWeights] = field(default_factory=dict)
    tables: Tables = field(default_factory=Tables)
    has_own_connectives: bool = False
    _compiled: dict[object, Any] = field(default_factory=dict, repr=False)

    def compiled(self, build: Callable[[Any], T], table: Any) -> T:
        """A table in the form that is quick to use, built once."""
        if build not in self._compiled:
            self._compiled[build] = build(table)
        return self._compiled[build]

    @property
    def classes(self) -> WordClasses:
        return self.compiled(_word_classes, self.tables.get("word_lists"))

    @property
    def words_seen(self) -> int:
        return self.tables.get("words_seen", _WORDS_OF_VERSION1)

    def threshold(self, name: str, default: float) -> float:
        return self.tables.get("thresholds", {}).get(name, default)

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
        seniority = self.prior.words_seen / self.view.words.size if self.prior else 0.0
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
            self.model.weights[name] = learner.ranker(templates, select(atoms, rows), sizes, is_right[rows])
        return len(reachable)


def _word_classes(stored: dict[str, Any] | None) -> WordClasses:
    version1 = files("spacy_discourse.lang.en") / "wordlists_version1.json"
    return WordClasses(stored or json.loads(version1.read_bytes()))


def select(atoms: Atoms, rows: Array) -> dict[str, Array]:
    return {name: atom.take(rows, axis=-1) for name, atom in atoms.items()}
