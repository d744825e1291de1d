"""How often each type, sense and connective occurs, in each document and per 1,000 words."""

from collections import Counter
from collections.abc import Iterable

from ..document import Document
from ..records import part_text
from ..senses import at_level
from ..tables import Cell, Table
from ..text import clean
from .summary import true_relations
from .token_relations import NO_SENSE

ALL_DOCUMENTS = "(all documents)"
_KINDS = ("total", "type", "sense", "connective")
_WORDS = ("total", "words")
_RELATIONS = ("total", "relations")


def frequency_tables(documents: Iterable[Document], level: int = 3) -> list[tuple[str, Table]]:
    """A table for all documents together and one for each, with its id. The documents have tokens."""
    counts = [(document.id, _count(document, level)) for document in documents]
    total = Counter({_WORDS: 0, _RELATIONS: 0})
    for _, own in counts:
        total.update(own)
    return [(name, _table(name, own)) for name, own in [(ALL_DOCUMENTS, total), *counts]]


def _count(document: Document, level: int) -> Counter[tuple[str, str]]:
    """A word is a token with a letter or a digit. A relation counts under its first sense."""
    length = sum(any(map(str.isalnum, document.text[start:end])) for start, end in document.tokens or ())
    relations = true_relations(document.relations)
    counts = Counter({_WORDS: length, _RELATIONS: len(relations)})
    for record in relations:
        counts["type", record.type] += 1
        counts["sense", at_level(record.sense or NO_SENSE, level)] += 1
        if record.type == "Explicit" and (words := _plain_words(part_text(document.text, record.connective))):
            counts["connective", " ".join(words)] += 1
    return counts


def _plain_words(text: str) -> list[str]:
    return clean(text).text.lower().split()


def _table(title: str, counts: Counter[tuple[str, str]]) -> Table:
    words = counts[_WORDS]
    rows: list[list[Cell]] = [
        [kind, label, counts[kind, label], 1000 * counts[kind, label] / words if words else None]
        for kind, label in sorted(counts, key=lambda key: (_KINDS.index(key[0]), -counts[key], key[1]))
    ]
    return Table(["Kind", "Label", "Count", "Per 1,000 words"], rows, title)
