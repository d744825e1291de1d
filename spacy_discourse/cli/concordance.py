"""`concordance`: keyword-in-context lines for the relations that meet some conditions."""

import argparse
import json
import shutil
import sys
import warnings
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path

from ..analysis.concordance import (
    COLUMNS,
    ORDERS,
    Hit,
    aligned_lines,
    find_hits,
    hit_table,
    meta_columns,
    without_empty_columns,
)
from ..analysis.counts import Query, meta_text
from ..core.errors import DiscourseError
from ..core.relation_types import PREDICTED_TYPES
from ..core.tables import Table
from ..io.files import atomic_path, suffix_of
from ..io.tables import TABLE_FORMATS, write_table
from .corpus_arguments import (
    add_corpus_arguments,
    add_paths,
    all_documents,
    check_score,
    read_paths,
    warn_of_misses,
)
from .file_arguments import add_force_argument, guard

FORMATS = ("text", *TABLE_FORMATS, "json")
USUAL_WIDTH, MOST_WIDTH = 40, 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    query = parser.add_argument_group("choosing relations (a list is repeated, or has commas)")
    for flags, metavar, example in (
        (["--connective"], "WORDS", 'like because or "if then", in any case'),
        (["--sense", "--senses"], "SENSE", "any levels of a sense, like Contingency, Cause or Cause.Reason"),
        (["--type", "--types"], "TYPE", f"like {', '.join(PREDICTED_TYPES)}"),
    ):
        query.add_argument(*flags, action="extend", type=_items, default=[], metavar=metavar, help=example)
    query.add_argument("--min-score", type=float, metavar="X", help="at least this score")
    query.add_argument("--max-score", type=float, metavar="X", help="at most this score")
    parser.add_argument(
        "--sort", choices=ORDERS, default="text", help="(default: text, the order of the input)"
    )
    parser.add_argument(
        "--width",
        type=int,
        metavar="N",
        help=f"of each context (default: {USUAL_WIDTH}, or what fits the terminal)",
    )
    parser.add_argument(
        "--meta", action="extend", type=_items, default=[], metavar="FIELD", help="add a meta field"
    )
    parser.add_argument("--format", choices=FORMATS, help="(default: by the extension of --output, or text)")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="(default: standard output)")
    add_force_argument(parser.add_argument)
    add_corpus_arguments(parser)


def run(args: argparse.Namespace) -> None:
    _check(args)
    documents = all_documents(read_paths(args))
    query = Query(args.connective, args.sense, args.type, args.min_score, args.max_score)
    warn_of_misses(query, documents)
    for field in args.meta:
        if not any(meta_text(document, field) for document in documents):
            warnings.warn(f"no document has the meta field {field!r}", stacklevel=1)
    hits = sorted(find_hits(documents, query), key=ORDERS[args.sort])
    suffix = suffix_of(args.output or "")[1:]
    format = args.format or (suffix if suffix in FORMATS else "text")
    if format in TABLE_FORMATS:
        table = _table(hits, args)
        rows = ([Decimal(f"{c:.4f}") if isinstance(c, float) else c for c in row] for row in table.rows)
        write_table(table.header, rows, args.output, format)
    elif args.output:
        with atomic_path(args.output) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in _lines(hits, format, args))
    else:
        sys.stdout.writelines(f"{line}\n" for line in _lines(hits, format, args))
    sys.stdout.flush()
    found_in = len({id(hit.document) for hit in hits})
    print(f"{len(hits)} relation(s) in {found_in} of {len(documents)} document(s)", file=sys.stderr)


def _lines(hits: Sequence[Hit], format: str, args: argparse.Namespace) -> Iterable[str]:
    width = args.width or USUAL_WIDTH
    if format == "text":
        fit = not (args.width or args.output) and sys.stdout.isatty()
        return aligned_lines(hits, args.meta, width, shutil.get_terminal_size().columns if fit else None)
    return [json.dumps(_table(hits, args, kept=[*COLUMNS, *meta_columns(args.meta)]).to_json())]


def _table(hits: Sequence[Hit], args: argparse.Namespace, kept: Sequence[str] = ()) -> Table:
    """A chosen sense leaves most roles empty. A sheet does without them; a program counts on `kept`."""
    table = hit_table(hits, args.width or USUAL_WIDTH, args.meta)
    return without_empty_columns(table, kept) if args.sense else table


def _items(text: str) -> list[str]:
    if not (items := [item.strip() for item in text.split(",") if item.strip()]):
        raise argparse.ArgumentTypeError("it is empty")
    return items


def _check(args: argparse.Namespace) -> None:
    if args.width is not None and not 1 <= args.width <= MOST_WIDTH:
        raise DiscourseError(f"--width lies between 1 and {MOST_WIDTH}: got {args.width}")
    check_score("--min-score", args.min_score)
    check_score("--max-score", args.max_score)
    guard(args, args.output)
