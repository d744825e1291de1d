"""The lines of a CoNLL-2015/16 relation file, before they are placed in any text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import DiscourseError
from ..records import Offsets
from .checks import field
from .lines import is_index, json_lines, located
from .relations import tidy_offsets, tidy_type

PART_NAMES = ("Connective", "Arg1", "Arg2")
FIELDS = ("DocID", "Type", "Sense", *PART_NAMES)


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


def relation_lines(path: Path, complete: bool = False) -> Iterator[RelationLine]:
    """With `complete`, a line must have all that the scorer reads."""
    for number, data in json_lines(path):
        with located(path, number):
            if complete and (missing := [name for name in FIELDS if name not in data]):
                raise DiscourseError(f"this CoNLL-2016 relation lacks {', '.join(missing)}")
            senses = field(data, "Sense", list, default=[])
            if not all(isinstance(sense, str) for sense in senses):
                raise DiscourseError(f"the field 'Sense' should be a list of strings: got {senses!r:.40}")
            document, kind = field(data, "DocID", (str, int)), field(data, "Type", str, default="")
            parts = [_part(data, name, complete) for name in PART_NAMES]
        yield RelationLine(number, str(document), tidy_type(kind), senses, parts)


def _part(data: dict[str, Any], name: str, complete: bool) -> PartEntry:
    """A system gives a token as its number, and gold data as [start, end, number, sentence, position]."""
    part = field(data, name, dict, default={} if name == "Connective" else None)
    tokens, places = [], {}
    for entry in field(part, "TokenList", list, default=None if complete else []):
        if isinstance(entry, list) and len(entry) >= 3 and all(map(is_index, entry)):
            places[entry[2]], entry = (entry[0], entry[1]), entry[2]
        elif type(entry) is not int:
            raise DiscourseError(f"a token of {name} should be a number or a list of five: got {entry!r:.40}")
        tokens.append(entry)
    spans = tidy_offsets(field(part, "CharacterSpanList", list, default=[]))
    return PartEntry(tokens, places, spans, field(part, "RawText", str, default=""))
