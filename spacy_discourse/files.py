"""Reading text whatever saved it, and writing all of a file or none of it."""

import codecs
import io
import os
import re
import shutil
import stat
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from .errors import file_error

# How much of a file's start tells its encoding, or that it is no text.
HEAD_BYTES = 8192

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    (b"%PDF-",): "a PDF",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "an image",
    (b"PK\3\4",): "a zip archive or an office document",
    (b"\xd0\xcf\x11\xe0", b"{\\rtf"): "an office document",
    (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "a compressed file",
    (b"PAR1\x15",): "a Parquet table",
}
_CONTROL = re.compile("[\0-\b\x0e-\x19]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_NON_ASCII_RUN = re.compile(rb"[\x80-\xff]{4,}")
_UNKNOWN_ENCODING = "the text is not valid UTF-8, UTF-16 or Windows-1252: save it as UTF-8"


def read_text(path: Path) -> str:
    """A file's text, without a byte order mark and with its line endings as they are."""
    try:
        with path.open("rb") as stream:
            return read_stream(stream, path)
    except OSError as error:
        raise file_error(path, error.strerror or str(error)) from error


def read_stream(stream: io.BufferedReader, source: Path | str, most_bytes: int | None = None) -> str:
    """All of a stream's text. A binary file is refused before the rest of it is read."""
    _detect_encoding(stream.peek(HEAD_BYTES), source)
    data = stream.read() if most_bytes is None else _read_at_most(stream, most_bytes + 1)
    if most_bytes is not None and len(data) > most_bytes:
        raise file_error(source, f"the text is over the limit of {most_bytes // 10**6} MB: split it")
    return decode(data, source)


def _read_at_most(stream: io.BufferedReader, size: int) -> bytes:
    """Like `stream.read(size)`, which would set `size` bytes aside for the smallest file."""
    blocks = []
    while size and (block := stream.read(min(size, 1 << 16))):
        blocks.append(block)
        size -= len(block)
    return b"".join(blocks)


def stream_lines(stream: io.BufferedReader, source: Path | str, longest: int) -> Iterator[str]:
    """A stream's lines with their endings, one at a time. Damaged bytes come as lone surrogates."""
    encoding = _detect_encoding(stream.peek(HEAD_BYTES), source)
    text = io.TextIOWrapper(stream, encoding or "utf-8", errors="surrogateescape", newline="")
    try:
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
            if len(line) > longest:
                raise file_error(source, f"the line is over the limit of {longest:,} characters", number)
            if encoding is None and is_damaged(line):
                line = _as_windows_1252(line.encode("utf-8", "surrogateescape")) or line
            yield line
    except UnicodeError as error:
        raise file_error(source, f"the text is not valid {encoding}: {error}") from error
    finally:
        if not stream.closed:
            text.detach()  # Closing the stream is its owner's business.


def is_damaged(text: str) -> bool:
    return not text.isascii() and _SURROGATE.search(text) is not None


def repair(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which neither spaCy nor UTF-8 can hold."""
    return _SURROGATE.sub("\ufffd", text)


def decode(data: bytes, source: Path | str) -> str:
    encoding = _detect_encoding(data, source)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is None and (text := _as_windows_1252(data)):
            return text
        raise file_error(source, _UNKNOWN_ENCODING, data.count(b"\n", 0, error.start) + 1) from error


def _detect_encoding(data: bytes, source: Path | str) -> str | None:
    """The encoding that the first bytes show, or None for UTF-8 and Windows-1252, which show none."""
    head = data[:HEAD_BYTES]
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    for signatures, kind in _SIGNATURES.items():
        if head.startswith(signatures):
            raise file_error(source, f"this is a binary file ({kind}), not plain text")
    if b"\0" not in head:
        return None
    # In UTF-16, every other byte of mostly Latin text is zero.
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if 2 * high_bytes.count(0) > len(high_bytes) and not _CONTROL.search(head.decode(encoding, "ignore")):
            return encoding
    text = head.decode("utf-8", "replace")
    if 100 * len(_CONTROL.findall(text)) < len(text) and "\ufffd" not in text[:-1]:
        return None  # Text with a stray zero, as databases export it.
    raise file_error(source, "this is a binary file, not plain text")


def _as_windows_1252(data: bytes) -> str | None:
    """Nearly any bytes decode as Windows-1252, so refuse those that are likelier to be something else."""
    try:
        text = data.decode("cp1252")
    except UnicodeDecodeError:
        return None
    non_ascii = len(data) - len(data.decode("ascii", "ignore"))
    invalid_as_utf8 = len(data) - len(data.decode("utf-8", "ignore").encode())
    is_damaged_utf8 = 2 * invalid_as_utf8 < non_ascii
    is_other_script = 2 * sum(map(len, _NON_ASCII_RUN.findall(data))) > max(non_ascii, len(data) // 4)
    is_binary = 50 * len(_CONTROL.findall(text)) > len(text)
    return None if is_damaged_utf8 or is_other_script or is_binary else text


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """A path to build a file or folder at. It moves to `target` only if the block succeeds.

    A folder is merged into an existing one, so files that the user keeps there stay.
    """
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{target.name}.", suffix=".partial", dir=target.parent))
    try:
        yield scratch / target.name
        _move(scratch / target.name, target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _move(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        for child in source.iterdir():
            _move(child, target / child.name)
    else:
        os.replace(source, target)


def regular_file(file: Path | IO[Any]) -> os.stat_result | None:
    """The status of a path or an open stream; None if it is missing, a pipe, a device or a folder."""
    with suppress(OSError, ValueError):
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
        return status if stat.S_ISREG(status.st_mode) else None
    return None


def is_same_file(one: Path | IO[Any], other: Path | IO[Any]) -> bool:
    """True also through a link, or a redirection by the shell."""
    first = regular_file(one)
    second = first and regular_file(other)
    return first is not None and second is not None and os.path.samestat(first, second)


def file_ids(paths: Sequence[Path]) -> list[str]:
    """Each file's stem; where stems collide, the shortest path that tells them apart."""
    parts = [path.absolute().parts for path in paths]
    ids = [path.stem for path in paths]
    for depth in range(1, max(map(len, parts), default=0) + 1):
        counts = Counter(ids)
        if len(counts) == len(ids):
            break
        ids = [
            "/".join(path[-depth:]) if counts[name] > 1 else name
            for name, path in zip(ids, parts, strict=True)
        ]
    return ids
