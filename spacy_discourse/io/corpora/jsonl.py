"""Our own format: a JSON object a line, which holds all of a Document."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

from pydantic import Field, StrictInt

from ...core.document import Document
from ...core.errors import DiscourseError
from ...core.records import PARTS, Record, as_probabilities, part_text
from .checks import Shape, Span, as_json, check, validated
from .context import Context, Omissions, json_lines, located, open_output
from .raw import Claim, count_misfits, misfits
from .relations import tidy_offsets, tidy_type

VERSION = 1
_LAYERS = (
    *("tokens", "sentence_starts", "tags", "heads", "deps", "constituents", "unit_starts"),
    *("headings", "locations"),
)
# JSON allows these raw, but readers like `splitlines` would end the line there, or a terminal obey.
_LINE_BREAK = re.compile("[\x7f-\x9f\u2028\u2029]")


class _Part(Shape):
    spans: list[Span]


class _Relation(Shape):
    type: str
    sense: str = ""
    senses: list[str] = Field(default_factory=list)
    score: Any = None  # `check` holds it to the same rule as a user's own Records.
    implicit_connective: str | None = None
    probabilities: Any = None
    connective: _Part = _Part(spans=[])
    arg1: _Part = _Part(spans=[])
    arg2: _Part = _Part(spans=[])


class _Line(Shape):
    id: str | StrictInt
    text: str
    relations: list[_Relation]
    meta: dict[str, Any] = Field(default_factory=dict)
    tokens: list[Span] | None = None
    sentence_starts: list[StrictInt] | None = None
    tags: list[str] | None = None
    heads: list[StrictInt] | None = None
    deps: list[str] | None = None
    constituents: list[tuple[StrictInt, StrictInt, str]] | None = None
    unit_starts: list[StrictInt] | None = None
    headings: list[tuple[StrictInt, str]] | None = None
    locations: list[tuple[StrictInt, str]] | None = None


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
    line = validated(_Line, data)
    layers = {name: getattr(line, name) for name in _LAYERS}
    document = Document(str(line.id), line.text, list(map(_record, line.relations)), line.meta, **layers)
    check(document)
    return document


def _record(relation: _Relation) -> Record:
    senses = relation.senses
    if relation.sense and senses[:1] != [relation.sense]:
        senses = [relation.sense, *(other for other in senses if other != relation.sense)]
    connective, arg1, arg2 = (tidy_offsets(getattr(relation, name).spans) for name in PARTS)
    rest = relation.score, relation.implicit_connective, as_probabilities(relation.probabilities)
    return Record(tidy_type(relation.type), tuple(senses), connective, arg1, arg2, *rest)


def read(path: Path, context: Context | None = None) -> Iterator[Document]:
    """A Document for each line."""
    context = context or Context()
    for number, data in json_lines(path, context.encoding):
        with located(path, number):
            document = from_json(data)
        claims = (
            Claim(number, getattr(record, name), str(words))
            for record, relation in zip(document.relations, data["relations"], strict=True)
            for name in PARTS
            if (words := (relation.get(name) or {}).get("text"))
        )
        count_misfits(misfits(document.text, claims), f"document {document.id!r}", path, context)
        yield document


def write(documents: Iterable[Document], path: Path, omissions: Omissions) -> None:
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
