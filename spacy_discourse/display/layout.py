"""Cutting a text into the rows of the page, and each row into pieces that no span boundary crosses."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ..core.records import PARTS, Offsets, Record
from ..core.text import paragraph_breaks

_LONG_ROW = 1000
# Laying out a longer row in one go would stall the browser at every step.
_LONGEST_WHOLE_ROW = 30_000
_STRETCH = 4000
_SENTENCE_GAP = re.compile(r"""[.!?]["'”’)]?\s+|[。！？]""")
_GAP = re.compile(r"\s+")
_LINE_START = re.compile(r"[\n\r\v\f\x85\u2028\u2029](?P<indent>[^\S\n\r\v\f\x85\u2028\u2029]*+)(?=\S)")


class Pieces:
    """A text cut at every row and span boundary. Each part of a relation is then a few runs of pieces."""

    def __init__(self, text: str, row_starts: Sequence[int], records: Iterable[Record]) -> None:
        spans = (span for record in records for name in PARTS for span in getattr(record, name))
        edges = {edge for span in spans for edge in span if 0 < edge < len(text)}
        rows = [list(_stretch_starts(text, *row)) for row in pairwise([*row_starts, len(text)])]
        self._cuts = [*sorted(edges.union(*rows)), len(text)]
        self.texts = [text[start:end] for start, end in pairwise(self._cuts)]
        ends = [*map(self._index, row_starts[1:]), len(self.texts)]
        # For each row, the pieces of each of its stretches.
        self.rows = [
            [range(*run) for run in pairwise([*map(self._index, starts), end])]
            for starts, end in zip(rows, ends, strict=True)
        ]

    def runs(self, offsets: Offsets) -> list[range]:
        runs = (range(self._index(start), self._index(end)) for start, end in offsets)
        return [run for run in runs if run]

    def _index(self, character: int) -> int:
        return min(bisect_left(self._cuts, character), len(self.texts))


def row_starts(text: str) -> list[int]:
    """A browser lays out a row at a time, and gold lines up with the prediction row by row.

    A row is a paragraph, or some lines of a long one. It starts only where the text starts a line.
    """
    paragraphs = set(paragraph_breaks(text))
    starts = [0]
    for line in _LINE_START.finditer(text):
        if line.end() in paragraphs or line.start() - starts[-1] > _LONG_ROW:
            starts.append(line.end() - len(line["indent"]))
    return starts


def _stretch_starts(text: str, start: int, end: int) -> Iterator[int]:
    yield start
    if end - start > _LONGEST_WHOLE_ROW:
        while end - start > _STRETCH:
            window = (start + _STRETCH // 2, start + _STRETCH)
            gap = _SENTENCE_GAP.search(text, *window) or _GAP.search(text, *window)
            start = gap.end() if gap else window[1]
            yield start
