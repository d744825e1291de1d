"""Keyword-in-context lines: each relation's connective, with the words on either side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from wcwidth import iter_graphemes, wcswidth

from ..core.document import Document
from ..core.records import GAP, Record, in_text_order, part_text
from ..core.senses import has_sense
from ..core.tables import printable
from ..evaluation.discourse.summary import true_relations
from .frequencies import connective_label, meta_text

COLUMNS = ("id", "left", "keyword", "right", "connective", "type", "sense", "score", "arg1", "arg2", "start")
_SPACE_ALLOWED = 500  # Characters of whitespace that a context can skip.


@dataclass(frozen=True)
class Query:
    """A relation must meet every condition that is given, and one of each condition's values."""

    connectives: Sequence[str] = ()
    senses: Sequence[str] = ()
    types: Sequence[str] = ()
    min_score: float | None = None
    max_score: float | None = None

    def hits(self, documents: Iterable[Document]) -> Iterator["Hit"]:
        connectives, types = set(map(_words, self.connectives)), set(map(str.lower, self.types))
        for document in documents:
            for record in in_text_order(document.relations if types else true_relations(document.relations)):
                # A connective that an annotator supplied is not in the text, so it is found only by type.
                supplied = record.implicit_connective if types else None
                if (
                    (not types or record.type.lower() in types)
                    and self._has_score(record)
                    and (not self.senses or has_sense(record.senses, self.senses))
                    and (
                        not connectives
                        or _words(part_text(document.text, record.connective) or supplied or "")
                        in connectives
                    )
                ):
                    yield Hit(document, record)

    def _has_score(self, record: Record) -> bool:
        if record.score is None:
            return self.min_score is None and self.max_score is None
        shown = round(record.score, 4)
        return (self.min_score is None or shown >= self.min_score) and (
            self.max_score is None or shown <= self.max_score
        )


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

    def row(self, width: int, meta: Sequence[str]) -> list[Any]:
        """The COLUMNS, and then those `meta` fields."""
        record, text = self.record, self.document.text
        return [
            *(
                printable(self.document.id),
                self.left(width),
                self.keyword,
                self.right(width),
                self.connective,
            ),
            *(printable(record.type), printable(";".join(record.senses)), record.score),
            *(printable(part_text(text, record.arg1)), printable(part_text(text, record.arg2)), self.span[0]),
            *(printable(meta_text(self.document, field)) for field in meta),
        ]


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


def _words(connective: str) -> str:
    """However the gap in "if … then" is typed."""
    return connective_label(connective.replace(GAP.strip(), " ").replace("...", " "))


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
