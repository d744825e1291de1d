"""PDTB-style discourse parsing for spaCy."""

from .conversion import from_doc, to_doc
from .display.docs import render
from .document import Document
from .errors import DiscourseError
from .formats import read_corpus, write_corpus
from .records import Record
from .relation import Part, Relation

__all__ = [
    "DiscourseError",
    "Document",
    "Part",
    "Record",
    "Relation",
    "from_doc",
    "read_corpus",
    "render",
    "to_doc",
    "write_corpus",
]
