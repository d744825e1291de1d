"""A neural parser as a teacher: its labels on plain text, for another parser to learn from."""

from spacy.language import Language

from ..core.conversion import first_tokens, retokenized
from ..core.document import Document
from .parser import Found, NeuralParser


def teach(teacher: NeuralParser, document: Document, nlp: Language) -> Document:
    """The text with the teacher's relations, sentences and clause units, and the pipeline's tokens."""
    found: list[Found] = []
    sentences: list[int] = []
    units: list[int] = []
    for window in teacher.read(document.text):
        found += teacher.relate(window)
        sentences += window.starts(0)
        units += window.starts(1)
    silver = Document(
        document.id, document.text, teacher.finished(document.text, found, sentences), document.meta
    )
    return with_boundaries(silver, sentences, units, nlp)


def with_boundaries(document: Document, sentences: list[int], units: list[int], nlp: Language) -> Document:
    """`sentences` and `units` are their first characters."""
    document = retokenized(document, nlp)
    document.sentence_starts = first_tokens(document.tokens or (), sentences)
    document.unit_starts = sorted({*sentences, *units})
    return document
