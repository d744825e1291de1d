"""From the paths that a user names to a stream of Documents."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.document import Document
from ..core.errors import DiscourseError, file_error
from .files import file_ids, regular_file, repair, suffix_of, unpacked
from .formats import TEXT_FORMATS, corpus_kind
from .tables import WORKBOOK_SUFFIXES
from .texts.prose import MarkedUp
from .texts.source import InputOptions, Source

STDIN = "-"
STANDARD_INPUT = "standard input"

_SYSTEM_FILES = {"Thumbs.db", "desktop.ini", "__MACOSX"}

Report = Callable[[DiscourseError], None]


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file, or standard input if `path` is None."""

    id: str
    path: Path | None

    def __str__(self) -> str:
        return STANDARD_INPUT if self.path is None else repair(str(self.path))


def find_sources(
    names: Sequence[str], report: Report, is_output: Callable[[Path], bool] = lambda path: False
) -> list[InputFile]:
    """Each file once, in the order given. A folder gives its files at any depth, sorted by name.

    names: files, folders, or "-" for standard input.
    report: is told of each folder that cannot be read.
    is_output: tells what in a folder is no input.

    >>> [file.id for file in find_sources(["-", "notes/rain.txt"], print)]
    ['stdin', 'rain']
    """
    paths: dict[str, Path | None] = {}
    for name in names:
        if name == STDIN:
            paths[STDIN] = None
            continue
        found = list(_walk(Path(name), report, is_output)) if os.path.isdir(name) else [Path(name)]
        if not found:
            report(file_error(name, "the folder holds no files"))
        for path in found:
            paths.setdefault(os.path.abspath(path), path)
    ids = file_ids([Path("stdin" if name == STDIN else name) for name in paths])
    return [InputFile(repair(id), path) for id, path in zip(ids, paths.values(), strict=True)]


def _walk(
    folder: Path, report: Report, is_output: Callable[[Path], bool], above: tuple[Path, ...] = ()
) -> Iterator[Path]:
    if folder.resolve() in above:  # A link back to a folder that holds it.
        return
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        report(file_error(folder, error.strerror or str(error)))
        return
    for child in children:
        if child.name.startswith((".", "~$")) or child.name in _SYSTEM_FILES or is_output(child):
            continue
        if os.path.isdir(child):
            yield from _walk(child, report, is_output, (*above, folder.resolve()))
        elif os.path.isfile(child) or not os.path.exists(child):  # Opening a pipe would wait for ever.
            yield child


class DocumentStream:
    """The Documents of some files. What cannot be read is reported and passed over."""

    def __init__(self, files: Sequence[InputFile], options: InputOptions, report: Report) -> None:
        self._files = files
        self._options = options
        self._report = report
        statuses = (regular_file(file.path or sys.stdin) for file in files)
        self._sizes = [None if status is None else status.st_size for status in statuses]
        self._total_bytes = sum(size or 0 for size in self._sizes)
        self._has_pipe = False
        self._bytes_read = self._characters_read = 0

    def __iter__(self) -> Iterator[Document]:
        start = 0
        for file, size in zip(self._files, self._sizes, strict=True):
            try:
                with _open(file) as stream, unpacked(stream, str(file)) as content:
                    self._has_pipe |= size is None
                    for document in read_documents(Source(content, str(file), file.id, self._options)):
                        if isinstance(document, DiscourseError):
                            self._report(document)
                            continue
                        self._bytes_read = start + (stream.tell() if size else 0)
                        self._characters_read += len(document.text)
                        yield document
            except DiscourseError as error:
                self._report(error if str(error).startswith(str(file)) else file_error(str(file), str(error)))
            except OSError as error:
                self._report(file_error(str(file), error.strerror or str(error)))
            start += size or 0

    def expected_characters(self) -> int | None:
        """How much text there is in all, to judge by what has been read. A pipe does not tell."""
        if self._has_pipe or not self._bytes_read:
            return None
        return self._characters_read * self._total_bytes // self._bytes_read


def read_documents(source: Source) -> Iterator[Document | DiscourseError]:
    """The Documents of one open file. A bad row gives an error in its place, and a bad file raises one.

    >>> source = Source(io.BufferedReader(io.BytesIO(b"<h1>Rain</h1><p>We left.")), "a.html", "a")
    >>> [(document.text, document.headings) for document in read_documents(source)]
    [('Rain\\n\\nWe left.', [(0, 'Rain')])]
    """
    name = source.options.format or _guess_format(source)
    is_empty = not source.stream.peek().strip()
    for document in TEXT_FORMATS[name].read(source):
        if isinstance(document, MarkedUp) and not (is_empty or document.prose.strip()):
            source.warn(f"there is no prose in {'it' if document.id == source.id else document.id}")
        yield document


def _guess_format(source: Source) -> str:
    head, suffix = source.stream.peek(), suffix_of(source.name)
    start = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if head.startswith(b"%PDF-"):
        return "pdf"
    if head.startswith((b"{\\rtf", b"\xd0\xcf\x11\xe0")) and suffix not in (".docx", *WORKBOOK_SUFFIXES):
        cause = "this is an office document, not plain text: save it as .docx or as text, or a mail as .eml"
        raise file_error(source.name, cause)
    formats = TEXT_FORMATS.items()
    if suffix:
        name = next((name for name, format in formats if suffix in format.suffixes), "text")
    else:
        usual = "csv" if source.name == STANDARD_INPUT and source.options.names_fields else "text"
        name = next(
            (name for name, format in formats if format.start and re.match(format.start, start)), usual
        )
    may_be_corpus = name == "text" or (name in ("jsonl", "csv") and not source.options.names_fields)
    if may_be_corpus and (kind := corpus_kind(start.replace(b"\0", b"").decode(errors="ignore"))):
        raise file_error(
            source.name,
            f"this is {kind}, not prose: it is for `annotate`, `evaluate`, `convert` or `score` "
            "(--input-format text parses it as it stands)",
        )
    return name


def with_unique_ids(documents: Iterator[Document], report: Report) -> Iterator[Document]:
    """Without any later document of an id, which is reported."""
    seen = set()
    for document in documents:
        if document.id in seen:
            report(DiscourseError(f"document {document.id}: this format cannot hold a second one of that id"))
        else:
            seen.add(document.id)
            yield document


def _open(file: InputFile) -> io.BufferedReader:
    if file.path is None:
        return io.BufferedReader(sys.stdin.buffer)  # type: ignore[arg-type]
    return open(file.path, "rb", buffering=1 << 16)  # type: ignore[return-value]  # That much tells its format.
