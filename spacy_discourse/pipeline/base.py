"""What the cascade and the neural parser share as spaCy components."""

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..core.errors import DiscourseError
from ..core.records import Record
from ..core.relation import register_extensions, set_records, set_spans

if TYPE_CHECKING:
    from ..weights.folders import StoredWeights
    from .pairs import Pair

SCORE_WEIGHTS: dict[str, float | None] = {"discourse_f": 1.0, "discourse_p": 0.0, "discourse_r": 0.0}
# What both parsers' factories take.
PARSER_CONFIG = {"threshold": 0.0, "types": None, "connectives": None, "spans_key": None}
# Enough to spread numpy's cost per call, and little enough to stay in the processor's cache.
BATCH_TOKENS = 20_000
_PAIRS_IN_BATCH = 256


class RelationPipe(Pipe):
    """A component that writes `doc._.discourse_relations`.

    A subclass supplies `predict`, `sense_probs`, `_known_labels` and its weights.
    """

    def __init__(
        self,
        name: str,
        threshold: float = 0.0,
        types: Sequence[str] | None = None,
        connectives: Mapping[str, str] | None = None,
        spans_key: str | None = None,
        scheme: str | None = None,
    ) -> None:
        if not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
            raise DiscourseError(f"threshold is a number between 0 and 1, like 0.3: got {threshold!r}")
        if isinstance(types, str):
            raise DiscourseError(f'types is a list, like ["Explicit", "AltLex"]: got {types!r}')
        if not (spans_key is None or (spans_key and isinstance(spans_key, str))):
            raise DiscourseError(f'spans_key is a name, like "discourse": got {spans_key!r}')
        self.name = name
        self.threshold = threshold
        self.types = None if types is None else list(types)
        self.spans_key = spans_key
        self.scheme = scheme
        self.connectives: Mapping[str, str] = {}
        if connectives is not None:
            self.add_connectives(connectives)

    @property
    def labels(self) -> tuple[str, ...]:
        """The senses that it can give."""
        from ..lang.lexicon import user_entries

        labels = [*self._known_labels()]
        if labels:
            labels += [(entry.type, entry.senses[0]) for entry in user_entries(self.connectives).values()]
        return tuple(sorted({sense for type, sense in labels if self.types is None or type in self.types}))

    @property
    def schemes(self) -> tuple[str, ...]:
        """The names of the schemes that its weights know, the default first."""
        return tuple(self._weights().schemes)

    def add_connectives(self, connectives: Mapping[str, str]) -> None:
        from ..lang.lexicon import user_entries

        user_entries(connectives)  # A bad one is an error now, and not at the first Doc.
        for phrase in connectives:
            if re.search(r"[:=\n\r]|^\s*[#;@\[]", phrase):
                raise DiscourseError(
                    f"spaCy cannot save the connective {phrase!r}: leave its punctuation out"
                )
        self.connectives = {**self.connectives, **connectives}

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        """Each Doc's relations. The Docs stay as they are."""
        raise NotImplementedError

    def sense_probs(
        self, docs: Sequence[Doc], given: Sequence[Sequence[Record]]
    ) -> list[list[dict[str, float]]]:
        """For each given relation, every sense's probability. Only its connective and arguments are read."""
        raise DiscourseError(
            f"{self.name} cannot give the senses of given arguments: only a whole parser can"
        )

    def classify(self, pairs: Iterable["Pair"]) -> list[dict[str, float]]:
        """The probability of every sense, the likeliest first, for arguments that you have.

        pairs: each is (Arg1, Arg2) or (Arg1, Arg2, connective).
        Returns a dict for each.

        >>> import spacy
        >>> parser = spacy.blank("en").add_pipe("discourse_parser")
        >>> [probs] = parser.classify([("We go out", "it is dry", "if")])
        >>> next(iter(probs))
        'Contingency.Condition.Arg2-as-cond'
        """
        from .pairs import as_relation

        results = []
        for batch in minibatch(map(as_relation, pairs), _PAIRS_IN_BATCH):
            docs = self._as_docs([text for text, _ in batch])
            for [probs] in self.sense_probs(docs, [[record] for _, record in batch]):
                results.append(dict(sorted(probs.items(), key=lambda item: -item[1])))
        return results

    def classify_senses(self, docs: Sequence[Doc], given: Sequence[Sequence[Record]]) -> list[list[Record]]:
        """The given relations with predicted senses: the shared task's supplementary track."""
        return [
            list(map(_with_best_sense, records, probs))
            for records, probs in zip(given, self.sense_probs(docs, given), strict=True)
        ]

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Sequence[Record]]) -> None:
        for doc, records in zip(docs, predictions, strict=True):
            set_records(doc, filter(self._is_wanted, records))
            if self.spans_key:
                set_spans(doc, self.spans_key)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from ..evaluation.discourse.summary import score_examples

        return score_examples(examples)

    def check_types(self, known: Iterable[str]) -> None:
        """Refuse a `types` entry that the weights can never give, since a typo would hide every relation."""
        known = sorted(set(known))
        for name in self.types or ():
            if name not in known:
                raise DiscourseError(f"types has {name!r}, but the valid ones are {', '.join(known)}")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._weights().save(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._set_weights(self._weights_class().from_folder(Path(path)))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._weights().to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._set_weights(self._weights_class().from_bytes(data, f"the bytes of {self.name}"))
        return self

    def __setstate__(self, state: Any) -> None:
        register_extensions()  # A spawned worker starts without them.
        super().__setstate__(state)  # type: ignore[misc]  # Cython makes it, and the stub omits it.

    def _as_docs(self, texts: list[str]) -> list[Doc]:
        """Enough for a parser that reads the text alone."""
        vocab = Vocab()
        return [Doc(vocab, words=text.split(" ")) for text in texts]

    def _known_labels(self) -> Iterable[tuple[str, str]]:
        """The (type, sense) pairs of the weights at hand. `nlp.meta` asks, so none may be fitted for it."""
        return ()

    def _weights_class(self) -> "type[StoredWeights]":
        raise NotImplementedError

    def _weights(self) -> "StoredWeights":
        raise NotImplementedError

    def _set_weights(self, weights: Any) -> None:
        raise NotImplementedError

    def _is_wanted(self, record: Record) -> bool:
        confident = record.score is None or record.score >= self.threshold
        return confident and (self.types is None or record.type in self.types)


def warn_if_other_language(name: str, pipeline_language: str, weights_language: str) -> None:
    if pipeline_language != weights_language:
        warnings.warn(
            f"{name} has weights for the language {weights_language!r}, but the pipeline's language is "
            f"{pipeline_language!r}, so its relations will be unreliable. Train weights on a corpus in that "
            "language with `spacy-discourse train`, and give their folder as `model`. For the neural "
            "parser there are multilingual weights too: see docs/languages.md.",
            stacklevel=2,
        )


def _with_best_sense(record: Record, probs: Mapping[str, float]) -> Record:
    from ..core.probabilities import best_senses, likeliest
    from ..core.relation_types import IMPLICIT, SENSELESS_TYPES

    if not (senses := tuple(probs)):
        return replace(record, senses=(), score=None)
    best = senses[best_senses(senses, np.array([list(probs.values())]))[0][0]]
    type = record.type if record.connective else best if best in SENSELESS_TYPES else IMPLICIT
    return replace(record, type=type, senses=(best,), score=None, probabilities=likeliest(probs))


def _batches(docs: Iterable[Doc], most_docs: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= most_docs or tokens >= BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
