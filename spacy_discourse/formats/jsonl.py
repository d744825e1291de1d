"""Our own format: a JSON object a line, which holds all of a Document."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..document import Document
from ..records import PARTS, Record, as_offsets, part_text
from .lines import json_lines

VERSION = 1
_LAYERS = ("tokens", "sentence_starts", "tags", "heads", "deps", "constituents", "unit_starts")


def to_json(document: Document) -> dict[str, Any]:
    """The object for one line. Layers that the Document lacks are left out."""
    data = {
        "version": VERSION,
        "id": document.id,
        "meta": document.meta,
        "text": document.text,
        "relations": [_relation_to_json(record, document.text) for record in document.relations],
    }
    for name in _LAYERS:
        if (layer := getattr(document, name)) is not None:
            data[name] = [list(item) if isinstance(item, tuple) else item for item in layer]
    return data


def _relation_to_json(record: Record, text: str) -> dict[str, Any]:
    data: dict[str, Any] = {
        "type": record.type,
        "sense": record.sense,
        "senses": list(record.senses),
        "score": record.score,
        "implicit_connective": record.implicit_connective,
    }
    for name in PARTS:
        offsets = getattr(record, name)
        data[name] = {"text": part_text(text, offsets), "spans": [list(span) for span in offsets]}
    return data


def from_json(data: Mapping[str, Any]) -> Document:
    relations = [
        Record(
            r["type"],
            tuple(r["senses"]),
            *(as_offsets(r[p]["spans"]) for p in PARTS),
            r["score"],
            r["implicit_connective"],
        )
        for r in data["relations"]
    ]
    layers = {n: [tuple(i) if isinstance(i, list) else i for i in data[n]] for n in _LAYERS if n in data}
    return Document(data["id"], data["text"], relations, data["meta"], **layers)


def read(path: Path) -> Iterator[Document]:
    for _, data in json_lines(path):
        yield from_json(data)


def write(documents: Iterable[Document], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as out:
        for document in documents:
            out.write(json.dumps(to_json(document), ensure_ascii=False) + "\n")
