"""Reading text whatever saved it, writing all of a file or none of it, and the guard against overwriting."""

import codecs
import glob
import gzip
import io
import os
import re
import shutil
import stat
import sys
import tempfile
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

import chardet
import portalocker

from ..core.errors import DiscourseError, file_error

DAMAGED = "the text is damaged, or in another encoding: save it as UTF-8, or name the encoding"
_BLOCK_CHARACTERS = 1 << 17
NO_LIMIT = sys.maxsize - 1

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# With rarer encodings on offer, chardet misreads short English texts.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", *_WIDE, "mac-roman", "iso8859-2", "koi8-r", "gb18030", "big5", "euc-jp"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
)
# What browsers and mail programs take these labels to mean.
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_CHUNK = 1 << 20


def suffix_of(path: PurePath | str) -> str:
    """The extension in lower case, under any `.gz`.

    >>> suffix_of("posts.JSONL.gz")
    '.jsonl'
    """
    return PurePath(str(path).lower().removesuffix(".gz")).suffix


@contextmanager
def unpacked(stream: io.BufferedReader, source: Path | str) -> Iterator[io.BufferedReader]:
    """The stream itself, or its content if it is gzipped."""
    is_packed = stream.peek().startswith(b"\x1f\x8b")
    try:
        yield io.BufferedReader(gzip.GzipFile(fileobj=stream)) if is_packed else stream  # type: ignore
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise file_error(source, f"the compressed file is damaged ({error})") from error


@contextmanager
def open_input(path: Path) -> Iterator[io.BufferedReader]:
    """A file's bytes, unpacked."""
    try:
        with path.open("rb") as packed, unpacked(packed, path) as stream:
            yield stream
    except OSError as error:
        raise file_error(path, error.strerror or str(error)) from error


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text, without a byte order mark and with its line endings as they are.

    encoding: how it was saved. Without one, what is not UTF-8 is guessed, with a warning.
    """
    with open_input(path) as stream:
        return read_stream(stream, path, encoding)


def decode(data: bytes, source: Path | str, encoding: str | None = None, declared: str | None = None) -> str:
    """As `read_stream`, for bytes.

    >>> decode("Zoë".encode("utf-16"), "names.txt")
    'Zoë'
    """
    return read_stream(io.BufferedReader(io.BytesIO(data)), source, encoding, declared=declared)


def read_stream(
    stream: io.BufferedReader,
    source: Path | str,
    encoding: str | None = None,
    longest: int = NO_LIMIT,
    declared: str | None = None,
) -> str:
    """All of a stream's text, up to `longest` characters.

    declared: the encoding that the content names. It stands in for a guess, since files get saved again.
    """
    chunks: list[str] = []
    with _as_text(stream, source, encoding) as (reader, may_guess):
        while chunk := reader.read(_CHUNK):
            chunks.append(chunk)
            if _CHUNK * (len(chunks) - 1) + len(chunk) > longest:
                raise file_error(source, f"the text is over the limit of {longest:,} characters: split it")
    text = "".join(chunks)
    if may_guess and is_damaged(text):
        if declared:
            text = _recoded(text, declared)
        elif guess := _guess(lines := text.splitlines(keepends=True), source):
            text = "".join(_recoded(line, guess) if is_damaged(line) else line for line in lines)
    if not text.isascii() and (damage := _SURROGATE.search(text)):
        raise file_error(source, DAMAGED, text.count("\n", 0, damage.start()) + 1)
    return text


def stream_lines(
    stream: io.BufferedReader, source: Path | str, encoding: str | None = None, longest: int = NO_LIMIT
) -> Iterator[str]:
    """A stream's lines with their endings, one at a time. Damaged bytes come as lone surrogates."""
    guess = None
    with _as_text(stream, source, encoding) as (reader, may_guess):
        for line in iter(partial(reader.readline, longest + 1), ""):
            if len(line) > longest:
                raise file_error(source, f"a line is over the limit of {longest:,} characters: split it")
            if may_guess and is_damaged(line):  # The first accent may come late.
                lines = [line, *reader.readlines(chardet.DEFAULT_MAX_BYTES)]
                guess = guess or _guess(lines, source)
                yield from (_recoded(own, guess) if guess and is_damaged(own) else own for own in lines)
            else:
                yield line


def stream_blocks(
    stream: io.BufferedReader, source: Path | str, encoding: str | None = None
) -> Iterator[str]:
    """As `stream_lines`, but many whole lines at a time, which is several times as fast."""
    guess = None
    with _as_text(stream, source, encoding) as (reader, may_guess):
        while block := reader.read(_BLOCK_CHARACTERS) + reader.readline():
            if block.endswith("\r"):  # Doubly converted files end a line with CR CR LF.
                block += reader.readline()
            if may_guess and is_damaged(block):
                lines = io.StringIO(block, newline="").readlines()
                guess = guess or _guess(lines, source)
                block = "".join(_recoded(own, guess) if guess and is_damaged(own) else own for own in lines)
            yield block


def declared_encoding(label: str | None) -> str | None:
    """The codec for the label in a page or a mail. None for Unicode's, which tell themselves, and for none.

    >>> declared_encoding("ISO-8859-1")
    'cp1252'
    """
    try:
        "a".encode(label or "")
    except (LookupError, ValueError):
        return None
    name = codecs.lookup(label or "").name
    return None if name.startswith(("utf", "ascii")) else _SUPERSETS.get(name, name)


@contextmanager
def _as_text(
    stream: io.BufferedReader, source: Path | str, encoding: str | None
) -> Iterator[tuple[io.TextIOWrapper, bool]]:
    """A reader, and whether it only assumes UTF-8. A byte order mark overrules `encoding`, as on the web."""
    found = encoding if encoding in _WIDE else _detect(stream.peek(), source)
    if found in _WIDE or (encoding and found == "utf-8-sig"):
        if found != encoding and found.endswith(("-le", "-be")):
            _warn_of_guess(source, found)
        encoding = found
    reader = io.TextIOWrapper(stream, encoding or "utf-8-sig", "surrogateescape", newline="")
    try:
        yield reader, encoding is None
    except UnicodeError as error:
        raise file_error(source, DAMAGED) from error
    finally:
        if not stream.closed:
            reader.detach()  # Closing the stream is its owner's business.


def _detect(data: bytes, source: Path | str) -> str:
    found = chardet.detect(data, include_encodings=_ENCODINGS, compat_names=False)
    if found["encoding"] is None and (b"\0" in data or found["mime_type"] != "application/octet-stream"):
        raise file_error(source, f"this is a binary file ({found['mime_type']}), not plain text")
    return found["encoding"] or "utf-8"


def _guess(lines: list[str], source: Path | str) -> str | None:
    """The encoding of the lines that are not UTF-8. None if they are UTF-8 with a few bad bytes."""
    sample = "".join(filter(is_damaged, lines))[: chardet.DEFAULT_MAX_BYTES].replace("\0", "")
    beyond_ascii = re.sub("[\0-\x7f]+", "", sample)
    if len(_SURROGATE.findall(beyond_ascii)) < len(beyond_ascii.encode(errors="ignore")):
        return None
    encoding = _detect(sample.encode(errors="surrogateescape"), source)
    return None if encoding == "utf-8" else _warn_of_guess(source, encoding)


def _warn_of_guess(source: Path | str, encoding: str) -> str:
    cause = f"it is not UTF-8, and is read as {encoding}, which is a guess: --encoding names another"
    warnings.warn(f"{source}: {cause}", stacklevel=1)
    return encoding


def _recoded(text: str, encoding: str) -> str:
    return text.encode(errors="surrogateescape").decode(encoding, "surrogateescape")


def check_unpacked_size(parts: Iterable[zipfile.ZipInfo], most_bytes: int) -> None:
    """Refuse an office document by the size of its XML, before any of that is read."""
    if sum(part.file_size for part in parts) > most_bytes:
        raise DiscourseError(f"unpacked, its XML is over the limit of {most_bytes // 10**6} MB: split it")


def is_damaged(text: str) -> bool:
    """Whether the text has a lone surrogate, as bytes that could not be decoded leave."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False


def repair(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which neither spaCy nor UTF-8 can hold."""
    return _SURROGATE.sub("\ufffd", text)


def check_output(
    output: Path, inputs: Iterable[Path], force: bool, contents: Sequence[str] | None = None
) -> None:
    """Refuse to replace an input or a read-only file, and without `force` any file at all.

    inputs: the files and folders that are read. They are looked at only if something would be replaced.
    contents: for a folder, glob patterns of the files that are written in it.
    """
    if contents is None and output.is_dir():
        raise file_error(output, "this is a folder: name the file to write")
    if contents is not None and output.exists() and not output.is_dir():
        raise file_error(output, "this is a file, but the command writes a folder")
    paths = (
        [output] if contents is None else [path for name in contents for path in sorted(output.glob(name))]
    )
    replaced = {_identity(path): path for path in reversed(paths) if regular_file(path)}
    if not replaced:
        return
    for given in inputs:
        for path in given.rglob("*") if given.is_dir() else [given]:
            if _identity(path) in replaced:
                cause = f"writing here would overwrite the input ({given}): choose another place"
                raise file_error(replaced[_identity(path)], cause)
    for path in reversed(replaced.values()):
        if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise file_error(path, "this file is read-only: choose another place")
        if not (force or is_same_file(path, sys.stdout)):
            raise file_error(path, "this file exists: add --force to replace it, or choose another place")


def _identity(path: Path) -> tuple[int, int] | None:
    return (status.st_dev, status.st_ino) if (status := regular_file(path)) else None


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """A path to build a file or folder at. It moves to `target` only if the block succeeds.

    A file keeps the mode of the one that it replaces, and is gzipped if the name ends in `.gz`.
    A folder is merged into an existing one, so files that the user keeps there stay.

    >>> with tempfile.TemporaryDirectory() as folder:
    ...     with atomic_path(Path(folder, "a.txt.gz")) as scratch:
    ...         _ = scratch.write_text("Whole.")
    ...     read_text(Path(folder, "a.txt.gz"))
    'Whole.'
    """
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # A device or a pipe must not be replaced.
        return
    name, is_packed = target.name, target.suffix.lower() == ".gz"
    target = target.resolve()
    with _scratch_folder(target) as scratch:
        built = scratch / (name[:-3] if is_packed else target.name)
        yield built
        if is_packed and built.is_file():
            with (
                built.open("rb") as plain,
                gzip.GzipFile(built := scratch / name, "wb", 6, mtime=0) as packed,
            ):
                shutil.copyfileobj(plain, packed)
        _move(built, target)


@contextmanager
def _scratch_folder(target: Path) -> Iterator[Path]:
    """It is locked while in use, which tells it from those that killed runs left. They are removed."""
    prefix = f".{target.name[:50]}."
    target.parent.mkdir(parents=True, exist_ok=True)
    for leftover in target.parent.glob(f"{glob.escape(prefix)}{'?' * 8}.partial"):
        with suppress(OSError, portalocker.AlreadyLocked), locked(leftover / ".lock"):
            shutil.rmtree(leftover, ignore_errors=True)
    scratch = Path(tempfile.mkdtemp(prefix=prefix, suffix=".partial", dir=target.parent))
    try:
        with locked(scratch / ".lock"):
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def locked(path: Path) -> Iterator[io.FileIO]:
    """The file, made if need be, for this process alone. Raises `portalocker.AlreadyLocked`."""
    with io.FileIO(os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o666), "r+") as file:
        try:
            portalocker.lock(file, portalocker.LockFlags.EXCLUSIVE | portalocker.LockFlags.NON_BLOCKING)
        except portalocker.AlreadyLocked:
            raise
        except portalocker.LockException:
            pass  # The file system has no locks.
        try:
            yield file
        finally:
            with suppress(portalocker.LockException, OSError):
                portalocker.unlock(file)  # Closing is not enough while a forked worker has the file open.


def _move(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        for child in source.iterdir():
            _move(child, target / child.name)
        return
    if source.is_file() and target.is_file():
        shutil.copymode(target, source)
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
    """Each file's stem; where stems collide, the shortest path that tells them apart.

    >>> file_ids([Path("a.txt"), Path("2020/b.txt"), Path("2021/b.txt")])
    ['a', '2020/b.txt', '2021/b.txt']
    """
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
