"""`concordance`: keyword-in-context lines for the relations that meet some conditions."""

import argparse
import json
import shutil
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path

from ..analysis.concordance import COLUMNS, ORDERS, Hit, Query
from ..analysis.concordance_lines import aligned_lines
from ..analysis.frequencies import meta_text
from ..analysis.groups.membership import listed
from ..core.document import Document
from ..core.errors import DiscourseError
from ..core.tables import Table
from ..io.files import atomic_path, suffix_of
from ..io.tables import TABLE_FORMATS, write_table
from .corpus_arguments import add_corpus_arguments
from .counting_arguments import add_paths, all_documents, read_paths
from .file_arguments import add_force_argument, guard

FORMATS = ("text", *TABLE_FORMATS, "json")
USUAL_WIDTH, MOST_WIDTH = 40, 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    query = parser.add_argument_group("choosing relations (a list is repeated, or has commas)")
    for flag, metavar, example in (
        ("--connective", "WORDS", 'like because or "if then", in any case'),
        ("--sense", "SENSE", "any levels of a sense, like Contingency, Cause or Cause.Reason"),
        ("--type", "TYPE", "like Explicit, Implicit or AltLex"),
    ):
        query.add_argument(flag, action="extend", type=_items, default=[], metavar=metavar, help=example)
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
    _warn_of_unknown(args, documents)
    query = Query(args.connective, args.sense, args.type, args.min_score, args.max_score)
    hits = sorted(query.hits(documents), key=ORDERS[args.sort])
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
    return [json.dumps(_table(hits, args).to_json())]


def _table(hits: Sequence[Hit], args: argparse.Namespace) -> Table:
    header = [*COLUMNS, *(f"meta.{field.removeprefix('meta.')}" for field in args.meta)]
    return Table(header, [hit.row(args.width or USUAL_WIDTH, args.meta) for hit in hits])


def _items(text: str) -> list[str]:
    if not (items := [item.strip() for item in text.split(",") if item.strip()]):
        raise argparse.ArgumentTypeError("it is empty")
    return items


def _check(args: argparse.Namespace) -> None:
    if args.width is not None and not 1 <= args.width <= MOST_WIDTH:
        raise DiscourseError(f"--width lies between 1 and {MOST_WIDTH}: got {args.width}")
    for flag, score in (("--min-score", args.min_score), ("--max-score", args.max_score)):
        if score is not None and not 0 <= score <= 1:
            raise DiscourseError(f"{flag} lies between 0 and 1: got {score}")
    guard(args, args.output)


def _warn_of_unknown(args: argparse.Namespace, documents: Sequence[Document]) -> None:
    """A slip of the pen must not look like a finding."""
    records = [record for document in documents for record in document.relations]
    senses = Counter(sense for record in records for sense in record.senses)
    types = Counter(record.type for record in records)
    queries = [(sense, Query(senses=[sense]), "senses", senses) for sense in args.sense]
    queries += [(type, Query(types=[type]), "types", types) for type in args.type]
    for value, query, name, known in queries:
        if records and not any(query.hits(documents)):
            commonest = listed((label for label, _ in known.most_common()), most=8)
            warnings.warn(f"no relation is {value!r}: the {name} here are {commonest}", stacklevel=2)
    if (args.min_score, args.max_score) != (None, None) and (
        unscored := sum(r.score is None for r in records)
    ):
        warnings.warn(f"left out {unscored} relation(s) without a score", stacklevel=2)
    for field in args.meta:
        if not any(meta_text(document, field) for document in documents):
            warnings.warn(f"no document has the meta field {field!r}", stacklevel=2)
