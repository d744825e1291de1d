"""A CoNLL-2016 relation file on its own: token numbers without a text, taken as they come."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ...core.errors import DiscourseError
from ...io.corpora.conll16_relations import FIELDS, relation_lines
from ...io.corpora.lines import numbered_lines
from ...lang.en.heads import head_positions
from .numbering import WORD_OR_MARK
from .token_relations import NO_SENSE, TokenRelation, Tokens

_RELATION_START = re.compile(rf'\s*\{{\s*"(?:ID|{"|".join(FIELDS)})"')


@dataclass
class RelationFile:
    relations: list[TokenRelation] = field(default_factory=list)
    # The characters of each (document, token number), where the file gives them, as gold files do.
    places: dict[tuple[str, int], tuple[int, int]] = field(default_factory=dict)


def is_relation_file(path: Path) -> bool:
    """An empty file is one too: it is what a system that found nothing writes."""
    if not path.is_file():
        return False
    try:
        line = next((line for _, line in numbered_lines(path) if line.strip()), None)
    except DiscourseError:
        return False
    if line is None or _RELATION_START.match(line):
        return True
    return line.lstrip().startswith("{") and '"DocID"' in line and '"relations"' not in line


def read_relation_file(path: Path, encoding: str | None = None) -> RelationFile:
    file = RelationFile()
    for line in relation_lines(path, encoding, complete=True):
        if line.type != "NoRel":
            connective, arg1, arg2 = (tuple(part.tokens) for part in line.parts)
            senses, head = tuple(line.senses) or (NO_SENSE,), _head(connective, line.parts[0].words)
            file.relations.append(
                TokenRelation(line.document, line.type == "Explicit", senses, connective, head, arg1, arg2)
            )
            for part in line.parts:
                file.places |= {(line.document, token): place for token, place in part.places.items()}
    return file


def _head(connective: Tokens, text: str) -> Tokens:
    for words in text.split(), WORD_OR_MARK.findall(text):
        if len(words) == len(connective):
            return tuple(connective[position] for position in head_positions(words))
    return connective
