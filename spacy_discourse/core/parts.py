"""A relation's connective and arguments as Tokens of a Doc."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations
from typing import overload

from spacy.tokens import Doc, Span, Token

from .errors import DiscourseError
from .records import GAP, Offsets, Record, merged, part_text


@dataclass(frozen=True)
class Part(Sequence[Token]):
    """A connective or an argument: a sequence of Tokens.

    spans: its one Span, several in text order if it is discontinuous, or none.

    >>> import spacy
    >>> doc = spacy.blank("en")("The bus, when it came, was full.")
    >>> part = Part([doc[:2], doc[7:9]])
    >>> part.text, len(part), part[2], part.start_char, part.end_char
    ('The bus … was full', 4, was, 0, 31)
    """

    spans: list[Span]
    # Its own characters, where a missing space has made one Token of two sentences' words: "noon.however".
    characters: Offsets = field(default=(), repr=False, compare=False)

    @property
    def offsets(self) -> Offsets:
        """The (start, end) characters of each of its pieces."""
        return self.characters or tuple((span.start_char, span.end_char) for span in self.spans)

    @property
    def text(self) -> str:
        """Its words, with " … " at each gap."""
        if self.characters:
            return part_text(self.spans[0].doc.text, self.characters)
        return GAP.join(span.text for span in self.spans)

    @property
    def start_char(self) -> int | None:
        """Where its first Span starts in the Doc's text. None if it is empty."""
        return self.offsets[0][0] if self.spans else None

    @property
    def end_char(self) -> int | None:
        """Where its last Span ends. None if it is empty."""
        return self.offsets[-1][1] if self.spans else None

    @property
    def root(self) -> Token | None:
        """The Token that is highest in the dependency tree, or the first of several. None if it is empty."""
        roots = (span.root for span in self.spans)
        return min(roots, key=lambda token: len(list(token.ancestors)), default=None)

    @property
    def ents(self) -> list[Span]:
        """The named entities that lie wholly inside one of its Spans."""
        return [entity for span in self.spans for entity in span.ents]

    def __len__(self) -> int:
        return sum(map(len, self.spans))

    def __iter__(self) -> Iterator[Token]:
        return chain.from_iterable(self.spans)

    @overload
    def __getitem__(self, index: int) -> Token: ...
    @overload
    def __getitem__(self, index: slice) -> list[Token]: ...
    def __getitem__(self, index: int | slice) -> Token | list[Token]:
        if isinstance(index, slice):
            return list(self)[index]
        position = index + len(self) if index < 0 else index
        for span in self.spans:
            if 0 <= position < len(span):
                return span[position]
            position -= len(span)
        raise IndexError(f"this part has {len(self)} Token(s): got the index {index}")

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
    if parts[0] and _follows_stop(parts[0][0], record.connective[0][0]):
        return [Part(part.spans, own if part else ()) for part, own in zip(parts, offsets, strict=True)]
    return parts


def _follows_stop(token: Token, start: int) -> bool:
    return start > token.idx and token.text[: start - token.idx].endswith((".", "!", "?"))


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
