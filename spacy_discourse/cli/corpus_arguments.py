"""The options that choose a corpus's documents, for every command that reads one."""

import argparse
import sys
from functools import partial
from pathlib import Path
from typing import Any

from ..core.document import Document
from ..core.errors import EmptySplit
from ..io.corpus import read_corpus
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
