"""What `discourse_parser` and its stages share: their settings and weights."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..cascade.features.pair_features import BETWEEN, WITHIN
from ..cascade.runner import Runner
from ..cascade.stages.explicit_sense import known_senses
from ..cascade.storage import BUNDLED, Bundle, bundled
from ..cascade.syntax.benepar import keep_plain_trees
from ..cascade.syntax.syntax_choice import check_syntax_option
from ..core.records import Record
from ..core.relation_types import PREDICTED_TYPES
from ..core.text import check_paragraph_mode
from .base import RelationPipe, warn_if_other_language
from .configured import configured_folder

# The classifiers that give senses.
EXPLICIT_SENSES = ("explicit_sense",)
NONEXPLICIT_SENSES = (BETWEEN, WITHIN)


class CascadePipe(RelationPipe):
    _sense_classifiers: tuple[str, ...] = ()

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None,
        syntax: str,
        paragraphs: str,
        **shared: Any,
    ) -> None:
        super().__init__(name, **shared)
        check_syntax_option(syntax)
        check_paragraph_mode(paragraphs)
        self.syntax, self.paragraphs = syntax, paragraphs
        self._language, self._tokenizer = nlp.lang or "xx", nlp.tokenizer
        self._folder = configured_folder(nlp, "cascade", model)
        self._bundle: Bundle | None = None
        self._is_checked = False
        # A saved pipeline brings its own copy of the weights, so the folder in its config may be gone.
        if self._folder.exists():
            self._load_configured()

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Sequence[Record]]) -> None:
        for doc in docs:
            keep_plain_trees(doc)
        self._store(docs, predictions)

    def _store(self, docs: Sequence[Doc], predictions: Sequence[Sequence[Record]]) -> None:
        super().set_annotations(docs, predictions)

    def _runner(self) -> Runner:
        bundle = self._weights()
        # Only now is it certain that neither training nor `from_disk` replaces the weights.
        if not self._is_checked:
            warn_if_other_language(self.name, self._language, bundle.language)
            self.check_types([*bundle.types, *PREDICTED_TYPES])
            self._is_checked = True
        return Runner(bundle, self.syntax, self.paragraphs, self._tokenizer, self.connectives)

    def _known_labels(self) -> Iterable[tuple[str, str]]:
        if self._bundle is None or not self._sense_classifiers:
            return
        for syntax in self._bundle.syntaxes:
            model = self._bundle.model(syntax)
            for name in model.weights.keys() & self._sense_classifiers:
                if name in EXPLICIT_SENSES:
                    yield from product(("Explicit", "AltLex"), known_senses(model))
                else:
                    yield from (
                        label.partition(":")[::2] for label in model.weights[name].labels if ":" in label
                    )

    def _weights_class(self) -> type[Bundle]:
        return Bundle

    def _weights(self) -> Bundle:
        return self._bundle or self._load_configured()

    def _set_weights(self, bundle: Bundle) -> None:
        self._bundle, self._is_checked = bundle, False

    def _load_configured(self) -> Bundle:
        self._bundle = bundled() if self._folder == BUNDLED else Bundle.from_folder(self._folder)
        return self._bundle
