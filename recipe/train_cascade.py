"""Rebuild the cascade's bundled weights, for all four kinds of syntax.

python -m recipe.train_cascade GUM UNLABELLED OUTPUT
"""

import argparse
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import spacy
from spacy.tokens import Doc

from spacy_discourse import Document
from spacy_discourse.cascade.model import Model
from spacy_discourse.cascade.settings import CascadeSettings
from spacy_discourse.cascade.storage import Bundle
from spacy_discourse.cascade.training.corpus import cleaned, corpus_docs
from spacy_discourse.cascade.training.trainer import Training

from .examples import example_documents, packed
from .gold import training_documents
from .silver import silver_documents
from .swaps import closing, swapped

# Chosen on the dev split, and on the training documents of the non-commercial genres.
THRESHOLDS = {
    "Explicit": 0.42,
    "AltLex": 0.4,
    "leeway if unambiguous": 0.25,
    "between_sentences": 0.3,
    "within_sentence": 0.15,
    "least unmarked score": 0.2,
}
# Rows of weights that are all smaller are left out, to stay under 15 MB.
_LEAST_WEIGHT = {"tags": 0.25, "roles": 0.15, "boundaries": 0.07, "locator": 0.06, "between_sentences": 0.05}
_LEAST_OTHER_WEIGHT = 0.03
_SWAPS_OF_EACH, _CLOSINGS_OF_EACH = 6, 25
_PACK_CHARACTERS = 3000
_RUN_ON = 0.6


@dataclass
class Texts:
    """Documents, with their Docs from en_core_web_sm."""

    documents: list[Document]
    docs: list[Doc]

    def __add__(self, other: "Texts") -> "Texts":
        return Texts(self.documents + other.documents, self.docs + other.docs)

    def tagged(self) -> "Texts":
        """With the pipeline's tags in the Documents, for the cascade's own tagger to learn from."""
        return Texts(list(map(_tagged, self.documents, self.docs)), self.docs)

    def read(self, syntax: str) -> tuple[list[Doc], list[Document]]:
        docs = self.docs if syntax == "dependency" else corpus_docs(self.documents, syntax, spacy.blank("en"))
        return docs, self.documents


def material(
    gold: list[Document], silver: list[Document], parse: Callable[[list[Document]], list[Doc]]
) -> tuple[Texts, Texts, Texts]:
    """The gold texts, the written examples, and all that is learned first."""
    written = example_documents()
    # Swaps into gold sentences would show the cross-validation its answers, and spoil the calibration.
    swaps = swapped(silver + written, _SWAPS_OF_EACH) + closing(silver + written, _CLOSINGS_OF_EACH)
    parts = map(cleaned, gold), _in_context(written), [*map(cleaned, silver), *_in_context(swaps)]
    real, examples, rough = (Texts(part, parse(part)) for part in map(list, parts))
    examples = examples.tagged()
    return real, examples, rough.tagged() + examples


def training_after(syntax: str, corpus: Texts, rough: Texts) -> Training:
    training = Training(*corpus.read(syntax), syntax, CascadeSettings(), "en", silver=rough.read(syntax))
    training.model.tables["thresholds"] = THRESHOLDS
    return training


def pruned(model: Model) -> Model:
    weights = {n: w.pruned(_LEAST_WEIGHT.get(n, _LEAST_OTHER_WEIGHT)) for n, w in model.weights.items()}
    return replace(model, weights=weights)


def training_on_gums_syntax(syntax: str, gold: Texts, rough: Model) -> Training:
    """No other text has this syntax, so it starts from what other weights know of their words."""
    prior = replace(rough, tables=rough.tables | {"labels": [], "words_seen": 0})
    return Training(*gold.read(syntax), syntax, CascadeSettings(), "en", prior)


def _in_context(examples: Sequence[Document]) -> list[Document]:
    """Packed into texts and paragraphs, so that there are sentences that an example must not reach into."""
    random, texts = Random(0), packed(examples, _PACK_CHARACTERS)
    for text in texts:
        text.text = re.sub(
            r"(?<=[.?!])\n\n(?=[A-Z])", lambda gap: "  " if random.random() < _RUN_ON else gap[0], text.text
        )
    return [cleaned(text, "blank-lines") for text in texts]


def _tagged(document: Document, doc: Doc) -> Document:
    tags = {(token.idx, token.idx + len(token)): token.tag_ for token in doc if not token.is_space}
    tokens = document.tokens or list(tags)
    return replace(document, tokens=tokens, tags=[tags.get(token, "") for token in tokens])


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    for name in ("gum", "unlabelled", "output"):
        flags.add_argument(name, type=Path)
    flags.add_argument("--words", type=int, help="how many of the teacher's labelled words to use")
    args, nlp = flags.parse_args(), spacy.load("en_core_web_sm")
    gold, examples, rough = material(
        training_documents(args.gum),
        silver_documents(args.unlabelled, args.words),
        lambda documents: corpus_docs(documents, "dependency", nlp),
    )
    dependency = training_after("dependency", gold + examples, rough)
    models = [dependency.run(show_progress=True)]
    assert dependency.prior
    for syntax in ("ud", "benepar"):
        models.append(training_on_gums_syntax(syntax, gold, dependency.prior).run(show_progress=True))
    models.append(training_after("none", gold + examples, rough).run(show_progress=True))
    Bundle.from_models(map(pruned, models), "en").save(args.output)


if __name__ == "__main__":
    main()
