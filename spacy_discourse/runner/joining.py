"""Joining the parses of a text's pieces into one Document."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

from ..core.document import Document
from ..core.records import Offsets, in_text_order
from ..core.text import CleanText
from .pieces import Piece
from .prose import MarkedUp, around


def join(document: Document, cleaned: CleanText, parses: Sequence[tuple[Piece, Document]]) -> Document:
    """The Document with what was found in each piece, in characters of its text as given."""
    relations = [
        record.mapped(partial(_in_whole, piece=piece)).mapped(cleaned.to_original)
        for piece, parse in parses
        for record in parse.relations
        if piece.start <= piece.offset + record.position()[0] < piece.end
    ]
    if isinstance(document, MarkedUp) and (gaps := document.left_out()):
        relations = [record.mapped(partial(around, gaps)) for record in relations]
    whole = Document(document.id, document.text, in_text_order(relations), document.meta)
    whole.headings, whole.locations = document.headings, document.locations
    for piece, parse in parses:
        if parse.tokens is not None:
            _add_words(whole, parse, piece, cleaned)
        if parse.constituents is not None:
            _add_constituents(whole, parse, piece, cleaned)
    return whole


def _in_whole(offsets: Sequence[tuple[int, int]], piece: Piece) -> Offsets:
    return tuple((start + piece.offset, end + piece.offset) for start, end in offsets)


def _add_words(whole: Document, parse: Document, piece: Piece, cleaned: CleanText) -> None:
    """A cut ends a word and a sentence, and a word whose head lies beyond it becomes a root."""
    tokens = _in_whole(parse.tokens or (), piece)
    first = bisect_left(tokens, piece.start + 1, key=lambda token: token[1])
    own = range(first, bisect_left(tokens, piece.end, key=lambda token: token[0]))
    whole.tokens = whole.tokens or []
    shift = len(whole.tokens) - first
    whole.tokens += cleaned.to_original(
        tuple((max(tokens[i][0], piece.start), min(tokens[i][1], piece.end)) for i in own)
    )
    if parse.sentence_starts is not None:
        whole.sentence_starts = whole.sentence_starts or []
        whole.sentence_starts += [i + shift for i in sorted({first, *parse.sentence_starts}) if i in own]
    if parse.tags is not None:
        whole.tags = whole.tags or []
        whole.tags += parse.tags[own.start : own.stop]
    if parse.heads is not None and parse.deps is not None:
        whole.heads, whole.deps = whole.heads or [], whole.deps or []
        whole.heads += [(parse.heads[i] if parse.heads[i] in own else i) + shift for i in own]
        whole.deps += [parse.deps[i] if parse.heads[i] in own else "ROOT" for i in own]


def _add_constituents(whole: Document, parse: Document, piece: Piece, cleaned: CleanText) -> None:
    whole.constituents = whole.constituents or []
    for start, end, label in parse.constituents or ():
        (span,) = _in_whole([(start, end)], piece)
        if piece.start <= span[0] and span[1] <= piece.end:
            whole.constituents.append((*cleaned.to_original((span,))[0], label))
