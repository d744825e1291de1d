"""`discourse_parser`: the whole cascade, and its training by `spacy train`."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer

from ..cascade.given_arguments import sense_probs
from ..cascade.parser import find_explicit, find_relations
from ..cascade.settings import CascadeSettings
from ..cascade.storage import Scheme
from ..cascade.training.example_pool import KEEP_GOLD, NO_GOLD, ExamplePool, is_annotated
from ..core.errors import DiscourseError
from ..core.records import Record
from ..core.relation_types import DEFAULT_SCHEME, TYPES
from .cascade import EXPLICIT_SENSES, NONEXPLICIT_SENSES, CascadePipe

_SIGNALLED = {name for name, kind in TYPES.items() if kind.has_signal}
_SYNTAX = {"token.tag", "token.dep", "token.is_sent_start"}
# Parsers hold a whole batch in memory, and these are whole documents.
_DOCS_IN_BATCH = 8


class DiscourseParser(CascadePipe):
    """The whole cascade. It sets `doc._.discourse_relations`, and the `doc._.discourse_data` behind it.

    Its config:

    model: a folder of weights, or the name of installed ones. None chooses by the pipeline's language.
    syntax: "auto", "benepar", "dependency" or "none": what the stages read.
    paragraphs: "auto", "blank-lines" or "lines": what ends a paragraph.
    connectives: phrases of your own, each with its sense.
    scheme: whose conventions to follow, like "gum". None takes the weights' first.
    threshold: the lowest score of a relation that is kept.
    types: the types to keep, or None for all.
    spans_key: also write each relation's parts to `doc.spans` under this key.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> parser = nlp.add_pipe("discourse_parser", config={"threshold": 0.3})
    >>> [relation] = nlp("We stayed at home because it rained.")._.discourse_relations
    >>> relation.sense, relation.arg2.text
    ('Contingency.Cause.Reason', 'it rained')

    Each stage learns from the cross-validated output of those before it, which needs the whole
    corpus. So the first `update` fits the cascade to all the examples that `initialize` was given,
    and spaCy's first checkpoint is already complete. Examples that come later are collected, and
    fitted together with the rest when they start to repeat or by `fit`, which parsing and saving call.
    """

    model = None  # There is no Thinc model.
    _nlp: Language | None = None  # Known from `initialize` on: a sourced component was made for another.
    _pool: ExamplePool | None = None
    _is_training = False
    _sense_classifiers = EXPLICIT_SENSES + NONEXPLICIT_SENSES
    _examples_saved = 0  # How many the pool had at the last checkpoint.

    @property
    def is_trainable(self) -> bool:
        return True

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        """Each Doc's relations, as records. The Docs stay as they are."""
        self.fit()
        runner = self._runner()
        self._warn_if_parse_was_missed(docs)
        needs_all = self.types is None or not _SIGNALLED.issuperset(self.types)
        return runner.run(docs, find_relations if needs_all else find_explicit)

    def sense_probs(
        self, docs: Sequence[Doc], given: Sequence[Sequence[Record]]
    ) -> list[list[dict[str, float]]]:
        self.fit()
        return sense_probs(self._runner(), docs, given)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        onward: bool = False,
        settings: dict[str, str | bool | int] | None = None,
    ) -> None:
        """Prepare to train. The present weights stay until `update`.

        get_examples: gives the corpus, with gold relations on each reference.
        nlp: the pipeline, whose earlier components annotate the corpus.
        onward: start from the present weights, and keep their settings.
        settings: for training from scratch, like `{"preset": "paper"}`.
        """
        if onward and settings:
            raise DiscourseError("training onward keeps the settings of the weights: leave `settings` out")
        self.fit()
        start = self._weights().scheme(self.scheme) if onward else CascadeSettings.from_config(settings or {})
        pool = self._new_pool(start)
        examples = list(get_examples())
        annotated = list(filter(is_annotated, examples))
        pool.add(annotated)
        # Given no corpus, spaCy makes up one example without annotation. `update` then has the last word.
        if annotated or len(examples) != 1:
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
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Collect examples, and fit the cascade once they start to repeat. `drop` and `sgd` are not used.

        Returns `losses`, with the number of relations that the weights so far miss or get wrong.
        """
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if self._pool is None:  # Sourced or resumed, which spaCy does without `initialize`.
            self._pool = self._new_pool(self._weights().scheme(self.scheme))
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
            self.fit()
        return losses

    def fit(self) -> None:
        """Fit the cascade to the examples that `update` has collected, if any are new."""
        if self._pool and self._is_training and (fitted := self._pool.fit_if_changed()):
            self._set_weights(fitted)

    def finish_update(self, sgd: Optimizer) -> None:
        """There are no gradients to apply."""

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.fit()
        super().to_disk(path)
        if self._pool and self._is_training:
            self._examples_saved = len(self._pool)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self.fit()
        return super().to_bytes()

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._end_training()
        return super().from_disk(path)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._end_training()
        return super().from_bytes(data)

    def _as_docs(self, texts: list[str]) -> list[Doc]:
        """The rest of the pipeline runs only where the weights or the config cannot do without its syntax."""
        self.fit()
        docs = list(map(self._tokenizer, texts))
        if self.syntax in ("auto", "none") and "none" in self._weights().scheme(self.scheme).syntaxes:
            return docs
        return list(self._annotate(docs, self._nlp or self._made_for))

    def _new_pool(self, start: Scheme | CascadeSettings) -> ExamplePool:
        scheme = start.name if isinstance(start, Scheme) else self.scheme or DEFAULT_SCHEME
        return ExamplePool(start, self.syntax, self._language, self.paragraphs, scheme, self._annotate)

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
