"""`stats`: the paper's tables for a corpus, frequencies, a row a document, and comparisons of groups."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path

from ..analysis.corpus_tables import corpus_tables
from ..analysis.counts import KINDS, Counting, Query, frequency_tables, listed, per_document_rows
from ..analysis.group_report import flat_table, group_tables, write_plot
from ..analysis.groups import ADJUSTMENTS, BY_FILE, compare_groups, grouped, paired
from ..core.document import Document
from ..core.errors import DiscourseError, file_error
from ..core.relation_types import PREDICTED_TYPES, TYPES
from ..core.tables import TABLE_FORMATS, Cell, Table, render_tables
from ..evaluation.discourse.conll16 import LEVELS
from ..evaluation.figures import PLOT_FORMATS, import_matplotlib
from ..io.corpora.tokens import segmented
from ..pipeline.loading import FALLBACK_PIPELINE, load_base
from .corpus_arguments import (
    Corpora,
    add_corpus_arguments,
    add_paths,
    all_documents,
    check_score,
    read_paths,
    warn_of_misses,
)
from .file_arguments import add_force_argument, guard

MIN_COUNT = 5
# A column for every connective would outnumber most studies' documents.
PER_DOCUMENT_KINDS = ("total", "type", "sense")

Segmenter = Callable[[Document], Document]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    parser.add_argument(
        "--report",
        choices=["corpus", "frequencies"],
        help="corpus: the paper's Tables 1, 3, 4 and 7, a column for each path or split. frequencies: types, "
        "senses and connectives per document and per 1,000 words (the default if relations have scores)",
    )
    parser.add_argument(
        "--per-document",
        action="store_true",
        help="a row a document, with zeros: its id, meta fields, words, and counts and rates per 1,000 words",
    )
    parser.add_argument(
        "--kind",
        action="append",
        choices=KINDS,
        help=f"what to count; may be repeated (default: all with --by; {', '.join(PER_DOCUMENT_KINDS)} with "
        "--per-document)",
    )
    parser.add_argument(
        "--types",
        action="extend",
        nargs="+",
        default=[],
        metavar="TYPE",
        help=f"count only these types: {', '.join(PREDICTED_TYPES)}",
    )
    parser.add_argument("--min-score", type=float, metavar="X", help="count only what scores at least this")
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
    _add_comparison_arguments(parser)
    add_corpus_arguments(parser)


def _add_comparison_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("comparing groups")
    group.add_argument(
        "--by",
        action="append",
        metavar="FIELD",
        help=f"the paths (--by {BY_FILE}) or the values of a meta field (--by genre); may be repeated",
    )
    pairs = group.add_mutually_exclusive_group()
    pairs.add_argument(
        "--against", metavar="GROUP", help="compare each group with this one (default: the rest)"
    )
    pairs.add_argument("--pairs", action="store_const", const=True, help="compare every pair of groups")
    group.add_argument(
        "--min-count", type=int, metavar="N", help=f"test what occurs this often (default: {MIN_COUNT})"
    )
    group.add_argument(
        "--adjust",
        choices=ADJUSTMENTS,
        help="for many tests: fdr (default) bounds the share of false findings, holm the probability of any",
    )
    group.add_argument(
        "--plot", type=Path, metavar="FILE", help="draw a .png, .svg or .pdf; needs the plot extra"
    )
    add_force_argument(group.add_argument)


def run(args: argparse.Namespace) -> None:
    _check(args)
    corpora = read_paths(args)
    with_sentences = partial(segmented, nlp=load_base(args.pipeline))
    counting = Counting(_query(corpora, args), args.level)
    report = _compare if args.by else _per_document if args.per_document else _count
    report(corpora, counting, with_sentences, args)


def _query(corpora: Corpora, args: argparse.Namespace) -> Query:
    documents = all_documents(corpora)
    present = (record.type for document in documents for record in document.relations)
    known = {name.lower(): name for name in (*TYPES, *present)}
    names = [name.strip() for given in args.types for name in given.split(",") if name.strip()]
    if unknown := [name for name in names if name.lower() not in known]:
        raise DiscourseError(f"there is no type {listed(unknown)}: the types are {', '.join(known.values())}")
    query = Query(types=[known[name.lower()] for name in names], min_score=args.min_score)
    warn_of_misses(query, documents)
    return query


def _check(args: argparse.Namespace) -> None:
    for name in ("against", "pairs", "min_count", "adjust", "plot"):
        if getattr(args, name) is not None and not args.by:
            raise DiscourseError(
                f"--{name.replace('_', '-')} needs groups: add --by {BY_FILE} or --by a meta field"
            )
    if args.kind and not (args.by or args.per_document):
        raise DiscourseError(
            f"--kind needs groups or rows: add --by {BY_FILE}, --by a meta field or --per-document"
        )
    if args.per_document and (args.by or args.report == "corpus"):
        raise DiscourseError(
            "--per-document gives a table of its own, so it takes no --by or --report corpus"
        )
    check_score("--min-score", args.min_score)
    if args.by and args.report == "corpus":
        raise DiscourseError("--by compares frequencies, so it does not go with --report corpus")
    if args.min_count is not None and args.min_count < 1:
        raise DiscourseError(f"--min-count is 1 or more: got {args.min_count}")
    if args.plot:
        import_matplotlib()
        if args.plot.suffix[1:].lower() not in PLOT_FORMATS:
            raise file_error(args.plot, f"--plot takes a file that ends in .{', .'.join(PLOT_FORMATS)}")
        guard(args, args.plot)


def _compare(
    corpora: Corpora, counting: Counting, with_sentences: Segmenter, args: argparse.Namespace
) -> None:
    groups = grouped(corpora, args.by)
    result = compare_groups(
        {name: map(with_sentences, documents) for name, documents in groups.items()},
        paired(list(groups), args.against, bool(args.pairs)),
        kinds=args.kind or KINDS,
        counting=counting,
        min_count=args.min_count or MIN_COUNT,
        adjustment=args.adjust or "fdr",
    )
    if args.plot:
        write_plot(result, args.plot)
    if args.format == "json":
        print(json.dumps(result))
    else:
        print(
            render_tables([flat_table(result)] if args.format == "csv" else group_tables(result), args.format)
        )


def _per_document(
    corpora: Corpora, counting: Counting, with_sentences: Segmenter, args: argparse.Namespace
) -> None:
    documents = map(with_sentences, all_documents(corpora))
    header, rows = per_document_rows(documents, counting, args.kind or PER_DOCUMENT_KINDS)
    if args.format == "json":
        print(json.dumps(Table(header, rows).to_json(), default=str))
        return
    fields = slice(1, header.index("words"))
    for row in rows:
        row[fields] = map(_meta_cell, row[fields])
    print(Table(header, rows, digits=6 if args.format == "csv" else 2).render(args.format))


def _meta_cell(value: object) -> Cell:
    """A user's number keeps its digits, and a negative one from a CSV is not guarded as a formula."""
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return Decimal(text) if re.fullmatch(r"[-+][0-9]*\.?[0-9]+([eE][-+]?[0-9]{1,3})?", text) else text


def _count(corpora: Corpora, counting: Counting, with_sentences: Segmenter, args: argparse.Namespace) -> None:
    if args.report == "frequencies" or (args.report is None and _is_parsed(corpora)):
        tables = frequency_tables(map(with_sentences, all_documents(corpora)), counting)
        stacked = _stack(tables, "Document")
        if len(corpora) > 1:
            print(f"note: the paths are pooled; --by {BY_FILE} compares them", file=sys.stderr)
    else:

        def chosen(document: Document) -> Document:
            kept = [record for record in document.relations if counting.query.matches(record, document.text)]
            return replace(with_sentences(document), relations=kept)

        tables = corpus_tables([(name, map(chosen, documents)) for name, documents in _by_split(corpora)])
        stacked = _stack(tables, "Table", "Row")
    if args.format == "json":
        print(json.dumps(stacked.to_json()))
    else:
        print(
            render_tables([stacked] if args.format == "csv" else [table for _, table in tables], args.format)
        )


def _is_parsed(corpora: Corpora) -> bool:
    records = [record for _, documents in corpora for document in documents for record in document.relations]
    return not records or any(record.score is not None for record in records)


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
