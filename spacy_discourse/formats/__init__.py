"""Reading and writing corpora, a file for each format."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from ..document import Document
from ..errors import DiscourseError
from ..files import atomic_path
from . import conllu, gum, jsonl


def read_corpus(
    path: str | PathLike[str],
    *,
    split: str | None = None,
    genres: Iterable[str] | None = None,
    exclude_genres: Iterable[str] | None = None,
) -> list[Document]:
    path = Path(path)
    documents = (
        gum.read(path, split) if path.is_dir() else (conllu if path.suffix == ".conllu" else jsonl).read(path)
    )
    wanted, unwanted = set(genres or ()), set(exclude_genres or ())
    return [
        d
        for d in documents
        if (not wanted or d.meta.get("genre") in wanted) and d.meta.get("genre") not in unwanted
    ]


def write_corpus(documents: Iterable[Document], path: str | PathLike[str], format: str) -> None:
    if format != "jsonl":
        raise DiscourseError(f"cannot write the format {format!r}")
    with atomic_path(Path(path)) as target:
        jsonl.write(documents, target)
