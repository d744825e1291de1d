"""From the paths that a user names to a stream of Documents."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ..files import file_ids, regular_file, repair
from .reading import STANDARD_INPUT, InputOptions, read_documents

STDIN = "-"

_SYSTEM_FILES = {"Thumbs.db", "desktop.ini", "__MACOSX"}

Report = Callable[[DiscourseError], None]


@dataclass(frozen=True, slots=True)
class Source:
    """A file, or standard input if `path` is None."""

    id: str
    path: Path | None

    def __str__(self) -> str:
        return STANDARD_INPUT if self.path is None else repair(str(self.path))


def find_sources(names: Sequence[str], report: Report, is_output: Callable[[Path], bool]) -> list[Source]:
    """Each file once, in the order given. A folder gives its files at any depth, sorted by name."""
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
    return [Source(repair(id), path) for id, path in zip(ids, paths.values(), strict=True)]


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
    """The Documents of some sources. What cannot be read is reported and passed over."""

    def __init__(self, sources: Sequence[Source], options: InputOptions, report: Report) -> None:
        self._sources = sources
        self._options = options
        self._report = report
        statuses = (regular_file(source.path or sys.stdin) for source in sources)
        self._sizes = [None if status is None else status.st_size for status in statuses]
        self._total_bytes = sum(size or 0 for size in self._sizes)
        self._has_pipe = False
        self._bytes_read = self._characters_read = 0

    def __iter__(self) -> Iterator[Document]:
        start = 0
        for source, size in zip(self._sources, self._sizes, strict=True):
            try:
                with _open(source) as stream:
                    self._has_pipe |= size is None
                    for document in read_documents(stream, str(source), source.id, self._options):
                        if isinstance(document, DiscourseError):
                            self._report(document)
                            continue
                        self._bytes_read = start + (stream.tell() if size else 0)
                        self._characters_read += len(document.text)
                        yield document
            except DiscourseError as error:
                self._report(error)
            except OSError as error:
                self._report(file_error(str(source), error.strerror or str(error)))
            start += size or 0

    def expected_characters(self) -> int | None:
        """How much text there is in all, to judge by what has been read. A pipe does not tell."""
        if self._has_pipe or not self._bytes_read:
            return None
        return self._characters_read * self._total_bytes // self._bytes_read


def with_unique_ids(documents: Iterator[Document], report: Report) -> Iterator[Document]:
    seen = set()
    for document in documents:
        if document.id in seen:
            report(DiscourseError(f"document {document.id}: this format cannot hold a second one of that id"))
        else:
            seen.add(document.id)
            yield document


def _open(source: Source) -> io.BufferedReader:
    if source.path is None:
        return io.BufferedReader(sys.stdin.buffer)  # type: ignore[arg-type]
    return source.path.open("rb")
