"""A report's table, for the terminal, Markdown, LaTeX and CSV. A user's text stays text in each."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from tabulate import SEPARATING_LINE, DataRow, Line, TableFormat, tabulate

from .errors import DiscourseError

Cell = str | int | float | Decimal | None
TABLE_FORMATS = ("text", "markdown", "latex", "csv")

_TERMINAL = TableFormat(None, Line("", "-", "  ", ""), None, None, None, DataRow("", "  ", ""), 0, None)
_FIGURE = re.compile(r"[-+−±<>≥≤(]*\s?\d|[-–]?\Z")
# What a terminal would obey instead of showing: control codes and changes of direction. Lone surrogates
# cannot be encoded at all.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # After a row's \\ these would be read as its options.
    | {"≥": r"$\geq$", "≤": r"$\leq$", "±": r"$\pm$", "−": "$-$", "…": r"\ldots{}"}
)


@dataclass
class Table:
    """Rows under a header, which print themselves.

    header: the columns' names.
    rows: their cells. None is a figure that is missing. Give numbers as numbers: a string is text, and CSV
        protects "-0.5" as it would a formula.
    title: a line above the table.
    digits: the decimals that floats are shown with.

    >>> print(Table(["System", "LAS"], [["ours", 91.256]]))
    System    LAS
    ------  -----
    ours    91.26
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]] = field(default_factory=list)
    title: str = ""
    digits: int = 2

    def render(self, format: str = "text") -> str:
        """The table in one of TABLE_FORMATS, without a final line break."""
        if format not in TABLE_FORMATS:
            raise DiscourseError(f"a table's format is one of {', '.join(TABLE_FORMATS)}: got {format!r}")
        return getattr(self, f"to_{format}")()

    def __str__(self) -> str:
        return self.to_text()

    def to_text(self) -> str:
        header, *rows = self._shown()
        # As tabulate's own header, it would widen every column by two.
        table = tabulate(
            [header, SEPARATING_LINE, *rows],
            tablefmt=_TERMINAL,
            colalign=["right" if right else "left" for right in self._right_aligned()],
            disable_numparse=True,
            preserve_whitespace=True,
        )
        return f"{_one_line(self.title)}\n{table}" if self.title else table

    def to_markdown(self) -> str:
        header, *rows = ([escape_markdown(cell) for cell in row] for row in self._shown())
        rule = ["---:" if right else "---" for right in self._right_aligned()]
        lines = [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]
        return "\n".join(
            [f"**{escape_markdown(_one_line(self.title))}**", "", *lines] if self.title else lines
        )

    def to_latex(self) -> str:
        """A `tabular` that needs no package. The title is a comment above it."""
        header, *rows = (" & ".join(map(escape_latex, row)) + r" \\" for row in self._shown())
        columns = "".join("r" if right else "l" for right in self._right_aligned())
        lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline"]
        return "\n".join([f"% {_one_line(self.title)}"] * bool(self.title) + lines + [r"\end{tabular}"])

    def to_csv(self) -> str:
        """The header and the rows, without the title."""
        return "\n".join(map(self._csv_row, [self.header, *self.rows]))

    def to_json(self) -> list[dict[str, Cell]]:
        """An object for each row, keyed by the header, with the figures unrounded."""
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]

    def _csv_row(self, row: Sequence[Cell]) -> str:
        output = io.StringIO()
        # The writer quotes only the line breaks that its own terminator has, so it keeps its CRLF.
        csv.writer(output).writerow(
            spreadsheet_text(cell) if isinstance(cell, str) else "" if cell is None else self._show(cell)
            for cell in row
        )
        return output.getvalue().removesuffix("\r\n")

    def _show(self, cell: Cell) -> str:
        if cell is None:
            return "-"
        return f"{cell:.{self.digits}f}" if isinstance(cell, float) else _one_line(str(cell))

    def _shown(self) -> list[list[str]]:
        return [[self._show(cell) for cell in row] for row in [self.header, *self.rows]]

    def _right_aligned(self) -> list[bool]:
        """Columns of figures are, except the first, which names the row."""
        return [
            column > 0 and all(_FIGURE.match(self._show(row[column])) for row in self.rows)
            for column in range(len(self.header))
        ]


def render_tables(tables: Iterable[Table], format: str = "text") -> str:
    """Several tables with a blank line between them."""
    return "\n\n".join(table.render(format) for table in tables)


def percent(part: float, whole: float = 1) -> float | None:
    """A share as a percentage, or None if it is a share of nothing."""
    return 100.0 * part / whole if whole else None


def spreadsheet_text(text: str) -> str:
    """A CSV cell that a spreadsheet will not run as a formula."""
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if risky else text


def printable(text: str) -> str:
    """The text on one line, with anything unprintable spelt as an escape."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], " ".join(text.split()))


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text)


def escape_latex(text: str) -> str:
    return text.translate(_LATEX_ESCAPES)


def _one_line(text: str) -> str:
    """Line breaks would split a row, and control characters would drive the terminal."""
    spaced = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)
    return _UNPRINTABLE.sub(lambda found: printable(found[0]), spaced)
