"""A flat dict for each relation: the rows of a DataFrame, and of the CSV."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any

from spacy.tokens import Doc

from ..core.attribution import attributions
from ..core.document import Document
from ..core.errors import DiscourseError
from ..core.records import PARTS, Offsets, Record, merged, part_text
from ..core.relation import get_records
from ..core.roles import ROLES, argument_roles
from ..core.text import sentence_spans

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
CONTEXT_COLUMNS = ("attributed_to", "context", "section", "location")
# Users' own fields often have these names, and keep them. Our column is then `relation.NAME`.
_YIELDING = ("prevented", "source", "content", *CONTEXT_COLUMNS)
_REACH = 1000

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
    return [*COLUMNS, *dict.fromkeys(map(_meta_column, meta)), *_later_columns(meta).values()]


def rows_of(
    document: Document, meta: Sequence[str], keep: Callable[[Record], bool] | None = None
) -> Iterator[dict[str, Any]]:
    """The rows of the relations to `keep`. An Attribution that gets no row still fills `attributed_to`."""
    fields = {_meta_column(name): document.meta.get(name) for name in meta}
    later = _later_columns(meta)
    sentences = sentence_spans(document.text) if document.relations else []
    for record, attribution in zip(document.relations, attributions(document.relations), strict=True):
        if keep and not keep(record):
            continue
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
        found = {
            **dict(zip(argument_roles(record.sense or record.type) or (), texts[1:], strict=False)),
            "attributed_to": part_text(document.text, attribution.arg1) or None if attribution else None,
            "context": part_text(document.text, _context(document.text, record, sentences)),
            "section": document.section_at(record.position()[0]),
            "location": document.location_at(record.position()[0]),
        }
        yield (
            dict(zip(COLUMNS, cells, strict=True)) | fields | {later[name]: found.get(name) for name in later}
        )


def _context(text: str, record: Record, sentences: list[tuple[int, int]]) -> Offsets:
    """The sentences that the relation lies in. Of an endless one, only what is near."""
    spans: list[tuple[int, int]] = []
    for start, end in record.connective + record.arg1 + record.arg2:
        first = bisect_right(sentences, start, key=itemgetter(1))
        last = bisect_left(sentences, end, key=itemgetter(0)) - 1
        if first <= last:
            spans.append((max(sentences[first][0], start - _REACH), min(sentences[last][1], end + _REACH)))
    spans = list(merged(spans))
    return merged([*spans, *((a, b) for (_, a), (b, _) in pairwise(spans) if text[a:b].isspace())])


def _later_columns(meta: Sequence[str]) -> dict[str, str]:
    """The name of each column after the meta fields."""
    taken = {name.strip().lower() for name in meta} & set(_YIELDING)
    return {name: f"relation.{name}" if name in taken else name for name in (*ROLES, *CONTEXT_COLUMNS)}


def _meta_column(name: str) -> str:
    return f"meta.{name}" if name.strip().lower() in {*COLUMNS, *ROLES} - set(_YIELDING) else name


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
