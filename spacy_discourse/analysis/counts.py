"""Choosing relations, and counting their types, senses and connectives, in all and per 1,000 words."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..core.document import Document
from ..core.records import GAP, Record, part_text
from ..core.relation_types import EXPLICIT, NOREL
from ..core.senses import at_level, has_sense
from ..core.tables import Cell, Table
from ..core.text import clean
from ..evaluation.discourse.token_relations import NO_SENSE

# A kind and a label, like ("connective", "because").
Feature = tuple[str, str]

ALL_DOCUMENTS = "(all documents)"
KINDS = ("total", "type", "sense", "connective", "connective-sense")
WORDS = ("total", "words")
_RELATIONS = ("total", "relations")


@dataclass(frozen=True)
class Query:
    """A relation must meet every condition that is given, and one of each condition's values.

    >>> query = Query(senses=["Cause"], min_score=0.5)
    >>> query.matches(Record("Implicit", ("Contingency.Cause.Reason",), score=0.6), "")
    True
    """

    connectives: Sequence[str] = ()
    senses: Sequence[str] = ()
    types: Sequence[str] = ()
    min_score: float | None = None
    max_score: float | None = None

    def matches(self, record: Record, text: str) -> bool:
        return (
            (record.type.lower() in map(str.lower, self.types) if self.types else record.type != NOREL)
            and self._has_score(record)
            and (not self.senses or has_sense(record.senses, self.senses))
            and (not self.connectives or self._has_connective(record, text))
        )

    def _has_score(self, record: Record) -> bool:
        if record.score is None:
            return self.min_score is None and self.max_score is None
        shown = round(record.score, 4)
        return (self.min_score is None or shown >= self.min_score) and (
            self.max_score is None or shown <= self.max_score
        )

    def _has_connective(self, record: Record, text: str) -> bool:
        # A connective that an annotator supplied is not in the text, so it is found only by type.
        supplied = record.implicit_connective if self.types else None
        return _words(part_text(text, record.connective) or supplied or "") in map(_words, self.connectives)


@dataclass(frozen=True)
class Counting:
    """Which relations count, and how many levels of their senses."""

    query: Query
    level: int

    def features(self, document: Document) -> Counter[Feature]:
        """A word is a token with a letter or a digit. A relation counts under its first sense.

        Connectives are the Explicit ones, or the signals of whichever types the query names.
        """
        text = document.text
        length = sum(any(map(str.isalnum, text[start:end])) for start, end in document.tokens or ())
        relations = [record for record in document.relations if self.query.matches(record, text)]
        counts = Counter({WORDS: length, _RELATIONS: len(relations)})
        for record in relations:
            counts["type", record.type] += 1
            sense = at_level(record.sense or NO_SENSE, self.level)
            counts["sense", sense] += 1
            if (self.query.types or record.type == EXPLICIT) and record.connective:
                label = connective_label(part_text(text, record.connective))
                counts["connective", label] += 1
                counts["connective-sense", f"{label}: {sense}"] += 1
        return counts


def frequency_tables(documents: Iterable[Document], counting: Counting) -> list[tuple[str, Table]]:
    """A table for all documents together and one for each, with its id. The documents have tokens."""
    counts = [(document.id, counting.features(document)) for document in documents]
    total = _total(own for _, own in counts)
    return [(name, _frequency_table(name, own)) for name, own in [(ALL_DOCUMENTS, total), *counts]]


def per_document_rows(
    documents: Iterable[Document], counting: Counting, kinds: Sequence[str]
) -> tuple[list[str], list[list[Any]]]:
    """A header, and a row for each document: its id, meta fields, words, and each feature's count and rate.

    The documents have tokens. Meta values are as they were given, and None where a document lacks one.
    """
    counted = [(d.id, dict(_flattened(d.meta)), counting.features(d)) for d in documents]
    total = _total(counts for _, _, counts in counted)
    total.update({("type", name): 0 for name in counting.query.types})
    # Not by frequency, so that the columns of two corpora line up.
    features = sorted(
        (feature for feature in total if feature[0] in kinds and feature != WORDS),
        key=lambda feature: (KINDS.index(feature[0]), feature[1]),
    )
    names = [label if kind == "total" else f"{kind}_{label}" for kind, label in features]
    figures = ["words", *(name + suffix for name in names for suffix in ("", "_per_1000"))]
    fields = list(dict.fromkeys(name for _, meta, _ in counted for name in meta))
    taken = {"id", *figures}
    header = ["id", *(f"meta.{name}" if name in taken else name for name in fields), *figures]
    return header, [
        [
            *(id, *map(meta.get, fields), counts[WORDS]),
            *(cell for feature in features for cell in (counts[feature], _rate(counts, feature))),
        ]
        for id, meta, counts in counted
    ]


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


def listed(names: Iterable[str], most: int = 20) -> str:
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def _words(connective: str) -> str:
    """However the gap in "if … then" is typed."""
    return connective_label(connective.replace(GAP.strip(), " ").replace("...", " "))


def _flattened(meta: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in meta.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _total(counts: Iterable[Counter[Feature]]) -> Counter[Feature]:
    total = Counter({WORDS: 0, _RELATIONS: 0})
    for own in counts:
        total.update(own)
    return total


def _rate(counts: Counter[Feature], feature: Feature) -> float | None:
    return 1000 * counts[feature] / counts[WORDS] if counts[WORDS] else None


def _frequency_table(title: str, counts: Counter[Feature]) -> Table:
    rows: list[list[Cell]] = [
        [*feature, counts[feature], _rate(counts, feature)]
        for feature in sorted(counts, key=lambda key: (KINDS.index(key[0]), -counts[key], key[1]))
        if feature[0] != "connective-sense"
    ]
    return Table(["Kind", "Label", "Count", "Per 1,000 words"], rows, title)
