"""Training the teacher, the bundled English weights and the multilingual ones.

python -m recipe.train_neural teacher|english|multilingual GUM UNLABELLED OUTPUT

A run that was stopped goes on from its checkpoint in `training/`.
"""

import argparse
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from spacy_discourse import Document, read_corpus
from spacy_discourse.cli.train_neural import ENCODER, train_to_end
from spacy_discourse.io.corpora.gum import NON_COMMERCIAL_GENRES
from spacy_discourse.lang.lexicon import PhraseFinder
from spacy_discourse.neural.decoding import LATEST
from spacy_discourse.neural.training.export import calibrate, export
from spacy_discourse.neural.training.trainer import NeuralSettings, Trainer

from .examples import example_documents, language_lexicon, packed
from .gold import training_documents
from .passages import passage_documents
from .silver import silver_documents
from .swaps import swapped
from .vocabulary import prune

WORK = Path("training")
LANGUAGES = ("de", "es", "fr", "it", "lt", "nl", "pl", "pt", "ru")
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Outside English the network is less sure, so it keeps closer to the lexicons. Chosen on two TED-MDB talks.
MULTILINGUAL_DECODING = replace(
    LATEST,
    window_margin=12,
    least_unmarked_score=0.1,
    least_connective=0.7,
    least_sure_connective=0.003,
    least_unlisted_connective=0.95,
)
PASSAGE_CHARACTERS = 1300  # What the trainer reads at a time.


def teacher(gold: list[Document], unlabelled: Path) -> Trainer:
    settings = NeuralSettings("FacebookAI/roberta-base", 4, 5e-4, 0, adapters=True)
    return Trainer(gold, settings, examples=_shares(packed(example_documents(), PASSAGE_CHARACTERS), 4))


def english(gold: list[Document], unlabelled: Path) -> Trainer:
    written = example_documents()
    examples = _packed([*written, *swapped([*gold, *written], each=2)], "en")
    settings = NeuralSettings(ENCODER, 3, 2e-4, 0)
    return Trainer(gold, settings, taught=silver_documents(unlabelled), examples=_shares(examples, 7))


def multilingual(gold: list[Document], unlabelled: Path) -> Trainer:
    taught = silver_documents(unlabelled, words=110_000)
    own = [document for name in LANGUAGES for document in _packed(example_documents(name), name)]
    passages = [document for name in LANGUAGES for document in passage_documents(name)]
    if not (WORK / "encoder").is_dir():
        news = [
            line for path in (unlabelled / "ntrex").glob("*.jsonl") for line in path.read_bytes().splitlines()
        ]
        texts = [document.text for document in (*gold, *taught, *own, *passages)]
        prune(MULTILINGUAL_ENCODER, texts + [json.loads(line)["text"] for line in news], WORK / "encoder")
    in_english = _shares(_packed(example_documents(), "en"), 4)
    others = _shares(own, 2)
    examples = [share + passages + others[number % 2] for number, share in enumerate(in_english)]
    return Trainer(
        gold, NeuralSettings(str(WORK / "encoder"), 2, 1.5e-4, 0), taught=taught, examples=examples
    )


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


def main() -> None:
    models = {model.__name__: model for model in (teacher, english, multilingual)}
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("model", choices=models)
    for name in ("gum", "unlabelled", "output"):
        flags.add_argument(name, type=Path)
    args = flags.parse_args()
    torch.set_flush_denormal(True)
    trainer = models[args.model](training_documents(args.gum), args.unlabelled)
    checkpoint = WORK / f"{args.model}.safetensors"
    if checkpoint.exists():
        trainer.restore(checkpoint)
    train_to_end(trainer, checkpoint)
    languages = LANGUAGES if args.model == "multilingual" else ()
    weights = export(trainer, "en")
    weights = replace(
        weights,
        training={**weights.training, "encoder": MULTILINGUAL_ENCODER} if languages else weights.training,
        decoding=MULTILINGUAL_DECODING if languages else weights.decoding,
        languages=languages,
        lexicons={name: language_lexicon(name) for name in ("en", *languages)},
    )
    calibrate(weights, read_corpus(args.gum, split="dev", exclude_genres=NON_COMMERCIAL_GENRES)).save(
        args.output
    )


if __name__ == "__main__":
    main()
