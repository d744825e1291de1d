"""A relation's connective and arguments as Tokens of a Doc."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any

from spacy.tokens import Doc, Span, Token

from .errors import DiscourseError
from .records import GAP, Offsets, Record, merged


@dataclass(frozen=True)
class Part(Sequence[Token]):
    """A connective or an argument: the Tokens of one Span, of several if it is discontinuous, or none."""

    spans: list[Span]

    @property
    def text(self) -> str:
        return GAP.join(span.text for span in self.spans)

    def __len__(self) -> int:
        return sum(map(len, self.spans))

    def __iter__(self) -> Iterator[Token]:
        return chain.from_iterable(self.spans)

    def __getitem__(self, index: Any) -> Any:
        """A Token, or for a slice a list of them."""
        if isinstance(index, slice):
            return list(self)[index]
        position = range(len(self))[index]
        for span in self.spans:
            if position < len(span):
                return span[position]
            position -= len(span)

    def __contains__(self, token: object) -> bool:
        return isinstance(token, Token) and any(
            token.doc is span.doc and span.start <= token.i < span.end for span in self.spans
        )

    def __str__(self) -> str:
        return self.text


def parts_of(record: Record, doc: Doc) -> list[Part]:
    """The connective, Arg1 and Arg2. A Token that an offset cuts is taken whole, by one of them."""
    offsets = (record.connective, record.arg1, record.arg2)
    parts = [Part(_spans(doc, pairs)) for pairs in offsets]
    for one, other in combinations(range(3), 2):
        for token in _edges(parts[one]) & _edges(parts[other]):
            own = {side: _characters(doc[token], offsets[side]) for side in (one, other)}
            if not own[one].keys() & own[other].keys():  # Parts that do overlap in the text stay so.
                # A part's only Token stays with it, an argument's before a connective's. Else letters decide.
                claims = {
                    side: (
                        len(parts[side]) == 1 and 1 + bool(side),
                        sum(map(str.isalnum, own[side].values())),
                    )
                    for side in own
                }
                loser = other if claims[one] >= claims[other] else one
                parts[loser] = _without(parts[loser], token)
    return parts


def _spans(doc: Doc, offsets: Offsets) -> list[Span]:
    spans: list[Span] = []
    for start, end in offsets:
        span = doc.char_span(start, end, alignment_mode="expand")
        if span is None:
            raise DiscourseError(f"a stored relation covers characters {start}-{end}, outside this Doc")
        if spans and span.start < spans[-1].end:  # A merged token has closed the gap.
            span = doc[spans.pop().start : span.end]
        spans.append(span)
    return spans


def _edges(part: Part) -> set[int]:
    return {index for span in part.spans if len(span) for index in (span.start, span.end - 1)}


def _characters(token: Token, offsets: Offsets) -> dict[int, str]:
    characters = enumerate(token.text, token.idx)
    return {at: character for at, character in characters if any(start <= at < end for start, end in offsets)}


def _without(part: Part, token: int) -> Part:
    doc = part.spans[0].doc
    kept = merged((other.i, other.i + 1) for other in part if other.i != token)
    return Part([doc[start:end] for start, end in kept])
