"""Reading text whatever saved it, and writing all of a file or none of it."""

import codecs
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .errors import file_error

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path) -> str:
    """A file's text, without a byte order mark and with its line endings as they are."""
    try:
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise file_error(path, error.strerror or str(error)) from error


def decode(data: bytes, source: Path | str) -> str:
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    if encoding is None and (b"\0" in data or data.startswith(b"%PDF-")):
        raise file_error(source, "this is a binary file, not text")
    for candidate in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            return data.decode(candidate)
        except UnicodeDecodeError:
            continue
    raise file_error(source, "the text is not valid UTF-8, UTF-16 or Windows-1252")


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
