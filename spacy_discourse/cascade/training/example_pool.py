"""The examples that spaCy has shown to the parser, and the cascade that is fitted to them."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc
from spacy.training import Example

from ...core.conversion import from_doc
from ...core.document import Document
from ...core.errors import DiscourseError
from ...core.relation import get_records
from ...evaluation.discourse.summary import judge, true_relations
from ..parser import Runner, find_relations
from ..reading import choose_syntax
from ..settings import CascadeSettings
from ..storage import CascadeWeights, Scheme
from ..syntax.benepar import read_trees
from ..syntax.words import plain_label
from .corpus import skipped_report
from .trainer import Training

KEEP_GOLD = (
    "Set doc._.discourse_relations, save with DocBin(store_user_data=True), and leave the corpus's "
    "gold_preproc, max_length and augmenter off: they drop relations"
)
NO_GOLD = f"the training data has no gold discourse relations. {KEEP_GOLD}"

Annotate = Callable[[Iterable[Doc]], Iterable[Doc]]


@dataclass
class _Entry:
    gold: Document
    given: Doc
    annotated: Doc | None = None
    errors: int | None = None  # Under the present weights.


class ExamplePool:
    """`start` is the weights to go on from, or the settings for training from scratch.

    `scheme` names what is fitted, and `annotate` runs the components that stand before the parser.
    """

    def __init__(
        self,
        start: Scheme | CascadeSettings,
        syntax: str,
        language: str,
        paragraphs: str,
        scheme: str,
        annotate: Annotate = iter,
    ) -> None:
        self._start, self._syntax, self._language, self._paragraphs = start, syntax, language, paragraphs
        self._scheme, self._annotate = scheme, annotate
        self._entries: dict[tuple[object, ...], _Entry] = {}
        self._fitted = start if isinstance(start, Scheme) else None
        self._has_new_syntax = False
        self.has_new_examples = False
        self.has_parse = False

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, examples: Iterable[Example]) -> int:
        """Returns how many of them are new."""
        before = len(self)
        for example in examples:
            if (key := _key(example)) not in self._entries:
                if example.text.rstrip() != (text := example.reference.text).rstrip():
                    raise DiscourseError(f"an example's two Docs differ in their text: {text[:40]!r}")
                self._entries[key] = _Entry(from_doc(example.reference), _light_copy(example.predicted))
                self.has_new_examples = True
        return len(self) - before

    def has_relations(self) -> bool:
        return any(entry.gold.relations for entry in self._entries.values())

    def outdate_syntax(self) -> None:
        """The components before the parser have changed, so the next fit needs their new output."""
        self._has_new_syntax = True

    def errors(self, examples: Iterable[Example]) -> int:
        """The relations that the weights fitted so far miss, and those that they get wrong."""
        entries = [self._entries[_key(example)] for example in examples]
        if not self._fitted:
            return sum(len(true_relations(entry.gold.relations)) for entry in entries)
        if unscored := [entry for entry in entries if entry.errors is None]:
            runner = Runner(self._fitted, self._syntax, self._paragraphs)
            for entry, found in zip(unscored, runner.run(self._docs(unscored), find_relations), strict=True):
                gold = true_relations(entry.gold.relations)
                entry.errors = len(gold) + len(found) - 2 * sum(judge(entry.gold.text, gold, found))
        return sum(entry.errors or 0 for entry in entries)

    def fit_if_changed(self) -> CascadeWeights | None:
        if not (self.has_new_examples or self._has_new_syntax):
            return None
        if not self.has_relations():
            if self._fitted:
                return None
            raise DiscourseError(NO_GOLD)
        # In an order of their own, so that neither shuffling nor batching changes the weights.
        entries = sorted(self._entries.values(), key=lambda e: (e.gold.text, str(e.gold.relations)))
        for entry in entries:
            entry.errors, entry.annotated = None, None if self._has_new_syntax else entry.annotated
        weights = self._fit(self._docs(entries), [entry.gold for entry in entries])
        self._fitted = weights.scheme()
        self.has_new_examples = self._has_new_syntax = False
        return weights

    def _fit(self, docs: Sequence[Doc], corpus: Sequence[Document]) -> CascadeWeights:
        sample = max(docs, key=len)
        self.has_parse = sample.has_annotation("DEP")
        if isinstance(self._start, Scheme):
            prior = self._start.model(choose_syntax(sample, self._syntax, self._start.labels))
            syntax, settings = prior.syntax, prior.settings
        else:
            prior, syntax, settings = None, self._best_syntax(sample), self._start
        training = Training(docs, corpus, syntax, settings, self._language, prior, self._paragraphs)
        model = training.run(show_progress=True)
        if self.has_new_examples:
            level = logging.WARNING if training.skipped else logging.INFO
            logging.getLogger(__name__).log(level, skipped_report(syntax, corpus, training.skipped))
        return CascadeWeights.from_models([model], self._language, self._scheme)

    def _docs(self, entries: Sequence[_Entry]) -> list[Doc]:
        """The entries' Docs as the parser will meet them at run time."""
        bare = [entry for entry in entries if entry.annotated is None]
        for entry, doc in zip(bare, self._annotate(entry.given.copy() for entry in bare), strict=True):
            entry.annotated = _light_copy(doc)
        return [entry.annotated or entry.given for entry in entries]

    def _best_syntax(self, doc: Doc) -> str:
        """The best syntax that the Doc has, within what the config asks for."""
        labels = {plain_label(token.dep_) for token in doc}
        return choose_syntax(doc, self._syntax, {"benepar": (), "dependency": labels, "none": ()})


def is_annotated(example: Example) -> bool:
    """An empty list of relations is annotation, and None is its absence."""
    return len(example.predicted) > 0 and example.reference._.discourse_data is not None


def _key(example: Example) -> tuple[object, ...]:
    return (example.reference.text, *(get_records(example.reference) or ()))


def _light_copy(doc: Doc) -> Doc:
    copy = Doc(doc.vocab).from_bytes(doc.to_bytes(exclude=["tensor", "user_data"]))
    copy._.discourse_trees = read_trees(doc)
    return copy
