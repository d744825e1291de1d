"""A neural parser as a teacher: its labels on plain text, for another parser to learn from."""

import numpy as np
from spacy.language import Language

from ..core.conversion import first_tokens, retokenized
from ..core.document import Document
from ..core.records import Record, in_text_order
from .parser import NeuralParser

# A student learns best from what is more likely than not, where a user wants recall too.
LEAST_BOUNDARY = 0.5
LEAST_ANCHOR = 0.4


def teach(teacher: NeuralParser, document: Document, nlp: Language) -> Document:
    """The text with the teacher's relations, sentences and clause units, and the pipeline's tokens."""
    relations: list[Record] = []
    sentences: list[int] = []
    units: list[int] = []
    for reach in teacher.read(document.text):
        found = [f for f in teacher.relate(reach) if f.record.connective or f.evidence.anchor > LEAST_ANCHOR]
        relations += teacher.scored(found)
        subwords, chances = reach.stretch.subwords, reach.stretch.reading.starts
        for column, starts in enumerate((sentences, units)):
            positions = subwords.unit_starts(chances[:, column] > LEAST_BOUNDARY)
            starts += subwords.starts[np.intersect1d(positions, np.r_[reach.kept])].tolist()
    taught = Document(document.id, document.text, in_text_order(relations), document.meta)
    return with_boundaries(taught, sentences, units, nlp)


def with_boundaries(document: Document, sentences: list[int], units: list[int], nlp: Language) -> Document:
    """`sentences` and `units` are their first characters."""
    document = retokenized(document, nlp)
    document.sentence_starts = first_tokens(document.tokens or (), sentences)
    document.unit_starts = sorted({*sentences, *units})
    return document
