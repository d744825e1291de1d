"""The options that choose corpora and their documents, and the checks of a query on them."""

import argparse
import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..analysis.counts import Query, listed
from ..core.document import Document
from ..core.errors import DiscourseError, EmptySplit
from ..io.corpus import read_corpus
from ..io.files import file_ids
from .file_arguments import add_encoding_argument


def add_corpus_arguments(parser: argparse.ArgumentParser, split: str | None = None) -> None:
    """Add --split, --genres and the like. `split` is the default where a corpus has it."""
    parser.set_defaults(usual_split=split)
    default = f"{split}, or all of a corpus without it" if split else "all"
    group = parser.add_argument_group("choosing documents")
    group.add_argument(
        "--split",
        help=f"train, dev, test, or Wall Street Journal sections like 02-21 (default: {default})",
    )
    group.add_argument("--genres", metavar="A,B", action="append", help="keep only these genres")
    group.add_argument("--exclude-genres", metavar="A,B", action="append", help="leave these genres out")
    add_reading_arguments(parser)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the files")
    add_encoding_argument(group.add_argument)
    group.add_argument(
        "--strict",
        action="store_true",
        help="refuse a flaw, instead of mending or skipping it with a warning",
    )
    group.add_argument(
        "--texts",
        type=Path,
        metavar="PATH",
        help="where the raw texts, parses.json or token files are, if they are not with the relations; "
        "for a corrected CSV, what was parsed",
    )


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """The arguments of `read_corpus` that say how to read, whichever documents are chosen."""
    return {"texts": args.texts, "strict": args.strict, "encoding": args.encoding}


def read_chosen(path: Path, args: argparse.Namespace) -> list[Document]:
    """The documents that those options choose."""
    read = partial(
        read_corpus, path, genres=args.genres, exclude_genres=args.exclude_genres, **reading_options(args)
    )
    if args.split is None and args.usual_split:
        try:
            return read(split=args.usual_split)
        except EmptySplit:
            print(f"note: {path} has no {args.usual_split} split, so all of it is used", file=sys.stderr)
    return read(split=args.split)


Corpora = list[tuple[str, list[Document]]]


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="corpora, or output of `parse`")


def read_paths(args: argparse.Namespace) -> Corpora:
    names = file_ids([path.resolve() for path in args.paths])
    return [(name, read_chosen(path, args)) for name, path in zip(names, args.paths, strict=True)]


def all_documents(corpora: Corpora) -> list[Document]:
    """Where several files have a document of one id, each id says which file it is from."""
    ids = [id for _, documents in corpora for id in {document.id for document in documents}]
    clash = len(set(ids)) < len(ids)
    return [replace(d, id=f"{name}/{d.id}") if clash else d for name, documents in corpora for d in documents]


def check_score(flag: str, score: float | None) -> None:
    if score is not None and not 0 <= score <= 1:
        raise DiscourseError(f"{flag} lies between 0 and 1: got {score}")


def warn_of_misses(query: Query, documents: Sequence[Document]) -> None:
    """A slip of the pen must not look like a finding."""
    records = [record for document in documents for record in document.relations]
    senses = Counter(sense for record in records for sense in record.senses)
    types = Counter(record.type for record in records)
    conditions = [(sense, Query(senses=[sense]), "senses", senses) for sense in query.senses]
    conditions += [(type, Query(types=[type]), "types", types) for type in query.types]
    for value, condition, name, known in conditions:
        if records and not any(condition.matches(record, "") for record in records):
            commonest = listed((label for label, _ in known.most_common()), most=8)
            warnings.warn(f"no relation is {value!r}: the {name} here are {commonest}", stacklevel=2)
    unscored = sum(record.score is None for record in records)
    if unscored and (query.min_score, query.max_score) != (None, None):
        warnings.warn(f"left out {unscored} relation(s) without a score", stacklevel=2)
