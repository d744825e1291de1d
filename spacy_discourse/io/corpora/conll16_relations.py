"""The lines of a CoNLL-2015/16 relation file, before they are placed in any text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field, StrictInt

from ...core.errors import DiscourseError
from ...core.records import Offsets
from .json_shapes import Index, Shape, Span, validated
from .lines import json_lines, located
from .relations import tidy_offsets, tidy_type

PART_NAMES = ("Connective", "Arg1", "Arg2")
FIELDS = ("DocID", "Type", "Sense", *PART_NAMES)


class _Part(Shape):
    # A system gives a token as its number, and gold data as [start, end, number, sentence, position].
    TokenList: list[StrictInt | Annotated[list[Index], Field(min_length=3)]] | None = None
    CharacterSpanList: list[Span] = Field(default_factory=list)
    RawText: str = ""


class _Relation(Shape):
    DocID: str | StrictInt
    Type: str = ""
    Sense: list[str] = Field(default_factory=list)
    Connective: _Part = Field(default_factory=_Part)
    Arg1: _Part
    Arg2: _Part


class PartEntry(NamedTuple):
    tokens: list[int]
    # The characters of each token, where the file gives them, as gold files do.
    places: dict[int, tuple[int, int]]
    spans: Offsets
    words: str


class RelationLine(NamedTuple):
    number: int
    document: str
    type: str
    senses: list[str]
    parts: list[PartEntry]


def relation_lines(path: Path, encoding: str | None, complete: bool = False) -> Iterator[RelationLine]:
    """With `complete`, a line must have all that the scorer reads."""
    for number, data in json_lines(path, encoding):
        with located(path, number):
            if complete and (missing := [name for name in FIELDS if name not in data]):
                raise DiscourseError(f"this CoNLL-2016 relation lacks {', '.join(missing)}")
            line = validated(_Relation, data)
            parts = [_entry(getattr(line, name), name, complete) for name in PART_NAMES]
        yield RelationLine(number, str(line.DocID), tidy_type(line.Type), line.Sense, parts)


def _entry(part: _Part, name: str, complete: bool) -> PartEntry:
    if complete and part.TokenList is None:
        raise DiscourseError(f'{name} should hold a TokenList, like {{"TokenList": [4, 5]}}')
    entries = part.TokenList or []
    tokens = [entry[2] if isinstance(entry, list) else entry for entry in entries]
    places = {entry[2]: (entry[0], entry[1]) for entry in entries if isinstance(entry, list)}
    return PartEntry(tokens, places, tidy_offsets(part.CharacterSpanList), part.RawText)
