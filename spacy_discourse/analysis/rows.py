"""A flat dict for each relation: the rows of a DataFrame, and of the CSV."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from operator import itemgetter
from typing import Any

from spacy.tokens import Doc, Span

from ..core.document import Document
from ..core.errors import DiscourseError
from ..core.lookup import attributions, records_inside
from ..core.records import PARTS, Offsets, Record, merged, part_text
from ..core.relation import get_records
from ..core.senses import ROLES, argument_roles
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
ANSWER_COLUMNS = (*ROLES, *CONTEXT_COLUMNS)
# Users' own fields often have these names, and keep them. Our column is then `relation.NAME`.
_YIELDING = ("prevented", "source", "content", *CONTEXT_COLUMNS)
_MOST_CONTEXT = 1000  # Characters on either side of a part.

Parsed = Doc | Span | Document | tuple[Doc | Span, object]
# Text, a score, None for an empty cell, or a value of the user's own meta.
Row = dict[str, Any]


def to_rows(docs: Doc | Span | Document | Iterable[Parsed], *, meta: Sequence[str] = ()) -> list[Row]:
    """The relations as rows for a DataFrame.

    docs: Docs, Spans, a corpus's Documents, or the (Doc, context) pairs of `nlp.pipe(..., as_tuples=True)`.
        A context is an id, or a dict of meta fields with perhaps an "id". Without one, the id is
        `doc.user_data["title"]`, or else the item's number from 0. A Span gives the relations that lie
        wholly inside it, with the offsets, source and context that they have in its Doc.
    meta: the meta fields to add.
    Returns a dict for each relation, with the CSV's columns as keys. A role that it does not have is None.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("discourse_parser")
    >>> [row] = to_rows(nlp("We left because it rained."))
    >>> row["cause"], row["effect"], row["goal"]
    ('it rained', 'We left', None)
    """
    given = [docs] if isinstance(docs, Doc | Span | str) or not isinstance(docs, Iterable) else docs
    fields = [meta] if isinstance(meta, str) else meta
    rows: list[Row] = []
    source, maker = None, RowMaker(Document("", ""))
    for number, item in enumerate(given):
        if isinstance(item, Document):
            rows += rows_of(item, fields)
            continue
        place, context = item if isinstance(item, tuple) and len(item) == 2 else (item, {})
        if not isinstance(place, Doc | Span):
            raise DiscourseError(
                f"to_rows takes Docs or Spans, like to_rows(nlp.pipe(texts)): got {type(place).__name__}"
            )
        doc = place.doc if isinstance(place, Span) else place
        if doc is not source:  # The sentences of one Doc share the work.
            if (records := get_records(doc)) is None:
                raise DiscourseError(
                    f'Doc {number} was never parsed: first call nlp.add_pipe("discourse_parser")'
                )
            source, maker = doc, RowMaker(Document("", doc.text, records))
        own: dict[str, Any] = dict(context) if isinstance(context, Mapping) else {"id": context}
        maker.document.id, maker.document.meta = own.get("id", doc.user_data.get("title", number)), own
        chosen = records_inside(place) if isinstance(place, Span) else maker.document.relations
        rows += [maker.row(record, fields) for record in chosen or ()]
    return rows


def columns(meta: Sequence[str]) -> list[str]:
    return [*COLUMNS, *dict.fromkeys(map(_meta_column, meta)), *_later_columns(meta).values()]


def rows_of(
    document: Document, meta: Sequence[str], keep: Callable[[Record], bool] | None = None
) -> Iterator[Row]:
    """The rows of the relations to `keep`. An Attribution that gets no row still fills `attributed_to`."""
    maker = RowMaker(document)
    return (maker.row(record, meta) for record in document.relations if keep is None or keep(record))


class RowMaker:
    """Makes the rows of one document's relations. It finds sentences and sources once, for the first."""

    def __init__(self, document: Document) -> None:
        self.document = document

    def row(self, record: Record, meta: Sequence[str]) -> Row:
        parts = [getattr(record, name) for name in PARTS]
        cells = (
            self.document.id,
            record.type,
            record.sense,
            record.score,
            *(part_text(self.document.text, offsets) for offsets in parts),
            record.implicit_connective,
            ";".join(record.senses[1:]),
            # PDTB's notation, which no spreadsheet takes for a date.
            *(";".join(f"{start}..{end}" for start, end in offsets) for offsets in parts),
        )
        answers = self.answers(record)
        return (
            dict(zip(COLUMNS, cells, strict=True))
            | {_meta_column(name): self.document.meta.get(name) for name in meta}
            | {column: answers[name] for name, column in _later_columns(meta).items()}
        )

    def answers(self, record: Record) -> dict[str, str | None]:
        """The ANSWER_COLUMNS: the arguments by their roles, who says so, and where."""
        text, attribution = self.document.text, self._attributions[record]
        arguments = (part_text(text, record.arg1), part_text(text, record.arg2))
        return {
            **dict.fromkeys(ROLES),
            **dict(zip(argument_roles(record.sense or record.type) or (), arguments, strict=False)),
            "attributed_to": part_text(text, attribution.arg1) or None if attribution else None,
            "context": part_text(text, _context(text, record, self._sentences)),
            "section": self.document.section_at(record.position()[0]),
            "location": self.document.location_at(record.position()[0]),
        }

    @cached_property
    def _attributions(self) -> dict[Record, Record | None]:
        return dict(zip(self.document.relations, attributions(self.document.relations), strict=True))

    @cached_property
    def _sentences(self) -> list[tuple[int, int]]:
        return sentence_spans(self.document.text)


def _context(text: str, record: Record, sentences: list[tuple[int, int]]) -> Offsets:
    """The sentences that the relation lies in. Of an endless one, only what is near."""
    spans: list[tuple[int, int]] = []
    for start, end in record.connective + record.arg1 + record.arg2:
        first = bisect_right(sentences, start, key=itemgetter(1))
        last = bisect_left(sentences, end, key=itemgetter(0)) - 1
        if first <= last:
            spans.append(
                (
                    max(sentences[first][0], start - _MOST_CONTEXT),
                    min(sentences[last][1], end + _MOST_CONTEXT),
                )
            )
    spans = list(merged(spans))
    return merged([*spans, *((a, b) for (_, a), (b, _) in pairwise(spans) if text[a:b].isspace())])


def _later_columns(meta: Sequence[str]) -> dict[str, str]:
    """The name of each column after the meta fields."""
    taken = {name.strip().lower() for name in meta} & set(_YIELDING)
    return {name: f"relation.{name}" if name in taken else name for name in ANSWER_COLUMNS}


def _meta_column(name: str) -> str:
    return f"meta.{name}" if name.strip().lower() in {*COLUMNS, *ROLES} - set(_YIELDING) else name
