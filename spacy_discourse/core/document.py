"""A text with its relations, and whatever other annotation its corpus has."""

from dataclasses import dataclass, field, replace
from typing import Any

from .records import Record


@dataclass
class Document:
    """What every format reads and writes. A layer that the corpus lacks is None."""

    id: str
    text: str
    relations: list[Record] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)
    # (start, end) characters of each word; whitespace is never a word.
    tokens: list[tuple[int, int]] | None = None
    # Indices into `tokens`.
    sentence_starts: list[int] | None = None
    # One value a token. A head is an index into `tokens`, and a root is its own head.
    tags: list[str] | None = None
    heads: list[int] | None = None
    deps: list[str] | None = None
    # (start, end, label) in characters and in preorder, without ROOT, tags and function tags.
    constituents: list[tuple[int, int, str]] | None = None
    # The first character of each clause unit.
    unit_starts: list[int] | None = None


def without_probabilities(document: Document) -> Document:
    """For training on it as gold. In a parser's output that a person has corrected, they are out of date."""
    return replace(document, relations=[replace(record, probabilities=None) for record in document.relations])
