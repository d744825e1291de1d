"""The records of a table. Tab-separated files may quote their cells as CSV does, or not at all."""

import csv
import warnings
from collections.abc import Iterable, Iterator

from ...core.errors import file_error

QUOTINGS = ("auto", "csv", "none")

# A first line's number, and the cells or why they cannot be read.
Cells = tuple[int, list[str] | str]


def records(
    lines: Iterable[str], delimiter: str, width: int, line: int, quoting: str, source: str
) -> Iterator[Cells]:
    """The records that follow line number `line`, under a header of `width` cells."""
    if quoting == "none":
        yield from enumerate(_unquoted(lines, delimiter), line + 1)
        return
    # A table of one column has no delimiter to tell that it is tab-separated.
    may_be_unquoted = quoting == "auto" and delimiter == "\t"
    is_tsv = width > 1 or ".tsv" in source.lower()
    has_warned = False
    for taken, cells in _quoted(lines, delimiter):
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
        if full > 1 and is_tsv and not isinstance(cells, csv.Error) and not has_warned:
            has_warned = True
            warnings.warn(str(file_error(source, _doubt(len(taken), is_literal), line + 1)), stacklevel=1)
        if is_literal:
            yield from enumerate(literal, line + 1)
        elif isinstance(cells, csv.Error):
            yield line + 1, f"the quoting is broken from here to line {line + len(taken)} ({cells})"
        else:
            yield line + 1, cells
        line += len(taken)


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
