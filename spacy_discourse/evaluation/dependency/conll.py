"""CoNLL-X, CoNLL-U and CoNLL-U Plus, read a block at a time so that the text is never all in memory."""

import re
from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from io import BufferedReader
from itertools import compress, count, repeat
from pathlib import Path

import numpy as np

from ...core.errors import file_error
from ...io.files import DAMAGED, is_damaged, stream_blocks
from .treebank import ROOT, Codebook, Column, Multiwords, Treebank, first_true

_DIGITS = frozenset("0123456789")
_NUMBER = re.compile(r"[0-9]{1,9}")
_RANGE = re.compile(r"[0-9]{1,9}-[0-9]{1,9}")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.+)")
_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")


def read_conll(file: BufferedReader, path: Path, encoding: str | None) -> Treebank:
    rows = _Rows(path)
    for block in stream_blocks(file, path, encoding):
        rows.add(block)
    return rows.to_treebank()


class _Rows:
    """Gathers the lines that have columns, then checks all of them at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines_read = 0
        self.columns = Columns(path)
        self.books = {name: Codebook() for name in FIELDS}
        self.codes: dict[str, list[np.ndarray]] = {name: [] for name in FIELDS}
        self.row_lines = array("i")
        self.blank_lines = array("i", [0])
        self.sentence_ids: dict[int, str] = {}  # By line.

    def add(self, text: str) -> None:
        if "\r" in text:
            text = re.sub(r"\r*\n|\r", "\n", text)
        # Joined files keep their byte order marks.
        lines = text.removeprefix("\ufeff").replace("\n\ufeff", "\n").removesuffix("\n").split("\n")
        if is_damaged(text):
            raise file_error(self.path, DAMAGED, self.lines_read + 1 + [*map(is_damaged, lines)].index(True))
        # Nearly every line starts with a word's ID. Only the others are looked at one by one.
        is_row = [line[:1] in _DIGITS for line in lines]
        first = 0
        for index in np.flatnonzero(~np.array(is_row)).tolist():
            number, content = self.lines_read + 1 + index, lines[index].strip()
            if not content:
                self.blank_lines.append(number)
            elif content[0] != "#" or not self.columns.is_comment(lines[index]):
                is_row[index] = True
            elif match := _SENTENCE_ID.match(content):
                self.sentence_ids[number] = match[1]
            elif match := _COLUMNS.match(content):
                self._store(lines, is_row, first, index)
                self.columns, first = Columns(self.path, match[1].split(), number), index
        self._store(lines, is_row, first, len(lines))
        self.lines_read += len(lines)

    def _store(self, lines: list[str], is_row: list[bool], first: int, end: int) -> None:
        if rows := list(compress(lines[first:end], is_row[first:end])):
            numbers = list(compress(count(self.lines_read + 1 + first), is_row[first:end]))
            cells = self.columns.split(rows, numbers)
            self.row_lines.extend(numbers)
            if "ID" not in self.columns.names:
                cells["ID"] = [str(self._position(number)) for number in numbers]
            for name in FIELDS:
                self.codes[name].append(self.books[name].encode(cells[name]))

    def _position(self, line: int) -> int:
        """Among the rows since the last blank line, from 1."""
        blank = self.blank_lines[bisect(self.blank_lines, line) - 1]
        return bisect(self.row_lines, line) - bisect(self.row_lines, blank)

    def to_treebank(self) -> Treebank:
        if not self.row_lines:
            raise file_error(self.path, "there are no sentences in this file")
        lines = np.frombuffer(self.row_lines, dtype=np.intc)
        ids, forms = self._column("ID"), self._column("FORM")
        is_word, is_range = ids.test(_NUMBER.fullmatch), ids.test(_RANGE.fullmatch)
        is_known = is_word | is_range | ids.test(_EMPTY_NODE.fullmatch)
        self._check(~is_known, lines, ids, "ID is like 3, 3-4 or 3.1, but here it is {!r}")
        self._check(~forms.test(bool), lines, ids, "word {} has an empty FORM")
        if not is_word.any():
            raise file_error(self.path, "there are no words in this file")

        ranges, range_forms = ids.take(is_range), forms.take(is_range)
        ids, forms = ids.take(is_word), forms.take(is_word)
        words = {name: self._column(name).take(is_word) for name in list(self.codes)}
        range_lines, lines = lines[is_range], lines[is_word]
        self._check(~words["DEPREL"].test(bool), lines, ids, "word {} has an empty DEPREL")
        sentences, positions = self._sentences(ids, lines)
        return Treebank(
            source=str(self.path),
            unit="line",
            places=lines,
            sentences=sentences,
            forms=forms,
            heads=self._heads(words["HEAD"], lines, sentences, positions),
            labels=words["DEPREL"],
            lemmas=words["LEMMA"],
            upos=words["UPOS"],
            xpos=words["XPOS"],
            features=words["FEATS"],
            multiwords=Multiwords(*self._spans(ranges, range_lines, lines, positions), range_forms),
            sentence_ids=self._ids_by_sentence(lines, sentences),
        )

    def _column(self, name: str) -> Column:
        column = Column(np.concatenate(self.codes.pop(name)), list(self.books.pop(name)))
        if not column.has_spaces:
            return column
        return column.map((lambda form: form.strip() or form) if name == "FORM" else str.strip)

    def _sentences(self, ids: Column, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each word's sentence, and its position there, from 1."""
        is_first = np.zeros(len(lines), dtype=bool)
        after_blanks = np.searchsorted(lines, self.blank_lines)
        is_first[after_blanks[after_blanks < len(lines)]] = True
        sentences = np.cumsum(is_first, dtype=np.int32) - 1
        starts = np.flatnonzero(is_first).astype(np.int32)
        positions = np.arange(1, len(lines) + 1, dtype=np.int32) - starts[sentences]
        if (bad := first_true(ids.numbers(_number) != positions)) is not None:
            hint = ": a blank line must end each sentence" if ids[bad] == "1" else ""
            raise file_error(self.path, f"expected ID {positions[bad]}, not {ids[bad]}{hint}", lines[bad])
        return sentences, positions

    def _heads(
        self, column: Column, lines: np.ndarray, sentences: np.ndarray, positions: np.ndarray
    ) -> np.ndarray:
        heads = column.numbers(_number)
        self._check(heads < 0, lines, column, "HEAD is a word's ID or 0, but here it is {!r}")
        self._check(
            heads > np.bincount(sentences).astype(np.int32)[sentences],
            lines,
            column,
            "HEAD {} is outside the sentence",
        )
        return np.where(heads == 0, ROOT, np.arange(len(heads), dtype=np.int32) - positions + heads)

    def _spans(
        self, ranges: Column, range_lines: np.ndarray, lines: np.ndarray, positions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The words of each multiword token, as indices from and up to."""
        first = ranges.numbers(lambda text: _number(text.partition("-")[0]))
        last = ranges.numbers(lambda text: _number(text.partition("-")[2]))
        starts = np.searchsorted(lines, range_lines)
        ends = starts + last - first + 1
        fits = (first <= last) & (ends <= len(lines))
        fits &= (positions.take(starts, mode="clip") == first) & (
            positions.take(ends - 1, mode="clip") == last
        )
        fits[1:] &= starts[1:] >= ends[:-1]
        self._check(~fits, range_lines, ranges, "the multiword token {} is not followed by its own words")
        return starts, ends

    def _ids_by_sentence(self, lines: np.ndarray, sentences: np.ndarray) -> dict[int, str]:
        next_words = np.searchsorted(lines, list(self.sentence_ids))
        owners = sentences[next_words[next_words < len(lines)]].tolist()
        return dict(zip(owners, self.sentence_ids.values(), strict=False))

    def _check(self, wrong: np.ndarray, lines: np.ndarray, values: Column, cause: str) -> None:
        if (bad := first_true(wrong)) is not None:
            raise file_error(self.path, cause.format(values[bad][:40]), lines[bad])


def _number(text: str) -> int:
    return int(text) if _NUMBER.fullmatch(text) else -1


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
            if (times := self.names.count(name)) > 1 or (name in _NEEDED and not times):
                cause = f"global.columns has {times or 'no'} {name} columns, and scoring needs one"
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
        if set(map(str.count, rows, repeat("\t"))) != {tabs}:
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
