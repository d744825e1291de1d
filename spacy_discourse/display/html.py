"""One self-contained page of running text with its relations marked.

The text and the marks are plain HTML, so they show where scripts are stripped. The scripts add the
highlighting and the filters, and find a relation's parts by the numbers of their pieces.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib.resources import files
from typing import TextIO

from ..core.document import Document
from ..core.errors import DiscourseError
from ..core.records import PARTS, Record
from ..core.roles import argument_roles
from ..core.senses import CLASSES, at_level
from ..evaluation.discourse.summary import true_relations
from .comparison import Verdict, compare
from .rows import Pieces, row_starts

_NOT_IN_HTML = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]")
# Line breaks that a browser does not take for one.
_AS_NEWLINE = dict.fromkeys(map(ord, "\v\f\x85\u2028\u2029"), "\n")
_SCRIPTS = ("relations.js", "filters.js", "panel.js", "view.js")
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


def write(documents: Iterable[Document], stream: TextIO) -> None:
    stream.writelines(_markup(documents, None, page=True))


def render_documents(
    documents: Iterable[Document], gold: Iterable[Document] | None = None, *, page: bool = True
) -> str:
    """The page, or with `page=False` a fragment. `gold` has the same texts in the same order."""
    return "".join(_markup(documents, gold, page))


def _markup(documents: Iterable[Document], gold: Iterable[Document] | None, page: bool) -> Iterator[str]:
    if page:
        yield _PAGE_START
    # The last two classes keep a notebook from typesetting the text between two dollar signs.
    yield '<div class="spacy-discourse tex2jax_ignore mathjax_ignore">\n'
    yield f"<style>\n{_asset('view.css')}</style>\n{_asset('controls.html')}"
    if gold is None:
        sections = (_section(document, _Column(document.relations)) for document in documents)
    else:
        sections = (_compared_section(*pair) for pair in _paired(list(documents), list(gold)))
    section = None
    for section in sections:
        yield from section
    if section is None:
        yield '<p class="sd-document">There are no documents to show.</p>\n'
    script = "\n".join(map(_asset, _SCRIPTS))
    yield f'{_asset("details.html")}</div>\n<script>\n(() => {{\n"use strict";\n{script}}})();\n</script>\n'
    if page:
        yield _PAGE_END


def _paired(documents: list[Document], gold: list[Document]) -> Iterator[tuple[Document, Document]]:
    if len(documents) != len(gold):
        raise DiscourseError(f"there are {len(documents)} documents to show, but gold has {len(gold)}")
    for number, (document, reference) in enumerate(zip(documents, gold, strict=True), 1):
        if document.text != reference.text:
            raise DiscourseError(f"document {document.id or number} has another text than its gold")
        yield document, reference


def _compared_section(document: Document, reference: Document) -> Iterator[str]:
    gold = true_relations(reference.relations)
    of_gold, of_predicted = compare(document.text, gold, document.relations)
    found, right = (sum(verdict.right for verdict in side) for side in (of_gold, of_predicted))
    return _section(
        document,
        _Column(gold, f"Gold: {found} of {len(of_gold)} found", of_gold, "missed"),
        _Column(
            document.relations, f"Predicted: {right} of {len(of_predicted)} right", of_predicted, "spurious"
        ),
    )


def _section(document: Document, *columns: _Column) -> Iterator[str]:
    text, empty = document.text, not any(column.records for column in columns)
    yield f'<section class="sd-document" data-columns="{len(columns)}">\n<div class="sd-header">'
    if document.id:
        yield f'<h2 class="sd-title" dir="auto">{_escaped(document.id)}</h2>'
    yield f'<div class="sd-count">{"No relations in this text" if empty else ""}</div>'
    if len(columns) > 1:
        yield f'<div class="sd-headings">{"".join(f"<b>{column.heading}</b>" for column in columns)}</div>'
    yield "</div>\n"
    starts = row_starts(text)
    cells = [_cells(Pieces(text, starts, column.records), column) for column in columns]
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
        tag = _tag(record, runs, column.verdicts[index] if column.verdicts else None, column.unpaired)
        if runs["connective"]:
            after[runs["connective"][0][-1]] += tag
            marked.update((piece, _sense_class(record)) for run in runs["connective"] for piece in run)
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
    return f"<span{classes}>{_escaped(text.translate(_AS_NEWLINE))}</span>"


def _tag(record: Record, runs: Mapping[str, list[range]], verdict: Verdict | None, unpaired: str) -> str:
    """The label is an attribute that CSS shows, so copying or searching the page gives the text alone."""
    data = {
        "label": at_level(record.sense or record.type, 2).split(".")[-1],
        "type": record.type,
        "senses": "|".join(record.senses),
        "roles": " ".join(argument_roles(record.sense or record.type) or ()),
        "score": record.score,
        "inserted": record.implicit_connective,
        **{name: " ".join(f"{run.start}-{run.stop}" for run in runs[name]) for name in PARTS},
        "verdict": verdict and _verdict_name(verdict, unpaired),
        "pair": verdict and verdict.pair,
        "faults": verdict and ", ".join(verdict.faults),
    }
    attributes = "".join(
        f' data-{name}="{_escaped(str(value))}"' for name, value in data.items() if value not in (None, "")
    )
    title = _escaped(" ".join(dict.fromkeys([record.type, *record.senses])))
    # A <button> would let a line break between the tag and its word.
    classes = f"sd-tag sd-{_sense_class(record)}"
    return f'<b class="{classes}" role="button" tabindex="0" title="{title}"{attributes}></b>'


def _verdict_name(verdict: Verdict, unpaired: str) -> str:
    return unpaired if verdict.pair is None else "right" if verdict.right else "partly wrong"


def _sense_class(record: Record) -> str:
    name = at_level(record.sense or "", 1)
    return name.lower() if name.capitalize() in CLASSES else "other"


def _escaped(text: str) -> str:
    return escape(_NOT_IN_HTML.sub("\ufffd", text))


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
