"""A teacher's labels on unlabelled text, for the cascade. They are model-labelled, and stored as offsets.

python -m recipe.silver UNLABELLED LABELLED TEACHER [--words N]    labels passages that are not labelled yet
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import spacy
from tqdm import tqdm

from spacy_discourse import Document
from spacy_discourse.core.errors import file_error
from spacy_discourse.neural.parser import NeuralParser
from spacy_discourse.neural.teaching import teach
from spacy_discourse.neural.weights import Weights

from .labelled import passages
from .offsets import from_row, read_rows, to_row, write_rows

LABELS = Path(__file__).parent / "data" / "teacher_labels.jsonl.xz"
# A genre's share grows with this power of its size, so that biomedicine does not drown out speech.
SIZE_POWER = 0.35


def sampled_passages(folder: Path) -> list[Document]:
    """All passages, in an order of which every beginning is balanced by genre."""
    genres = defaultdict(list)
    for path in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, path.read_bytes().splitlines()):
            genres[path.stem, row["genre"]].append(
                Document(row["id"], row["text"], meta={"genre": row["genre"]})
            )
    queue = []
    for own in genres.values():
        share, read = sum(len(passage.text) for passage in own) ** SIZE_POWER, 0
        for passage in Random(0).sample(own, len(own)):
            read += len(passage.text)
            queue.append((read / share, passage))
    return [passage for _, passage in sorted(queue, key=lambda item: item[0])]


def silver_documents(folder: Path, words: int | None = None, labels: Path = LABELS) -> list[Document]:
    """The labelled passages, or about the first `words` words of them, in the order of `sampled_passages`."""
    rows, nlp = read_rows(labels), spacy.blank("en")
    chosen = _first_words([passage for passage in sampled_passages(folder) if passage.id in rows], words)
    if not (documents := [from_row(rows[passage.id], passage, nlp) for passage in chosen]):
        raise file_error(folder, f"there is no passage here that {labels.name} has labels for")
    return documents


def unseen_passages(unlabelled: Path, labelled: Path) -> list[Document]:
    """Without the labelled corpus's passages, and without any other part of the texts of its dev split."""
    known = list(passages(labelled))
    ids = {passage.id for passage in known}
    held_out = {_source(passage) for passage in known if passage.meta["split"] == "dev"}
    return [p for p in sampled_passages(unlabelled) if p.id not in ids and _source(p) not in held_out]


def label(chosen: list[Document], teacher: Path, labels: Path) -> None:
    """A stopped run keeps what it has labelled."""
    rows, nlp, parser = read_rows(labels), spacy.blank("en"), NeuralParser(Weights.from_folder(teacher))
    try:
        for passage in tqdm([passage for passage in chosen if passage.id not in rows], disable=None):
            silver = teach(parser, passage, nlp)
            sentences = [(silver.tokens or [])[index][0] for index in silver.sentence_starts or ()]
            rows[passage.id] = to_row(silver, sentences, silver.unit_starts or [])
    finally:
        write_rows(labels, rows.values())


def _source(passage: Document) -> str:
    """OneStopEnglish has each article at three levels."""
    return re.sub(r"(_(adv|int|ele))?-\d+$", "", passage.id)


def _first_words(chosen: list[Document], words: int | None) -> Iterator[Document]:
    read = 0
    for passage in chosen:
        if words is not None and read >= words:
            break
        read += len(passage.text.split())
        yield passage


if __name__ == "__main__":
    flags = argparse.ArgumentParser(description=__doc__)
    for name in ("unlabelled", "labelled", "teacher"):
        flags.add_argument(name, type=Path)
    flags.add_argument("--words", type=int)
    args = flags.parse_args()
    label(
        list(_first_words(unseen_passages(args.unlabelled, args.labelled), args.words)), args.teacher, LABELS
    )
