"""Which relations lie at a place in a Doc, without reading all of them for each Token."""

from bisect import bisect_left, bisect_right
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from .records import Record


class _Index:
    """The text is cut at every edge of a part, and each stretch between two cuts lists its relations."""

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
