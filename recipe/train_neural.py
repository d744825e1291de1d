"""Training the bundled English weights and the multilingual ones.

python -m recipe.train_neural english|multilingual GUM LABELLED OUTPUT

A run that was stopped goes on from its checkpoint in `training/`.
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from spacy_discourse import Document, read_corpus
from spacy_discourse.cli.train_neural import ENCODER, train_to_end
from spacy_discourse.core.relation_types import DEFAULT_SCHEME, GUM_SCHEME, NON_PDTB_TYPES
from spacy_discourse.io.corpora.gum import NON_COMMERCIAL_GENRES
from spacy_discourse.lang.lexicon import PhraseFinder
from spacy_discourse.lang.rules import RULES_VERSION
from spacy_discourse.neural.decoding import Decoding
from spacy_discourse.neural.training.examples import Inventory
from spacy_discourse.neural.training.export import calibrate, export
from spacy_discourse.neural.training.trainer import NeuralSettings, Round, Trainer
from spacy_discourse.neural.weights import Weights

from .examples import DATA, example_documents, language_lexicon, packed, read_examples
from .gold import training_documents
from .labelled import labelled_documents
from .passages import passage_documents
from .swaps import swapped
from .warm_start import pruned_encoder, released_weights, warm_start

WORK = Path("training")
LANGUAGES = ("de", "es", "fr", "it", "lt", "nl", "pl", "pt", "ru")
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RELEASED = {
    "english": "spacy_discourse/models/neural",
    "multilingual": "packages/multilingual/spacy_discourse_multilingual/neural",
}
# NTREX has the same articles in every language, so those of any dev split stay out of English too.
DEV_ARTICLES = re.compile(
    "ntrex-(dailymail_co_uk_298732|newsweek_51318|thelocal_65969|newsweek_51339|bbc_381749"
    "|nytimes_184853|upi_176266)-"
)
# Chosen on the dev splits, and the multilingual ones on two TED-MDB talks too.
_ENGLISH = Decoding(
    unit_threshold=0.2,
    connective_threshold=0.25,
    unlisted_connective_threshold=0.25,
    anchor_threshold=0.3,
    implicit_threshold=0.3,
    signalled_threshold=0.3,
    exact_weight=0.15,
    rules=RULES_VERSION,
)
_MULTILINGUAL = replace(
    _ENGLISH,
    anchor_threshold=0.15,
    connective_threshold=0.5,
    unlisted_connective_threshold=0.7,
    signalled_threshold=0.25,
    implicit_threshold=0.25,
    sure_connective_threshold=0.003,
)
DECODING = {
    "english": {
        DEFAULT_SCHEME: _ENGLISH,
        GUM_SCHEME: Decoding(implicit_threshold=0.28, signalled_threshold=0.2),
    },
    "multilingual": {DEFAULT_SCHEME: _MULTILINGUAL, GUM_SCHEME: Decoding(sure_connective_threshold=0.003)},
}
PASSAGE_CHARACTERS = 1300  # What the trainer reads at a time.


def english(gum: list[Document], labelled: Path) -> Trainer:
    """The first round is for the scheme, from the main corpus alone."""
    corpus = labelled_documents(labelled)
    more, written = (labelled_documents(labelled, name) for name in ("more", "written"))
    written *= 2  # It is short, and dense with what real text has too seldom.
    examples = example_documents()
    new = _packed([example for example in examples if _shows_new_types(example)], "en")
    usual = [example for example in examples if not _shows_new_types(example)]
    last = _packed(3 * list(read_examples(DATA / "en" / "last" / "errors.tsv", language_lexicon("en"))), "en")
    halves = _shares(_packed([*usual, *swapped([*gum, *usual], each=2)], "en"), 2)
    rounds = [
        _round(corpus, gum[::2]),
        _round([*corpus, *more, *written, *new, *halves[0]], gum[1::2]),
        _round([*corpus, *more, *written, *new, *halves[1]], gum[::2]),
        _round([*corpus, *more, *written, *new, *halves[0]], gum[1::2]),
        _round([*corpus, *more, *written, *new, *halves[1], *last], gum),
    ]
    settings = NeuralSettings(ENCODER, len(rounds), 2e-4, 0)
    return Trainer(rounds, settings, inventory=Inventory.of([*corpus, *gum]))


def multilingual(gum: list[Document], labelled: Path) -> Trainer:
    """English first, for the scheme. Then the other languages, with less and less English."""
    corpus, more, written = (
        [document for document in labelled_documents(labelled, name) if not DEV_ARTICLES.search(document.id)]
        for name in ("train", "more", "written")
    )
    own = [document for name in LANGUAGES for document in labelled_documents(labelled, "train", name)]
    examples = _shares([d for name in LANGUAGES for d in _packed(example_documents(name), name)], 2)
    in_english = _packed(list(filter(_shows_new_types, example_documents())), "en")
    passages = _shares([document for name in LANGUAGES for document in passage_documents(name)], 2)
    halves, quarters, sixths = _shares(corpus, 2), _shares(corpus, 4), _shares(gum, 6)
    rounds = [
        _round(halves[0], sixths[0]),
        _round(halves[1], sixths[1]),
        _round([*quarters[0], *written, *in_english, *own, *examples[0]], sixths[2]),
        _round([*more, *in_english, *own, *examples[1]], [*sixths[3], *passages[0]]),
        _round([*more[::2], *written, *own, *examples[0]], [*sixths[4], *passages[1]]),
    ]
    encoder = pruned_encoder(
        MULTILINGUAL_ENCODER, released_weights(RELEASED["multilingual"]), WORK / "encoder"
    )
    settings = NeuralSettings(str(encoder), len(rounds), 1.5e-4, 0)
    return Trainer(rounds, settings, inventory=Inventory.of([*corpus, *gum]))


def _round(ours: list[Document], gum: list[Document]) -> Round:
    return {DEFAULT_SCHEME: ours, GUM_SCHEME: gum}


def _shows_new_types(example: Document) -> bool:
    """Those that GUM lacks, or a denial of one."""
    is_named = re.match("en_(phrasal|attribution|denials)_", example.id)
    return bool(is_named) or any(record.type in NON_PDTB_TYPES for record in example.relations)


def _shares(documents: list[Document], count: int) -> list[list[Document]]:
    return [documents[share::count] for share in range(count)]


def _packed(examples: Sequence[Document], language: str) -> list[Document]:
    finder = PhraseFinder(language_lexicon(language))
    return packed([_with_openings_decided(example, finder) for example in examples], PASSAGE_CHARACTERS)


def _with_openings_decided(example: Document, finder: PhraseFinder) -> Document:
    """Nothing unmarked starts with a text or an argument, unless a listed phrase or a purpose may."""
    starts = {0, *(start for record in example.relations for start, _ in record.arg1 + record.arg2)}
    starts -= {start for start, _, _ in finder.find(example.text)}
    starts -= {word.start() for word in re.finditer(r"\bTo\b", example.text)}
    undecided = []
    for first, end in example.meta["undecided"]:
        for start in sorted(start for start in starts if first <= start < end):
            undecided.append([first, start])
            first = start + 1
        undecided.append([first, end])
    return replace(example, meta={"undecided": undecided})


def finished(trainer: Trainer, name: str, gum: Path, labelled: Path) -> Weights:
    """Exported, with lexicons and thresholds, and calibrated on the dev splits."""
    languages = LANGUAGES if name == "multilingual" else ()
    weights = export(trainer, "en")
    weights = replace(
        weights,
        training={**weights.training, "encoder": MULTILINGUAL_ENCODER if languages else ENCODER},
        languages=languages,
        lexicons={language: language_lexicon(language) for language in ("en", *languages)},
        inserted_by_language={language: _usual_connectives(labelled, language) for language in languages},
    )
    for scheme, decoding in DECODING[name].items():
        weights = weights.with_scheme(scheme, decoding=decoding)
    dev = {language: labelled_documents(labelled, "dev", language) for language in languages or ["en"]}
    gum_dev = read_corpus(gum, split="dev", exclude_genres=NON_COMMERCIAL_GENRES)
    return calibrate(calibrate(weights, dev), {"en": gum_dev}, GUM_SCHEME)


def _usual_connectives(labelled: Path, language: str) -> dict[str, str]:
    """For each sense, the word that was inserted most often, or else the lexicon's first."""
    counts = Counter(
        (record.senses[0], record.implicit_connective)
        for document in labelled_documents(labelled, "train", language)
        for record in document.relations
        if record.implicit_connective
    )
    listed = [(entry.senses[0], phrase) for phrase, entry in language_lexicon(language).items()]
    return dict(reversed([*(pair for pair, _ in counts.most_common()), *listed]))


def main() -> None:
    models = {model.__name__: model for model in (english, multilingual)}
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("model", choices=models)
    for name in ("gum", "labelled", "output"):
        flags.add_argument(name, type=Path)
    flags.add_argument("--rounds", type=int, help="stop after so many, and export what there is")
    args = flags.parse_args()
    torch.set_flush_denormal(True)
    trainer = models[args.model](training_documents(args.gum), args.labelled)
    checkpoint = WORK / f"{args.model}.safetensors"
    if checkpoint.exists():
        trainer.restore(checkpoint)
    else:
        warm_start(trainer, released_weights(RELEASED[args.model]))
    train_to_end(trainer, checkpoint, args.rounds)
    finished(trainer, args.model, args.gum, args.labelled).save(args.output)


if __name__ == "__main__":
    main()
