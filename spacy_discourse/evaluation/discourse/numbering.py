"""From the character offsets of Documents to the token numbers that the scorer compares."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from ...core.document import Document
from ...core.errors import DiscourseError
from ...core.records import PARTS, Offsets
from ...core.relation_types import EXPLICIT, NOREL
from ...io.corpora.conll16 import FIELDS, relation_lines
from ...io.corpora.context import numbered_lines
from ...io.corpora.tokens import indices_of
from ...lang.en.heads import head_positions
from .summary import pdtb_relations
from .texts import Ruler, is_visible
from .token_relations import NO_SENSE, TokenRelation, Tokens

WORD_OR_MARK = re.compile(r"\w+|\S")


def number_pair(
    gold: Document, system: Document, punctuation: bool
) -> tuple[list[TokenRelation], list[TokenRelation]]:
    """Two copies of a text in common tokens: the gold ones, cut again wherever a part ends inside one."""
    counts = is_visible if punctuation else str.isalnum
    gold_ruler, system_ruler = Ruler(gold.text, counts), Ruler(system.text, counts)
    edges = {gold_ruler[edge] for token in _tokens(gold) for edge in token}
    for document, ruler in (gold, gold_ruler), (system, system_ruler):
        parts = (getattr(record, part) for record in document.relations for part in PARTS)
        edges.update(edge for offsets in parts for span in ruler.ranges(offsets) for edge in span)
    pieces = list(pairwise(sorted(edges)))
    counted = "".join(filter(counts, gold.text))

    def items(document: Document, ruler: Ruler) -> list[TokenRelation]:
        return _items(
            gold.id,
            document,
            lambda offsets: indices_of(ruler.ranges(offsets), pieces),
            lambda token: counted[slice(*pieces[token])],
        )

    return items(gold, gold_ruler), items(system, system_ruler)


def number_own_tokens(document: Document) -> list[TokenRelation]:
    """A document in its own token numbers, to compare with a file that has nothing else."""
    tokens = _tokens(document)
    return _items(
        document.id,
        document,
        lambda offsets: indices_of(offsets, tokens),
        lambda token: document.text[slice(*tokens[token])],
    )


def _tokens(document: Document) -> list[tuple[int, int]]:
    return document.tokens or [match.span() for match in WORD_OR_MARK.finditer(document.text)]


def _items(
    id: str, document: Document, numbers: Callable[[Offsets], list[int]], word: Callable[[int], str]
) -> list[TokenRelation]:
    items = []
    for record in pdtb_relations(document.relations):
        connective, arg1, arg2 = (tuple(numbers(getattr(record, part))) for part in PARTS)
        head = tuple(connective[i] for i in head_positions([word(token) for token in connective]))
        items.append(
            TokenRelation(
                id, record.type == EXPLICIT, record.senses or (NO_SENSE,), connective, head, arg1, arg2
            )
        )
    return items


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
        if line.type != NOREL:
            connective, arg1, arg2 = (tuple(part.tokens) for part in line.parts)
            senses, head = tuple(line.senses) or (NO_SENSE,), _head(connective, line.parts[0].words)
            file.relations.append(
                TokenRelation(line.document, line.type == EXPLICIT, senses, connective, head, arg1, arg2)
            )
            for part in line.parts:
                file.places |= {(line.document, token): place for token, place in part.places.items()}
    return file


def _head(connective: Tokens, text: str) -> Tokens:
    for words in text.split(), WORD_OR_MARK.findall(text):
        if len(words) == len(connective):
            return tuple(connective[position] for position in head_positions(words))
    return connective
