"""What `stats` and `concordance` share: several paths, each with a name."""

import argparse
from dataclasses import replace
from pathlib import Path

from ..core.document import Document
from ..io.files import file_ids
from .corpus_arguments import read_chosen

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
