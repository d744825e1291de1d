"""The options that choose a corpus's documents, for every command that reads one."""

import argparse
from pathlib import Path

from ..document import Document
from ..formats import read_corpus


def add_corpus_arguments(parser: argparse.ArgumentParser, split: str | None = None) -> None:
    """Add --split, with `split` as its default, --genres, --exclude-genres and --texts."""
    group = parser.add_argument_group("choosing documents")
    group.add_argument(
        "--split",
        default=split,
        help=f"train, dev, test, or Wall Street Journal sections like 02-21 (default: {split or 'all'})",
    )
    group.add_argument("--genres", metavar="A,B", action="append", help="keep only these genres")
    group.add_argument("--exclude-genres", metavar="A,B", action="append", help="leave these genres out")
    group.add_argument(
        "--texts",
        type=Path,
        metavar="PATH",
        help="where the raw texts, parses.json or token files are, if they are not with the relations",
    )


def read_chosen(path: Path, args: argparse.Namespace) -> list[Document]:
    """The documents that those options choose."""
    return read_corpus(
        path, split=args.split, genres=args.genres, exclude_genres=args.exclude_genres, texts=args.texts
    )
