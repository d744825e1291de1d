"""What the cascade and the neural parser share as spaCy components."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import DiscourseError
from ..records import Record
from ..relation import register_extensions, set_records

if TYPE_CHECKING:
    from ..models.folders import StoredWeights

SCORE_WEIGHTS: dict[str, float | None] = {"discourse_f": 1.0, "discourse_p": 0.0, "discourse_r": 0.0}
# Enough to spread numpy's cost per call, and little enough to stay in the processor's cache.
BATCH_TOKENS = 20_000


class RelationPipe(Pipe):
    """A component that writes `doc._.discourse_relations`. A subclass supplies `predict` and its weights."""

    def __init__(self, name: str, threshold: float = 0.0, types: Sequence[str] | None = None) -> None:
        if not 0 <= threshold <= 1:
            raise DiscourseError(f"threshold lies between 0 and 1, like 0.3: got {threshold}")
        if isinstance(types, str):
            raise DiscourseError(f'types is a list, like ["Explicit", "AltLex"]: got {types!r}')
        self.name = name
        self.threshold = threshold
        self.types = None if types is None else list(types)

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        """Each Doc's relations. The Docs stay as they are."""
        raise NotImplementedError

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Sequence[Record]]) -> None:
        for doc, records in zip(docs, predictions, strict=True):
            set_records(doc, filter(self._is_wanted, records))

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
        from ..scoring.examples import score_examples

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
            "language with `spacy-discourse train`, and give their folder as `model`.",
            stacklevel=2,
        )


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
