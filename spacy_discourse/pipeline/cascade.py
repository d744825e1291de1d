"""What `discourse_parser` and its stages share: their settings and weights."""

from collections.abc import Iterable, Mapping, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..cascade.features.pair_features import BETWEEN, WITHIN
from ..cascade.parser import Runner
from ..cascade.reading import check_syntax_option
from ..cascade.stages.explicit_sense import known_labels
from ..cascade.storage import BUNDLED, CascadeWeights, bundled
from ..cascade.syntax.benepar import keep_plain_trees
from ..core.records import Record
from ..core.relation_types import PREDICTED_TYPES
from ..core.text import check_paragraph_mode
from .base import RelationPipe, warn_if_other_language
from .configured import configured_folder

# The classifiers that give senses.
EXPLICIT_SENSES = ("explicit_sense",)
NONEXPLICIT_SENSES = (BETWEEN, WITHIN)


class CascadePipe(RelationPipe):
    """A component that runs the cascade's weights. The arguments are the config of `discourse_parser`."""

    _sense_classifiers: tuple[str, ...] = ()

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None = None,
        syntax: str = "auto",
        paragraphs: str = "auto",
        connectives: Mapping[str, str] | None = None,
        scheme: str | None = None,
        threshold: float = 0.0,
        types: Sequence[str] | None = None,
        spans_key: str | None = None,
    ) -> None:
        super().__init__(name, threshold, types, connectives, spans_key, scheme)
        check_syntax_option(syntax)
        check_paragraph_mode(paragraphs)
        self.syntax, self.paragraphs = syntax, paragraphs
        self._made_for, self._language, self._tokenizer = nlp, nlp.lang or "xx", nlp.tokenizer
        self._folder = configured_folder(nlp, "cascade", model)
        self._loaded: CascadeWeights | None = None
        self._is_checked = False
        # A saved pipeline brings its own copy of the weights, so the folder in its config may be gone.
        if self._folder.exists():
            self._weights()

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Sequence[Record]]) -> None:
        for doc in docs:
            keep_plain_trees(doc)
        self._store(docs, predictions)

    def _store(self, docs: Sequence[Doc], predictions: Sequence[Sequence[Record]]) -> None:
        super().set_annotations(docs, predictions)

    def _runner(self) -> Runner:
        weights = self._weights()
        scheme = weights.scheme(self.scheme)
        # Only now is it certain that neither training nor `from_disk` replaces the weights.
        if not self._is_checked:
            warn_if_other_language(self.name, self._language, weights.language)
            self.check_types([*scheme.types, *PREDICTED_TYPES])
            self._is_checked = True
        return Runner(scheme, self.syntax, self.paragraphs, self._tokenizer, self.connectives)

    def _known_labels(self) -> Iterable[tuple[str, str]]:
        if not (self._loaded and self._sense_classifiers and self.scheme in (None, *self._loaded.schemes)):
            return
        scheme = self._loaded.scheme(self.scheme)
        for model in map(scheme.model, scheme.syntaxes):
            for name in model.weights.keys() & self._sense_classifiers:
                if name in EXPLICIT_SENSES:
                    yield from known_labels(model)
                else:
                    yield from (
                        label.partition(":")[::2] for label in model.weights[name].labels if ":" in label
                    )

    def _weights_class(self) -> type[CascadeWeights]:
        return CascadeWeights

    def _weights(self) -> CascadeWeights:
        if self._loaded is None:
            self._loaded = bundled() if self._folder == BUNDLED else CascadeWeights.from_folder(self._folder)
        return self._loaded

    def _set_weights(self, weights: CascadeWeights) -> None:
        self._loaded, self._is_checked = weights, False
