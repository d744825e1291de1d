"""The neural parser as a spaCy component."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import DiscourseError, import_extra
from ..neural.weights import BUNDLED, Weights
from ..records import PREDICTED_TYPES, Record
from ..text import check_paragraph_mode
from .base import SCORE_WEIGHTS, RelationPipe, warn_if_other_language

if TYPE_CHECKING:
    from ..neural.parser import NeuralParser


@Language.factory(
    "neural_discourse_parser",
    assigns=["doc._.discourse_relations", "doc._.discourse_data"],
    default_config={"model": None, "threshold": 0.0, "types": None, "paragraphs": "auto", "threads": 1},
    default_score_weights=SCORE_WEIGHTS,
)
def make_neural_parser(
    nlp: Language,
    name: str,
    model: str | None,
    threshold: float,
    types: list[str] | None,
    paragraphs: str,
    threads: int,
) -> "NeuralDiscourseParser":
    folder = BUNDLED if model is None else Path(model)
    return NeuralDiscourseParser(name, nlp.lang or "xx", folder, threshold, types, paragraphs, threads)


class NeuralDiscourseParser(RelationPipe):
    """Finds discourse relations with one fine-tuned encoder.

    >>> nlp = spacy.blank("en")
    >>> nlp.add_pipe("neural_discourse_parser")
    >>> nlp("We left because it rained.")._.discourse_relations

    Reads `doc.text` alone. Writes `doc._.discourse_relations`.
    """

    def __init__(
        self,
        name: str,
        language: str,
        folder: Path,
        threshold: float,
        types: Sequence[str] | None,
        paragraphs: str,
        threads: int,
    ) -> None:
        super().__init__(name, threshold, types)
        check_paragraph_mode(paragraphs)
        if threads < 1:
            raise DiscourseError(f"threads is a count of at least 1: got {threads}")
        for module in ("onnxruntime", "tokenizers"):
            import_extra(module, "neural")
        self.language = language
        self.folder = folder
        self.paragraphs = paragraphs
        self.threads = threads
        self._parser: NeuralParser | None = None
        # A saved pipeline's config may name a folder of another machine; `from_disk` then brings the weights.
        if folder.exists():
            self._use(Weights.load(folder))

    @property
    def parser(self) -> "NeuralParser":
        return self._parser or self._use(Weights.load(self.folder))

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        return [self.parser.parse(doc.text, self.paragraphs) for doc in docs]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.parser.weights.to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "NeuralDiscourseParser":
        try:
            files: Any = srsly.msgpack_loads(data)
        except ValueError as error:
            raise DiscourseError(f"{self.name}: the weights are damaged: {error}") from error
        self._use(Weights.from_files(files, self.name))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.parser.weights.save(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "NeuralDiscourseParser":
        self._use(Weights.load(Path(path)))
        return self

    def _use(self, weights: Weights) -> "NeuralParser":
        from ..neural.parser import NeuralParser

        self.check_types([*PREDICTED_TYPES, *(label.type for label in weights.labels)])
        warn_if_other_language(self.name, self.language, weights.language)
        self._parser = NeuralParser(weights, self.threads)
        return self._parser
