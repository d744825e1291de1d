"""A spreadsheet with a row for each relation."""

import csv
from collections.abc import Iterable
from typing import TextIO

from ..document import Document
from ..records import PARTS, Record, part_text
from ..tables import spreadsheet_text

COLUMNS = (
    "id",
    "type",
    "sense",
    "score",
    *PARTS,
    "implicit_connective",
    "other_senses",
    *(f"{name}_spans" for name in PARTS),
)


def write(documents: Iterable[Document], stream: TextIO) -> None:
    rows = csv.writer(stream, lineterminator="\n")
    rows.writerow(COLUMNS)
    for document in documents:
        rows.writerows(_row(document, record) for record in document.relations)


def _row(document: Document, record: Record) -> list[str]:
    parts = [getattr(record, name) for name in PARTS]
    cells = [
        document.id,
        record.type,
        record.sense or "",
        "" if record.score is None else f"{record.score:.4f}",
        *(part_text(document.text, offsets) for offsets in parts),
        record.implicit_connective or "",
        ";".join(record.senses[1:]),
        # PDTB's notation, which no spreadsheet takes for a date.
        *(";".join(f"{start}..{end}" for start, end in offsets) for offsets in parts),
    ]
    return [spreadsheet_text(" ".join(cell.split())) for cell in cells]
