"""The cascade's stages as components. What each reads and writes is in its module under `stages`."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Doc
from spacy.training import Example

from ..cascade.draft import Draft, as_ranges, as_spans, to_drafts, to_ranges, to_records
from ..cascade.model import Model
from ..cascade.stages import (
    arg1_locator,
    connective_classifier,
    connective_matcher,
    explicit_arguments,
    explicit_sense,
    nonexplicit_arguments,
    nonexplicit_sense,
)
from ..cascade.syntax.view import View
from ..core.errors import DiscourseError
from ..core.records import Record, as_offsets
from ..core.relation import get_records
from ..core.relation_types import EXPLICIT
from .cascade import EXPLICIT_SENSES, NONEXPLICIT_SENSES, CascadePipe


class ConnectiveMatcher(CascadePipe):
    """Sets `doc._.discourse_candidates`: one or two [start, end] in characters for each candidate.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> matcher = nlp.add_pipe("discourse_connective_matcher")
    >>> nlp("We left because it rained")._.discourse_candidates
    [[[8, 15]]]
    """

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        found: list[list[Record]] = [[] for _ in docs]
        for numbers, model, words in self._runner().groups(docs):
            candidates = as_ranges(connective_matcher.predict(model, words))
            drafts = (Draft(EXPLICIT, connective=connective) for connective in candidates)
            for number, records in zip(numbers, to_records(words, drafts), strict=True):
                found[number] = records
        return found

    def _store(self, docs: Sequence[Doc], predictions: Sequence[Sequence[Record]]) -> None:
        for doc, records in zip(docs, predictions, strict=True):
            doc._.discourse_candidates = [list(map(list, record.connective)) for record in records]

    def score(self, examples: Iterable[Example], **kwargs: object) -> dict[str, float | dict[str, float]]:
        return {}


class ConnectiveClassifier(CascadePipe):
    """Replaces `doc._.discourse_relations` with one relation for each candidate that is a connective.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> stages = [nlp.add_pipe(f"discourse_connective_{name}") for name in ("matcher", "classifier")]
    >>> [r.connective.text for r in nlp("Salt and oil ran out, so we left.")._.discourse_relations]
    ['so']
    """

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        if any(doc._.discourse_candidates is None for doc in docs):
            raise DiscourseError(
                f'{self.name} needs candidates: put nlp.add_pipe("discourse_connective_matcher") before it'
            )
        return self._runner().run(docs, _classify_candidates, is_last=False)


class RelationStage(CascadePipe):
    """Fills in or adds to `doc._.discourse_relations`, and passes on what is not its business."""

    _is_last = False

    @staticmethod
    def _stage(model: Model, view: View, drafts: list[Draft]) -> list[Draft]:
        raise NotImplementedError

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        return self._runner().run(docs, self._step, self._is_last)

    def _step(self, model: Model, view: View) -> list[Draft]:
        drafts = []
        for number, doc in enumerate(view.words.docs):
            drafts += to_drafts(view.words, number, get_records(doc) or [])
        if not all(draft.connective or draft.arg1 or draft.arg2 for draft in drafts):
            raise DiscourseError(f"{self.name} was given a relation that covers no words")
        return self._stage(model, view, drafts)


class Arg1Locator(RelationStage):
    _stage = staticmethod(arg1_locator.predict)


class ExplicitArguments(RelationStage):
    _stage = staticmethod(explicit_arguments.predict)


class ExplicitSense(RelationStage):
    _stage, _sense_classifiers = staticmethod(explicit_sense.predict), EXPLICIT_SENSES


class NonexplicitSense(RelationStage):
    _stage, _sense_classifiers = staticmethod(nonexplicit_sense.predict), NONEXPLICIT_SENSES


class NonexplicitArguments(RelationStage):
    _stage, _is_last = staticmethod(nonexplicit_arguments.predict), True


STAGES: dict[str, type[CascadePipe]] = {
    "connective_matcher": ConnectiveMatcher,
    "connective_classifier": ConnectiveClassifier,
    "arg1_locator": Arg1Locator,
    "explicit_arguments": ExplicitArguments,
    "explicit_sense": ExplicitSense,
    "nonexplicit_sense": NonexplicitSense,
    "nonexplicit_arguments": NonexplicitArguments,
}


def _classify_candidates(model: Model, view: View) -> list[Draft]:
    connectives = []
    for number, doc in enumerate(view.words.docs):
        connectives += to_ranges(view.words, number, list(map(as_offsets, doc._.discourse_candidates)))
    return connective_classifier.predict(model, view, as_spans(sorted(filter(None, connectives))))
