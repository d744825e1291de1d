"""`discourse_parser`: the whole cascade, and its training by `spacy train`."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..cascade.chain import find_explicit, find_relations
from ..cascade.corpus import has_parser
from ..cascade.given_arguments import classify_senses
from ..cascade.storage import Bundle
from ..errors import DiscourseError
from ..records import Record
from ..relation import get_records
from ..stages.settings import Settings
from .cascade import CascadePipe
from .example_pool import NO_GOLD, ExamplePool

_WITH_CONNECTIVE = {"Explicit", "AltLex"}
# What `nlp.initialize()` makes up when it is given no examples.
_PLACEHOLDER_TEXT = "x y z "


class DiscourseParser(CascadePipe):
    """Sets `doc._.discourse_relations`, and the `doc._.discourse_data` behind it.

    >>> nlp.add_pipe("discourse_parser", config={"threshold": 0.3})

    Each stage learns from the cross-validated output of those before it, which needs the whole
    corpus. So `update` collects examples, and the cascade is fitted to all of them when an epoch
    ends or the weights are next needed. One epoch is enough.
    """

    model = None  # There is no Thinc model.
    _pool: ExamplePool | None = None

    @property
    def is_trainable(self) -> bool:
        return True

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        needs_all = self.types is None or not _WITH_CONNECTIVE.issuperset(self.types)
        return self._runner().run(docs, find_relations if needs_all else find_explicit)

    def classify_senses(self, docs: Sequence[Doc], given: Sequence[Sequence[Record]]) -> list[list[Record]]:
        return classify_senses(self._runner(), docs, given)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        onward: bool = False,
        settings: dict[str, Any] | None = None,
    ) -> None:
        """Prepare to train from scratch, or `onward` from the present weights."""
        if onward and settings:
            raise DiscourseError("training onward keeps the settings of the weights: leave `settings` out")
        if not any(get_records(e.reference) or e.reference.text == _PLACEHOLDER_TEXT for e in get_examples()):
            raise DiscourseError(NO_GOLD)
        start = self._weights() if onward else Settings.from_config(settings or {})
        self._pool = ExamplePool(start, self.syntax, self._language, self.paragraphs)
        self._expects_parse = nlp is not None and has_parser(nlp) and self.syntax == "auto"

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Any = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """The loss is the number of relations that the weights fitted so far miss or get wrong."""
        losses = {} if losses is None else losses
        examples = [example for example in examples if len(example.predicted)]
        if self._pool is None:  # Sourced or resumed, which spaCy does without `initialize`.
            self._pool = ExamplePool(self._weights(), self.syntax, self._language, self.paragraphs)
        if getattr(self, "_expects_parse", False) and not all(
            e.predicted.has_annotation("DEP") for e in examples
        ):
            self._expects_parse = False
            warnings.warn(
                f"{self.name} learns without the pipeline's parse: add the parser and what it needs to both "
                "frozen_components and annotating_components",
                stacklevel=2,
            )
        if self._pool.add(examples) < len(examples):
            self._weights()
        losses[self.name] = losses.get(self.name, 0.0) + self._pool.errors(examples)
        return losses

    def finish_update(self, sgd: Any) -> None:
        """There are no gradients to apply."""

    def _weights(self) -> Bundle:
        if self._pool is not None and (fitted := self._pool.fit_if_changed()):
            self._set_weights(fitted)
        return super()._weights()

    def from_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> "DiscourseParser":
        self._pool = None
        return super().from_disk(path)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "DiscourseParser":
        self._pool = None
        return super().from_bytes(data)
