"""Labels stored without their text: a row of character offsets for each passage, with the text's checksum."""

import json
import lzma
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_discourse import Document, Record
from spacy_discourse.core.errors import DiscourseError
from spacy_discourse.core.records import PARTS, as_offsets
from spacy_discourse.neural.teaching import with_boundaries

Row = dict[str, Any]
_LEAST_PROBABILITY = 0.02


def read_rows(path: Path) -> dict[str, Row]:
    lines = lzma.decompress(path.read_bytes()).splitlines() if path.exists() else []
    return {row["id"]: row for row in map(json.loads, lines)}


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    lines = (json.dumps(row, separators=(",", ":"), ensure_ascii=False) for row in rows)
    path.write_bytes(lzma.compress("\n".join(lines).encode()))


def to_row(document: Document, sentences: list[int], units: list[int]) -> Row:
    """`sentences` and `units` are their first characters."""
    relations = [
        [
            record.type,
            "|".join(record.senses),
            *(getattr(record, part) for part in PARTS),
            record.score and round(record.score, 2),
            record.implicit_connective,
            [(sense, round(p, 2)) for sense, p in record.probabilities or () if p >= _LEAST_PROBABILITY],
        ]
        for record in document.relations
    ]
    checksum = zlib.crc32(document.text.encode())
    return {
        "id": document.id,
        "crc32": checksum,
        "sentences": sentences,
        "units": units,
        "relations": relations,
    }


def from_row(row: Row, passage: Document, nlp: Language) -> Document:
    """The passage with the row's relations, sentences and units, and the pipeline's tokens."""
    if row["crc32"] != zlib.crc32(passage.text.encode()):
        raise DiscourseError(f"the passage {passage.id} is not the text that was labelled")
    labelled = Document(passage.id, passage.text, list(map(_record, row["relations"])), passage.meta)
    return with_boundaries(labelled, row["sentences"], row["units"], nlp)


def _record(row: list[Any]) -> Record:
    type, senses, connective, arg1, arg2, score, inserted, probabilities = row
    parts = as_offsets(connective), as_offsets(arg1), as_offsets(arg2)
    shares = tuple(map(tuple, probabilities)) or None
    return Record(type, tuple(senses.split("|")), *parts, score, inserted, shares)
