"""Reading a corpus in whatever format it has."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path

from ...core.document import Document
from ...core.errors import DiscourseError, EmptySplit, file_error
from . import conll16, conllu, corrections, disrpt, docbin, gum, jsonl, pdtb, pdtb_csv
from .context import Context
from .detection import find_sources
from .flaws import Flaws
from .lines import located
from .selection import by_genre, is_in_split, split_in_name

_READERS: dict[str, Callable[[Path, Context], Iterator[Document]]] = {
    "jsonl": jsonl.read,
    "docbin": lambda path, context: docbin.read(path),
    "conllu": conllu.read,
    "conll16": conll16.read,
    "pdtb": pdtb.read,
    "pdtb-csv": pdtb_csv.read,
    "disrpt": disrpt.read,
    "corrections": corrections.read,
}


def read_corpus(
    path: str | PathLike[str],
    *,
    split: str | None = None,
    genres: Iterable[str] | None = None,
    exclude_genres: Iterable[str] | None = None,
    texts: str | PathLike[str] | None = None,
    strict: bool = False,
    encoding: str | None = None,
) -> list[Document]:
    """The documents of a file or a folder. The format is told from the content.

    split: "train", "dev", "test", another that the corpus names, or Wall Street Journal sections: "02-21".
    genres, exclude_genres: values of `meta["genre"]` to keep and to leave out.
    texts: where the raw texts, parses or token files are, if they are not with the relations.
    strict: refuse a flaw, which is otherwise mended or skipped, and counted in a warning.
    encoding: that of the files, where the guess is wrong.
    """
    path, texts = Path(path), None if texts is None else Path(texts)
    if texts is not None and not texts.exists():
        raise file_error(texts, "there is no such file or folder")
    try:
        encoding = encoding and codecs.lookup(encoding).name
    except LookupError as error:
        raise DiscourseError(f"{encoding!r} is no text encoding, like utf-8 or cp1250") from error
    context = Context(texts, encoding, Flaws(strict))
    try:
        documents = list(_documents(path, split, context))
    except OSError as error:
        raise file_error(error.filename or path, error.strerror or str(error)) from error
    context.flaws.report()
    context.notes.warn(str(path))
    if split is not None and not documents:
        raise EmptySplit(f"{path}: no document is in the split {split!r}")
    with located(path):
        return by_genre(documents, genres, exclude_genres)


def _documents(path: Path, split: str | None, context: Context) -> Iterator[Document]:
    first_seen: dict[str, Path] = {}
    sources = find_sources(path, context)
    mostly_named = 2 * sum(bool(split_in_name(source.name)) for _, source in sources) > len(sources)
    for format, source in sources:
        found = list(
            gum.read(source, context, split) if format == "gum" else _READERS[format](source, context)
        )
        place = Path(path.absolute().name) if source == path else source.relative_to(path)
        # A file of one document is named after it, and "story_train" may be about a train.
        is_title = len(found) == 1 and source.is_file() and source.stem != split_in_name(source.name)
        named = split_in_name(str(place.parent if is_title and not mostly_named else place))
        for document in found:
            if split is None or is_in_split(document, split, named):
                if (first := first_seen.setdefault(document.id, source)) != source:
                    raise file_error(source, f"document {document.id!r} is in {first} too")
                yield document
