"""The neural parser as a spaCy component."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc

from ..core.errors import DiscourseError, import_extra
from ..core.records import Record
from ..core.relation_types import PREDICTED_TYPES
from ..core.text import check_paragraph_mode
from .base import PARSER_CONFIG, SCORE_WEIGHTS, RelationPipe, warn_if_other_language

if TYPE_CHECKING:
    from ..neural.parser import NeuralParser
    from ..neural.weights import Weights

MULTILINGUAL_ADVICE = (
    "For German, French, Spanish, Portuguese, Italian, Dutch, Polish, Russian or Lithuanian, run "
    "`pip install ./packages/multilingual` in a checkout of spacy-discourse, and leave `model` unset. "
    "For another language, train weights with `spacy-discourse train --neural`."
)


@Language.factory(
    "neural_discourse_parser",
    assigns=["doc._.discourse_relations", "doc._.discourse_data"],
    default_config={"model": None, "paragraphs": "auto", "threads": 1, "follow_sentences": False}
    | PARSER_CONFIG
    | {"scheme": None},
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
    follow_sentences: bool = False,
    connectives: dict[str, str] | None = None,
    spans_key: str | None = None,
    scheme: str | None = None,
) -> "NeuralDiscourseParser":
    from .configured import configured_folder, require_extra

    require_extra(nlp, "neural")
    folder = configured_folder(nlp, "neural", model)
    return NeuralDiscourseParser(
        name,
        nlp.lang or "xx",
        folder,
        threshold,
        types,
        paragraphs,
        threads,
        follow_sentences,
        connectives,
        spans_key,
        scheme,
    )


class NeuralDiscourseParser(RelationPipe):
    """Finds discourse relations with one fine-tuned encoder.

    Reads `doc.text`, and writes `doc._.discourse_relations`. Its config takes:

    model: a folder of weights, or the name of installed ones. By default, those of the pipeline's language.
    scheme: "gum" for GDTB's types and spans.
    threshold, types: keep only the relations that score so much, and only these types.
    paragraphs: what ends a paragraph, as for `discourse_parser`.
    threads: onnxruntime's threads in each process.
    follow_sentences: keep to the Doc's sentence starts.
    connectives: your own phrases, each with its sense.
    spans_key: also write the parts to `doc.spans` under this key.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> parser = nlp.add_pipe("neural_discourse_parser")
    >>> [relation.roles["cause"].text for relation in nlp("We left because it rained.")._.discourse_relations]
    ['it rained']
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
        follow_sentences: bool = False,
        connectives: Mapping[str, str] | None = None,
        spans_key: str | None = None,
        scheme: str | None = None,
    ) -> None:
        self._parser: NeuralParser | None = None
        super().__init__(name, threshold, types, connectives, spans_key, scheme)
        check_paragraph_mode(paragraphs)
        if not isinstance(threads, int) or threads < 1:
            raise DiscourseError(f"threads is a count of at least 1: got {threads!r}")
        import_extra("tokenizers", "neural")
        from ..neural.graphs import import_onnxruntime

        import_onnxruntime()
        self.language = language
        self.folder = folder
        self.paragraphs = paragraphs
        self.threads = threads
        self.follow_sentences = follow_sentences
        # A saved pipeline's config may name a folder of another machine; `from_disk` then brings the weights.
        if folder.exists():
            self.from_disk(folder)

    @property
    def parser(self) -> "NeuralParser":
        return self._parser or self.from_disk(self.folder).parser

    def predict(self, docs: Sequence[Doc]) -> list[list[Record]]:
        return [self.parser.parse(doc.text, self.paragraphs, self._sentences(doc)) for doc in docs]

    def sense_probs(
        self, docs: Sequence[Doc], given: Sequence[Sequence[Record]]
    ) -> list[list[dict[str, float]]]:
        return [
            self.parser.sense_probs(doc.text, records, self.paragraphs)
            for doc, records in zip(docs, given, strict=True)
        ]

    def add_connectives(self, connectives: Mapping[str, str]) -> None:
        super().add_connectives(connectives)
        if self._parser:
            self._parser = self._make_parser(self._parser.weights)

    def _sentences(self, doc: Doc) -> dict[int, bool] | None:
        if not self.follow_sentences:
            return None
        return {token.idx: token.is_sent_start for token in doc if token.is_sent_start is not None}

    def _known_labels(self) -> Iterable[tuple[str, str]]:
        return self._parser.labels if self._parser else ()

    def _weights_class(self) -> "type[Weights]":
        from ..neural.weights import Weights

        return Weights

    def _weights(self) -> "Weights":
        return self.parser.weights

    def _set_weights(self, weights: "Weights") -> None:
        self.check_types([*PREDICTED_TYPES, *(label.type for label in weights.labels)])
        _warn_of_language(self.name, self.language, weights)
        self._parser = self._make_parser(weights)

    def _make_parser(self, weights: "Weights") -> "NeuralParser":
        from ..lang.lexicon import user_entries
        from ..neural.parser import NeuralParser

        return NeuralParser(weights, self.threads, self.language, user_entries(self.connectives), self.scheme)


def _warn_of_language(name: str, language: str, weights: "Weights") -> None:
    known = (weights.language, *weights.languages)
    if language in known:
        return
    if weights.languages:
        warnings.warn(
            f"{name} is untested in the language {language!r}: its weights know {', '.join(known)}. "
            "Read some of its relations before you rely on them.",
            stacklevel=2,
        )
    elif weights.language == "en":
        warnings.warn(
            f"{name} has weights for the language 'en', but the pipeline's language is {language!r}, so its "
            f"relations will be unreliable. {MULTILINGUAL_ADVICE}",
            stacklevel=2,
        )
    else:
        warn_if_other_language(name, language, weights.language)
