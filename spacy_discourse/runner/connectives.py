"""A user's own connectives, from the command line or from a file."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path

from ..core.errors import DiscourseError, file_error
from ..io.files import read_text
from ..lang.lexicon import user_entries

_EXAMPLE = "seeing that=Contingency.Cause.Reason"
_DELIMITERS = "\t=;,|"
_PHRASE_COLUMNS = ("phrase", "connective")
_SENSE_COLUMNS = ("sense", "label", "relation")


def parse_connective(setting: str) -> tuple[str, str]:
    phrase, _, sense = map(str.strip, setting.rpartition("="))
    if not (phrase and sense):
        raise DiscourseError(f"--connective takes a phrase and its sense, like {_EXAMPLE!r}: got {setting!r}")
    return phrase, sense


def read_connectives(path: Path) -> dict[str, str]:
    """{phrase: sense}, from a JSON object or from a table of two columns, with or without a header."""
    text = read_text(path)
    rows = _json_pairs(text, path) if text.lstrip().startswith("{") else _rows(text)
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


def _rows(text: str) -> Sequence[tuple[int | None, list[str]]]:
    """The cells of each line. A header may put the sense first, and other columns beside the two."""
    lines = [
        (number, line)
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip('\t,; "') and not line.lower().startswith(("#", "sep="))
    ]
    for index, (_, header) in enumerate(lines):
        for delimiter in _DELIMITERS:
            names = [name.casefold() for name in _cells(header, delimiter)]
            senses = [column for column, name in enumerate(names) if name in _SENSE_COLUMNS]
            others = [column for column, name in enumerate(names) if name and column not in senses]
            if senses and others:
                phrase = next((column for column in others if names[column] in _PHRASE_COLUMNS), others[0])
                rows = ((number, _cells(line, delimiter)) for number, line in lines[index + 1 :])
                return [
                    (n, cells[phrase : phrase + 1] + cells[senses[0] : senses[0] + 1]) for n, cells in rows
                ]
    return [(number, _pair(line)) for number, line in lines]


def _pair(line: str) -> list[str]:
    splits = (list(filter(None, _cells(line, delimiter))) for delimiter in _DELIMITERS)
    return next((cells for cells in splits if len(cells) == 2), [line])


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
