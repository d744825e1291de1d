"""Corpus files line by line, so that every error names its line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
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
    """A new UTF-8 file whose line endings are the same on every system."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("x", encoding="utf-8", newline="")
