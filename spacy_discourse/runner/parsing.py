"""Parsing texts of any length, however untidy: clean them, cut them into pieces, parse those, and join."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

from spacy.language import Language
from spacy.tokens import Doc

from ..core.conversion import from_doc
from ..core.document import Document
from ..core.errors import DiscourseError, one_line
from ..core.records import Offsets, Record, in_text_order
from ..core.relation import get_records
from ..core.text import CleanText, clean, without_long_runs
from ..io.files import repair
from ..io.texts.prose import MarkedUp

PIECE_CHARACTERS = 50_000
CONTEXT_CHARACTERS = 1_500

# Where to cut, best first: after a paragraph, a sentence, a word.
_BOUNDARIES = (re.compile("\n\n"), re.compile(r"""[.!?…]["')\]]* |[。！？](?!\s)"""), re.compile(" "))


@dataclass(frozen=True, slots=True)
class Piece:
    """The characters `start` to `end` of a text, with some of the text on either side.

    The context lets a relation reach across a cut. It belongs to the piece that holds its connective.
    """

    text: str
    # All three count from the start of the whole text. `offset` is where `text` begins.
    offset: int
    start: int
    end: int

    def __len__(self) -> int:
        return self.end - self.start


def cut(text: str, size: int = PIECE_CHARACTERS, context: int = CONTEXT_CHARACTERS) -> list[Piece]:
    """Pieces of at most `size` characters that cover the text. An empty text is one empty piece."""
    pieces: list[Piece] = []
    start = 0
    while start < len(text) or not pieces:
        end = _last_boundary(text, start + size // 2, start + size)
        left = _first_boundary(text, start - context, start - context // 4)
        right = _last_boundary(text, end + context // 4, end + context)
        pieces.append(Piece(text[left:right].rstrip(), left, start, end))
        start = end
    return pieces


def _first_boundary(text: str, low: int, high: int) -> int:
    return 0 if low <= 0 else _best_boundaries(text, low, high)[0]


def _last_boundary(text: str, low: int, high: int) -> int:
    return len(text) if high >= len(text) else _best_boundaries(text, low, high)[-1]


def _best_boundaries(text: str, low: int, high: int) -> list[int]:
    for pattern in _BOUNDARIES:
        if found := [match.end() for match in pattern.finditer(text, low, high)]:
            return found
    return [high]


Key = TypeVar("Key")
Item = TypeVar("Item")
Result = TypeVar("Result")


def take(items: Iterator[Item], most_items: int, most_size: int, size: Callable[[Item], int]) -> list[Item]:
    """The next items, until either limit is reached."""
    taken = []
    for item in islice(items, most_items):
        taken.append(item)
        most_size -= size(item)
        if most_size <= 0:
            break
    return taken


def map_groups(
    groups: Iterable[tuple[Key, Sequence[Item]]], process: Callable[[Iterator[Item]], Iterator[Result]]
) -> Iterator[tuple[Key, list[Result]]]:
    """Each group's results, from one run of `process` over the items of all groups.

    `process` gives one result for each item, in order, and may read ahead. No group is empty.
    """
    waiting: deque[tuple[Key, int]] = deque()

    def items() -> Iterator[Item]:
        for key, group in groups:
            waiting.append((key, len(group)))
            yield from group

    results = process(items())
    for first in results:
        key, count = waiting.popleft()
        yield key, [first, *islice(results, count - 1)]


Outcome = Document | DiscourseError
# Gives an Outcome for each piece, in order.
PieceParser = Callable[[Iterator[Piece]], Iterator[Outcome]]


def parse_text(nlp: Language, text: str, paragraphs: str = "auto") -> list[Record]:
    """The relations of the text's clean form, with offsets into the text as given.

    nlp: a pipeline with a discourse parser. The text may be longer than its `max_length`.
    paragraphs: "auto", "blank-lines" or "lines".

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("discourse_parser")
    >>> [record.connective for record in parse_text(nlp, "We left  because it rained.")]
    [((9, 16),)]
    """
    cleaned, pieces = _prepare(text, paragraphs)
    parses = [(piece, _to_document(nlp(piece.text), piece.text, False)) for piece in pieces]
    return join(Document("", text), cleaned, parses).relations


def parse_documents(
    documents: Iterable[Document], parse_pieces: PieceParser, paragraphs: str = "auto"
) -> Iterator[Outcome]:
    """Each Document with its relations, or the error that it caused."""

    def prepared() -> Iterator[tuple[tuple[Document, CleanText, list[Piece]], list[Piece]]]:
        for document in documents:
            cleaned, pieces = _prepare(
                document.prose if isinstance(document, MarkedUp) else document.text, paragraphs
            )
            yield (document, cleaned, pieces), pieces

    for (document, cleaned, pieces), outcomes in map_groups(prepared(), parse_pieces):
        parses = [outcome for outcome in outcomes if isinstance(outcome, Document)]
        if len(parses) == len(pieces):
            yield join(document, cleaned, list(zip(pieces, parses, strict=True)))
        else:
            cause = next(outcome for outcome in outcomes if isinstance(outcome, DiscourseError))
            yield DiscourseError(f"document {document.id}: {cause}")


def run_pipeline(nlp: Language, texts: Sequence[str], with_words: bool) -> list[Outcome]:
    """The pipeline's analysis of each text. One that makes it fail does not take the others along."""
    try:
        docs = nlp.pipe(texts)
        return [_to_document(doc, text, with_words) for doc, text in zip(docs, texts, strict=True)]
    except Exception as error:  # A user's pipeline may raise anything.
        if len(texts) > 1:
            return [run_pipeline(nlp, [text], with_words)[0] for text in texts]
        return [DiscourseError(f"the pipeline failed ({one_line(error)})")]


def _prepare(text: str, paragraphs: str) -> tuple[CleanText, list[Piece]]:
    cleaned = clean(without_long_runs(repair(text)), paragraphs)
    return cleaned, cut(cleaned.text)


def _to_document(doc: Doc, text: str, with_words: bool) -> Document:
    if doc.text.rstrip() != text:
        raise DiscourseError("the pipeline changed the text, so its offsets do not fit the text as given")
    return from_doc(doc) if with_words else Document("", text, get_records(doc) or [])


def join(document: Document, cleaned: CleanText, parses: Sequence[tuple[Piece, Document]]) -> Document:
    """The Document with what was found in each piece, in characters of its text as given."""
    relations = [
        record.mapped(partial(_in_whole, piece=piece)).mapped(cleaned.to_original)
        for piece, parse in parses
        for record in parse.relations
        if piece.start <= piece.offset + record.position()[0] < piece.end
    ]
    if isinstance(document, MarkedUp):
        relations = document.fitted(relations)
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
