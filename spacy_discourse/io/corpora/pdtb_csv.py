"""PDTB-2 as one table, as github.com/cgpotts/pdtb2 has it: the pipe files' fields under a header."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ...core.records import PARTS
from .context import Context
from .lines import whole_number
from .pdtb import PDTB2, SKIPPED, Line, claims_of, find_raw, parse_line, placed_in
from .raw import count_misfits, misfits
from .relations import distinct

_ATTRIBUTION = ("Source", "Type", "Polarity", "Determinacy", "SpanList")
# The table's name for each column of a pipe line that is read or counted.
_NAMES = {
    0: "Relation",
    **{3: "Connective_SpanList", 5: "Connective_RawText", 9: "Conn1", 10: "Conn2"},
    **{11: "ConnHeadSemClass1", 12: "ConnHeadSemClass2", 13: "Conn2SemClass1", 14: "Conn2SemClass2"},
    **{22: "Arg1_SpanList", 24: "Arg1_RawText", 32: "Arg2_SpanList", 34: "Arg2_RawText"},
    **{42: "Sup1_SpanList", 45: "Sup2_SpanList"},
    **dict(
        zip(
            PDTB2.attribution,
            (f"{part}Attribution_{name}" for part in ("", "Arg1_", "Arg2_") for name in _ATTRIBUTION),
            strict=True,
        )
    ),
}
_REQUIRED = ("Relation", "Section", "FileNumber", "Arg1_SpanList", "Arg2_SpanList")
_LONGEST_TEXT = 1_000_000


def read(path: Path, context: Context) -> Iterator[Document]:
    found: defaultdict[str, list[tuple[Line, str]]] = defaultdict(list)
    for number, header, row in _rows(path, context):
        with context.flaws.skipping(SKIPPED, path, number):
            if len(row) < len(header) or any(row[len(header) :]):
                raise DiscourseError(f"expected {len(header)} columns, but found {len(row)}")
            cells = dict(zip(header, row, strict=False))
            section, file = (whole_number(cells[name].strip(), name) for name in ("Section", "FileNumber"))
            columns = [cells.get(_NAMES[n], "") if n in _NAMES else "" for n in range(PDTB2.width)]
            line = parse_line(number, columns, PDTB2, context)
            if context.texts is None and _end(line) > _LONGEST_TEXT:
                raise DiscourseError(f"a span ends at character {_end(line):,}, past any text of the corpus")
            found[f"wsj_{section:02}{file:02}"].append((line, cells.get("FullRawText", "")))
    for id, own in found.items():
        lines = [line for line, _ in own]
        if context.texts is None:
            text = _rebuilt(own, context)
            count_misfits(misfits(text, (c for line in lines for c in claims_of(line))), id, path, context)
            yield Document(id, text, distinct(line.record for line in lines))
            continue
        raw = None
        with context.flaws.skipping("document(s) without a raw text, skipped", path, lines[0].number):
            if (raw := find_raw(path.with_name(id), context.texts)) is None:
                raise DiscourseError(f"its raw text, {id}, is not in {context.texts}")
        if raw is not None:
            yield placed_in(raw, id, lines, path, context)


def _rows(path: Path, context: Context) -> Iterator[tuple[int, list[str], list[str]]]:
    lines = [f"{line}\n" for _, line in context.lines(path)]
    first = next((line for line in lines if line.strip()), "")
    reader = csv.reader(lines, delimiter=max(",;\t", key=first.count), skipinitialspace=True)
    known, header = {name.lower(): name for name in (*_NAMES.values(), *_REQUIRED, "FullRawText")}, None
    try:
        for row in filter(any, reader):
            if header is None:
                header = [known.get(name.strip().lower(), name) for name in row]
                if missing := [name for name in _REQUIRED if name not in header]:
                    raise file_error(path, f"the header lacks {', '.join(missing)}", reader.line_num)
            elif row != header:
                yield reader.line_num, header, row
    except csv.Error as error:
        raise file_error(path, f"this is not valid CSV ({error})", reader.line_num) from error


def _end(line: Line) -> int:
    return max((end for name in PARTS for _, end in getattr(line.record, name)), default=0)


def _rebuilt(rows: list[tuple[Line, str]], context: Context) -> str:
    """A stand-in for the raw text: each row's FullRawText where its parts place it, or else its parts."""
    characters = [" "] * max(_end(line) for line, _ in rows)
    is_whole = True

    def paste(start: int, piece: str) -> None:
        characters.extend(" " * (start - len(characters)))
        characters[start : start + len(piece)] = piece

    for line, full in rows:
        claims = [claim for claim in claims_of(line) if claim.offsets]
        starts = [0, *(c.offsets[0][0] - full.find(c.words) for c in claims if c.words and c.words in full)]
        start = next((at for at in starts if at >= 0 and not misfits(" " * at + full, claims)), None)
        is_whole &= start == 0
        if start is not None:
            paste(start, full)
            continue
        for claim in claims:
            read = 0
            for first, end in claim.offsets:  # The words of several spans are joined by a space.
                paste(first, claim.words[read : read + end - first])
                read += end - first + 1
    context.notes.add(
        "text(s) rebuilt from their relations, with gaps: name the raw texts with --texts", not is_whole
    )
    return "".join(characters)
