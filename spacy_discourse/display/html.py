"""One self-contained page of running text with its relations marked.

The text and the marks are plain HTML, so they show where scripts are stripped. The scripts add the
highlighting, the filters and the editor. They read each document from JSON beside its markup, and count on
the markup's text having exactly the document's characters, or a stand-in for each.
"""

import hashlib
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from html import escape
from importlib.resources import files
from typing import TextIO

from spacy.tokens import Doc, Span
from spacy.util import is_in_jupyter

from ..core.document import Document
from ..core.errors import DiscourseError
from ..core.lookup import records_inside
from ..core.records import PARTS, Record
from ..core.relation import get_records, shifted
from ..core.relation_types import ATTRIBUTION, EXPLICIT, IMPLICIT, PREDICTED_TYPES, SENSELESS_TYPES, TYPES
from ..core.senses import CLASSES, argument_roles, at_level, is_denial
from ..evaluation.discourse.summary import true_relations
from ..io.corpora.jsonl import to_json
from ..lang.lexicon import SENSES
from .comparison import Verdict, compare
from .layout import Pieces, row_starts

Docs = Doc | Span | Iterable[Doc | Span]

_NOT_IN_HTML = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]")
_NOT_IN_SCRIPT = re.compile("[<\x7f-\x9f\ud800-\udfff]")
# Line breaks that a browser does not take for one.
_AS_NEWLINE = re.compile("[\v\f\x85\u2028\u2029]|\r(?!\n)")
_SCRIPTS = ("relations.js", "filters.js", "selection.js", "editor.js", "view.js")
_PAGE_START = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Discourse relations</title>
<link rel="icon" href="data:,">
</head>
<body class="spacy-discourse-page">
"""
_PAGE_END = "</body>\n</html>\n"


@dataclass(frozen=True)
class _Column:
    records: Sequence[Record]
    # These three only where gold stands beside the prediction.
    heading: str = ""
    verdicts: Sequence[Verdict] = ()
    unpaired: str = ""


def render(
    docs: Docs, *, gold: Docs | None = None, page: bool | None = None, jupyter: bool | None = None
) -> str | None:
    """Show relations in their text, as displaCy shows entities.

    docs: a Doc, a Span or several. A Span shows the relations that lie wholly inside it.
        `doc.user_data["title"]` is shown as a heading.
    gold: the same texts with their gold relations, to show beside the predictions.
    page: a whole page, on which relations can be corrected, or a fragment to embed. By default a page,
        except inline.
    jupyter: whether to display inline. By default, if this is a notebook.
    Returns the HTML, or None if it was displayed.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("discourse_parser")
    >>> "Contingency.Cause.Reason" in render(nlp("We left because it rained."), jupyter=False)
    True
    """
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


def write(documents: Iterable[Document], stream: TextIO) -> None:
    """Write the page, a document at a time."""
    stream.writelines(_markup(documents, None, page=True))


def render_documents(
    documents: Iterable[Document], gold: Iterable[Document] | None = None, *, page: bool = True
) -> str:
    """The page, or with `page=False` a fragment. `gold` has the same texts in the same order."""
    return "".join(_markup(documents, gold, page))


def _documents(docs: Docs) -> list[Document]:
    given = [docs] if isinstance(docs, Doc | Span | str) or not isinstance(docs, Iterable) else docs
    documents = []
    for item in given:
        if not isinstance(item, Doc | Span):
            raise DiscourseError(
                f"render takes Docs or Spans, like render(nlp(text)): got {type(item).__name__}"
            )
        if isinstance(item, Span):
            doc, start, records = item.doc, item.start_char, records_inside(item)
        else:
            doc, start, records = item, 0, get_records(item)
        if records is None:
            warnings.warn(
                'a Doc to render was never parsed: first call nlp.add_pipe("discourse_parser")', stacklevel=3
            )
        relations = [shifted(record, -start) for record in records or ()]
        documents.append(Document(str(doc.user_data.get("title") or ""), item.text, relations))
    return documents


def _markup(documents: Iterable[Document], gold: Iterable[Document] | None, page: bool) -> Iterator[str]:
    if page:
        yield _PAGE_START
    # The last two classes keep a notebook from typesetting the text between two dollar signs.
    yield '<div class="spacy-discourse tex2jax_ignore mathjax_ignore">\n'
    yield f"<style>\n{_asset('view.css')}</style>\n{_asset('controls.html')}"
    if gold is None:
        shown = ((document, [_Column(document.relations)]) for document in documents)
    else:
        shown = ((pair[0], _compared(*pair)) for pair in _paired(list(documents), list(gold)))
    # The browser keeps corrections under this hash, so they never meet another text.
    digest, senses, types, number = hashlib.sha256(), set[str](), set[str](), 0
    for number, (document, columns) in enumerate(shown, 1):
        data = _document_data(document, columns, number)
        digest.update(data.encode())
        for column in columns:
            senses.update(sense for record in column.records for sense in record.senses)
            types.update(record.type for record in column.records)
        yield from _section(document, columns, data)
    if not number:
        yield '<p class="sd-document">There are no documents to show.</p>\n'
    yield f"{_asset('panel.html')}{_labels_data(senses, types, digest.hexdigest()[:32])}</div>\n"
    script = "\n".join(map(_asset, _SCRIPTS))
    yield f'<script>\n(() => {{\n"use strict";\n{script}}})();\n</script>\n'
    if page:
        yield _PAGE_END


def _paired(documents: list[Document], gold: list[Document]) -> Iterator[tuple[Document, Document]]:
    if len(documents) != len(gold):
        raise DiscourseError(f"there are {len(documents)} documents to show, but gold has {len(gold)}")
    for number, (document, reference) in enumerate(zip(documents, gold, strict=True), 1):
        if document.text != reference.text:
            raise DiscourseError(f"document {document.id or number} has another text than its gold")
        yield document, reference


def _compared(document: Document, reference: Document) -> list[_Column]:
    gold = true_relations(reference.relations)
    of_gold, of_predicted = compare(document.text, gold, document.relations)
    found, right = (sum(verdict.right for verdict in side) for side in (of_gold, of_predicted))
    return [
        _Column(gold, f"Gold: {found} of {len(of_gold)} found", of_gold, "missed"),
        _Column(
            document.relations, f"Predicted: {right} of {len(of_predicted)} right", of_predicted, "spurious"
        ),
    ]


def _document_data(document: Document, columns: Sequence[_Column], number: int) -> str:
    """`head` is what a saved line of JSONL has besides text and relations. A comparison is never saved."""
    head = None
    if len(columns) == 1:
        fields = to_json(replace(document, id=document.id or str(number), relations=[]))
        del fields["text"], fields["relations"]
        head = json.dumps(fields, ensure_ascii=False, default=str)
    records = [
        [{key: value for key, value in r.to_data().items() if key != "version"} for r in column.records]
        for column in columns
    ]
    return _data({"head": head, "text": document.text, "columns": records})


def _labels_data(senses: set[str], types: set[str], key: str) -> str:
    """How to show each sense and type: those of this page, and those that a correction may choose."""
    kinds = dict.fromkeys([*PREDICTED_TYPES, *sorted(types)])
    offered = dict.fromkeys([*SENSES.values(), *(k for k in kinds if k in SENSELESS_TYPES), *sorted(senses)])
    sense_labels = {
        sense: {
            "text": _label(sense),
            "class": _sense_class(sense),
            "roles": argument_roles(sense),
            "source": "Denied by" if is_denial(sense) else "According to",
            "type": _only_type(sense) if sense in offered else None,
            "is_offered": sense in offered,
        }
        for sense in offered | kinds  # A relation without a sense is shown by its type.
    }
    type_labels = {
        name: {"description": kind.description, "has_signal": kind.has_signal}
        if (kind := TYPES.get(name))
        else {"description": "", "has_signal": None}
        for name in kinds
    }
    names = {"explicit": EXPLICIT, "implicit": IMPLICIT, "attribution": ATTRIBUTION}
    return _data({"key": key, "senses": sense_labels, "types": type_labels, **names})


def _data(value: object) -> str:
    written = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=float)
    inert = _NOT_IN_SCRIPT.sub(lambda found: f"\\u{ord(found[0]):04x}", written)
    return f'<script type="application/json">{inert}</script>\n'


def _section(document: Document, columns: Sequence[_Column], data: str) -> Iterator[str]:
    text, empty = document.text, not any(column.records for column in columns)
    yield f'<section class="sd-document" data-columns="{len(columns)}">\n<div class="sd-header">'
    if document.id:
        yield f'<h2 class="sd-title" dir="auto">{_escaped(document.id)}</h2>'
    yield f'<div class="sd-count">{"No relations in this text" if empty else ""}</div>'
    if len(columns) > 1:
        yield f'<div class="sd-headings">{"".join(f"<b>{column.heading}</b>" for column in columns)}</div>'
    yield f"</div>\n{data}"
    starts, shown = row_starts(text), _AS_NEWLINE.sub("\n", text)
    cells = [_cells(Pieces(shown, starts, column.records), column) for column in columns]
    for row in zip(*cells, strict=True):
        yield f'<div class="sd-row">{"".join(row)}</div>\n'
    yield "</section>\n"


def _cells(pieces: Pieces, column: _Column) -> Iterator[str]:
    """One column, a row at a time. A tag follows its connective, or else precedes Arg2."""
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = defaultdict(str)
    marked: dict[int, str] = {}
    for index, record in enumerate(column.records):
        runs = {name: pieces.runs(getattr(record, name)) for name in PARTS}
        tag = _tag(column, index, bool(runs["connective"]))
        if runs["connective"]:
            after[runs["connective"][0][-1]] += tag
            sense_class = _sense_class(record.sense or record.type)
            marked.update((piece, sense_class) for run in runs["connective"] for piece in run)
        else:
            before[(runs["arg2"] or runs["arg1"] or [range(1)])[0][0]] += tag
    for row in pieces.rows:
        stretches = [
            "".join(
                before.get(piece, "") + _piece(pieces.texts[piece], marked.get(piece)) + after.get(piece, "")
                for piece in stretch
            )
            for stretch in row
        ]
        if len(stretches) > 1:  # Not <div>s, which Firefox copies as lines.
            stretches = [f"<sd-stretch>{stretch}</sd-stretch>" for stretch in stretches]
        # Not a <p>, which is copied with a blank line after it.
        yield f'<div class="sd-cell" dir="auto">{"".join(stretches)}</div>'


def _piece(text: str, sense_class: str | None) -> str:
    classes = f' class="sd-connective sd-{sense_class}"' if sense_class else ""
    # A browser would drop the CR of a CRLF, and so shift every later offset.
    shown = _escaped(text).replace("\r", "&#13;")
    return f"<span{classes}>{shown}</span>"


def _tag(column: _Column, index: int, has_connective: bool) -> str:
    """The label is an attribute that CSS shows, so copying or searching the page gives the text alone."""
    record, verdict = column.records[index], column.verdicts[index] if column.verdicts else None
    data = {
        "index": index,
        "label": _label(record.sense or record.type),
        "connective": has_connective or None,
        "verdict": verdict and _verdict_name(verdict, column.unpaired),
        "pair": verdict and verdict.pair,
        "faults": verdict and ", ".join(verdict.faults),
    }
    attributes = "".join(
        f' data-{name}="{_escaped(str(value))}"' for name, value in data.items() if value not in (None, "")
    )
    title = _escaped(" ".join(dict.fromkeys([record.type, *record.senses])))
    # A <button> would let a line break between the tag and its word.
    classes = f"sd-tag sd-{_sense_class(record.sense or record.type)}"
    return f'<b class="{classes}" role="button" tabindex="0" title="{title}"{attributes}></b>'


def _verdict_name(verdict: Verdict, unpaired: str) -> str:
    return unpaired if verdict.pair is None else "right" if verdict.right else "partly wrong"


def _label(sense: str) -> str:
    """Level 2, except that "Positive" would tell a reader nothing."""
    levels = at_level(sense, 2).split(".")
    if levels[0] == ATTRIBUTION:
        return "Denial" if is_denial(sense) else ATTRIBUTION
    return levels[-1]


def _sense_class(sense: str) -> str:
    name = at_level(sense, 1)
    return name.lower() if name.capitalize() in (*CLASSES, ATTRIBUTION) else "other"


def _only_type(sense: str) -> str | None:
    """The type that a relation of this sense must have, if there is one."""
    name = at_level(sense, 1)
    return name if name in (*SENSELESS_TYPES, ATTRIBUTION) else None


def _escaped(text: str) -> str:
    return escape(_NOT_IN_HTML.sub("\ufffd", text))


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
