"""Cutting a text into the rows of the page, and each row into pieces that no span boundary crosses."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ..records import PARTS, Offsets, Record
from ..text import paragraph_breaks

# A browser lays out a row at a time, and gold lines up with the prediction row by row.
_LONGEST_ROW = 2000
_LIST_ITEM = re.compile(r"\n[ \t]*(?=(?:[-*•]|\d{1,3}[.)])[ \t])")
_SENTENCE_GAP = re.compile(r"""[.!?]["'”’)]?\s+|[。！？]""")
_GAP = re.compile(r"\s+")


class Pieces:
    """A text cut at every row and span boundary. Each part of a relation is then a few runs of pieces."""

    def __init__(self, text: str, row_starts: Sequence[int], records: Iterable[Record]) -> None:
        spans = (span for record in records for name in PARTS for span in getattr(record, name))
        edges = {edge for span in spans for edge in span if 0 < edge < len(text)}
        self._cuts = [*sorted({*row_starts, *edges}), len(text)]
        self.texts = [text[start:end] for start, end in pairwise(self._cuts)]
        self.rows = [range(*run) for run in pairwise([*map(self._index, row_starts), len(self.texts)])]

    def runs(self, offsets: Offsets) -> list[range]:
        runs = (range(self._index(start), self._index(end)) for start, end in offsets)
        return [run for run in runs if run]

    def _index(self, character: int) -> int:
        return min(bisect_left(self._cuts, character), len(self.texts))


def row_starts(text: str) -> list[int]:
    """A row is a paragraph, a list item, or a stretch of a very long paragraph."""
    starts = sorted({0, *paragraph_breaks(text), *(item.end() for item in _LIST_ITEM.finditer(text))})
    return [cut for start, end in pairwise([*starts, len(text)]) for cut in _stretches(text, start, end)]


def _stretches(text: str, start: int, end: int) -> Iterator[int]:
    yield start
    while end - start > _LONGEST_ROW:
        window = (start + _LONGEST_ROW // 2, start + _LONGEST_ROW)
        gap = _SENTENCE_GAP.search(text, *window) or _GAP.search(text, *window)
        start = gap.end() if gap else window[1]
        yield start
