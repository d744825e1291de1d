"""Reading a corpus in whatever format it has, and writing all of one or none of it."""

import codecs
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ..core.document import Document
from ..core.errors import DiscourseError, EmptySplit, file_error
from ..core.relation_types import IMPLICIT, NON_PDTB_TYPES
from . import corrections
from .corpora import conll16, gum
from .corpora.checks import check
from .corpora.context import Context, Flaws, Omissions, located
from .corpora.disrpt.files import TOKEN_SUFFIXES
from .corpora.pdtb import WSJ_ID
from .corpora.relations import distinct
from .files import atomic_path
from .formats import CORPUS_FORMATS, CorpusFormat, first_line, format_name, format_of_file

# These two need more than a path, and so are not in the table of formats: a split, and the texts.
_GUM, _SHEET = "gum", "sheet"
_KNOWN = "The formats read are JSONL, .spacy, CoNLL-2015/16, PDTB pipes and CSV, DISRPT, CoNLL-U and GUM."
_NOT_DATA = re.compile(
    r"(readme|licen[cs]e|changelog)\b.*|.*\.(md|html|pdf|png)|thumbs\.db|desktop\.ini"
    r"|adjudication_groups\.xml|options\.cfg|mapping_disrpt.*\.json",
    re.IGNORECASE,
)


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

    Returns the Documents in the corpus's order. Raises `DiscourseError` with file, line and cause.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "dev.jsonl").write_text('{"id": "a", "text": "We left.", "relations": []}')
    ...     [document.text for document in read_corpus(folder, split="dev")]
    ['We left.']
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
        return _by_genre(documents, genres, exclude_genres)


def _documents(path: Path, split: str | None, context: Context) -> Iterator[Document]:
    first_seen: dict[str, Path] = {}
    sources = _find_corpora(path, context)
    mostly_named = 2 * sum(bool(_split_in_name(source.name)) for _, source in sources) > len(sources)
    for format, source in sources:
        if format == _GUM:
            found = list(gum.read(source, context, split))
        else:
            found = list(
                (corrections.read if format == _SHEET else CORPUS_FORMATS[format].read)(source, context)
            )
        place = Path(path.absolute().name) if source == path else source.relative_to(path)
        # A file of one document is named after it, and "story_train" may be about a train.
        is_title = len(found) == 1 and source.is_file() and source.stem != _split_in_name(source.name)
        named = _split_in_name(str(place.parent if is_title and not mostly_named else place))
        for document in found:
            if split is None or _is_in_split(document, split, named):
                if (first := first_seen.setdefault(document.id, source)) != source:
                    raise file_error(source, f"document {document.id!r} is in {first} too")
                yield document


def companion_files(path: Path, texts: Path | None) -> Iterator[Path]:
    """The other files and folders that reading this corpus opens, such as a `.rels` file's tokens."""
    with warnings.catch_warnings(action="ignore"), suppress(DiscourseError):  # Reading it will report them.
        for format, source in _find_corpora(path, context := Context(texts)):
            if format == _SHEET:
                yield from corrections.text_files(source, context)
            elif format != _GUM:
                yield from filter(None, CORPUS_FORMATS[format].companions(source, texts))


def _find_corpora(path: Path, context: Context) -> list[tuple[str, Path]]:
    """Each file or folder to read, with its format."""
    if not path.exists():
        raise file_error(path, "there is no such file or folder")
    if path.is_dir():
        skipped: list[Path] = []
        sources = list(_walk(path, context, skipped, set()))
        if not sources:
            raise file_error(path, f"this folder holds no corpus. {_KNOWN}")
        unread = Omissions()
        unread.add(f"file(s) in no known format, such as {skipped[0]}" if skipped else "", len(skipped))
        unread.warn(f"{path}: skipped")
        return sources
    if format := format_of_file(path, context):
        return [(format, path)]
    # Only when named: in a folder, our sheet usually stands beside a fuller copy of the same relations.
    if corrections.is_sheet(path, context):
        return [(_SHEET, path)]
    number, line = first_line(path, context)
    if line.lstrip().startswith("{"):
        return [("jsonl", path)]
    if not line and conll16.is_folder(context.texts or path.parent):  # A system that found nothing wrote it.
        return [("conll16", path)]
    if not line:
        raise file_error(path, "this file is empty")
    raise file_error(path, f"this is not a corpus file: it starts with {line[:40]!r}. {_KNOWN}", number)


def _walk(folder: Path, context: Context, skipped: list[Path], seen: set[Path]) -> Iterator[tuple[str, Path]]:
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    if gum.is_checkout(folder) or conll16.is_folder(folder):
        yield (_GUM if gum.is_checkout(folder) else "conll16"), folder
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or _belongs_to_another(path):
            continue
        if path.is_dir():
            yield from _walk(path, context, skipped, seen)
        elif format := format_of_file(path, context):
            yield format, path
        elif not _NOT_DATA.fullmatch(path.name):
            skipped.append(path)


def _belongs_to_another(path: Path) -> bool:
    """Raw texts and DISRPT's token files are read with the relations that point into them."""
    if path.is_dir():
        is_comments = path.name.lower() in ("comment", "comments")  # The PDTB Annotator's, beside its texts.
        has_raw = any(path.with_name(name).is_dir() for name in ("raw", "Raw", "ann", "Ann"))
        return path.name in ("raw", "Raw", "__MACOSX") or (is_comments and has_raw)
    if path.suffix in TOKEN_SUFFIXES:
        owners = (".rels", ".conllu") if path.suffix == ".tok" else (".rels",)
        return any(path.with_suffix(suffix).is_file() for suffix in owners)
    return any(
        path.with_name(f"{name}.pipe").is_file() for name in {path.name, path.name.removesuffix(".txt")}
    )


# The CoNLL shared tasks' division of the Wall Street Journal's sections.
_SECTIONS = {"train": "02-21", "dev": "22", "test": "23"}
_SECTION_LIST = re.compile(r"\d\d?(-\d\d?)?(,\d\d?(-\d\d?)?)*")


def _split_in_name(name: str) -> str | None:
    """The split that a name like `eng.pdtb.gum_dev.rels` or `train/part.jsonl` shows."""
    words = re.findall("[a-z]+", name.lower())
    return next((word for word in reversed(words) if word in _SECTIONS), None)


def _is_in_split(document: Document, split: str, named: str | None) -> bool:
    """By the document's own split, or else its file's (`named`), or else its Wall Street Journal section."""
    wsj = WSJ_ID.fullmatch(document.id)
    own = document.meta.get("split", named)
    sections = split if own is not None else _SECTIONS.get(split, split)
    if own == split or not wsj or not _SECTION_LIST.fullmatch(sections):
        return own == split
    ranges = (part.split("-") for part in sections.split(","))
    return any(int(edges[0]) <= int(wsj[1]) <= int(edges[-1]) for edges in ranges)


def _by_genre(
    documents: list[Document], genres: Iterable[str] | None, excluded: Iterable[str] | None
) -> list[Document]:
    wanted, unwanted = _names(genres), _names(excluded)
    known = sorted({str(document.meta["genre"]) for document in documents if "genre" in document.meta})
    available = f"the genres are {', '.join(known)}" if known else "none has a genre"
    if unknown := sorted(wanted - set(known)):
        raise DiscourseError(f"no document has the genre {unknown[0]!r}: {available}")
    if unknown := sorted(unwanted - set(known)):
        warnings.warn(f"no document has the genre {', '.join(unknown)} to exclude: {available}", stacklevel=3)
    kept = (wanted or set(known)) - unwanted
    chosen = [d for d in documents if (str(d.meta["genre"]) in kept if "genre" in d.meta else not wanted)]
    if documents and not chosen:
        raise DiscourseError("the genres that were excluded leave no document")
    return chosen


def _names(given: Iterable[str] | None) -> set[str]:
    """From a list, a string, or either with commas."""
    items = [given] if isinstance(given, str) else given or ()
    return {name.strip() for item in items for name in item.split(",")} - {""}


# How much a Document has of each thing that some format lacks.
_AMOUNTS: dict[str, Callable[[Document], int]] = {
    "text(s)": lambda d: 1,
    "meta value(s)": lambda d: len(d.meta),
    "token(s)": lambda d: len(d.tokens or ()),
    "sentence(s)": lambda d: len(d.sentence_starts or ()),
    "tag(s)": lambda d: len(d.tags or ()),
    "dependencies": lambda d: len(d.heads or ()),
    "constituent(s)": lambda d: len(d.constituents or ()),
    "clause unit(s)": lambda d: len(d.unit_starts or ()),
    "score(s)": lambda d: sum(r.score is not None for r in d.relations),
    "set(s) of sense probabilities": lambda d: sum(r.probabilities is not None for r in d.relations),
    "heading(s) and location(s)": lambda d: len(d.headings or ()) + len(d.locations or ()),
    "implicit connective(s)": lambda d: sum(r.type == IMPLICIT for r in d.relations if r.implicit_connective),
    "inserted word(s) of other types": lambda d: sum(
        r.type != IMPLICIT for r in d.relations if r.implicit_connective
    ),
    "NoRel or repeated relation(s)": lambda d: len(d.relations) - len(distinct(d.relations)),
}


def write_corpus(documents: Iterable[Document], path: str | PathLike[str], format: str) -> None:
    """Write a corpus, in place of any that is there. What the format cannot hold is counted in a warning.

    documents: they are taken one at a time.
    path: a file or a folder. If anything fails, it stays as it was. A name that ends in `.gz` is gzipped.
    format: a file of "jsonl", "docbin", "conllu" or "conll16-output", or a folder of "conll16", "pdtb3",
        "pdtb2" or "disrpt".

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_corpus([Document("a", "We left.")], Path(folder, "a.conllu"), "conllu")
    ...     read_corpus(Path(folder, "a.conllu"))[0].tokens
    [(0, 2), (3, 7), (7, 8)]
    """
    path, name, omissions = Path(path), format_name(format), Omissions()
    chosen = CORPUS_FORMATS[name]
    assert chosen.write is not None
    if path.exists() and path.is_dir() != bool(chosen.contents):
        kind = "folder" if chosen.contents else "file"
        raise file_error(path, f"{name} is written as a {kind}, and this is not one")
    with atomic_path(path) as target:
        try:
            chosen.write(_checked(documents, chosen, omissions), target, omissions)
        except UnicodeEncodeError as error:
            raise file_error(path, f"a document's meta is not valid Unicode: {error.reason}") from error
        _refuse_to_mix(target, path)
    omissions.warn(f"{name} cannot hold")


def _checked(documents: Iterable[Document], format: CorpusFormat, omissions: Omissions) -> Iterator[Document]:
    ids: set[str] = set()
    for document in documents:
        try:
            check(document)
        except DiscourseError as error:
            raise DiscourseError(f"document {document.id!r}: {error}") from error
        if not format.is_ours:
            if not document.id.strip() or document.id in ids:
                raise DiscourseError(
                    f"this format needs an id of its own for each document: got {document.id!r}"
                )
            ids.add(document.id)
            for kind in NON_PDTB_TYPES:
                omissions.add(f"{kind} relation(s)", sum(r.type == kind for r in document.relations))
            document = replace(
                document, relations=[r for r in document.relations if r.type not in NON_PDTB_TYPES]
            )
        for what in format.lacks:
            omissions.add(what, _AMOUNTS[what](document))
        yield document


def _refuse_to_mix(written: Path, existing: Path) -> None:
    """Pipe files left by an earlier corpus would be read as part of this one."""
    for old in existing.glob("gold/*/[!.]*") if (written / "gold").is_dir() else ():
        if not (written / old.relative_to(existing)).exists():
            raise file_error(
                existing, f"this folder holds another corpus, with {old.name}: choose a new folder"
            )
