"""A relation while the stages work on it, in positions of a view instead of characters."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from ..core.records import Offsets, Probabilities, Record, merged
from .linear.arrays import Array, columns
from .syntax.view import View
from .syntax.words import Words

Ranges = tuple[tuple[int, int], ...]


@dataclass(slots=True, eq=False)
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
        """What a classifier learns from it: its senses, or a teacher's probabilities for several."""
        return {
            sense: probability for sense, probability in self.probabilities or () if probability
        } or self.senses

    def weigh(self, probability: float) -> None:
        self.score = probability if self.score is None else self.score * probability


def as_spans(connectives: Sequence[Ranges]) -> Array:
    """(4, n): the start and end of each connective's first piece, then of its second, or 0 and 0."""
    return columns([pieces[0] + (pieces[-1] if len(pieces) > 1 else (0, 0)) for pieces in connectives], 4)


def as_ranges(spans: Array) -> list[Ranges]:
    return [((a, b), (c, d)) if d else ((a, b),) for a, b, c, d in spans.T.tolist()]


def outer_edges(parts: Sequence[Ranges]) -> Array:
    """(2, n): where each part starts and ends, gaps and all."""
    return columns([(part[0][0], part[-1][1]) for part in parts], 2)


def longest_pieces(arguments: Sequence[tuple[Ranges, Ranges]]) -> Array:
    """(4, n): the longest range of each Arg1, and that of each Arg2."""
    return columns([_longest(arg1) + _longest(arg2) for arg1, arg2 in arguments], 4)


def _longest(part: Ranges) -> tuple[int, int]:
    return part[0] if len(part) == 1 else max(part, key=lambda piece: piece[1] - piece[0])


def sentences_of(view: View, drafts: list[Draft]) -> Array:
    """(2, n): the sentence of Arg1's last word, but never a later one than the anchor's; and the anchor's."""
    of, next_word, last_word = view.sentences.of.data, view.words.next_word.data, view.words.last_word.data
    pairs = [(of[last_word[d.arg1[-1][1] - 1]], of[next_word[d.anchor]]) for d in drafts]
    return columns([(first if first < own else own, own) for first, own in pairs], 2)


def without(drafts: list[Draft], judged: Sequence[Draft], but: Sequence[Draft]) -> list[Draft]:
    """The drafts, without those that a stage has judged and has not kept."""
    dropped = set(judged).difference(but)
    return [draft for draft in drafts if draft not in dropped] if dropped else drafts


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


def to_record(words: Words, draft: Draft) -> Record:
    start, end = words.characters
    connective, arg1, arg2 = [
        ((start[part[0][0]], end[part[0][1] - 1]),)
        if len(part) == 1
        else tuple([(start[first], end[stop - 1]) for first, stop in part])
        for part in (draft.connective, draft.arg1, draft.arg2)
    ]
    notes = draft.score, draft.implicit_connective, draft.probabilities
    return Record(draft.type, draft.senses, connective, arg1, arg2, *notes)


def to_records(words: Words, drafts: Iterable[Draft]) -> list[list[Record]]:
    """The relations of each Doc of the batch."""
    records: list[list[Record]] = [[] for _ in words.docs]
    doc = words.doc.data
    for draft in drafts:
        records[doc[draft.anchor]].append(to_record(words, draft))
    return records
