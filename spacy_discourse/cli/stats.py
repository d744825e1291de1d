"""`stats`: the paper's tables for a corpus, and frequencies for parsed output."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..document import Document
from ..files import file_ids
from ..formats.segments import segmented
from ..pipeline.loading import FALLBACK_PIPELINE, load_base
from ..scoring.corpus_stats import corpus_tables
from ..scoring.discourse import LEVELS
from ..scoring.frequencies import frequency_tables
from ..tables import TABLE_FORMATS, Table, render_tables
from .corpus_arguments import add_corpus_arguments, read_chosen

Corpora = list[tuple[str, list[Document]]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="corpora, or output of `parse`")
    parser.add_argument(
        "--report",
        choices=["corpus", "frequencies"],
        help="corpus: the paper's Tables 1, 3, 4 and 7, a column for each path or split. frequencies: types, "
        "senses and connectives per document and per 1,000 words (the default if relations have scores)",
    )
    parser.add_argument(
        "--level",
        type=int,
        choices=LEVELS,
        default=3,
        help="how many levels of a sense to count (default: 3)",
    )
    parser.add_argument(
        "--pipeline",
        default=FALLBACK_PIPELINE,
        metavar="NAME",
        help="the pipeline that finds tokens and sentences if a format has none (default: %(default)s)",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--format", choices=[*TABLE_FORMATS, "json"], default="text", help="(default: text)")
    output.add_argument("--json", dest="format", action="store_const", const="json", help="--format json")
    add_corpus_arguments(parser)


def run(args: argparse.Namespace) -> None:
    corpora = [
        (name, read_chosen(path, args)) for name, path in zip(_names(args.paths), args.paths, strict=True)
    ]
    with_sentences = partial(segmented, nlp=load_base(args.pipeline))
    if args.report == "frequencies" or (args.report is None and _is_parsed(corpora)):
        tables = frequency_tables(map(with_sentences, _all_documents(corpora)), args.level)
        stacked = _stack(tables, "Document")
    else:
        tables = corpus_tables(
            [(name, map(with_sentences, documents)) for name, documents in _by_split(corpora)]
        )
        stacked = _stack(tables, "Table", "Row")
    if args.format == "json":
        print(json.dumps(stacked.to_json()))
    else:
        print(
            render_tables([stacked] if args.format == "csv" else [table for _, table in tables], args.format)
        )


def _names(paths: Sequence[Path]) -> list[str]:
    return file_ids([path.resolve() for path in paths])


def _is_parsed(corpora: Corpora) -> bool:
    records = [record for _, documents in corpora for document in documents for record in document.relations]
    return not records or any(record.score is not None for record in records)


def _all_documents(corpora: Corpora) -> list[Document]:
    """Where several files have a document of one id, each id says which file it is from."""
    ids = [id for _, documents in corpora for id in {document.id for document in documents}]
    clash = len(set(ids)) < len(ids)
    return [replace(d, id=f"{name}/{d.id}") if clash else d for name, documents in corpora for d in documents]


def _by_split(corpora: Corpora) -> Corpora:
    columns: Corpora = []
    for name, documents in corpora:
        splits: dict[str, list[Document]] = {}
        for document in sorted(documents, key=lambda document: document.meta.get("split") != "train"):
            split = document.meta.get("split")
            label = name if split in (None, name) else f"{split}" if len(corpora) == 1 else f"{name} {split}"
            splits.setdefault(label, []).append(document)
        columns += splits.items() or [(name, [])]
    return columns


def _stack(tables: Sequence[tuple[str, Table]], *headings: str) -> Table:
    """One table, for CSV and JSON, with each row's table named in a new first column."""
    header = [*headings, *tables[0][1].header[len(headings) - 1 :]]
    return Table(header, [[name, *row] for name, table in tables for row in table.rows])
