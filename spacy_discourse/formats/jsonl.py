"""Our own format: a JSON object a line, which holds all of a Document."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

from ..document import Document
from ..errors import DiscourseError
from ..records import PARTS, Record, as_probabilities, part_text
from .checks import as_json, check, field
from .lines import json_lines, located, open_output
from .losses import Losses
from .raw import Claim, misfits, warn_of
from .relations import tidy_offsets, tidy_type

VERSION = 1
_LAYERS = ("tokens", "sentence_starts", "tags", "heads", "deps", "constituents", "unit_starts")
# JSON allows these raw, but readers such as `str.splitlines` would end the line there.
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")


def to_json(document: Document) -> dict[str, Any]:
    """The object for one line. Layers that the Document lacks are left out."""
    relations = [_relation_to_json(record, document.text) for record in document.relations]
    data = {
        "version": VERSION,
        "id": document.id,
        "meta": document.meta,
        "text": document.text,
        "relations": relations,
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
    if record.probabilities is not None:
        data["probabilities"] = dict(record.probabilities)
    return data


def from_json(data: Mapping[str, Any]) -> Document:
    """The Document of one line. Only `id`, `text`, `relations` and each relation's `type` are required."""
    if data.get("version", VERSION) != VERSION:
        raise DiscourseError(
            f"the format version is {data['version']!r}, and this release of spacy-discourse reads "
            f"version {VERSION}: the file is damaged or comes from a newer release"
        )
    document = Document(
        str(field(data, "id", (str, int))),
        field(data, "text", str),
        [_relation_from_json(relation) for relation in field(data, "relations", list)],
        field(data, "meta", dict, default={}),
    )
    for name in _LAYERS:
        if data.get(name) is not None:
            items = field(data, name, list)
            setattr(document, name, [tuple(item) if isinstance(item, list) else item for item in items])
    check(document)
    return document


def _relation_from_json(data: Any) -> Record:
    kind = tidy_type(field(data, "type", str))
    senses = field(data, "senses", list, default=[])
    if (sense := field(data, "sense", str, default="")) and senses[:1] != [sense]:
        senses = [sense, *(other for other in senses if other != sense)]
    connective, arg1, arg2 = (
        tidy_offsets(field(field(data, name, dict), "spans", list)) if data.get(name) is not None else ()
        for name in PARTS
    )
    score, implicit = data.get("score"), data.get("implicit_connective")
    chances = as_probabilities(data.get("probabilities"))
    return Record(kind, tuple(senses), connective, arg1, arg2, score, implicit, chances)


def read(path: Path) -> Iterator[Document]:
    stale = []
    for number, data in json_lines(path):
        with located(path, number):
            document = from_json(data)
        claims = (
            Claim(number, getattr(record, name), str(words))
            for record, relation in zip(document.relations, data["relations"], strict=True)
            for name in PARTS
            if (words := (relation.get(name) or {}).get("text"))
        )
        stale += misfits(document.text, claims)
        yield document
    warn_of(stale, path)


def write(documents: Iterable[Document], path: Path, losses: Losses) -> None:
    with open_output(path) as out:
        write_stream(documents, out)


def write_stream(documents: Iterable[Document], out: TextIO) -> None:
    """The relations go last and one at a time: a book's, all as JSON at once, would fill the memory."""
    for document in documents:
        fields = to_json(replace(document, relations=[]))
        del fields["relations"]
        out.write(f'{_one_line(fields, document)[:-1]}, "relations": [')
        for index, record in enumerate(document.relations):
            out.write(
                f"{', ' if index else ''}{_one_line(_relation_to_json(record, document.text), document)}"
            )
        out.write("]}\n")


def _one_line(data: Mapping[str, Any], document: Document) -> str:
    return _LINE_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", as_json(data, document))
