"""The Documents in one file, whatever its format."""

import gzip
import io
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import PurePath

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ...runner.prose import MarkedUp
from ..corpora.detection import corpus_kind
from ..files import read_stream, stream_lines
from .markdown import markdown_prose
from .pages import page_text, word_as_html
from .rows import Fields, csv_rows, json_rows, to_documents
from .subtitles import srt_text, vtt_text

STANDARD_INPUT = "standard input"
# The characters of a file that is one document, and of a row. A file of rows may have any size.
DOCUMENT_LIMIT = 100_000_000
INPUT_FORMATS = {
    "text": (),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "csv": (".csv", ".tsv"),
    "markdown": (".md", ".markdown", ".mdown", ".rmd", ".qmd"),
    "html": (".html", ".htm", ".xhtml"),
    "docx": (".docx",),
    "srt": (".srt",),
    "vtt": (".vtt",),
}
_STARTS = {
    "jsonl": rb'\[?\{"',
    "html": rb"(?i)<!doctype html|<html[\s>]",
    "docx": rb"PK\x03\x04",
    "srt": rb"\d+\s+[\d:,]+ --> ",
    "vtt": rb"WEBVTT\s",
}


@dataclass(frozen=True)
class InputOptions:
    """What the user says of the input. None leaves it to each file."""

    format: str | None = None
    encoding: str | None = None
    fields: Fields = field(default_factory=Fields)
    quoting: str = "auto"


def read_documents(
    stream: io.BufferedReader, source: str, id: str, options: InputOptions
) -> Iterator[Document | DiscourseError]:
    """A bad row gives an error in its place, and a bad file raises one."""
    if stream.peek().startswith(b"\x1f\x8b"):
        stream = io.BufferedReader(gzip.GzipFile(fileobj=stream))  # type: ignore[arg-type]
    try:
        format = options.format or _guess_format(stream.peek(), source, options)
        if format in ("jsonl", "csv"):
            yield from _rows(stream, source, id, format, options)
        else:
            yield _document(stream, source, id, format, options)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise file_error(source, f"the compressed file is damaged ({error})") from error


def _guess_format(head: bytes, source: str, options: InputOptions) -> str:
    if head.startswith((b"{\\rtf", b"\xd0\xcf\x11\xe0")):
        raise file_error(source, "this is an office document, not plain text: save it as .docx or as text")
    if suffix := PurePath(source.lower().removesuffix(".gz")).suffix:
        return next((name for name, suffixes in INPUT_FORMATS.items() if suffix in suffixes), "text")
    start = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    default = "csv" if source == STANDARD_INPUT and options.fields != Fields() else "text"
    return next((name for name, pattern in _STARTS.items() if re.match(pattern, start)), default)


def _rows(
    stream: io.BufferedReader, source: str, id: str, format: str, options: InputOptions
) -> Iterator[Document | DiscourseError]:
    lines = stream_lines(stream, source, options.encoding, DOCUMENT_LIMIT)
    head = list(islice(lines, 1))
    if options.format is None and options.fields == Fields():
        _refuse_corpus("".join(head), source)
    if format == "jsonl":
        rows = json_rows(chain(head, lines))
    else:
        rows = csv_rows(chain(head, lines), options.fields, options.quoting, source, DOCUMENT_LIMIT)
    return to_documents(rows, options.fields, source, id)


def _document(
    stream: io.BufferedReader, source: str, id: str, format: str, options: InputOptions
) -> Document:
    if format == "docx":
        with _naming(source):
            text = word_as_html(stream, DOCUMENT_LIMIT)
    else:
        text = read_stream(stream, source, options.encoding, DOCUMENT_LIMIT)
    if format == "text":
        if options.format is None:
            _refuse_corpus(text, source)
        return Document(id, text)
    if format == "markdown":
        try:
            return MarkedUp(id, text, prose=markdown_prose(text))
        except DiscourseError as error:  # Without the extra, it is still mostly prose.
            warnings.warn(f"Markdown is parsed as it stands, code and all, since {error}", stacklevel=1)
            return Document(id, text)
    with _naming(source):
        if format in ("srt", "vtt"):
            return Document(id, srt_text(text) if format == "srt" else vtt_text(text))
        shown, prose = page_text(text)
    if text.strip() and not shown:
        warnings.warn(f"{source}: there is no prose in it", stacklevel=1)
    return MarkedUp(id, shown, prose=prose)


def _refuse_corpus(text: str, source: str) -> None:
    if kind := corpus_kind(text[: 1 << 16]):
        raise file_error(
            source,
            f"this is {kind}, not prose: it is for `annotate`, `evaluate`, `convert` or `score` "
            "(--input-format text parses it as it stands)",
        )


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except DiscourseError as error:
        raise file_error(source, str(error)) from error
