"""Parsing texts of any length, however untidy: clean, cut, parse, join."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..core.conversion import from_doc
from ..core.document import Document
from ..core.errors import DiscourseError
from ..core.records import Record
from ..core.relation import get_records
from ..core.text import CleanText, clean
from ..io.files import repair
from .joining import join
from .pieces import Piece, cut
from .prose import MarkedUp, without_long_runs
from .streams import map_groups

Outcome = Document | DiscourseError
# Gives an Outcome for each piece, in order.
PieceParser = Callable[[Iterator[Piece]], Iterator[Outcome]]


def parse_text(nlp: Language, text: str, paragraphs: str = "auto") -> list[Record]:
    """The relations of the text's clean form, with offsets into the text as given."""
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


def one_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"


def _prepare(text: str, paragraphs: str) -> tuple[CleanText, list[Piece]]:
    cleaned = clean(without_long_runs(repair(text)), paragraphs)
    return cleaned, cut(cleaned.text)


def _to_document(doc: Doc, text: str, with_words: bool) -> Document:
    if doc.text.rstrip() != text:
        raise DiscourseError("the pipeline changed the text, so its offsets do not fit the text as given")
    return from_doc(doc) if with_words else Document("", text, get_records(doc) or [])
