"""The teacher's labels on unlabelled text. They are model-labelled, and are stored without the text.

python -m recipe.silver UNLABELLED TEACHER [--words N]    labels passages that are not labelled yet
"""

import argparse
import json
import lzma
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import spacy
from tqdm import tqdm

from spacy_discourse import Document, Record
from spacy_discourse.core.errors import file_error
from spacy_discourse.core.records import PARTS, as_offsets
from spacy_discourse.neural.parser import NeuralParser
from spacy_discourse.neural.teaching import teach, with_boundaries
from spacy_discourse.neural.weights import Weights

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
    for passages in genres.values():
        share, read = sum(len(passage.text) for passage in passages) ** SIZE_POWER, 0
        for passage in Random(0).sample(passages, len(passages)):
            read += len(passage.text)
            queue.append((read / share, passage))
    return [passage for _, passage in sorted(queue, key=lambda item: item[0])]


def silver_documents(folder: Path, words: int | None = None, labels: Path = LABELS) -> list[Document]:
    """The labelled passages, or about the first `words` words of them, in the order of `sampled_passages`."""
    rows, nlp = _stored_rows(labels), spacy.blank("en")
    documents = []
    for passage in _first_words(
        [passage for passage in sampled_passages(folder) if passage.id in rows], words
    ):
        row = rows[passage.id]
        if row["crc32"] != zlib.crc32(passage.text.encode()):
            raise file_error(folder, f"the passage {passage.id} is not the text that was labelled")
        passage.relations = list(map(_record, row["relations"]))
        documents.append(with_boundaries(passage, row["sentences"], row["units"], nlp))
    if not documents:
        raise file_error(folder, f"there is no passage here that {labels.name} has labels for")
    return documents


def label(passages: list[Document], teacher: Path, labels: Path) -> None:
    """A stopped run keeps what it has labelled."""
    rows, nlp, parser = _stored_rows(labels), spacy.blank("en"), NeuralParser(Weights.from_folder(teacher))
    try:
        for passage in tqdm([passage for passage in passages if passage.id not in rows], disable=None):
            rows[passage.id] = _row(teach(parser, passage, nlp))
    finally:
        lines = (json.dumps(row, separators=(",", ":")) for row in rows.values())
        labels.write_bytes(lzma.compress("\n".join(lines).encode()))


def _first_words(passages: list[Document], words: int | None) -> Iterator[Document]:
    read = 0
    for passage in passages:
        if words is not None and read >= words:
            break
        read += len(passage.text.split())
        yield passage


def _stored_rows(labels: Path) -> dict[str, dict[str, Any]]:
    lines = lzma.decompress(labels.read_bytes()).splitlines() if labels.exists() else []
    return {row["id"]: row for row in map(json.loads, lines)}


def _row(document: Document) -> dict[str, Any]:
    tokens = document.tokens or []
    relations = [
        [
            record.type,
            record.sense,
            *(getattr(record, part) for part in PARTS),
            round(record.score or 0, 2),
            record.implicit_connective,
            [(sense, round(chance, 2)) for sense, chance in record.probabilities or () if chance >= 0.02],
        ]
        for record in document.relations
    ]
    return {
        "id": document.id,
        "crc32": zlib.crc32(document.text.encode()),
        "sentences": [tokens[index][0] for index in document.sentence_starts or ()],
        "units": document.unit_starts,
        "relations": relations,
    }


def _record(row: list[Any]) -> Record:
    type, sense, connective, arg1, arg2, score, inserted, probabilities = row
    parts = as_offsets(connective), as_offsets(arg1), as_offsets(arg2)
    return Record(type, (sense,), *parts, score, inserted, tuple(map(tuple, probabilities)))


if __name__ == "__main__":
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("unlabelled", type=Path)
    flags.add_argument("teacher", type=Path)
    flags.add_argument("--words", type=int)
    args = flags.parse_args()
    label(list(_first_words(sampled_passages(args.unlabelled), args.words)), args.teacher, LABELS)
