"""A relation while the stages work on it, in positions of a view instead of characters."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..core.records import Offsets, Probabilities, Record, merged
from .linear.arrays import Array, columns
from .syntax.words import Words

Ranges = tuple[tuple[int, int], ...]


@dataclass(slots=True)
class Draft:
    """`score` is the product of the probabilities of the decisions so far, until it is calibrated."""

    type: str
    senses: tuple[str, ...] = ()
    connective: Ranges = ()
    arg1: Ranges = ()
    arg2: Ranges = ()
    score: float | None = None
    implicit_connective: str | None = None
    probabilities: Probabilities | None = None

    @property
    def anchor(self) -> int:
        """Where the connective starts, or Arg2 if there is none."""
        return (self.connective or self.arg2 or self.arg1)[0][0]

    @property
    def targets(self) -> Collection[str]:
        """What a classifier learns from it: its senses, or the chances that a teacher gave to several."""
        return {sense: chance for sense, chance in self.probabilities or () if chance} or self.senses

    def weigh(self, probability: float) -> None:
        self.score = probability if self.score is None else self.score * probability


def outer_edges(parts: Sequence[Ranges]) -> Array:
    """(2, n): where each part starts and ends, gaps and all."""
    return columns([(part[0][0], part[-1][1]) for part in parts], 2)


def longest_pieces(parts: Sequence[Ranges]) -> Array:
    """(2, n): the longest range of each part."""
    return columns([part[0] if len(part) == 1 else max(part, key=lambda r: r[1] - r[0]) for part in parts], 2)


def to_ranges(words: Words, doc: int, parts: Sequence[Offsets]) -> list[Ranges]:
    """Characters of a Doc to positions. Neighbouring pieces join, and those without a token go."""
    pieces = [piece for part in parts for piece in part]
    starts, ends = words.locate(doc, [piece[0] for piece in pieces], [piece[1] for piece in pieces])
    located = zip(starts.tolist(), ends.tolist(), strict=True)
    return [merged(islice(located, len(part))) for part in parts]


def to_drafts(words: Words, doc: int, records: Sequence[Record]) -> list[Draft]:
    parts = iter(to_ranges(words, doc, [part for r in records for part in (r.connective, r.arg1, r.arg2)]))
    return [
        Draft(
            r.type,
            r.senses,
            next(parts),
            next(parts),
            next(parts),
            r.score,
            r.implicit_connective,
            r.probabilities,
        )
        for r in records
    ]


def to_records(words: Words, drafts: Iterable[Draft]) -> list[list[Record]]:
    """The relations of each Doc of the batch."""
    origin = words.origins.take(words.doc)
    start, end, doc = (a.astype(np.int64).data for a in (words.start - origin, words.end - origin, words.doc))
    records: list[list[Record]] = [[] for _ in words.docs]
    for draft in drafts:
        connective, arg1, arg2 = (
            tuple([(start[first], end[stop - 1]) for first, stop in part])
            for part in (draft.connective, draft.arg1, draft.arg2)
        )
        notes = draft.score, draft.implicit_connective, draft.probabilities
        records[doc[draft.anchor]].append(Record(draft.type, draft.senses, connective, arg1, arg2, *notes))
    return records
