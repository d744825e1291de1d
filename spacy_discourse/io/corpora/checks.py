"""What makes a Document sound, and the shapes of the JSON objects in corpus files."""

import json
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, StrictInt, ValidationError, model_validator

from ...core.document import Document
from ...core.errors import DiscourseError
from ...core.records import PARTS, Record
from ..files import is_damaged
from .context import is_index


def as_json(data: Mapping[str, Any], document: Document) -> str:
    """JSON for data that holds the Document's `meta`, the one field that `check` leaves free."""
    try:
        return json.dumps(data, ensure_ascii=False)
    except (TypeError, ValueError) as error:
        raise DiscourseError(f"the meta of document {document.id!r} is not JSON: {error}") from error


def check(document: Document) -> None:
    if not (_is_text(document.id) and _is_text(document.text)):
        raise DiscourseError("the id and the text should be strings of valid Unicode")
    for record in document.relations:
        check_relation(record, len(document.text))
    _check_tokens(document)
    for constituent in document.constituents or ():
        if not (isinstance(constituent, tuple | list) and len(constituent) == 3 and _is_text(constituent[2])):
            raise DiscourseError(f"a constituent is [start, end, label]: got {constituent!r:.40}")
        _check_span(constituent[:2], len(document.text), "a constituent")
    if not all(is_index(start) and start < len(document.text) for start in document.unit_starts or ()):
        raise DiscourseError("unit_starts should be positions in the text")
    for labels in (document.headings or [], document.locations or []):
        starts = [start for start, label in labels if is_index(start) and _is_text(label)]
        if len(starts) < len(labels) or starts != sorted(starts):
            raise DiscourseError('headings and locations are in text order, like [[0, "Causes"]]')


def word_in_cycle(heads: Sequence[int]) -> int | None:
    """A word that is its own ancestor, if there is one."""
    first_reached_from = [-1] * len(heads)
    for start in range(len(heads)):
        word = start
        while first_reached_from[word] < 0:
            first_reached_from[word], word = start, heads[word]
        if first_reached_from[word] == start and heads[word] != word:
            return word
    return None


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not is_damaged(value)


def _check_span(span: Any, length: int, what: str) -> None:
    if not (isinstance(span, tuple | list) and len(span) == 2 and is_index(span[0]) and is_index(span[1])):
        raise DiscourseError(f"{what} needs a start and an end, like [0, 12]: got {span!r:.40}")
    if not span[0] < span[1] <= length:
        raise DiscourseError(f"{what} covers characters {span[0]}-{span[1]}, but the text has {length}")


def check_relation(record: Record, length: int) -> None:
    if not (record.type and all(map(_is_text, (record.type, *record.senses)))):
        raise DiscourseError(
            f"a relation's type and senses are strings: got {record.type!r}, {record.senses!r}"
        )
    if record.implicit_connective is not None and not _is_text(record.implicit_connective):
        raise DiscourseError(f"an implicit connective is a string: got {record.implicit_connective!r:.40}")
    if record.score is not None and not (isinstance(record.score, int | float) and 0 <= record.score <= 1):
        raise DiscourseError(f"a score lies between 0 and 1: got {record.score!r:.40}")
    for name in PARTS:
        for span in getattr(record, name):
            _check_span(span, length, f"a relation's {name}")


def _check_tokens(document: Document) -> None:
    tokens = document.tokens or []
    for token in tokens:
        _check_span(token, len(document.text), "a token")
    if any(token[1] > following[0] for token, following in pairwise(tokens)):
        raise DiscourseError("tokens should be in text order and not overlap")
    for name in ("tags", "heads", "deps"):
        layer = getattr(document, name)
        if layer is not None and len(layer) != len(tokens):
            raise DiscourseError(f"there are {len(tokens)} tokens, but {len(layer)} {name}")
    if not all(map(_is_text, (*(document.tags or ()), *(document.deps or ())))):
        raise DiscourseError("tags and deps should be strings")
    if (document.heads is None) != (document.deps is None):
        raise DiscourseError("heads and deps come together, but one of them is missing")
    starts, heads = document.sentence_starts or [], document.heads or []
    if not all(is_index(index) and index < len(tokens) for index in (*starts, *heads)):
        raise DiscourseError(f"sentence_starts and heads should be indices into the {len(tokens)} tokens")
    if starts and (starts[0] != 0 or starts != sorted(set(starts))):
        raise DiscourseError("sentence_starts should begin with 0 and rise")
    if (word := word_in_cycle(heads)) is not None:
        raise DiscourseError(f"the heads form a cycle through token {word}")


Index = Annotated[StrictInt, Field(ge=0)]
Span = tuple[Index, Index]
# In JSON's words, where pydantic's are Python's.
_WORDING = {
    **dict.fromkeys(("list_type", "tuple_type"), "should be a list"),
    **dict.fromkeys(("dict_type", "model_type"), "should be an object"),
    "string_type": "should hold a string",
    "int_type": "should hold a whole number",
    "missing": "has too few items",
}


class Shape(BaseModel):
    """A field that is null counts as absent, and unknown fields are ignored."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return (
            {name: value for name, value in data.items() if value is not None} if type(data) is dict else data
        )


AnyShape = TypeVar("AnyShape", bound=Shape)


def validated(shape: type[AnyShape], data: Any) -> AnyShape:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        # The rest of a location is positions in lists, and the members of unions.
        names = [
            str(step) for step in first["loc"] if str(step).isidentifier() and step not in ("str", "int")
        ]
        place = f"the field {'.'.join(names)!r}" if names else "it"
        if first["type"] == "missing" and isinstance(first["loc"][-1], str):
            raise DiscourseError(f"{place} is missing") from error
        cause = _WORDING.get(first["type"]) or f"is wrong ({first['msg']})"
        raise DiscourseError(f"{place} {cause}: got {first['input']!r:.40}") from error
