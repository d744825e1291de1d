"""A text with its relations, and whatever other annotation its corpus has."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any

from .records import Record


@dataclass
class Document:
    """What every format reads and writes. A layer that the corpus lacks is None.

    id: its name in the corpus. text: exactly as given. relations: Records with offsets into the text.
    meta: the corpus's other fields, as JSON values.

    >>> cause = Record("Explicit", ("Contingency.Cause.Reason",), ((8, 15),), ((0, 7),), ((16, 25),))
    >>> Document("rain", "We left because it rained.", [cause], {"genre": "story"}).tokens is None
    True
    """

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
    # (first character, label) in text order: each heading; and each page's number or subtitle's time.
    headings: list[tuple[int, str]] | None = None
    locations: list[tuple[int, str]] | None = None

    def section_at(self, offset: int) -> str | None:
        """The last heading that starts at or before this character.

        >>> Document("a", "Causes\\n\\nIt rained.", headings=[(0, "Causes")]).section_at(8)
        'Causes'
        """
        return _label_at(self.headings or [], offset)

    def location_at(self, offset: int) -> str | None:
        """The page or the time of this character.

        >>> Document("a", "We left. It rained.", locations=[(0, "1"), (9, "2")]).location_at(12)
        '2'
        """
        return _label_at(self.locations or [], offset)


def _label_at(labels: list[tuple[int, str]], offset: int) -> str | None:
    count = bisect_right(labels, offset, key=itemgetter(0))
    return labels[count - 1][1] or None if count else None


def without_probabilities(document: Document) -> Document:
    """For training on it as gold. In a parser's output that a person has corrected, they are out of date."""
    return replace(document, relations=[replace(record, probabilities=None) for record in document.relations])
