"""Reading text whatever saved it, and writing all of a file or none of it."""

import io
import os
import re
import shutil
import stat
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import chardet

from ..core.errors import file_error

DAMAGED = "the text is damaged, or in another encoding: save it as UTF-8, or name the encoding"

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# With rarer encodings on offer, chardet misreads short English texts.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", *_WIDE, "mac-roman", "iso8859-2", "koi8-r", "gb18030", "big5", "euc-jp"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
)
_NO_LIMIT = sys.maxsize - 1
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text, without a byte order mark and with its line endings as they are."""
    try:
        with path.open("rb") as stream:
            return read_stream(stream, path, encoding)
    except OSError as error:
        raise file_error(path, error.strerror or str(error)) from error


def decode(data: bytes, source: Path | str, encoding: str | None = None) -> str:
    return read_stream(io.BufferedReader(io.BytesIO(data)), source, encoding)


def read_stream(
    stream: io.BufferedReader, source: Path | str, encoding: str | None = None, longest: int = _NO_LIMIT
) -> str:
    whole = io.StringIO(newline="")
    for line in stream_lines(stream, source, encoding, longest):
        whole.write(line)
        if whole.tell() > longest:
            raise file_error(source, f"the text is over the limit of {longest:,} characters: split it")
    text = whole.getvalue()
    if not text.isascii() and (damage := _SURROGATE.search(text)):
        raise file_error(source, DAMAGED, text.count("\n", 0, damage.start()) + 1)
    return text


def stream_lines(
    stream: io.BufferedReader, source: Path | str, encoding: str | None = None, longest: int = _NO_LIMIT
) -> Iterator[str]:
    """A stream's lines with their endings, one at a time. Damaged bytes come as lone surrogates.

    A byte order mark overrules `encoding`, as it does on the web.
    """
    head = stream.peek()
    found = encoding if encoding in _WIDE else _detect(head, source)
    if found in _WIDE or (encoding and found == "utf-8-sig"):
        encoding = found
    text = io.TextIOWrapper(stream, encoding or "utf-8-sig", "surrogateescape", newline="")
    try:
        for line in iter(partial(text.readline, longest + 1), ""):
            if len(line) > longest:
                raise file_error(source, f"a line is over the limit of {longest:,} characters: split it")
            if encoding is None and is_damaged(line):  # The first accent may come late.
                yield from _in_own_encoding([line, *text.readlines(chardet.DEFAULT_MAX_BYTES)], head, source)
            else:
                yield line
    except UnicodeError as error:
        raise file_error(source, DAMAGED) from error
    finally:
        if not stream.closed:
            text.detach()  # Closing the stream is its owner's business.


def _detect(data: bytes, source: Path | str) -> str:
    """The encoding that chardet finds. A binary file is an error."""
    # Text that starts like "BMW" or "OTTO" would be taken for a bitmap or a font.
    sample = b"\n" + data if data[:2].isalnum() and b"\0" not in data else data
    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    kind = found["mime_type"]
    if kind == "application/pdf":
        raise file_error(source, "this is a binary file (a PDF), not plain text: `pdftotext` gets its text")
    if found["encoding"] is None and (b"\0" in data or kind != "application/octet-stream"):
        raise file_error(source, f"this is a binary file ({kind}), not plain text")
    return found["encoding"] or "utf-8"


def _in_own_encoding(lines: list[str], head: bytes, source: Path | str) -> list[str]:
    """Lines in UTF-8 stay as they are, since files get joined. So does UTF-8 with a few bad bytes."""
    sample = "".join(line for line in lines if line.isascii() or is_damaged(line)).replace("\0", "")
    beyond_ascii = re.sub("[\0-\x7f]+", "", sample)
    if len(_SURROGATE.findall(beyond_ascii)) < len(beyond_ascii.encode(errors="ignore")):
        return lines
    # The file's start tells its language, which a lone accent does not.
    context = re.sub(rb"[^ -~]+", b" ", head[:100])
    encoding = _detect(b"\n" + context + sample.encode(errors="surrogateescape"), source)
    if encoding not in ("utf-8", "cp1252"):
        warnings.warn(f"{source}: it is not UTF-8, and is read as {encoding}, which is a guess", stacklevel=1)
    return [
        line.encode(errors="surrogateescape").decode(encoding, "surrogateescape")
        if is_damaged(line)
        else line
        for line in lines
    ]


def is_damaged(text: str) -> bool:
    return not text.isascii() and _SURROGATE.search(text) is not None


def repair(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which neither spaCy nor UTF-8 can hold."""
    return _SURROGATE.sub("\ufffd", text)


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
    ids = [(path.with_suffix("") if path.suffix.lower() == ".gz" else path).stem for path in paths]
    for depth in range(1, max(map(len, parts), default=0) + 1):
        counts = Counter(ids)
        if len(counts) == len(ids):
            break
        ids = [
            "/".join(path[-depth:]) if counts[name] > 1 else name
            for name, path in zip(ids, parts, strict=True)
        ]
    return ids
