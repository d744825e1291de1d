"""The cascade's stages as components. What each reads and writes is in its module under `stages`."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..cascade.draft import Draft, to_drafts, to_ranges, to_records
from ..cascade.model import Model
from ..cascade.stages import connective_classifier, connective_matcher
from ..cascade.syntax.view import View
from ..core.errors import DiscourseError
from ..core.records import Record, as_offsets
from ..core.relation import get_records
from .cascade import EXPLICIT_SENSES, NONEXPLICIT_SENSES, CascadePipe

RELATION_STAGES = (
    "arg1_locator",
    "explicit_arguments",
    "explicit_sense",
    "nonexplicit_sense",
    "nonexplicit_arguments",
)
_SENSE_CLASSIFIERS = {"explicit_sense": EXPLICIT_SENSES, "nonexplicit_sense": NONEXPLICIT_SENSES}
Stage = Callable[[Model, View, list[Draft]], list[Draft]]


class ConnectiveMatcher(CascadePipe):
    """Sets `doc._.discourse_candidates`: one or two [start, end] in characters for each candidate."""

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        found: list[list[Record]] = [[] for _ in docs]
        for numbers, model, words in self._runner().groups(docs):
            candidates = connective_matcher.as_ranges(connective_matcher.predict(model, words))
            drafts = (Draft("Explicit", connective=connective) for connective in candidates)
            for number, records in zip(numbers, to_records(words, drafts), strict=True):
                found[number] = records
        return found

    def _store(self, docs: Sequence[Doc], predictions: Sequence[Sequence[Record]]) -> None:
        for doc, records in zip(docs, predictions, strict=True):
            doc._.discourse_candidates = [list(map(list, record.connective)) for record in records]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return {}


class ConnectiveClassifier(CascadePipe):
    """Replaces `doc._.discourse_relations` with one relation for each candidate that is a connective."""

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        if any(doc._.discourse_candidates is None for doc in docs):
            raise DiscourseError(
                f'{self.name} needs candidates: put nlp.add_pipe("discourse_connective_matcher") before it'
            )
        return self._runner().run(docs, _classify_candidates)


class RelationStage(CascadePipe):
    """Fills in or adds to `doc._.discourse_relations`, and passes on what is not its business."""

    def __init__(self, stage: str, *args: Any, **shared: Any) -> None:
        super().__init__(*args, **shared)
        self._stage: Stage = import_module(f"..cascade.stages.{stage}", __package__).predict
        self._sense_classifiers = _SENSE_CLASSIFIERS.get(stage, ())

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        return self._runner().run(docs, self._step)

    def _step(self, model: Model, view: View) -> list[Draft]:
        drafts = []
        for number, doc in enumerate(view.words.docs):
            drafts += to_drafts(view.words, number, get_records(doc) or [])
        if not all(draft.connective or draft.arg1 or draft.arg2 for draft in drafts):
            raise DiscourseError(f"{self.name} was given a relation that covers no words")
        return self._stage(model, view, drafts)


def _classify_candidates(model: Model, view: View) -> list[Draft]:
    connectives = []
    for number, doc in enumerate(view.words.docs):
        connectives += to_ranges(view.words, number, list(map(as_offsets, doc._.discourse_candidates)))
    return connective_classifier.predict(
        model, view, connective_matcher.as_spans(sorted(filter(None, connectives)))
    )
