"""A document for each row of JSONL, JSON, CSV or a spreadsheet."""

import io
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from .. import tables
from ..corpora.jsonl import from_json
from ..files import DAMAGED, is_damaged, repair
from .prose import with_markup_hidden
from .source import InputOptions, Source

# The characters of a JSON file that is one array or one indented object, and so is held whole.
JSON_LIMIT = 50_000_000
# A field that so many rows lack is misnamed.
_TRIAL_ROWS = 1000
_OUR_FIELDS = {"version", "id", "meta", "text", "relations"}
_OPENS_WHOLE_FILE = re.compile(r"\s*([\[{]\s*$|\[\s*{)")
_SPACE = re.compile(r"\s*")

# A line number, and the fields there or why they cannot be read.
Row = tuple[int, dict[str, Any] | str]
Documents = Iterator[Document | DiscourseError]


def read_json(source: Source) -> Documents:
    """An object a line, or one array of objects, or one indented object."""
    rows = _with_fields(_json_rows(source), source)
    return _to_documents(rows, source.options, source.name, source.id)


def read_csv(source: Source) -> Documents:
    """The rows under the header, which is the first line that names the text field."""
    sheet = tables.read_csv(source.lines(), source.name, _has_text(source), source.options.quoting)
    return _sheet_documents(sheet, source.options, source.id) if any(sheet.names) else iter(())


def read_workbook(source: Source) -> Documents:
    """The rows of every sheet that has the text field."""
    sheets = tables.read_workbook(source.data(), source.name, _has_text(source))
    # If none has it, the first one says so.
    chosen = [sheet for sheet in sheets if sheet.header_line] or sheets[:1]
    if others := [repr(sheet.title) for sheet in sheets if not any(sheet is own for own in chosen)]:
        source.warn(
            f"sheets without the column {source.options.text_field!r} are not read: {', '.join(others)}"
        )
    for sheet in chosen:
        id = source.id if len(chosen) == 1 else f"{source.id}-{sheet.title}"
        yield from _sheet_documents(sheet, source.options, id)


def _has_text(source: Source) -> tables.IsHeader:
    return lambda names: _find(names, source.options.text_field) is not None


def _sheet_documents(sheet: tables.Sheet, options: InputOptions, file_id: str) -> Documents:
    if cause := _missing_field(sheet.names, options):
        raise file_error(sheet.source, cause)
    if repeated := [name for name, count in Counter(sheet.names).items() if name and count > 1]:
        raise file_error(
            sheet.source, f"two columns are named {repeated[0]!r}: rename one", sheet.header_line
        )
    rows: Iterator[Row] = (
        (line, cells if isinstance(cells, str) else _name_cells(sheet.names, cells))
        for line, cells in sheet.rows
        if any(map(str.strip, cells)) and list(map(str.strip, cells)) != sheet.names
    )
    return _to_documents(rows, options, sheet.source, file_id)


def _name_cells(names: Sequence[str], cells: Sequence[str]) -> dict[str, Any] | str:
    if any(cells[len(names) :]):
        return f"the row has {len(cells)} cells and the header {len(names)}: put its text in double quotes"
    if any(map(is_damaged, cells)):
        return DAMAGED
    named = enumerate(zip(names, cells, strict=False), 1)
    return {name or f"column {number}": cell for number, (name, cell) in named if name or cell}


def _to_documents(rows: Iterator[Row], options: InputOptions, source: str, file_id: str) -> Documents:
    """A Document or an error for each row. A row without an id gets the file's id and its own number."""
    for number, (line, row) in enumerate(rows, 1):
        document = row if isinstance(row, str) else _to_document(row, options, f"{file_id}-{number}")
        yield (
            file_error(source, document, line) if isinstance(document, str) else with_markup_hidden(document)
        )


def _with_fields(rows: Iterator[Row], source: Source) -> Iterator[Row]:
    """The same rows, but one error for the file if none has the chosen fields."""
    trial: list[Row] = []
    cause = None
    for line, row in islice(rows, _TRIAL_ROWS):
        trial.append((line, row))
        if not isinstance(row, str):
            cause = _missing_field(list(row), source.options)
            if cause is None:
                return chain(trial, rows)
    if cause is not None:
        raise file_error(source.name, cause)
    if len(trial) > 1:
        raise file_error(source.name, f"{trial[0][1]}, and the next rows are bad too", trial[0][0])
    return iter(trial)


def _missing_field(names: Sequence[str], options: InputOptions) -> str | None:
    for wanted, option in ((options.text_field, "--text-field"), (options.id_field, "--id-field")):
        if wanted is not None and _find(names, wanted) is None:
            found = ", ".join(repr(name[:30]) for name in names[:12]) or "nothing"
            return f"there is no field {wanted!r} (found {found}): choose one with {option}"
    return None


def _find(names: Iterable[str], wanted: str) -> str | None:
    """The name as the file spells it: spreadsheets vary in case and padding."""
    matches = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    return wanted if wanted in matches else next(iter(matches), None)


def _to_document(row: dict[str, Any], options: InputOptions, default_id: str) -> Document | str:
    id_field, text_field = _find(row, options.id_field or "id"), _find(row, options.text_field)
    given_id = None if id_field is None else row[id_field]
    id = default_id if given_id is None or not str(given_id).strip() else _as_id(given_id)
    if text_field is None or (options.id_field is not None and id_field is None):
        return f"document {id}: {_missing_field(list(row), options)}"
    if not isinstance(row[text_field], str):
        return f"document {id}: the field {text_field!r} holds {json.dumps(row[text_field])[:30]}, not text"
    if not (row.keys() >= _OUR_FIELDS and isinstance(row["meta"], dict)):
        meta = {name: value for name, value in row.items() if name not in (id_field, text_field)}
        return Document(id, row[text_field], meta=meta)
    try:  # Our own output. A corrected sheet is compared with its relations.
        own = from_json(row)
    except DiscourseError:
        own = Document(id, "")
    if own.text != row[text_field]:
        return Document(id, row[text_field], meta=row["meta"])
    return Document(id, own.text, own.relations, own.meta, headings=own.headings, locations=own.locations)


def _as_id(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _json_rows(source: Source) -> Iterator[Row]:
    numbered = enumerate(source.lines(), 1)
    filled = ((number, line.lstrip("\ufeff")) for number, line in numbered if not line.isspace())
    if (first := next(filled, None)) is None:
        return
    if not _OPENS_WHOLE_FILE.match(first[1]):
        for number, line in chain([first], filled):
            yield from _json_values(line, number, may_be_array=False)
        return
    whole = io.StringIO()
    for _, line in chain([first], numbered):
        if whole.tell() + len(line) > JSON_LIMIT:
            cause = f"a JSON array or object is over the limit of {JSON_LIMIT:,} characters"
            raise file_error(source.name, f"{cause}: write an object a line, as `jq -c '.[]'` does")
        whole.write(line)
    yield from _json_values(whole.getvalue(), first[0], may_be_array=True)


def _json_values(text: str, line: int, may_be_array: bool) -> Iterator[Row]:
    """The object in a text that starts at this line, or each of an array's in turn."""
    at = counted = 0
    is_array = may_be_array and text.lstrip().startswith("[")
    try:
        at = _after_space(text, text.index("[") + 1 if is_array else 0)
        while not (is_array and text[at : at + 1] == "]"):
            value, end = _DECODER.raw_decode(text, at)
            line, counted, following = line + text.count("\n", counted, at), at, _after_space(text, end)
            if text[following : following + 1] not in ((",", "]") if is_array else ("",)):
                raise json.JSONDecodeError("Expecting ','" if is_array else "Extra data", text, following)
            yield line, _checked(value, text[at:end])
            if not is_array:
                return
            at = _after_space(text, following + (text[following] == ","))
        if text[at + 1 :].strip():
            raise json.JSONDecodeError("Extra data", text, _after_space(text, at + 1))
    except (ValueError, RecursionError) as error:
        line += text.count("\n", counted, min(getattr(error, "pos", at), len(text.rstrip())))
        yield line, f"this is not valid JSON ({getattr(error, 'msg', error)})"


def _after_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _checked(value: object, written: str) -> dict[str, Any] | str:
    if is_damaged(written):
        return DAMAGED
    if not isinstance(value, dict):
        return 'this is not a JSON object, like {"text": "…"}'
    if "\\ud" in written or "\\uD" in written:  # Perhaps half of an emoji, as truncated posts have.
        return json.loads(repair(json.dumps(value, ensure_ascii=False)))
    return value


def _number(digits: str) -> float | str:
    """One that is too large for a float stays text, since JSON cannot write infinity."""
    return value if math.isfinite(value := float(digits)) else digits


_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None, parse_float=_number)
