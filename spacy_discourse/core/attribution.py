"""Who says so: the Attribution that a relation stands under."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from .records import Offsets, Record
from .relation_types import ATTRIBUTION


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
