"""Tables in and out: CSV however it was saved, and Excel and OpenDocument sheets."""

import csv
import datetime
import io
import json
import re
import sys
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from ..core.errors import DiscourseError, file_error, import_extra, one_line
from ..core.tables import printable, spreadsheet_text
from .files import atomic_path, check_unpacked_size

TABLE_FORMATS = ("csv", "tsv", "xlsx")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
QUOTINGS = ("auto", "csv", "none")
DELIMITERS = "\t,;|"
CELL_LIMIT = 100_000_000
WORKBOOK_LIMIT = 300_000_000
# Excel's own.
EXCEL_ROWS, EXCEL_CHARACTERS = 1_048_576, 32_767

_HEADER_LINES = 20
_WIDEST_COLUMN = 60

# A first line's number, and the cells or why they cannot be read.
Cells = tuple[int, list[str] | str]
IsHeader = Callable[[list[str]], bool]


class Sheet(NamedTuple):
    """If no line is the header, `header_line` is 0, there are no rows, and `names` are the first line's."""

    source: str
    names: list[str]
    header_line: int
    rows: Iterator[Cells]
    title: str = ""


def read_csv(
    lines: Iterable[str],
    source: str,
    is_header: IsHeader,
    quoting: str = "auto",
    delimiters: str = DELIMITERS,
) -> Sheet:
    """The rows under the first line that `is_header` accepts. That line also tells the delimiter.

    lines: with their endings.
    quoting: one of QUOTINGS. Scripts often write tab-separated files without quoting their cells.

    >>> lines = ["Guests\\n", "id;text\\n", "a;Cold, wet.\\n"]
    >>> sheet = read_csv(lines, "f.csv", lambda names: "text" in names)
    >>> sheet.names, list(sheet.rows)
    (['id', 'text'], [(3, ['a', 'Cold, wet.'])])
    """
    csv.field_size_limit(CELL_LIMIT)
    lines = iter(lines)
    head = list(islice(lines, _HEADER_LINES))
    readings = {
        delimiter: [[] if line.lower().startswith("sep=") else split_line(line, delimiter) for line in head]
        for delimiter in delimiters
    }
    headers = {delimiter: _header_line(rows, is_header) for delimiter, rows in readings.items()}
    if not any(headers.values()):
        return Sheet(source, max(map(_first_row, readings.values()), key=len), 0, iter(()))
    delimiter = min(filter(headers.get, delimiters), key=headers.__getitem__)
    line = headers[delimiter]
    names = readings[delimiter][line - 1]
    return Sheet(
        source, names, line, _records(chain(head[line:], lines), delimiter, names, line, quoting, source)
    )


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of a header, or of another line that is a whole row."""
    cells = next(csv.reader([line[:100_000].rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _header_line(rows: Sequence[list[str]], is_header: IsHeader) -> int:
    """Titles may stand above the header. Under a line as wide as itself, it is a row of data."""
    widest = 0
    for number, names in enumerate(rows, 1):
        width = sum(map(bool, names))
        if widest < max(2, width) and is_header(names):
            return number
        widest = max(widest, width)
    return 0


def _first_row(rows: Sequence[list[str]]) -> list[str]:
    return next(filter(any, rows), [])


def _records(
    lines: Iterable[str], delimiter: str, names: list[str], line: int, quoting: str, source: str
) -> Iterator[Cells]:
    """The records that follow line number `line`."""
    if quoting == "none":
        yield from enumerate(_unquoted(lines, delimiter), line + 1)
        return
    width, has_warned = len(names), quoting != "auto"
    may_be_unquoted = quoting == "auto" and delimiter == "\t"
    # A table of one column has no delimiter to tell that it is tab-separated.
    shows_rows = width > 1 or ".tsv" in source.lower()
    for taken, cells in _quoted(lines, delimiter):
        if isinstance(cells, csv.Error) and "field limit" in str(cells):
            cause = f"a cell is over the limit of {CELL_LIMIT:,} characters, or its quote never closes"
            raise file_error(source, cause, line + 1)
        literal = list(_unquoted(taken, delimiter)) if may_be_unquoted and '"' in "".join(taken) else []
        full = sum(len(row) == width for row in literal)
        fits = bool(literal) and full + literal.count([""]) >= len(literal)
        if isinstance(cells, csv.Error):
            is_literal, quoting = fits, "none" if fits and quoting == "auto" else quoting
        elif width > 1 and any('"' in cell for cell in cells) and '""' in "".join(taken):
            is_literal, quoting = False, "csv"
        elif len(taken) > 1:
            is_literal = fits and (quoting == "none" or (quoting == "auto" and width > 1))
            quoting = "csv" if quoting == "auto" and full < 2 else quoting
        else:
            is_literal = fits and (quoting == "none" or len(cells) != width)
        may_warn = len(taken) > 1 and shows_rows and not (has_warned or isinstance(cells, csv.Error))
        if may_warn and _could_be_rows(taken, delimiter, width):
            has_warned = True
            warnings.warn(str(file_error(source, _doubt(len(taken), is_literal), line + 1)), stacklevel=1)
        if is_literal:
            yield from enumerate(literal, line + 1)
        elif isinstance(cells, csv.Error):
            yield line + 1, f"the quoting is broken from here to line {line + len(taken)} ({cells})"
        else:
            yield line + 1, cells
        line += len(taken)


def _could_be_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """In prose a space follows a comma, and between cells it does not."""
    between_cells = re.compile(f"{re.escape(delimiter)}(?! )")
    counts = [len(between_cells.findall(line.rstrip(",;\r\n"))) for line in lines if line.strip()]
    return sum(count >= width - 1 for count in counts) > max(1, len(counts) // 2)


def _doubt(lines: int, is_literal: bool) -> str:
    reading = "rows: --quoting csv reads one" if is_literal else "one row: --quoting none reads each line"
    return f"a quote spans {lines} lines that could each be a row. They are read as {reading}"


def _unquoted(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return (text.rstrip("\r\n").split(delimiter) for text in lines)


def _quoted(lines: Iterable[str], delimiter: str) -> Iterator[tuple[list[str], list[str] | csv.Error]]:
    """The lines of each record, and its cells."""
    taken: list[str] = []

    def take() -> Iterator[str]:
        for text in lines:
            taken.append(text)
            yield text

    reader = csv.reader(take(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        taken.clear()
        try:
            yield taken, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield taken, error


def read_workbook(data: bytes, source: str, is_header: IsHeader) -> list[Sheet]:
    """Each sheet of an Excel or OpenDocument file that is not empty, with its cells as text."""
    try:
        calamine = import_extra("python_calamine", "documents")
        if data.startswith(b"PK"):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            check_unpacked_size((p for p in parts if p.filename.endswith((".xml", ".bin"))), WORKBOOK_LIMIT)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = [book.get_sheet_by_name(name) for name in book.sheet_names]
    except DiscourseError as error:
        raise file_error(source, str(error)) from error
    except Exception as error:  # Those of zipfile and of calamine share no base class.
        cause = f"this is no spreadsheet, or it is damaged or has a password ({one_line(error)})"
        if "limit exceeded" in str(error):
            cause = f"a sheet is over the limit ({error}): delete any stray cell far from its table"
        raise file_error(source, cause) from error
    sheets = []
    for grid in (grid for grid in grids if grid.height):
        rows = enumerate(([_as_text(cell) for cell in row] for row in grid.iter_rows()), 1)
        head = list(islice(rows, grid.start[0] + _HEADER_LINES))
        names = [[cell.strip() for cell in cells] for _, cells in head]
        place = f"{source}, sheet {grid.name!r}"
        if line := _header_line(names, is_header):
            sheets.append(Sheet(place, names[line - 1], line, chain(head[line:], rows), grid.name))
        else:
            sheets.append(Sheet(place, _first_row(names), 0, iter(()), grid.name))
    return sheets


def _as_text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def write_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], path: Path | None, format: str
) -> None:
    """Write one of TABLE_FORMATS to a file, or CSV or TSV to standard output. Text is never a formula.

    rows: cells that are text, numbers, None for an empty one, or other values, which are written as JSON.

    >>> write_table(["id", "score"], [["=1+1", 0.5]], None, "csv")
    id,score
    '=1+1,0.5
    """
    if path is None and format == "xlsx":
        raise DiscourseError("--format xlsx writes to a file: name it with -o")
    if path is None:
        _write_csv(chain([header], rows), sys.stdout, format)
        return
    with atomic_path(path) as scratch:
        if format == "xlsx":
            _write_workbook(header, rows, scratch)
            return
        # Without its mark, Excel reads a CSV in the system's code page.
        with scratch.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as stream:
            _write_csv(chain([header], rows), stream, format)


def _write_csv(rows: Iterable[Sequence[object]], stream: TextIO, format: str) -> None:
    out = csv.writer(stream, delimiter="\t" if format == "tsv" else ",", lineterminator="\n")
    # The writer quotes only the line breaks that its own terminator has.
    shown = printable if stream.isatty() else lambda text: re.sub("\r\n?", "\n", text)
    for row in rows:
        out.writerow(spreadsheet_text(shown(cell)) if isinstance(cell, str) else _spelt(cell) for cell in row)


def _spelt(cell: object) -> str:
    if cell is None:
        return ""
    return str(cell) if isinstance(cell, Decimal) else json.dumps(cell, ensure_ascii=False, default=str)


def _write_workbook(header: Sequence[str], rows: Iterable[Sequence[object]], path: Path) -> None:
    xlsxwriter = import_extra("xlsxwriter", "documents")
    widths, number, cut = [0] * len(header), 0, 0
    with path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same rows give the same bytes.
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        figure = book.add_format({"valign": "top"})
        for number, row in enumerate(chain([header], rows)):
            if number >= EXCEL_ROWS:
                raise DiscourseError(f"an Excel sheet holds {EXCEL_ROWS:,} rows: write a .csv, or a folder")
            for column, cell in enumerate(row):
                spelt = cell if isinstance(cell, str) else _spelt(cell)
                widths[column] = max(widths[column], len(spelt))
                # Excel keeps 15 digits of a number.
                if type(cell) in (int, float, Decimal) and abs(float(spelt)) < 1e15:
                    sheet.write_number(number, column, cell, figure)
                elif spelt:
                    cut += len(spelt) > EXCEL_CHARACTERS
                    sheet.write_string(number, column, spelt[:EXCEL_CHARACTERS], text if number else bold)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, min(width + 3, _WIDEST_COLUMN))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, number, len(header) - 1)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error
    if cut:
        warnings.warn(f"{cut:,} cell(s) are cut at Excel's {EXCEL_CHARACTERS:,} characters", stacklevel=1)
