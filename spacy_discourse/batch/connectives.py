"""A user's own connectives, from the command line or from a file."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path

from ..errors import DiscourseError, file_error
from ..files import read_text
from ..lang.lexicon import user_entries

_EXAMPLE = "seeing that=Contingency.Cause.Reason"


def parse_connective(setting: str) -> tuple[str, str]:
    phrase, _, sense = map(str.strip, setting.rpartition("="))
    if not (phrase and sense):
        raise DiscourseError(f"--connective takes a phrase and its sense, like {_EXAMPLE!r}: got {setting!r}")
    return phrase, sense


def read_connectives(path: Path) -> dict[str, str]:
    """{phrase: sense}, from a JSON object or from a table of two columns, with or without a header."""
    text = read_text(path)
    connectives: dict[str, str] = {}
    for line, cells in _json_pairs(text, path) if text.lstrip().startswith("{") else _rows(text):
        if len(cells) != 2:
            raise file_error(path, f"expected a phrase and its sense, like {_EXAMPLE!r}", line)
        phrase, sense = cells
        try:
            user_entries({phrase: sense})
        except DiscourseError as error:
            raise file_error(path, str(error), line) from error
        if connectives.setdefault(phrase, sense) != sense:
            raise file_error(path, f"{phrase!r} has the sense {connectives[phrase]} already", line)
    if not connectives:
        raise file_error(path, "there is no connective in this file")
    return connectives


def _json_pairs(text: str, path: Path) -> list[tuple[int | None, list[str]]]:
    try:
        return [(None, list(pair)) for pair in json.loads(text, object_pairs_hook=list)]
    except json.JSONDecodeError as error:
        raise file_error(path, f"this is not valid JSON ({error.msg})", error.lineno) from error


def _rows(text: str) -> list[tuple[int | None, list[str]]]:
    rows: list[tuple[int | None, list[str]]] = []
    for number, line in enumerate(text.splitlines(), 1):
        cells = next((cells for cells in _splits(line) if len(cells) == 2), [line])
        if cells[-1].casefold() in ("sense", "label", "relation"):
            rows = [row for row in rows if len(row[1]) == 2]  # Titles stand above a header.
        elif line.strip('\t,; "') and not line.lower().startswith(("#", "sep=")):
            rows.append((number, cells))
    return rows


def _splits(line: str) -> Iterator[list[str]]:
    for delimiter in "\t=;,|":
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        yield [cell.strip() for cell in cells if cell.strip()]
