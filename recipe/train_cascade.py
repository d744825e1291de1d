"""Rebuild the cascade's bundled weights, for both schemes and all four kinds of syntax.

python -m recipe.train_cascade GUM UNLABELLED LABELLED OUTPUT
"""

import argparse
import re
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import spacy
from spacy.tokens import Doc

from spacy_discourse import Document
from spacy_discourse.cascade.model import Model
from spacy_discourse.cascade.reading import SYNTAXES
from spacy_discourse.cascade.settings import CascadeSettings
from spacy_discourse.cascade.storage import META, CascadeWeights
from spacy_discourse.cascade.training.corpus import cleaned, corpus_docs
from spacy_discourse.cascade.training.trainer import Training
from spacy_discourse.core.relation_types import (
    ALTLEX,
    ATTRIBUTION,
    ENTREL,
    EXPLICIT,
    HYPOPHORA,
    IMPLICIT,
    PHRASAL,
)
from spacy_discourse.lang import lexicon

from .examples import DATA, example_documents, packed, read_examples
from .gold import training_documents
from .labelled import labelled_documents
from .silver import silver_documents
from .swaps import LEXICON, closing, listed, swapped

# Release 0.1.0. Its own recipe trained these on GUM's conventions, and they are the scheme "gum".
GUM_WEIGHTS = "75d00e1:spacy_discourse/models/cascade"
# Chosen on the labelled corpus's dev split, and on TED-MDB's two English talks.
THRESHOLDS = {
    **dict.fromkeys((EXPLICIT, ALTLEX, PHRASAL, ATTRIBUTION), 0.35),
    "leeway if unambiguous": 0.2,
    "between_sentences": 0.3,
    "within_sentence": 0.2,
    "implicit_threshold": 0.2,
}
SCORE_THRESHOLDS = {
    EXPLICIT: 0.3,
    ALTLEX: 0.45,
    PHRASAL: 0.3,
    ATTRIBUTION: 0.25,
    **dict.fromkeys((IMPLICIT, HYPOPHORA, ENTREL), 0.2),
}
# Weights that are smaller are left out, to stay under 20 MB.
_SMALLEST_WEIGHT = {"tags": 0.25, "roles": 0.15, "boundaries": 0.07, "locator": 0.06, "edges": 0.06}
_SMALLEST_WEIGHT |= {"between_sentences": 0.05}
_SMALLEST_OTHER_WEIGHT = 0.04
_SWAPS_OF_EACH, _CLOSINGS_OF_EACH, _LISTS = 6, 25, 300
_PACK_CHARACTERS = 3000
_RUN_ON = 0.6

_SIGNALS = lexicon.PhraseFinder(
    phrase
    for phrase, entry in lexicon.load_with_signals("en").items()
    if entry.type in (PHRASAL, ATTRIBUTION)
)

Parse = Callable[[list[Document]], list[Doc]]


@dataclass
class Texts:
    """Documents, with their Docs from en_core_web_sm."""

    documents: list[Document]
    docs: list[Doc]

    def __add__(self, other: "Texts") -> "Texts":
        return Texts(self.documents + other.documents, self.docs + other.docs)

    def with_parse(self) -> "Texts":
        """With the pipeline's parse in the Documents, for the cascade's own tagger to learn from."""
        return Texts(list(map(_with_parse, self.documents, self.docs)), self.docs)

    def read(self, syntax: str) -> tuple[list[Doc], list[Document]]:
        docs = self.docs if syntax == "dependency" else corpus_docs(self.documents, syntax, spacy.blank("en"))
        return docs, self.documents


def material(real: list[Document], silver: list[Document], parse: Parse) -> tuple[Texts, Texts, Texts]:
    """The labelled texts, the written examples, and all that is learned before them."""
    written = example_documents() + list(read_examples(DATA / "en" / "last" / "errors.tsv", LEXICON))
    # Swaps into labelled sentences would show the cross-validation its answers, and spoil the calibration.
    hosts = silver + written
    swaps = swapped(hosts, _SWAPS_OF_EACH) + closing(hosts, _CLOSINGS_OF_EACH)
    examples = _in_context(written + listed(written, _LISTS))
    parts = map(cleaned, real), examples, [*map(cleaned, silver), *_in_context(swaps)]
    labelled, short, pretraining = (Texts(part, parse(part)) for part in map(list, parts))
    return labelled, short, (pretraining + short).with_parse()


def with_open_signals(document: Document) -> Document:
    """GUM has no Phrasal or Attribution, so its silence says nothing of their signals."""
    places = [[start, end] for start, end, _ in _SIGNALS.find(document.text)]
    return replace(document, meta=document.meta | {"undecided": [*document.meta["undecided"], *places]})


def trained(syntax: str, corpus: Texts, pretraining: Texts) -> Model:
    training = Training(
        *corpus.read(syntax), syntax, CascadeSettings(), "en", silver=pretraining.read(syntax)
    )
    training.model.tables.thresholds = THRESHOLDS
    training.model.tables.score_thresholds = SCORE_THRESHOLDS
    return training.run(show_progress=True)


def pruned(model: Model) -> Model:
    weights = {n: w.pruned(_SMALLEST_WEIGHT.get(n, _SMALLEST_OTHER_WEIGHT)) for n, w in model.weights.items()}
    return replace(model, weights=weights)


def bundled(models: Sequence[Model]) -> CascadeWeights:
    """UD and constituents are converted for the dependency model, since the labelled corpus has neither."""
    names = (META, *(f"{syntax}.npz" for syntax in SYNTAXES))
    gum = CascadeWeights({name: _from_git(f"{GUM_WEIGHTS}/{name}") for name in names}, GUM_WEIGHTS)
    weights = CascadeWeights.from_models(map(pruned, models), "en")
    return (
        weights.with_converted("ud", gum.scheme().labels["ud"]).with_converted("benepar").with_gum_scheme(gum)
    )


def _from_git(name: str) -> bytes:
    return subprocess.run(
        ["git", "show", name], cwd=Path(__file__).parent, check=True, capture_output=True
    ).stdout


def _in_context(examples: Sequence[Document]) -> list[Document]:
    """Packed into texts and paragraphs, so that there are sentences that an example must not reach into."""
    random, texts = Random(0), packed(examples, _PACK_CHARACTERS)
    for text in texts:
        text.text = re.sub(
            r"(?<=[.?!])\n\n(?=[A-Z])", lambda gap: "  " if random.random() < _RUN_ON else gap[0], text.text
        )
    return [cleaned(text, "blank-lines") for text in texts]


def _with_parse(document: Document, doc: Doc) -> Document:
    words = {(token.idx, token.idx + len(token)): token for token in doc if not token.is_space}
    spans = document.tokens or list(words)
    tokens = [words.get(span) for span in spans]
    numbers = {token.i: number for number, token in enumerate(tokens) if token is not None}
    return replace(
        document,
        tokens=spans,
        tags=["" if token is None else token.tag_ for token in tokens],
        deps=["" if token is None else token.dep_ for token in tokens],
        heads=[n if token is None else numbers.get(token.head.i, n) for n, token in enumerate(tokens)],
    )


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    for name in ("gum", "unlabelled", "labelled", "output"):
        flags.add_argument(name, type=Path)
    flags.add_argument("--words", type=int, help="how many of the teacher's labelled words to use")
    args, nlp = flags.parse_args(), spacy.load("en_core_web_sm")
    labelled, examples, pretraining = material(
        [d for name in ("train", "more", "written") for d in labelled_documents(args.labelled, name)],
        silver_documents(args.unlabelled, args.words)
        + list(map(with_open_signals, training_documents(args.gum))),
        lambda documents: corpus_docs(documents, "dependency", nlp),
    )
    models = [trained(syntax, labelled + examples, pretraining) for syntax in ("dependency", "none")]
    bundled(models).save(args.output)


if __name__ == "__main__":
    main()
