"""Training the whole cascade for one kind of syntax."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from spacy.tokens import Doc
from tqdm import tqdm

from ..document import Document
from ..errors import DiscourseError
from ..linear.arrays import Array
from ..scoring.summary import judge
from ..stages import (
    arg1_locator,
    confidence,
    connective_classifier,
    connective_matcher,
    edges,
    explicit_arguments,
    explicit_sense,
    nonexplicit_arguments,
    nonexplicit_sense,
)
from ..stages.draft import Draft, to_drafts, to_records
from ..stages.model import Lesson, Model
from ..stages.settings import Settings
from ..syntax.clusters import induce_clusters
from ..syntax.words import Words, plain_label
from .chain import find_explicit, find_nonexplicit
from .reading_lessons import FOLDS, folds, train_view


@dataclass
class Training:
    """`docs` are the texts of `corpus` as the pipeline gives them to the parser."""

    docs: Sequence[Doc]
    corpus: Sequence[Document]
    syntax: str
    settings: Settings
    language: str
    prior: Model | None = None
    paragraphs: str = "auto"
    show_progress: bool = False

    def run(self) -> tuple[Model, Counter[str]]:
        """The model, and how many relations each stage could not learn from, by reason."""
        words, self._skipped = Words(self.docs, self.paragraphs), Counter[str]()
        self._gold = gold_drafts(words, self.corpus, self.settings, self._skipped)
        if not self._gold:
            raise DiscourseError("the training data has no gold discourse relations to learn from")
        model = self._start(words)
        with tqdm(
            desc=f"training ({self.syntax})",
            total=2 * FOLDS + 3,
            disable=None if self.show_progress else True,
        ) as self._bar:
            self._view = view = train_view(model, words, self.corpus, self._gold, self.prior)
            self._bar.update()
            explicit = self._cross_validate(model, _train_explicit, lambda fold: find_explicit(fold, view))
            others = self._cross_validate(
                model,
                lambda lesson: _train_nonexplicit(lesson, explicit),
                lambda fold: [
                    draft for draft in find_nonexplicit(fold, view, explicit) if not draft.connective
                ],
            )
        if folds(words):
            model.tables["calibration"] = self._curves(explicit + others)
        elif self.prior:
            model.tables["calibration"] = self.prior.tables.get("calibration", {})
        return model, self._skipped

    def _start(self, words: Words) -> Model:
        model = Model(self.syntax, self.settings)
        entries = connective_matcher.learn_entries(words, self._gold, self.language)
        types = {draft.type for draft in self._gold}
        labels = {plain_label(token.dep_) for doc in self.docs for token in doc} - {""}
        if self.prior:
            model.weights, model.tables = dict(self.prior.weights), dict(self.prior.tables)
            model.tables.pop("calibration", None)
            entries |= self.prior.tables["dictionary"]
            types.update(self.prior.tables["types"])
            labels.update(self.prior.tables["labels"])
        model.tables |= {
            "dictionary": entries,
            "types": sorted(types),
            "labels": sorted(labels),
            "connective_inside": edges.types_with_connective_inside(self._gold),
            "has_tags": bool(words.given_tag.any()),
        }
        if self.settings.features == "paper":
            model.tables.setdefault(
                "clusters", [row.tolist() for row in induce_clusters(words, self.settings.seed)]
            )
        return model

    def _cross_validate(
        self, model: Model, train: Callable[[Lesson], None], find: Callable[[Model], list[Draft]]
    ) -> list[Draft]:
        """Train some stages of `model`. Return what they find in documents that they were not trained on."""
        self._fold_models = getattr(self, "_fold_models", None) or [
            replace(model, weights=dict(model.weights)) for _ in folds(self._view.words)
        ]
        found = []
        for fold, held_out in zip(self._fold_models, folds(self._view.words), strict=True):
            train(self._lesson(fold, ~held_out, Counter()))
            found += [draft for draft in find(fold) if held_out[draft.anchor]]
            self._bar.update()
        train(self._lesson(model, np.ones(self._view.words.size, dtype=bool), self._skipped))
        self._bar.update(1 + FOLDS - len(self._fold_models))
        return found if self._fold_models else find(model)

    def _lesson(self, model: Model, included: Array, skipped: Counter[str]) -> Lesson:
        gold = [draft for draft in self._gold if included[draft.anchor]]
        return Lesson(model, self._view, gold, included, self.prior, skipped)

    def _curves(self, held_out: list[Draft]) -> dict[str, tuple[float, float]]:
        words = self._view.words
        held_out = sorted(held_out, key=lambda draft: words.doc[draft.anchor])
        verdicts = (
            judge(document.text, document.relations, records)
            for document, records in zip(self.corpus, to_records(words, held_out), strict=True)
        )
        return confidence.learn_curves(self._view, held_out, list(chain.from_iterable(verdicts)))


def report_skipped(syntax: str, corpus: Sequence[Document], skipped: Counter[str]) -> None:
    total = sum(len(document.relations) for document in corpus)
    print(f"syntax {syntax}: of {total:,} relations, a stage or more skipped", file=sys.stderr)
    for reason, count in skipped.most_common() or [("relations", 0)]:
        print(f"  {count:6,} {reason}", file=sys.stderr)


def gold_drafts(
    words: Words, corpus: Sequence[Document], settings: Settings, skipped: Counter[str]
) -> list[Draft]:
    """The relations that the cascade can represent. The others are counted in `skipped`."""
    gold = []
    for number, document in enumerate(corpus):
        for draft in to_drafts(words, number, document.relations):
            if draft.type == "AltLexC":  # A construction, not a phrase, but it is found in the same way.
                draft.type = "AltLex"
            if flaw := _flaw(words, draft, settings):
                skipped[flaw] += 1
            else:
                gold.append(draft)
    return gold


def _flaw(words: Words, draft: Draft, settings: Settings) -> str | None:
    count = words.words_before
    if draft.type == "NoRel" or draft.senses == ("NoRel",):
        return "NoRel marks"
    if draft.type in ("Explicit", "AltLex") and not draft.connective:
        return "relations that lack their connective"
    if not all(any(count[end] > count[start] for start, end in part) for part in (draft.arg1, draft.arg2)):
        return "relations with an empty argument"
    if any(a < d and c < b for a, b in draft.arg1 for c, d in draft.arg2):
        return "relations whose arguments overlap"
    if settings.coverage == "paper" and draft.type not in ("Explicit", "Implicit", "EntRel"):
        return "relations of a type that the paper leaves out"
    return None


def _train_explicit(lesson: Lesson) -> None:
    for stage in (connective_classifier, arg1_locator, explicit_arguments, explicit_sense):
        stage.train(lesson)


def _train_nonexplicit(lesson: Lesson, explicit: list[Draft]) -> None:
    nonexplicit_sense.train(lesson, explicit)
    nonexplicit_arguments.train(lesson)
