"""`render`: the page for spaCy Docs, called as displaCy is."""

import warnings
from bisect import bisect_left
from collections.abc import Iterable

from spacy.tokens import Doc, Span
from spacy.util import is_in_jupyter

from ..core.document import Document
from ..core.errors import DiscourseError
from ..core.records import Offsets, Record
from ..core.relation import get_records

Docs = Doc | Span | Iterable[Doc | Span]


def render(
    docs: Docs, *, gold: Docs | None = None, page: bool | None = None, jupyter: bool | None = None
) -> str | None:
    """Show the relations of Docs or Spans: inline in a notebook, and otherwise as a string of HTML.

    gold     the same texts with their gold relations, shown beside the predictions
    page     a whole page or a fragment to embed; by default a page, except inline
    jupyter  whether to display inline and return None; by default, if this is a notebook

    `doc.user_data["title"]` is shown as a heading. A Span shows the relations that lie wholly inside it.
    """
    from .html import render_documents  # Every spaCy pipeline imports this module.

    inline = is_in_jupyter() if jupyter is None else jupyter
    markup = render_documents(
        _documents(docs),
        None if gold is None else _documents(gold),
        page=not inline if page is None else page,
    )
    if not inline:
        return markup
    from IPython.display import HTML, display

    display(HTML(markup))
    return None


def _documents(docs: Docs) -> list[Document]:
    given = [docs] if isinstance(docs, Doc | Span | str) or not isinstance(docs, Iterable) else docs
    documents = []
    source, records = None, None
    for item in given:
        if not isinstance(item, Doc | Span):
            raise DiscourseError(
                f"render takes Docs or Spans, like render(nlp(text)): got {type(item).__name__}"
            )
        doc = item.doc if isinstance(item, Span) else item
        if doc is not source:
            source, records = doc, get_records(doc)
        if records is None:
            warnings.warn(
                'a Doc to render was never parsed: first call nlp.add_pipe("discourse_parser")', stacklevel=3
            )
        relations = _inside(records or [], item) if isinstance(item, Span) else records or []
        documents.append(Document(str(doc.user_data.get("title") or ""), item.text, relations))
    return documents


def _inside(records: list[Record], span: Span) -> list[Record]:
    """Of records in text order, those that lie wholly in the Span, with offsets into its text."""
    first, last = span.start_char, span.end_char
    begin, stop = (
        bisect_left(records, edge, key=lambda record: record.position()[0]) for edge in (first, last)
    )

    def moved(offsets: Offsets) -> Offsets:
        return tuple((start - first, end - first) for start, end in offsets)

    return [
        record.mapped(moved)
        for record in records[begin:stop]
        if all(first <= start and end <= last for start, end in record.connective + record.arg1 + record.arg2)
    ]
