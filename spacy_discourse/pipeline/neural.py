"""The neural parser as a spaCy component."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import DiscourseError, import_extra
from ..records import PREDICTED_TYPES, Record
from ..text import check_paragraph_mode
from .base import SCORE_WEIGHTS, RelationPipe, warn_if_other_language

if TYPE_CHECKING:
    from ..neural.parser import NeuralParser
    from ..neural.weights import Weights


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
    from ..models.finding import find_weights

    language = nlp.lang or "xx"
    folder = find_weights("neural", model, language)
    return NeuralDiscourseParser(name, language, folder, threshold, types, paragraphs, threads)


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
            self.from_disk(folder)

    @property
    def parser(self) -> "NeuralParser":
        return self._parser or self.from_disk(self.folder).parser

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        return [self.parser.parse(doc.text, self.paragraphs) for doc in docs]

    def _weights_class(self) -> "type[Weights]":
        from ..neural.weights import Weights

        return Weights

    def _weights(self) -> "Weights":
        return self.parser.weights

    def _set_weights(self, weights: "Weights") -> None:
        from ..neural.parser import NeuralParser

        self.check_types([*PREDICTED_TYPES, *(label.type for label in weights.labels)])
        warn_if_other_language(self.name, self.language, weights.language)
        self._parser = NeuralParser(weights, self.threads)
