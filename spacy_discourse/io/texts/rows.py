"""Documents from the rows of JSONL, JSON and CSV files."""

import csv
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ..files import DAMAGED, is_damaged, repair
from .quoting import records

DELIMITERS = "\t,;|"
# A CSV file's header is among its first lines, and a field that so many rows lack is misnamed.
HEADER_LINES = 20
TRIAL_ROWS = 1000

_OUR_FIELDS = {"version", "id", "meta", "text", "relations"}
_OPENS_WHOLE_FILE = re.compile(r"\s*([\[{]\s*$|\[\s*{)")

# A line number, and the fields there or why they cannot be read.
Row = tuple[int, dict[str, Any] | str]


@dataclass(frozen=True)
class Fields:
    """Which fields hold the text and the id. Without a choice, `id` is taken where there is one."""

    text: str = "text"
    id: str | None = None


def to_documents(
    rows: Iterator[Row], fields: Fields, source: str, file_id: str
) -> Iterator[Document | DiscourseError]:
    """A Document or an error for each row. A row without an id gets the file's id and its own number."""
    for number, (line, row) in enumerate(_with_fields(rows, fields, source), 1):
        document = row if isinstance(row, str) else _to_document(row, fields, f"{file_id}-{number}")
        yield file_error(source, document, line) if isinstance(document, str) else document


def _with_fields(rows: Iterator[Row], fields: Fields, source: str) -> Iterator[Row]:
    """The same rows, but one error for the file if none has the chosen fields."""
    trial: list[Row] = []
    cause = None
    for line, row in islice(rows, TRIAL_ROWS):
        trial.append((line, row))
        if not isinstance(row, str):
            cause = _missing_field(list(row), fields)
            if cause is None:
                return chain(trial, rows)
    if cause is not None:
        raise file_error(source, cause)
    if len(trial) > 1:
        raise file_error(source, f"{trial[0][1]}, and the next rows are bad too", trial[0][0])
    return iter(trial)


def _missing_field(names: Sequence[str], fields: Fields) -> str | None:
    for wanted, option in ((fields.text, "--text-field"), (fields.id, "--id-field")):
        if wanted is not None and _find(names, wanted) is None:
            found = ", ".join(repr(name[:30]) for name in names[:12]) or "nothing"
            return f"there is no field {wanted!r} (found {found}): choose one with {option}"
    return None


def _find(names: Iterable[str], wanted: str) -> str | None:
    """The name as the file spells it: spreadsheets vary in case and padding."""
    matches = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    return wanted if wanted in matches else next(iter(matches), None)


def _to_document(row: dict[str, Any], fields: Fields, default_id: str) -> Document | str:
    id_field, text_field = _find(row, fields.id or "id"), _find(row, fields.text)
    given_id = None if id_field is None else row[id_field]
    id = default_id if given_id is None or not str(given_id).strip() else _as_id(given_id)
    if text_field is None or (fields.id is not None and id_field is None):
        return f"document {id}: {_missing_field(list(row), fields)}"
    if not isinstance(row[text_field], str):
        return f"document {id}: the field {text_field!r} holds {json.dumps(row[text_field])[:30]}, not text"
    if row.keys() >= _OUR_FIELDS and isinstance(row["meta"], dict):
        meta = row["meta"]
    else:
        meta = {name: value for name, value in row.items() if name not in (id_field, text_field)}
    return Document(id, row[text_field], meta=meta)


def _as_id(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def json_rows(lines: Iterable[str]) -> Iterator[Row]:
    """An object a line. A file that is one array of objects, or one indented object, is read whole."""
    numbered = ((number, line.lstrip("\ufeff")) for number, line in enumerate(lines, 1) if line.strip())
    first = next(numbered, None)
    if first is not None and _OPENS_WHOLE_FILE.match(first[1]):
        yield from _json_objects([first, *numbered], is_whole_file=True)
    elif first is not None:
        for line in chain([first], numbered):
            yield from _json_objects([line], is_whole_file=False)


def _json_objects(lines: list[tuple[int, str]], is_whole_file: bool) -> Iterator[Row]:
    start, text = lines[0][0], "".join(line for _, line in lines)
    if is_damaged(text):
        yield next(number for number, line in lines if is_damaged(line)), DAMAGED
        return
    try:
        value = _load_json(text)
    except (ValueError, RecursionError) as error:
        number, _ = lines[min(getattr(error, "lineno", 1), len(lines)) - 1]
        yield number, f"this is not valid JSON ({getattr(error, 'msg', error)})"
        return
    for item in value if is_whole_file and isinstance(value, list) else [value]:
        yield start, item if isinstance(item, dict) else 'this is not a JSON object, like {"text": "…"}'


def _load_json(text: str) -> Any:
    value = json.loads(text, strict=False, parse_constant=lambda _: None, parse_float=_number)
    if "\\ud" in text or "\\uD" in text:  # Perhaps half of an emoji, as truncated posts have.
        return json.loads(repair(json.dumps(value, ensure_ascii=False)))
    return value


def _number(digits: str) -> float | str:
    """One that is too large for a float stays text, since JSON cannot write infinity."""
    return value if math.isfinite(value := float(digits)) else digits


def csv_rows(lines: Iterator[str], fields: Fields, quoting: str, source: str, longest: int) -> Iterator[Row]:
    """The rows under the header, which is the first line that names the text field."""
    csv.field_size_limit(max(csv.field_size_limit(), longest))
    head = list(islice(lines, HEADER_LINES))
    if not "".join(head).strip():
        return
    header_line, delimiter, names = _find_header(head, fields, source)
    body = chain(head[header_line:], lines)
    for line, cells in records(body, delimiter, len(names), header_line, quoting, source):
        if isinstance(cells, str):
            yield line, cells
        elif any(cell.strip() for cell in cells) and [cell.strip() for cell in cells] != names:
            yield line, _name_cells(names, cells)


def _find_header(head: Sequence[str], fields: Fields, source: str) -> tuple[int, str, list[str]]:
    """The header's line number, its delimiter and its names."""
    candidates = [
        (number, delimiter, [name.strip() for name in _split(line, delimiter)])
        for number, line in enumerate(head, 1)
        for delimiter in DELIMITERS
        if line.strip() and not line.lower().startswith("sep=")
    ]
    for number, delimiter, names in candidates:
        # Titles may stand above the header. Under a line as wide as itself, it is a row of data.
        above = [sum(map(bool, cells)) for n, d, cells in candidates if n < number and d == delimiter]
        if _find(names, fields.text) is not None and max(above, default=0) < max(2, sum(map(bool, names))):
            if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
                raise file_error(source, f"two columns are named {repeated[0]!r}: rename one", number)
            return number, delimiter, names
    widest = max((names for _, _, names in candidates[: len(DELIMITERS)]), key=len, default=[])
    raise file_error(source, f"{_missing_field(widest, fields)}")


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _name_cells(names: Sequence[str], cells: Sequence[str]) -> dict[str, Any] | str:
    if any(cells[len(names) :]):
        return f"the row has {len(cells)} cells and the header {len(names)}: put its text in double quotes"
    if any(map(is_damaged, cells)):
        return DAMAGED
    named = enumerate(zip(names, cells, strict=False), 1)
    return {name or f"column {number}": cell for number, (name, cell) in named if name or cell}
