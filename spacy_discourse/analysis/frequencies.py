"""How often each type, sense and connective occurs, in each document and per 1,000 words."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ..core.document import Document
from ..core.records import part_text
from ..core.senses import at_level
from ..core.tables import Cell, Table
from ..core.text import clean
from ..evaluation.discourse.summary import true_relations
from ..evaluation.discourse.token_relations import NO_SENSE

ALL_DOCUMENTS = "(all documents)"
KINDS = ("total", "type", "sense", "connective", "connective-sense")
WORDS = ("total", "words")
_RELATIONS = ("total", "relations")


def frequency_tables(documents: Iterable[Document], level: int = 3) -> list[tuple[str, Table]]:
    """A table for all documents together and one for each, with its id. The documents have tokens."""
    counts = [(document.id, count_features(document, level)) for document in documents]
    total = Counter({WORDS: 0, _RELATIONS: 0})
    for _, own in counts:
        total.update(own)
    return [(name, _table(name, own)) for name, own in [(ALL_DOCUMENTS, total), *counts]]


def count_features(document: Document, level: int) -> Counter[tuple[str, str]]:
    """A word is a token with a letter or a digit. A relation counts under its first sense."""
    length = sum(any(map(str.isalnum, document.text[start:end])) for start, end in document.tokens or ())
    relations = true_relations(document.relations)
    counts = Counter({WORDS: length, _RELATIONS: len(relations)})
    for record in relations:
        counts["type", record.type] += 1
        sense = at_level(record.sense or NO_SENSE, level)
        counts["sense", sense] += 1
        if record.type == "Explicit" and (
            label := connective_label(part_text(document.text, record.connective))
        ):
            counts["connective", label] += 1
            counts["connective-sense", f"{label}: {sense}"] += 1
    return counts


def connective_label(words: str) -> str:
    return " ".join(unicodedata.normalize("NFC", clean(words).text).lower().split())


def meta_text(document: Document, field: str) -> str:
    """A `meta` field as text, or "". `meta.genre` is `genre`, and `author.age` looks inside `author`."""
    value: Any = {"meta": document.meta} if field.startswith("meta.") else document.meta
    for key in [field] if field in value else field.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    if value is None or isinstance(value, str):
        return unicodedata.normalize("NFC", value or "").strip()
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str).removesuffix(".0")


def _table(title: str, counts: Counter[tuple[str, str]]) -> Table:
    words = counts[WORDS]
    rows: list[list[Cell]] = [
        [kind, label, counts[kind, label], 1000 * counts[kind, label] / words if words else None]
        for kind, label in sorted(counts, key=lambda key: (KINDS.index(key[0]), -counts[key], key[1]))
        if kind != "connective-sense"
    ]
    return Table(["Kind", "Label", "Count", "Per 1,000 words"], rows, title)
