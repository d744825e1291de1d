"""Reading a corpus in whatever format it has."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from ..document import Document
from ..errors import EmptySplit, file_error
from . import conll16, conllu, disrpt, docbin, gum, jsonl, pdtb
from .detection import find_sources
from .lines import located
from .selection import by_genre, is_in_split, split_in_name

_SELF_CONTAINED = {"jsonl": jsonl.read, "docbin": docbin.read, "conllu": conllu.read}
_STANDOFF = {"conll16": conll16.read, "pdtb": pdtb.read, "disrpt": disrpt.read}


def read_corpus(
    path: str | PathLike[str],
    *,
    split: str | None = None,
    genres: Iterable[str] | None = None,
    exclude_genres: Iterable[str] | None = None,
    texts: str | PathLike[str] | None = None,
) -> list[Document]:
    """The documents of a file or a folder. The format is told from the content.

    split: "train", "dev", "test", another that the corpus names, or Wall Street Journal sections: "02-21".
    genres, exclude_genres: values of `meta["genre"]` to keep and to leave out.
    texts: where the raw texts, parses or token files are, if they are not with the relations.
    """
    path, texts = Path(path), None if texts is None else Path(texts)
    if texts is not None and not texts.exists():
        raise file_error(texts, "there is no such file or folder")
    try:
        documents = list(_documents(path, split, texts))
    except OSError as error:
        raise file_error(error.filename or path, error.strerror or str(error)) from error
    if split is not None and not documents:
        raise EmptySplit(f"{path}: no document is in the split {split!r}")
    with located(path):
        return by_genre(documents, genres, exclude_genres)


def _documents(path: Path, split: str | None, texts: Path | None) -> Iterator[Document]:
    first_seen: dict[str, Path] = {}
    for format, source in find_sources(path, texts):
        named = split_in_name(path.absolute().name if source == path else str(source.relative_to(path)))
        for document in _read(format, source, split, texts):
            if split is None or is_in_split(document, split, named):
                if (first := first_seen.setdefault(document.id, source)) != source:
                    raise file_error(source, f"document {document.id!r} is in {first} too")
                yield document


def _read(format: str, source: Path, split: str | None, texts: Path | None) -> Iterator[Document]:
    if format == "gum":
        return gum.read(source, split)
    return _STANDOFF[format](source, texts) if format in _STANDOFF else _SELF_CONTAINED[format](source)
