"""A spreadsheet with a row for each relation."""

import csv
import json
import warnings
from collections.abc import Iterable, Sequence
from typing import TextIO

from ..analysis.rows import columns, rows_of
from ..core.document import Document
from ..core.tables import spreadsheet_text


def write(documents: Iterable[Document], stream: TextIO, meta: Sequence[str] = ()) -> None:
    """`meta` names the fields of each Document's meta that get a column."""
    out = csv.writer(stream, lineterminator="\n")
    out.writerow(map(_cell, columns(meta)))
    unseen = dict.fromkeys(meta)
    for document in documents:
        unseen = {name: None for name in unseen if name not in document.meta}
        for row in rows_of(document, meta):
            row["score"] = None if row["score"] is None else f"{row['score']:.4f}"
            out.writerow(map(_cell, row.values()))
    for name in unseen:
        warnings.warn(f"no document has the meta field {name!r}, so its column is empty", stacklevel=2)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return spreadsheet_text(" ".join(value.split()))
    return "" if value is None else json.dumps(value, ensure_ascii=False, default=str)
