"""Finding relations by place: those at a Token or in a Span, and the Attribution that one stands under."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from .records import Offsets, Record
from .relation_types import ATTRIBUTION


class _Index:
    """The text is cut at every edge of a part, and each stretch between two cuts lists its relations.

    So a lookup need not read all of them for each Token.
    """

    def __init__(self, stored: list[Any]) -> None:
        self.stored = stored
        self.records = [Record.from_data(data) for data in stored]
        parts = [record.connective + record.arg1 + record.arg2 for record in self.records]
        self._cuts = sorted({edge for offsets in parts for pair in offsets for edge in pair})
        self._touching: list[list[int]] = [[] for _ in self._cuts]
        for number, offsets in enumerate(parts):
            for start, end in offsets:
                for stretch in self._stretches(start, end):
                    stretch.append(number)

    def touching(self, start: int, end: int) -> list[Record]:
        numbers = {number for stretch in self._stretches(start, end) for number in stretch}
        return [self.records[number] for number in sorted(numbers)]

    def _stretches(self, start: int, end: int) -> list[list[int]]:
        first = max(bisect_right(self._cuts, start) - 1, 0)
        return self._touching[first : bisect_left(self._cuts, end)] if start < end else []


# Not in `user_data`, which is saved with the Doc. An index holds no Span, so its Doc can be freed.
_indices: "WeakKeyDictionary[Doc, _Index]" = WeakKeyDictionary()


def records_touching(doc: Doc, start: int, end: int) -> list[Record] | None:
    """Those with a part that has one of these characters, or None if the Doc was never parsed."""
    if (stored := doc._.discourse_data) is None:
        return None
    index = _indices.get(doc)
    if index is None or index.stored is not stored or len(index.records) != len(stored):
        index = _indices[doc] = _Index(stored)
    return index.touching(start, end)


def records_inside(span: Span) -> list[Record] | None:
    """Those that lie wholly in the Span, or None if its Doc was never parsed."""
    first, last = span.start_char, span.end_char
    if (records := records_touching(span.doc, first, last)) is None:
        return None
    return [
        record
        for record in records
        if all(first <= start and end <= last for start, end in record.connective + record.arg1 + record.arg2)
    ]


def attributions(records: Sequence[Record]) -> list[Record | None]:
    """For each relation, the innermost other Attribution whose content holds its Arg2 and its signal.

    records: all the relations of one text, in any order.

    >>> said = Record("Attribution", (), ((4, 8),), ((0, 3),), ((9, 34),))
    >>> cause = Record("Explicit", (), ((17, 24),), ((9, 16),), ((25, 34),))
    >>> attributions([said, cause]) == [None, said]
    True
    """
    held = [record.connective + record.arg2 for record in records]
    starts = sorted((min(spans)[0], index) for index, spans in enumerate(held) if spans)
    found: list[Record | None] = [None] * len(records)
    # Each tries only the relations that start inside it. Inner ones come last, and so win.
    for outer in sorted((r for r in records if r.type == ATTRIBUTION), key=_size, reverse=True):
        for start, end in outer.arg2:
            for _, index in starts[bisect_left(starts, (start,)) : bisect_left(starts, (end,))]:
                if records[index] is not outer and _holds(outer.arg2, held[index]):
                    found[index] = outer
    return found


def _size(attribution: Record) -> int:
    return sum(end - start for start, end in attribution.arg2)


def _holds(content: Offsets, spans: Offsets) -> bool:
    """A span may run across the gap that "he said" leaves in the content, so only its ends count."""
    edges = [edge for span in content for edge in span]
    return all(bisect_right(edges, start) % 2 and bisect_left(edges, end) % 2 for start, end in spans)
