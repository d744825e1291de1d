"""A CoNLL-2016 relation file on its own: token numbers without a text, taken as they come."""

import codecs
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import DiscourseError
from ..formats.lines import json_lines, located
from ..formats.relations import tidy_type
from ..lang.en.heads import head_positions
from .items import NO_SENSE, Item, Tokens
from .numbering import WORD_OR_MARK

_FIELDS = ("DocID", "Type", "Sense", "Arg1", "Arg2", "Connective")
_RELATION_START = re.compile(rb'\s*\{\s*"(?:ID|%s)"' % "|".join(_FIELDS).encode())


@dataclass
class RelationFile:
    items: list[Item] = field(default_factory=list)
    # The characters of each (document, token number), where the file gives them, as gold files do.
    places: dict[tuple[str, int], tuple[int, int]] = field(default_factory=dict)


def is_relation_file(path: Path) -> bool:
    """An empty file is one too: it is what a system that found nothing writes."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        line = next((line for line in map(_ascii, file) if line.strip()), None)
    if line is None or _RELATION_START.match(line):
        return True
    return line.lstrip().startswith(b"{") and b'"DocID"' in line and b'"relations"' not in line


def _ascii(line: bytes) -> bytes:
    """Enough to know the format by, whichever Unicode encoding the line is in."""
    return line.replace(b"\0", b"").lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16)


def read_relation_file(path: Path) -> RelationFile:
    file = RelationFile()
    for number, relation in json_lines(path):
        with located(path, number):
            _add(relation, file)
    return file


def _add(relation: dict[str, Any], file: RelationFile) -> None:
    if missing := [name for name in _FIELDS if name not in relation]:
        raise DiscourseError(f"this CoNLL-2016 relation lacks {', '.join(missing)}")
    document, kind, senses = relation["DocID"], relation["Type"], relation["Sense"]
    if not (isinstance(document, str | int) and isinstance(kind, str)):
        raise DiscourseError(f"DocID and Type should be strings: got {document!r} and {kind!r}")
    if not (isinstance(senses, list) and all(isinstance(sense, str) for sense in senses)):
        raise DiscourseError(f'Sense should be a list of strings, like ["EntRel"]: got {senses!r}')
    if (kind := tidy_type(kind)) != "NoRel":
        document = str(document)
        connective, arg1, arg2 = (
            _tokens(relation[name], name, document, file) for name in ("Connective", "Arg1", "Arg2")
        )
        head = _head(connective, str(relation["Connective"].get("RawText") or ""))
        file.items.append(
            Item(document, kind == "Explicit", tuple(senses) or (NO_SENSE,), connective, head, arg1, arg2)
        )


def _tokens(part: Any, name: str, document: str, file: RelationFile) -> Tokens:
    """A system gives a token as its number, and gold data as [start, end, number, sentence, position]."""
    entries = part.get("TokenList") if isinstance(part, dict) else None
    if not isinstance(entries, list):
        raise DiscourseError(f'{name} should hold a TokenList, like {{"TokenList": [4, 5]}}')
    numbers = []
    for entry in entries:
        if type(entry) is int:
            numbers.append(entry)
        elif isinstance(entry, list) and len(entry) >= 3 and all(type(value) is int for value in entry):
            numbers.append(entry[2])
            file.places[document, entry[2]] = (entry[0], entry[1])
        else:
            raise DiscourseError(f"a token of {name} should be a number or a list of five: got {entry!r}")
    return tuple(numbers)


def _head(connective: Tokens, text: str) -> Tokens:
    for words in text.split(), WORD_OR_MARK.findall(text):
        if len(words) == len(connective):
            return tuple(connective[position] for position in head_positions(words))
    return connective
