"""What the readers and writers of a corpus share: its lines, its flaws, and what is left out."""

import json
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from ...core.errors import DiscourseError, file_error
from ..files import read_text


def numbered_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Lines without their endings. Unlike `str.splitlines`, this leaves a text's own separators alone."""
    text = read_text(path, encoding)
    for number, line in enumerate(text.split("\n" if "\n" in text else "\r"), 1):
        yield number, line.rstrip("\r").lstrip("\ufeff")  # Files joined by `cat` keep their marks.


def split_columns(line: str, separator: str, expected: int) -> list[str]:
    """A line's columns, without the empty ones that spreadsheets add at the end."""
    columns = line.split(separator)
    while len(columns) > expected and not columns[-1].strip():
        columns.pop()
    if len(columns) != expected:
        name = "tabs" if separator == "\t" else repr(separator)
        raise DiscourseError(f"expected {expected} columns separated by {name}, but found {len(columns)}")
    return columns


@contextmanager
def located(path: Path, line: int | None = None) -> Iterator[None]:
    """Give an error raised in the block its file and line."""
    try:
        yield
    except DiscourseError as error:
        raise file_error(path, str(error), line) from error


def json_lines(path: Path, encoding: str | None) -> Iterator[tuple[int, dict[str, Any]]]:
    """The object on each line that is not blank."""
    for number, line in numbered_lines(path, encoding):
        if line.strip():
            yield number, json_object(line, path, number)


def json_object(source: str, path: Path, first_line: int = 1) -> dict[str, Any]:
    try:
        data = json.loads(source)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON ({error.msg}, column {error.colno})"
        raise file_error(path, cause, first_line + error.lineno - 1) from error
    except (RecursionError, ValueError) as error:
        raise file_error(path, f"this is not valid JSON ({error})", first_line) from error
    if not isinstance(data, dict):
        raise file_error(path, "expected a JSON object, like {...}", first_line)
    return data


def whole_number(value: str, what: str) -> int:
    if not (value.isascii() and value.isdigit() and len(value) < 12):
        raise DiscourseError(f"{what} should be a whole number: got {value[:40]!r}")
    return int(value)


def is_index(value: object) -> bool:
    return type(value) is int and value >= 0


def open_output(path: Path) -> TextIO:
    """A new UTF-8 file whose line endings are the same on every system. Two ids cannot claim one name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w" if path.is_char_device() or path.is_fifo() else "x", encoding="utf-8", newline="")


class _Refused(DiscourseError):
    """A flaw under `strict`. It names its place already."""


class Flaws:
    """Counts under descriptions that read well after a number, like "row(s) skipped"."""

    def __init__(self, strict: bool = False) -> None:
        self._strict = strict
        self._found: defaultdict[str, list[DiscourseError]] = defaultdict(list)
        self._tried: Counter[tuple[str, Path]] = Counter()
        self._skipped: defaultdict[tuple[str, Path], list[DiscourseError]] = defaultdict(list)

    def add(self, what: str, path: Path, cause: str, line: int | None = None) -> None:
        self._count(what, file_error(path, cause, line))

    @contextmanager
    def skipping(self, what: str, path: Path, line: int | None = None) -> Iterator[None]:
        """An error in the block costs only that row or document. Without a `line`, it names its own place."""
        self._tried[what, path] += 1
        try:
            yield
        except _Refused:
            raise
        except DiscourseError as error:
            placed = error if line is None else file_error(path, str(error), line)
            self._count(what, placed)
            self._skipped[what, path].append(placed)

    def report(self) -> None:
        """Warn of each kind. Where most of a file or all of a corpus was skipped, something else is wrong."""
        for (what, path), errors in self._skipped.items():
            tried = self._tried[what, path]
            if len(errors) > max(1, tried / 2):
                raise DiscourseError(
                    f"{errors[0]} ({len(errors):,} of {tried:,} in this file are unreadable)"
                )
        for what, errors in self._found.items():
            if len(errors) == sum(count for (kind, _), count in self._tried.items() if kind == what):
                raise errors[0]
        for what, errors in self._found.items():
            warnings.warn(f"{len(errors):,} {what}; the first is {errors[0]}", stacklevel=3)

    def _count(self, what: str, error: DiscourseError) -> None:
        if self._strict:
            raise _Refused(str(error))
        self._found[what].append(error)


class Omissions:
    """Counts under descriptions that read well after a number, like "relation score(s)"."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, what: str, count: int = 1) -> None:
        if count:
            self._counts[what] += count

    def fit(self, value: str, separators: str = "") -> str:
        """The value with "_" for line breaks, tabs and the format's own separators."""
        fitted = re.sub(f"[\t\n\r\0{re.escape(separators)}]", "_", value)
        self.add("separator(s) inside a name or a label, written as _", fitted != value)
        return fitted

    def warn(self, heading: str) -> None:
        if self._counts:
            counts = "; ".join(f"{count:,} {what}" for what, count in self._counts.items())
            warnings.warn(f"{heading}: {counts}", stacklevel=3)


@dataclass(frozen=True)
class Context:
    """`notes` counts what is no flaw of the corpus, but is left out or inferred."""

    texts: Path | None = None
    encoding: str | None = None
    flaws: Flaws = field(default_factory=Flaws)
    notes: Omissions = field(default_factory=Omissions)

    def text(self, path: Path) -> str:
        return read_text(path, self.encoding)

    def lines(self, path: Path) -> Iterator[tuple[int, str]]:
        return numbered_lines(path, self.encoding)
