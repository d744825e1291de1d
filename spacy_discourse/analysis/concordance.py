"""Keyword-in-context lines: each relation's connective, with the words on either side."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

from wcwidth import iter_graphemes, wcswidth

from ..core.document import Document
from ..core.records import Record, in_text_order, part_text
from ..core.relation_types import ATTRIBUTION, EXPLICIT
from ..core.tables import Cell, Table, printable
from .counts import Query, connective_label, meta_text
from .rows import ANSWER_COLUMNS, RowMaker

COLUMNS = ("id", "left", "keyword", "right", "connective", "type", "sense", "score", "arg1", "arg2", "start")
_SPACE_ALLOWED = 500  # Characters of whitespace that a context can skip.
_WIDEST_ID, _WIDEST_KEYWORD, _NARROWEST_CONTEXT = 24, 24, 16


@dataclass(frozen=True)
class Hit:
    document: Document
    record: Record

    @property
    def span(self) -> tuple[int, int]:
        """The connective's first piece. Without one, the point at which the later argument starts."""
        if self.record.connective:
            return self.record.connective[0]
        start = max((part[0][0] for part in (self.record.arg1, self.record.arg2) if part), default=0)
        return start, start

    @property
    def keyword(self) -> str:
        start, end = self.span
        return (
            printable(self.document.text[start:end])
            or f"[{printable(self.record.implicit_connective or '')}]"
        )

    @property
    def connective(self) -> str:
        return printable(connective_label(part_text(self.document.text, self.record.connective)))

    def left(self, width: int) -> str:
        start = self.span[0]
        return fitted(
            self.document.text[max(0, start - 4 * width - _SPACE_ALLOWED) : start], width, from_end=True
        )

    def right(self, width: int) -> str:
        end = self.span[1]
        return fitted(self.document.text[end : end + 4 * width + _SPACE_ALLOWED], width)

    def cells(self, width: int, meta: Sequence[str]) -> list[Cell]:
        """The COLUMNS, and then those `meta` fields."""
        record, text = self.record, self.document.text
        return [
            *(self.document.id, self.left(width), self.keyword, self.right(width), self.connective),
            *(record.type, ";".join(record.senses), record.score),
            *(part_text(text, record.arg1), part_text(text, record.arg2), self.span[0]),
            *(meta_text(self.document, field) for field in meta),
        ]


def find_hits(documents: Iterable[Document], query: Query) -> Iterator[Hit]:
    for document in documents:
        for record in in_text_order(document.relations):
            if query.matches(record, document.text):
                yield Hit(document, record)


def hit_table(hits: Sequence[Hit], width: int, meta: Sequence[str]) -> Table:
    """A row for each hit: the COLUMNS, the `meta` fields, and then roles, source and place."""
    makers = {id(hit.document): RowMaker(hit.document) for hit in hits}
    rows = ([*hit.cells(width, meta), *makers[id(hit.document)].answers(hit.record).values()] for hit in hits)
    return Table(
        [*COLUMNS, *meta_columns(meta), *ANSWER_COLUMNS],
        [[printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows],
        digits=4,
    )


def meta_columns(meta: Sequence[str]) -> list[str]:
    return [f"meta.{field.removeprefix('meta.')}" for field in meta]


def without_empty_columns(table: Table, kept: Container[str] = ()) -> Table:
    """The columns that some row fills, and those to be `kept`. A table without rows keeps its header."""
    filled = [
        not table.rows or name in kept or any(row[column] not in (None, "") for row in table.rows)
        for column, name in enumerate(table.header)
    ]
    rows = [list(compress(row, filled)) for row in table.rows]
    return replace(table, header=list(compress(table.header, filled)), rows=rows)


def _sort_words(context: str) -> list[str]:
    return [word for chunk in context.casefold().split() if (word := "".join(filter(str.isalnum, chunk)))]


ORDERS: dict[str, Callable[[Hit], Any]] = {
    "text": lambda hit: 0,
    "left": lambda hit: _sort_words(hit.left(40))[::-1],
    "right": lambda hit: _sort_words(hit.right(40)),
    "connective": lambda hit: hit.connective,
    "sense": lambda hit: hit.record.senses,
    "score": lambda hit: -(hit.record.score or 0),
}


def fitted(text: str, width: int, from_end: bool = False) -> str:
    """What fits `width` cells of a terminal: whole words, unless that would leave half of them empty."""
    text, step = printable(text), -1 if from_end else 1
    letters = list(text if text.isascii() else iter_graphemes(text))[::step]
    count = used = 0
    while count < len(letters) and (used := used + wcswidth(letters[count])) <= width:
        count += 1
    if count < len(letters):
        count = next((space for space in range(count, count // 2, -1) if letters[space] == " "), count)
    return "".join(letters[:count][::step]).strip()


def aligned_lines(
    hits: Sequence[Hit], meta: Sequence[str], width: int, room: int | None = None
) -> Iterator[str]:
    """To fit a line into `room`, senses are cut to their last level and contexts narrow."""
    names = [
        [_shortened(hit.document.id), *(_shortened(meta_text(hit.document, f)) for f in meta)] for hit in hits
    ]
    name_widths = [max(map(wcswidth, column)) for column in zip(*names, strict=True)]
    keywords = [hit.keyword for hit in hits]
    keyword_width = min(max(map(wcswidth, keywords), default=0), _WIDEST_KEYWORD)
    notes = [_note(hit) for hit in hits]
    if room is not None:
        room -= sum(name_widths) + 2 * len(name_widths) + keyword_width + 6
        if room - max(map(wcswidth, notes), default=0) < 2 * width:
            notes = [_note(hit, short=True) for hit in hits]
        width = max(_NARROWEST_CONTEXT, min(width, (room - max(map(wcswidth, notes), default=0)) // 2))
    for hit, name, keyword, note in zip(hits, names, keywords, notes, strict=True):
        left, keyword = hit.left(width), _padded(keyword, keyword_width)
        rest = keyword_width + width - wcswidth(keyword)  # A long keyword takes from its context.
        cells = [*map(_padded, name, name_widths), " " * (width - wcswidth(left)) + left, keyword]
        yield "  ".join([*cells, _padded(hit.right(max(rest, 0)), rest), note]).rstrip()


def _note(hit: Hit, short: bool = False) -> str:
    record = hit.record
    score = "" if record.score is None else f"{record.score:.4f}"
    senses = ";".join(
        sense.rpartition(".")[2] if short and record.type != ATTRIBUTION else sense for sense in record.senses
    )
    kind = "" if record.type in (EXPLICIT, senses.partition(".")[0]) else record.type
    pair = f"({hit.connective})" if len(record.connective) > 1 else ""
    return printable(f"{score} {senses}" if short else f"{score} {senses} {kind} {pair}")


def _shortened(name: str) -> str:
    """Names mostly differ at their end."""
    name = printable(name)
    return name if wcswidth(name) <= _WIDEST_ID else "…" + fitted(name, _WIDEST_ID - 1, from_end=True)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - wcswidth(text))
