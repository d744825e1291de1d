"""Training the whole cascade for one kind of syntax."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from spacy.attrs import DEP
from spacy.tokens import Doc
from tqdm import tqdm

from ...core.document import Document, without_probabilities
from ...core.errors import DiscourseError
from ...core.relation_types import PHRASAL
from ...evaluation.discourse.overlap import judge
from ...lang.en.wordlists import MODIFIERS, WORD_LISTS
from ...lang.rules import RULES_VERSION
from .. import confidence
from ..arguments import trimming
from ..dictionary import learn_arg2_openers
from ..draft import Draft, to_records
from ..linear.arrays import Array
from ..model import EXACT, OVERLAP, Model, Tables, TrainingSet
from ..parser import find_explicit, find_nonexplicit
from ..reading import read_view
from ..settings import CascadeSettings
from ..stages import (
    arg1_locator,
    connective_classifier,
    connective_matcher,
    explicit_arguments,
    explicit_sense,
    nonexplicit_arguments,
    nonexplicit_sense,
)
from ..syntax.words import Words, plain_label
from .corpus import Labelled, gold_drafts
from .view_training import folds, induce_clusters, train_view


class Training:
    """`docs` are the texts of `corpus` as the pipeline gives them to the parser.

    `silver` is the same for model-labelled texts. Every stage learns from those first, and then moves a
    little way toward `corpus`, as it does from a `prior`.
    """

    def __init__(
        self,
        docs: Sequence[Doc],
        corpus: Sequence[Document],
        syntax: str,
        settings: CascadeSettings,
        language: str,
        prior: Model | None = None,
        paragraphs: str = "auto",
        silver: tuple[Sequence[Doc], Sequence[Document]] | None = None,
    ) -> None:
        corpus = list(map(without_probabilities, corpus))
        self._corpus, self.prior = corpus, prior
        tables = replace(prior.tables) if prior else _new_tables(corpus, settings, language)
        self.model = Model(syntax, settings, dict(prior.weights) if prior else {}, tables)
        self._words = Words(docs, self.model.classes, paragraphs)
        self._folds = folds(self._words)
        # How many relations some stage could not learn from, by reason.
        self.skipped = Counter[str]()
        self._gold = gold_drafts(self._words, corpus, settings, self.skipped)
        if not self._gold:
            raise DiscourseError("the training data has no gold discourse relations to learn from")
        self._labelled, self._silver = Labelled(self._words, corpus, self._gold), None
        if silver and silver[0]:
            words = Words(silver[0], self.model.classes, paragraphs)
            self._silver = Labelled(words, silver[1], gold_drafts(words, silver[1], settings, Counter()))
        self._learn_tables(language)

    def run(self, show_progress: bool = False) -> Model:
        model, calibration = self.model, self.model.tables.calibration
        model.tables.calibration = {}
        steps = 1 + 2 * (len(self._folds) + 1)
        with tqdm(
            desc=f"training {model.syntax}", total=steps, disable=None if show_progress else True
        ) as bar:
            self._view = view = train_view(model, self._labelled, self._silver, self.prior)
            if self._silver:
                self._learn_from_silver(self._silver)
            bar.update()
            fold_models = [replace(model, weights=dict(model.weights)) for _ in self._folds]
            self._explicit = self._cross_validate(
                fold_models, _train_explicit, lambda m: find_explicit(m, view), bar
            )
            others = self._cross_validate(fold_models, self.train_nonexplicit, self._find_others, bar)
        model.tables.words_seen = self._words.size + (self.prior.tables.words_seen if self.prior else 0)
        model.tables.calibration = self._curves(self._explicit + others) if self._folds else calibration
        return model

    def variant(self, train: Callable[[TrainingSet], None], **settings: Any) -> Model:
        """After `run`: the model with other settings, and with the stages that they bear on trained again."""
        model = replace(
            self.model, settings=replace(self.model.settings, **settings), weights=dict(self.model.weights)
        )
        train(self._training_set(model, self._words.is_token, Counter()))
        return model

    def train_nonexplicit(self, data: TrainingSet) -> None:
        nonexplicit_sense.train(data, self._explicit)
        nonexplicit_arguments.train(data)

    def _learn_from_silver(self, silver: Labelled) -> None:
        model, view = self.model, read_view(self.model, silver.words)
        data = TrainingSet(model, view, silver.gold, silver.is_decided, self.prior)
        _train_explicit(data)
        nonexplicit_sense.train(data, find_explicit(model, view))
        nonexplicit_arguments.train(data)
        seen = silver.words.size + (self.prior.tables.words_seen if self.prior else 0)
        self.prior = replace(
            model, weights=dict(model.weights), tables=replace(model.tables, words_seen=seen)
        )

    def _find_others(self, model: Model) -> list[Draft]:
        return [
            draft for draft in find_nonexplicit(model, self._view, self._explicit) if not draft.connective
        ]

    def _learn_tables(self, language: str) -> None:
        model, words, tables = self.model, self._words, self.model.tables
        tables.dictionary = connective_matcher.learn_entries(model, words, self._gold, language)
        types = {draft.type for draft in self._gold + (self._silver.gold if self._silver else [])}
        tables.types = sorted({*types, *tables.types})
        if model.syntax in ("dependency", "ud"):
            labels = {doc.vocab.strings[key] for doc in words.docs for key in set(doc.to_array(DEP).tolist())}
            tables.labels = sorted({*map(plain_label, labels), *tables.labels} - {""})
        openers = learn_arg2_openers(words, self._gold, tables.dictionary)
        tables.arg2_openers = sorted({*openers, *tables.arg2_openers})
        tables.connective_inside = trimming.types_with_connective_inside(self._gold)
        tables.has_tags = bool(words.given_tag.any())
        if model.settings.features == "paper" and not tables.clusters:
            tables.clusters = [row.tolist() for row in induce_clusters(words, model.settings.seed)]

    def _cross_validate(
        self,
        fold_models: list[Model],
        train: Callable[[TrainingSet], None],
        find: Callable[[Model], list[Draft]],
        bar: tqdm,
    ) -> list[Draft]:
        """Train some stages. Return what they find in documents that they were not trained on."""
        found = []
        for model, held_out in zip(fold_models, self._folds, strict=True):
            train(self._training_set(model, ~held_out, Counter()))
            found += [draft for draft in find(model) if held_out[draft.anchor]]
            bar.update()
        train(self._training_set(self.model, self._words.is_token, self.skipped))
        bar.update()
        return found if fold_models else find(self.model)

    def _training_set(self, model: Model, included: Array, skipped: Counter[str]) -> TrainingSet:
        gold = [draft for draft in self._gold if included[draft.anchor]]
        return TrainingSet(model, self._view, gold, included & self._labelled.is_decided, self.prior, skipped)

    def _curves(self, held_out: list[Draft]) -> dict[str, tuple[float, float]]:
        """An undecided place proves nothing wrong. A text that is mostly so is made of easy examples."""
        doc, is_decided = self._words.doc, self._labelled.is_decided
        is_real = 2 * np.bincount(doc, is_decided) > np.bincount(doc, self._words.is_token)
        held_out = [draft for draft in held_out if is_decided[draft.anchor] and is_real[doc[draft.anchor]]]
        held_out.sort(key=lambda draft: doc[draft.anchor])
        verdicts = (
            judge(document.text, document.relations, records)
            for document, records in zip(self._corpus, to_records(self._words, held_out), strict=True)
        )
        return confidence.learn_curves(self._view, held_out, list(chain.from_iterable(verdicts)))


def _new_tables(corpus: Sequence[Document], settings: CascadeSettings, language: str) -> Tables:
    """An English corpus with Phrasal relations follows our guide, and gets its signals and rules."""
    is_full = settings.features == "full"
    has_phrasal = any(record.type == PHRASAL for document in corpus for record in document.relations)
    follows_guide = is_full and has_phrasal and language == "en"
    return Tables(
        WORD_LISTS,
        measure=OVERLAP if is_full else EXACT,
        modifiers=MODIFIERS if follows_guide else {},
        rules_version=RULES_VERSION if follows_guide else 0,
    )


def _train_explicit(data: TrainingSet) -> None:
    for stage in (connective_classifier, arg1_locator, explicit_arguments, explicit_sense):
        stage.train(data)
