"""What a reader of texts is given: an open file, and what the user said of it."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import AnyStr

from ...core.errors import file_error
from ..files import declared_encoding, read_stream, stream_lines

# The characters of a file that is one document, and of a row. A file of rows may have any size.
DOCUMENT_LIMIT = 100_000_000
# The bytes of a PDF, a Word file or a workbook, pictures and all.
BINARY_LIMIT = 500_000_000
# In a file of rows. A spreadsheet has fewer lines than this, and a few kilobytes of gzip can have billions.
BLANK_LIMIT = 1_100_000

_DECLARATION = re.compile(
    rb"""<(?:meta\b[^<>]*?charset|\?xml\b[^<>]*?encoding)\s*=\s*["']?([\w.:-]+)""", re.I
)


@dataclass(frozen=True)
class InputOptions:
    """None leaves it to each file. Without an `id_field`, `id` is taken where there is one."""

    format: str | None = None
    encoding: str | None = None
    text_field: str = "text"
    id_field: str | None = None
    quoting: str = "auto"

    @property
    def names_fields(self) -> bool:
        return (self.text_field, self.id_field) != ("text", None)


@dataclass(frozen=True)
class Source:
    """`name` is for messages, and `id` for the file's documents."""

    stream: io.BufferedReader
    name: str
    id: str
    options: InputOptions = InputOptions()

    def text(self) -> str:
        return read_stream(self.stream, self.name, self.options.encoding, DOCUMENT_LIMIT)

    def markup(self) -> str:
        """The text of a page or of XML, which may declare its own encoding."""
        found = _DECLARATION.search(self.stream.peek())
        declared = declared_encoding(found[1].decode()) if found else None
        return read_stream(self.stream, self.name, self.options.encoding, DOCUMENT_LIMIT, declared)

    def lines(self) -> Iterator[str]:
        return self._bounded(stream_lines(self.stream, self.name, self.options.encoding, DOCUMENT_LIMIT))

    def byte_lines(self) -> Iterator[bytes]:
        """A very long line comes in pieces."""
        return self._bounded(iter(partial(self.stream.readline, 1 << 20), b""))

    def _bounded(self, lines: Iterator[AnyStr]) -> Iterator[AnyStr]:
        blank = 0
        for line in lines:
            blank = blank + 1 if line.isspace() else 0
            if blank > BLANK_LIMIT:
                raise file_error(self.name, f"it is over the limit of {BLANK_LIMIT:,} blank lines in a row")
            yield line

    def data(self) -> bytes:
        whole = io.BytesIO()
        while chunk := self.stream.read(1 << 20):
            if whole.write(chunk) and whole.tell() > BINARY_LIMIT:
                raise file_error(self.name, f"it is over the limit of {BINARY_LIMIT // 10**6} MB: split it")
        return whole.getvalue()

    def warn(self, cause: str) -> None:
        warnings.warn(f"{self.name}: {cause}", stacklevel=1)
