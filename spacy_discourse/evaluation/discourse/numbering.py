"""From the character offsets of Documents to the token numbers that the scorer compares."""

import re
from collections.abc import Callable
from itertools import pairwise

from ...core.document import Document
from ...core.records import PARTS, Offsets
from ...io.corpora.tokens import indices_of
from ...lang.en.heads import head_positions
from .summary import true_relations
from .texts import Ruler, is_visible
from .token_relations import NO_SENSE, TokenRelation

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
    for record in true_relations(document.relations):
        connective, arg1, arg2 = (tuple(numbers(getattr(record, part))) for part in PARTS)
        head = tuple(connective[i] for i in head_positions([word(token) for token in connective]))
        items.append(
            TokenRelation(
                id, record.type == "Explicit", record.senses or (NO_SENSE,), connective, head, arg1, arg2
            )
        )
    return items
