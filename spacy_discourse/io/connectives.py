"""A user's own connectives, from the command line or from a file."""

import json
from collections.abc import Sequence
from pathlib import Path

from ..core.errors import DiscourseError, file_error
from ..lang.lexicon import user_entries
from .files import read_text
from .tables import read_csv, split_line

_EXAMPLE = "seeing that=Contingency.Cause.Reason"
_DELIMITERS = "\t=;,|"
_PHRASE_COLUMNS = ("phrase", "connective")
_SENSE_COLUMNS = ("sense", "label", "relation")


def parse_connective(setting: str) -> tuple[str, str]:
    """The phrase and the sense of a `--connective` setting.

    >>> parse_connective("what with = Contingency.Cause.Reason")
    ('what with', 'Contingency.Cause.Reason')
    """
    phrase, _, sense = map(str.strip, setting.rpartition("="))
    if not (phrase and sense):
        raise DiscourseError(f"--connective takes a phrase and its sense, like {_EXAMPLE!r}: got {setting!r}")
    return phrase, sense


def read_connectives(path: Path) -> dict[str, str]:
    """{phrase: sense}, from a JSON object or from a table of two columns, with or without a header."""
    text = read_text(path)
    rows = _json_pairs(text, path) if text.lstrip().startswith("{") else _rows(text, path)
    connectives: dict[str, str] = {}
    for line, cells in rows:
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


def _json_pairs(text: str, path: Path) -> Sequence[tuple[int | None, list[str]]]:
    try:
        return [(None, list(pair)) for pair in json.loads(text, object_pairs_hook=list)]
    except json.JSONDecodeError as error:
        raise file_error(path, f"this is not valid JSON ({error.msg})", error.lineno) from error


def _rows(text: str, path: Path) -> Sequence[tuple[int | None, list[str]]]:
    """The cells of each line. A header may put the sense first, and other columns beside the two."""
    lines = ["" if line.lower().startswith(("#", "sep=")) else f"{line}\n" for line in text.splitlines()]
    sheet = read_csv(lines, str(path), _is_header, "csv", _DELIMITERS)
    if not sheet.header_line:
        return [(number, _pair(line)) for number, line in enumerate(lines, 1) if line.strip('\t\n,; "')]
    names = [name.casefold() for name in sheet.names]
    sense = next(column for column, name in enumerate(names) if name in _SENSE_COLUMNS)
    others = [column for column, name in enumerate(names) if name and name not in _SENSE_COLUMNS]
    phrase = next((column for column in others if names[column] in _PHRASE_COLUMNS), others[0])
    return [
        (number, [] if isinstance(row, str) else [c.strip() for c in row[phrase:][:1] + row[sense:][:1]])
        for number, row in sheet.rows
        if any(map(str.strip, row))
    ]


def _is_header(names: list[str]) -> bool:
    return {name.casefold() in _SENSE_COLUMNS for name in names if name} == {True, False}


def _pair(line: str) -> list[str]:
    splits = (list(filter(None, split_line(line, delimiter))) for delimiter in _DELIMITERS)
    return next((cells for cells in splits if len(cells) == 2), [line])
