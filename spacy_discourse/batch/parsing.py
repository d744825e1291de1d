"""Parsing texts of any length and in any state of tidiness."""

from dataclasses import replace

from spacy.language import Language

from ..records import PARTS, Record
from ..relation import get_records
from ..text import clean
from .pieces import cut


def parse_text(nlp: Language, text: str, paragraphs: str = "auto") -> list[Record]:
    """The relations of the text's clean form, with offsets into the text as given."""
    cleaned = clean(text, paragraphs)
    records = []
    for piece in cut(cleaned.text):
        for record in get_records(nlp(piece.text)) or []:
            if piece.start <= piece.offset + record.position()[0] < piece.end:
                moved = {
                    part: tuple((a + piece.offset, b + piece.offset) for a, b in getattr(record, part))
                    for part in PARTS
                }
                records.append(cleaned.restore(replace(record, **moved)))
    return records
