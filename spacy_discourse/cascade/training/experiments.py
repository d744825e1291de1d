"""The paper's experiments, on any corpus. Each trains on one set of documents and reports on another."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from spacy.language import Language

from ...core.document import Document
from ...core.tables import Cell, Table, percent
from ...evaluation.discourse.summary import Measure, normalize, summarize
from ..draft import Draft, sentences_of, to_records
from ..given_arguments import set_senses
from ..model import Model
from ..parser import find_relations
from ..reading import read_view
from ..settings import CHOICES, CascadeSettings
from ..stages import (
    arg1_locator,
    connective_classifier,
    explicit_arguments,
    explicit_sense,
    nonexplicit_arguments,
)
from ..syntax.words import Words
from .corpus import corpus_docs, gold_drafts, has_benepar, has_parser
from .trainer import Training

_HEADLINE = ("conn", "conn_sense", "exp_full", "non_full", "all_args", "all_full")
_DISTANCES = range(6)


@dataclass
class Setup:
    train: Sequence[Document]
    dev: Sequence[Document]
    nlp: Language
    syntax: str
    settings: CascadeSettings
    gold_tokens: bool = False


class Trial:
    """A trained model, and the documents to try it on."""

    def __init__(self, setup: Setup) -> None:
        train, dev = (
            corpus_docs(part, setup.syntax, setup.nlp, setup.gold_tokens) for part in (setup.train, setup.dev)
        )
        self.training = Training(train, setup.train, setup.syntax, setup.settings, setup.nlp.lang or "xx")
        self.model = self.training.run(show_progress=True)
        self.view = read_view(self.model, Words(dev, self.model.classes))
        self.gold = gold_drafts(self.view.words, setup.dev, setup.settings, Counter())
        self._dev = setup.dev

    def figures(self, model: Model, names: Sequence[str] = _HEADLINE) -> list[Cell]:
        """The whole parser's F1 against all gold relations."""
        found = to_records(self.view.words, find_relations(model, self.view))
        summary = summarize(
            self._dev, [replace(d, relations=r) for d, r in zip(self._dev, found, strict=True)]
        )
        return [summary[name] for name in names]

    def f1(self, gold: list[Draft], found: list[Draft], *parts: str, sense: bool = False) -> float | None:
        """Where a stage was given the gold relations to complete, this is its accuracy."""
        sides = zip(
            self._dev, to_records(self.view.words, gold), to_records(self.view.words, found), strict=True
        )
        counts = Measure(parts, sense).count(
            (normalize(d.text, one), normalize(d.text, other)) for d, one, other in sides
        )
        return percent(2 * counts.right, counts.gold + counts.system)

    def distances(self, drafts: list[Draft]) -> np.ndarray:
        first, second = sentences_of(self.view, drafts)
        return second - first

    def located(self, drafts: list[Draft]) -> list[Draft]:
        """Copies with Arg1's whole sentence as Arg1, as the locator leaves them."""
        edges = self.view.sentences.edges.tolist()
        first, _ = sentences_of(self.view, drafts)
        return [
            replace(d, arg1=((edges[s], edges[s + 1]),)) for d, s in zip(drafts, first.tolist(), strict=True)
        ]

    def locate(self, model: Model) -> tuple[list[Draft], list[Draft]]:
        """The gold sentence of each gold connective's Arg1, and the one that the model finds."""
        gold = self.located([draft for draft in self.gold if draft.connective])
        return gold, arg1_locator.predict(model, self.view, [Draft(d.type, (), d.connective) for d in gold])


def stages(setup: Setup) -> list[Table]:
    """Every stage's accuracy with and without error propagation."""
    trial = Trial(setup)
    model, view, gold = trial.model, trial.view, trial.gold
    found = find_relations(model, view)
    located = trial.located(gold)
    explicit = explicit_arguments.predict(model, view, [replace(d, arg2=()) for d in located if d.connective])
    rough = [_with_whole_arg2(trial, draft) for draft in located if not draft.connective]
    with_arguments = explicit + nonexplicit_arguments.predict(model, view, rough)
    with_senses = [replace(draft, senses=()) for draft in gold]
    set_senses(model, view, with_senses)

    def row(
        name: str, alone: list[Draft], keep: Callable[[Draft, int], bool], *parts: str, sense: bool = False
    ) -> list[Cell]:
        wanted, alone, chained = (
            list(compress(drafts, map(keep, drafts, trial.distances(drafts))))
            for drafts in (gold, alone, found)
        )
        return [
            name,
            len(wanted),
            *(trial.f1(wanted, side, *parts, sense=sense) for side in (alone, chained)),
        ]

    wanted, alone = trial.locate(model)
    chained = trial.located([draft for draft in found if draft.connective])
    rows: list[list[Cell]] = [
        row("Connectives", found, lambda d, _: bool(d.connective), "connective"),
        [
            "Arg1 sentence",
            len(wanted),
            *(trial.f1(wanted, side, "connective", "arg1") for side in (alone, chained)),
        ],
        row(
            "Same-sentence Arg1 and Arg2",
            with_arguments,
            lambda d, far: bool(d.connective) and not far,
            "arg1",
            "arg2",
        ),
        row(
            "Previous-sentence Arg1",
            with_arguments,
            lambda d, far: bool(d.connective and far),
            "connective",
            "arg1",
        ),
        row(
            "Previous-sentence Arg2",
            with_arguments,
            lambda d, far: bool(d.connective and far),
            "connective",
            "arg2",
        ),
        row("Explicit sense", with_senses, lambda d, _: bool(d.connective), "arg1", "arg2", sense=True),
        row("Non-explicit sense", with_senses, lambda d, _: not d.connective, "arg1", "arg2", sense=True),
        row("Non-explicit Arg1", with_arguments, lambda d, _: not d.connective, "arg1"),
        row("Non-explicit Arg2", with_arguments, lambda d, _: not d.connective, "arg2"),
    ]
    header = ["Stage", "Gold", "Given gold input", "With error propagation"]
    return [
        Table(header, rows, "Each stage: exact-match accuracy alone, and F1 in the cascade (%)", digits=1)
    ]


def locators(setup: Setup) -> list[Table]:
    """Tables 5 and 6: the sentence locators, and their results by distance."""
    trial = Trial(setup)
    results: list[list[Cell]] = []
    by_distance: list[list[Cell]] = []
    for name in CHOICES["locator"]:
        model = trial.training.variant(arg1_locator.train, locator=name)
        gold, found = trial.locate(model)
        wanted, given = trial.distances(gold), trial.distances(found)
        figures = trial.figures(model, ("exp_arg1", "exp_arg2", "exp_args", "exp_full"))
        results.append([name, percent(int((wanted == given).sum()), len(gold)), *figures])
        by_distance.append(
            [name, *(f"{(given == n).sum()} ({((given == n) & (wanted == n)).sum()})" for n in _DISTANCES)]
        )
    by_distance.append(["gold", *(str((wanted == n).sum()) for n in _DISTANCES)])
    header = ["Locator", "Accuracy", "Arg1", "Arg2", "Arg1/2", "Sense"]
    return [
        Table(
            header,
            results,
            "Locators: accuracy on gold connectives, and explicit F1 in the cascade (%)",
            digits=1,
        ),
        Table(
            ["Locator", *map(str, _DISTANCES)], by_distance, "Predictions at each distance (of them right)"
        ),
    ]


def learners(setup: Setup) -> list[Table]:
    """Table 9: the perceptron against MaxEnt."""
    trial = Trial(setup)
    rows = []
    for stage, name, setting in (
        (explicit_sense, "Explicit sense", "sense_learner"),
        (connective_classifier, "Connectives", "learner"),
    ):
        for learner in ("perceptron", "maxent"):
            rows.append(
                [
                    f"{name}: {learner}",
                    *trial.figures(trial.training.variant(stage.train, **{setting: learner})),
                ]
            )
    return [_headline_table("Learner", rows, "One stage's learner changed")]


def none_class(setup: Setup) -> list[Table]:
    """Section 7: non-explicit senses with and without the None class."""
    trial = Trial(setup)
    rows = [
        [name, *trial.figures(trial.training.variant(trial.training.train_nonexplicit, none_class=has_none))]
        for name, has_none in (("with", True), ("without", False))
    ]
    return [_headline_table("None class", rows, "May adjacent sentences have no relation")]


def syntaxes(setup: Setup) -> list[Table]:
    """Trees against dependencies against no syntax, as far as the corpus and the pipeline have them."""
    both = [*setup.train, *setup.dev]
    available = {
        "benepar": has_benepar(setup.nlp) or all(document.constituents for document in both),
        "ud": all(document.heads for document in both),
        "dependency": has_parser(setup.nlp),
        "none": True,
    }
    # Trees come with their corpus's tokens and sentences, so for a fair contest the others get them too.
    gold_tokens = setup.gold_tokens or all(document.tokens and document.sentence_starts for document in both)
    trials = (
        (name, Trial(replace(setup, syntax=name, gold_tokens=gold_tokens)))
        for name in available
        if available[name]
    )
    rows = [[name, *trial.figures(trial.model)] for name, trial in trials]
    return [
        _headline_table(
            "Syntax", rows, "On the corpus's tokens and sentences" if gold_tokens else "On raw text"
        )
    ]


EXPERIMENTS = {
    "stages": stages,
    "locators": locators,
    "learners": learners,
    "none-class": none_class,
    "syntax": syntaxes,
}


def _with_whole_arg2(trial: Trial, draft: Draft) -> Draft:
    sentences = trial.view.sentences
    return replace(draft, arg2=((draft.anchor, int(sentences.edges[sentences.of[draft.anchor] + 1])),))


def _headline_table(heading: str, rows: Sequence[Sequence[Cell]], title: str) -> Table:
    return Table([heading, *_HEADLINE], rows, f"{title}: F1 (%)", digits=1)
