"""A flat dict for each relation: the rows of a DataFrame, and of the CSV."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from ..core.document import Document
from ..core.errors import DiscourseError
from ..core.records import PARTS, part_text
from ..core.relation import get_records
from ..core.roles import ROLES, argument_roles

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

Parsed = Doc | Document | tuple[Doc, Any]


def to_rows(docs: Doc | Document | Iterable[Parsed], *, meta: Sequence[str] = ()) -> list[dict[str, Any]]:
    """A dict for each relation, with the CSV's columns as keys. A role that it does not have is None.

    >>> pandas.DataFrame(to_rows(nlp.pipe(texts)))

    docs  Docs, a corpus's Documents, or the (Doc, context) pairs of `nlp.pipe(..., as_tuples=True)`.
          A context is an id, or a dict of meta fields with perhaps an "id". Other Docs are numbered from 0.
    meta  the meta fields to add
    """
    given = [docs] if isinstance(docs, Doc | str) or not isinstance(docs, Iterable) else docs
    fields = [meta] if isinstance(meta, str) else meta
    return [row for number, item in enumerate(given) for row in rows_of(_document(item, number), fields)]


def columns(meta: Sequence[str]) -> list[str]:
    return [*COLUMNS, *dict.fromkeys(map(_meta_column, meta)), *ROLES]


def rows_of(document: Document, meta: Sequence[str]) -> Iterator[dict[str, Any]]:
    fields = {_meta_column(name): document.meta.get(name) for name in meta} | dict.fromkeys(ROLES)
    for record in document.relations:
        parts = [getattr(record, name) for name in PARTS]
        texts = [part_text(document.text, offsets) for offsets in parts]
        cells = (
            document.id,
            record.type,
            record.sense,
            record.score,
            *texts,
            record.implicit_connective,
            ";".join(record.senses[1:]),
            # PDTB's notation, which no spreadsheet takes for a date.
            *(";".join(f"{start}..{end}" for start, end in offsets) for offsets in parts),
        )
        roles = zip(argument_roles(record.sense or record.type) or (), texts[1:], strict=False)
        yield dict(zip(COLUMNS, cells, strict=True)) | fields | dict(roles)


def _meta_column(name: str) -> str:
    return f"meta.{name}" if name.strip().lower() in (*COLUMNS, *ROLES) else name


def _document(item: object, number: int) -> Document:
    if isinstance(item, Document):
        return item
    doc, context = item if isinstance(item, tuple) and len(item) == 2 else (item, {})
    if not isinstance(doc, Doc):
        raise DiscourseError(f"to_rows takes Docs, like to_rows(nlp.pipe(texts)): got {type(doc).__name__}")
    if (records := get_records(doc)) is None:
        raise DiscourseError(f'Doc {number} was never parsed: first call nlp.add_pipe("discourse_parser")')
    fields = dict(context) if isinstance(context, Mapping) else {"id": context}
    return Document(fields.get("id", doc.user_data.get("title", number)), doc.text, records, fields)
