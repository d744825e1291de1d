"""`discourse_parser`: the whole cascade, and its training by `spacy train`."""

import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..cascade.given_arguments import sense_chances
from ..cascade.parser import find_explicit, find_relations
from ..cascade.settings import CascadeSettings
from ..cascade.storage import Bundle
from ..cascade.training.example_pool import KEEP_GOLD, NO_GOLD, ExamplePool, is_annotated
from ..core.errors import DiscourseError
from ..core.records import Record
from .cascade import EXPLICIT_SENSES, NONEXPLICIT_SENSES, CascadePipe

_WITH_CONNECTIVE = {"Explicit", "AltLex"}
_SYNTAX = {"token.tag", "token.dep", "token.is_sent_start"}
# What `nlp.initialize()` makes up when it is given no examples.
_PLACEHOLDER_TEXTS = ["x y z "]
# Parsers hold a whole batch in memory, and these are whole documents.
_DOCS_IN_BATCH = 8


class DiscourseParser(CascadePipe):
    """Sets `doc._.discourse_relations`, and the `doc._.discourse_data` behind it.

    >>> nlp.add_pipe("discourse_parser", config={"threshold": 0.3})

    Each stage learns from the cross-validated output of those before it, which needs the whole
    corpus. So the first `update` fits the cascade to all the examples that `initialize` was given,
    and spaCy's first checkpoint is already complete. Examples that come later are collected, and
    fitted together with the rest when they start to repeat or the weights are next needed.
    """

    model = None  # There is no Thinc model.
    _nlp: Language | None = None  # Known from `initialize` on: a sourced component was made for another.
    _made_for: "weakref.ref[Language] | None" = None
    _pool: ExamplePool | None = None
    _is_training = False
    _sense_classifiers = EXPLICIT_SENSES + NONEXPLICIT_SENSES
    _examples_saved = 0  # How many the pool had at the last checkpoint.

    def __init__(self, nlp: Language, *args: Any, **shared: Any) -> None:
        super().__init__(nlp, *args, **shared)
        self._made_for = weakref.ref(nlp)  # A cycle would keep a discarded pipeline in memory.

    @property
    def is_trainable(self) -> bool:
        return True

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        runner = self._runner()
        self._warn_if_parse_was_missed(docs)
        needs_all = self.types is None or not _WITH_CONNECTIVE.issuperset(self.types)
        return runner.run(docs, find_relations if needs_all else find_explicit)

    def sense_chances(
        self, docs: Sequence[Doc], given: Sequence[Sequence[Record]]
    ) -> list[list[dict[str, float]]]:
        return sense_chances(self._runner(), docs, given)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        onward: bool = False,
        settings: dict[str, Any] | None = None,
    ) -> None:
        """Prepare to train from scratch, or `onward` from the present weights. They stay until `update`."""
        if onward and settings:
            raise DiscourseError("training onward keeps the settings of the weights: leave `settings` out")
        pool = self._new_pool(self._weights() if onward else CascadeSettings.from_config(settings or {}))
        examples = list(get_examples())
        annotated = list(filter(is_annotated, examples))
        pool.add(annotated)
        if [example.text for example in examples] != _PLACEHOLDER_TEXTS:
            if not pool.has_relations():
                raise DiscourseError(NO_GOLD)
            if left_out := len(examples) - len(annotated):
                cause = f"{left_out:,} of {len(examples):,} examples, which have no discourse annotation"
                warnings.warn(f"{self.name} leaves out {cause}. {KEEP_GOLD}", stacklevel=2)
        self._end_training()
        self._nlp, self._pool = nlp, pool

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
        losses.setdefault(self.name, 0.0)
        if self._pool is None:  # Sourced or resumed, which spaCy does without `initialize`.
            self._pool = self._new_pool(self._weights())
        if not (examples := [example for example in examples if len(example.predicted)]):
            return losses
        annotated = list(filter(is_annotated, examples))
        new = self._pool.add(annotated)
        if not self._pool:
            raise DiscourseError(NO_GOLD)
        self._is_training = True
        if self._syntax_components() & losses.keys():
            self._pool.outdate_syntax()
        losses[self.name] += self._pool.errors(annotated)
        if new:
            self._warn_if_saved_early()
        elif annotated and self._pool.has_new_examples:
            self._weights()
        return losses

    def finish_update(self, sgd: Any) -> None:
        """There are no gradients to apply."""

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path)
        if self._pool and self._is_training:
            self._examples_saved = len(self._pool)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._end_training()
        return super().from_disk(path)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._end_training()
        return super().from_bytes(data)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process gets the fitted weights, and not the corpus."""
        if self._is_training:
            self._weights()
        reduced = super().__reduce__()  # Cython's, which never asks `__getstate__`.
        left_behind = {"_nlp", "_made_for", "_pool", "_is_training", "_examples_saved"}
        return (
            reduced[0],
            reduced[1],
            (self.name, {k: v for k, v in vars(self).items() if k not in left_behind}),
        )

    def _weights(self) -> Bundle:
        if self._pool and self._is_training and (fitted := self._pool.fit_if_changed()):
            self._set_weights(fitted)
        return super()._weights()

    def _as_docs(self, texts: list[str]) -> list[Doc]:
        """The rest of the pipeline runs only where the weights or the config cannot do without its syntax."""
        docs, nlp = list(map(self._tokenizer, texts)), self._made_for and self._made_for()
        if not nlp or (self.syntax in ("auto", "none") and "none" in self._weights().syntaxes):
            return docs
        return list(self._annotate(docs, nlp))

    def _new_pool(self, start: Bundle | CascadeSettings) -> ExamplePool:
        return ExamplePool(start, self.syntax, self._language, self.paragraphs, self._annotate)

    def _end_training(self) -> None:
        self._nlp, self._pool, self._is_training, self._examples_saved = None, None, False, 0

    def _earlier_components(self, nlp: Language | None) -> list[str]:
        components = nlp.components if nlp else []
        place = next((number for number, (_, pipe) in enumerate(components) if pipe is self), 0)
        return [name for name, _ in components[:place]]

    def _syntax_components(self) -> set[str]:
        nlp = self._nlp
        return {
            n for n in self._earlier_components(nlp) if nlp and _SYNTAX & set(nlp.get_pipe_meta(n).assigns)
        }

    def _annotate(self, docs: Iterable[Doc], nlp: Language | None = None) -> Iterator[Doc]:
        """spaCy annotates a batch at a time, and the first fit needs the whole corpus."""
        if (nlp := nlp or self._nlp) is None:
            return iter(docs)
        later = set(nlp.component_names).difference(self._earlier_components(nlp))
        return nlp.pipe(docs, disable=later, batch_size=_DOCS_IN_BATCH)

    def _warn_if_saved_early(self) -> None:
        if self._examples_saved:
            self._examples_saved = 0
            warnings.warn(
                f"{self.name} was saved before it had seen the whole corpus, so model-best may know only a "
                "part of it. Use model-last, or give the component a factory, not a source, and set "
                "max_epochs = 1: it then learns from the whole corpus at the first step.",
                stacklevel=3,
            )

    def _warn_if_parse_was_missed(self, docs: Sequence[Doc]) -> None:
        lacks_parse = self._pool and self._is_training and not self._pool.has_parse and self.syntax == "auto"
        if lacks_parse and any(len(doc) and doc.has_annotation("DEP") for doc in docs):
            warnings.warn(
                f"{self.name} has learned without the pipeline's parse. Keep the parser enabled during "
                "nlp.update, and list it and what it needs in annotating_components.",
                stacklevel=3,
            )
