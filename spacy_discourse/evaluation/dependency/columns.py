"""How the lines of a CoNLL file divide into columns, and which column is which."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...core.errors import file_error

FIELDS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL")
_NEEDED = ("FORM", "HEAD", "DEPREL")
_OLDER_NAMES = {"CPOSTAG": "UPOS", "UPOSTAG": "UPOS", "POSTAG": "XPOS", "XPOSTAG": "XPOS"}
_WIDTHS = (10, 8)  # Many parsers leave out the last two columns of CoNLL-X.


class Columns:
    """The usual ones, or those that CoNLL-U Plus names in a `# global.columns` comment at `line`."""

    def __init__(self, path: Path, names: Sequence[str] = FIELDS, line: int | None = None) -> None:
        self.path, self.line = path, line
        self.names = tuple(_OLDER_NAMES.get(name, name) for name in map(str.upper, names))
        for name in FIELDS:
            if (count := self.names.count(name)) > 1 or (name in _NEEDED and not count):
                cause = f"global.columns has {count or 'no'} {name} columns, and scoring needs one"
                raise file_error(path, cause, line)
        self.separator: str | None = "\t"
        self.width = 0

    def is_comment(self, line: str) -> bool:
        """Where ID is not the first column, a word can start with # too."""
        return line.lstrip().startswith("#") and (
            self.names[0] == "ID" or line.count("\t") < len(self.names) - 1
        )

    def split(self, rows: list[str], numbers: list[int]) -> dict[str, list[str]]:
        """The cells of each of FIELDS. One that the file lacks is all `_`."""
        if not self.width:
            self._choose_layout(rows)
        if self.separator is None:
            rows = ["\t".join(row.split()) for row in rows]
        tabs = self.width - 1
        rows = [
            row if row.count("\t") == tabs else self._trimmed(row, number)
            for row, number in zip(rows, numbers, strict=True)
        ]
        cells = "\t".join(rows).split("\t")
        return {
            name: cells[self.names.index(name) :: self.width] if name in self.names else ["_"] * len(rows)
            for name in FIELDS
        }

    def _choose_layout(self, rows: list[str]) -> None:
        """Go by most of the first lines, so that a broken first line is the one to be blamed."""
        self.separator = "\t" if any("\t" in row.strip() for row in rows) else None
        widths = [len(self.names)] if self.line else []
        if self.names[: len(FIELDS)] == FIELDS:  # Tools that drop further columns may copy the comment.
            widths += _WIDTHS
        shapes = Counter(
            (len(row.strip().split(self.separator)), len(row.split(self.separator))) for row in rows
        )
        self.width = max(
            widths, key=lambda width: sum(n for (least, most), n in shapes.items() if least <= width <= most)
        )

    def _trimmed(self, row: str, number: int) -> str:
        """Without stray tabs around it. Those that stand before empty last columns stay."""
        cells = (row.lstrip() if self.names[0] == "ID" else row).split("\t")
        while len(cells) > self.width and not cells[-1].strip():
            cells.pop()
        if len(cells) != self.width:
            kind = "tab-separated " if self.separator else ""
            scheme = f"as line {self.line} names them" if self.line else "of CoNLL-U or CoNLL-X"
            cause = f"expected {self.width} {kind}columns {scheme}, but found {len(cells)}"
            raise file_error(self.path, cause, number)
        return "\t".join(cells)
