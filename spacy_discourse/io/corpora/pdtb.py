"""PDTB-2 and PDTB-3 pipe files, a relation a line with offsets into a raw text; and PDTB-2 as a table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ...core.records import PARTS, Offsets, Record
from ...core.relation_types import EXPLICIT, IMPLICIT, SENSELESS_TYPES
from ..tables import read_csv
from .context import Context, Omissions, open_output, whole_number
from .raw import Claim, count_misfits, file_name, misfits, read_counted, write_raw
from .relations import KNOWN_TYPES, distinct, listed, named_connective, tidy_offsets

PIPE_LINE = rf"({'|'.join(KNOWN_TYPES.values())})(\|[^|]*){{20}}"
WSJ_ID = re.compile(r"wsj_(\d\d)(\d\d)")


@dataclass(frozen=True)
class Columns:
    """Where a release keeps each field. Triples are for the connective, Arg1 and Arg2."""

    width: int
    spans: tuple[int, int, int]
    senses: tuple[int, int, int, int]
    implicit_connective: int
    explicit_connective: int
    # What a Record has no place for.
    attribution: tuple[int, ...]
    supplements: tuple[int, int]
    second_connective: int
    words: tuple[int, int, int] | None = None


PDTB2 = Columns(
    48, (3, 22, 32), (11, 12, 13, 14), 9, 8, (*range(15, 20), *range(25, 30), *range(35, 40)), (42, 45), 10,
    words=(5, 24, 34),
)  # fmt: skip
PDTB3 = Columns(
    34, (1, 14, 20), (8, 9, 11, 12), 7, 7, (*range(2, 7), *range(15, 20), *range(21, 26)), (13, 26), 10
)
# Early versions of the PDTB Annotator end before this column, which holds the adjudicator's verdict.
_VERDICT = 27
_NO_ATTRIBUTION = {"", "Wr", "Comm", "Inh", "Null"}
SKIPPED = "line(s) skipped"


class Line(NamedTuple):
    """A relation in the file's own offsets, with the words of each part where the file gives them."""

    number: int
    record: Record
    words: Sequence[str]


def read(path: Path, context: Context) -> Iterator[Document]:
    """The one document of a pipe file."""
    raw = None
    with context.flaws.skipping("document(s) without a raw text, skipped", path):
        if (raw := find_raw(path, context.texts)) is None:
            place = "beside it or in a raw/ folder: name its folder with --texts"
            place = f"in {context.texts}" if context.texts else place
            raise file_error(path, f"its raw text, {_name(path)}, is not {place}")
    if raw is None:
        return
    lines = []
    for number, line in context.lines(path):
        if line.strip("| \t"):
            with context.flaws.skipping(SKIPPED, path, number):
                columns, layout = _split(line, path, number, context)
                if layout is PDTB3 and columns[_VERDICT].strip().lower() == "rejected":
                    context.notes.add("line(s) marked Rejected, left out")
                else:
                    lines.append(parse_line(number, columns, layout, context))
    yield placed_in(raw, unquote(_name(path).strip().removesuffix(".txt")), lines, path, context)


def _split(line: str, path: Path, number: int, context: Context) -> tuple[list[str], Columns]:
    """A line of another width is read if its arguments are in their places."""
    columns = line.split("|")
    width, columns = len(columns), columns + [""] * PDTB2.width
    is_pdtb2 = columns[1].isdigit() or (width >= PDTB2.width and ".." not in columns[PDTB3.spans[1]])
    layout = PDTB2 if is_pdtb2 else PDTB3
    widths = (layout.width,) if is_pdtb2 else (layout.width, _VERDICT, _VERDICT + 1)
    if (width < layout.width and width not in widths) or "".join(columns[layout.width :]).strip():
        cause = f"a pipe line has 34 columns in PDTB-3 and 48 in PDTB-2, but this one has {width}"
        if not all(".." in columns[column] for column in layout.spans[1:]):
            raise DiscourseError(cause)
        context.flaws.add("line(s) of another width, read from the left", path, cause, number)
    return columns, layout


def parse_line(number: int, columns: list[str], layout: Columns, context: Context) -> Line:
    parts = [_parse_spans(columns[column]) for column in layout.spans]
    if not any(parts) and columns[0].strip().lower() not in KNOWN_TYPES:
        raise DiscourseError(f"this is no relation: it has no spans, and the type {columns[0]!r:.40}")
    word = columns[layout.implicit_connective]
    record = listed(columns[0], [columns[c] for c in layout.senses], parts, "" if word == "NONE" else word)
    is_attributed = any(columns[column].strip() not in _NO_ATTRIBUTION for column in layout.attribution)
    context.notes.add("attribution(s), not read", is_attributed)
    context.notes.add("supplement(s), not read", sum(".." in columns[c] for c in layout.supplements))
    context.notes.add(
        "second implicit connective(s), not read", bool(columns[layout.second_connective].strip())
    )
    return Line(number, record, [columns[column] for column in layout.words] if layout.words else [""] * 3)


def claims_of(line: Line) -> list[Claim]:
    parts = zip(PARTS, line.words, strict=True)
    return [
        Claim(line.number, getattr(line.record, name), words, line.record.connective) for name, words in parts
    ]


def placed_in(raw: Path, id: str, lines: list[Line], path: Path, context: Context) -> Document:
    counting = read_counted(raw, [claim for line in lines for claim in claims_of(line)], path, context)
    length, records = len(counting.text), []
    for number, record, _ in lines:
        with context.flaws.skipping("line(s) that point outside their text, skipped", path, number):
            record = record.mapped(counting.placed)
            for start, end in (span for name in PARTS for span in getattr(record, name) if span[1] > length):
                cause = f"a span ends at character {end}, but {raw} has only {length}"
                if end - length >= length - start:
                    raise DiscourseError(cause)
                context.flaws.add("span(s) cut at the end of their text", path, cause, number)
            records.append(record.mapped(lambda part: tuple((a, min(b, length)) for a, b in part)))
    return Document(id, counting.text, distinct(records))


def find_raw(path: Path, texts: Path | None = None) -> Path | None:
    """The raw text of a pipe file: `gold/00/NAME` has it at `raw/00/NAME`, and `NAME.pipe` beside it."""
    if texts is not None and texts.is_file():
        return texts
    path, name = path.absolute(), _name(path)
    section = wsj[1] if (wsj := WSJ_ID.match(name)) else path.parent.name
    roots = [texts] if texts else [folder / raw for folder in path.parents[:4] for raw in ("raw", "Raw")]
    folders = [root / inner for root in roots for inner in (section, f"wsj/{section}", "")]
    if texts is None and path.suffix == ".pipe":
        folders.insert(0, path.parent)
    candidates = (folder / f"{name}{suffix}" for folder in folders for suffix in ("", ".txt"))
    return next((raw for raw in candidates if raw.is_file() and raw != path), None)


def _name(path: Path) -> str:
    return path.name.removesuffix(".pipe")


def _parse_spans(spans: str) -> Offsets:
    pairs = (span.split("..") for span in spans.split(";") if span.strip())
    return tidy_offsets([[whole_number(edge.strip(), "an offset") for edge in pair] for pair in pairs])


def write(documents: Iterable[Document], folder: Path, omissions: Omissions, layout: Columns) -> None:
    """`gold/00/ID` and `raw/00/ID`. A Wall Street Journal id goes into its own section instead."""
    (folder / "gold").mkdir(parents=True)
    for document in documents:
        wsj = WSJ_ID.fullmatch(document.id)
        # A reader takes these suffixes off, so an id that ends in one has its dot escaped.
        name = re.sub(r"\.(?=txt\Z|pipe\Z)", "%2E", file_name(document.id))
        section, suffix = wsj[1] if wsj else "00", ".pipe" if layout is PDTB2 else ""
        write_raw(document.text, folder / "raw" / section / name)
        with open_output(folder / "gold" / section / f"{name}{suffix}") as out:
            for record in document.relations:
                out.writelines(_lines(record, document, layout, omissions))


def _lines(record: Record, document: Document, layout: Columns, omissions: Omissions) -> Iterator[str]:
    """One line, or more for a relation that has more senses than a line has room for."""
    columns = _columns(record, document, layout)
    senses = () if record.type in SENSELESS_TYPES and record.senses == (record.type,) else record.senses
    for first in range(0, len(senses) or 1, len(layout.senses)):
        filled = columns | dict(zip(layout.senses, senses[first:], strict=False))
        yield "|".join(omissions.fit(filled.get(column, ""), "|") for column in range(layout.width)) + "\n"


def _columns(record: Record, document: Document, layout: Columns) -> dict[int, str]:
    parts = [getattr(record, name) for name in PARTS]
    columns = {0: record.type}
    for column, offsets in zip(layout.spans, parts, strict=True):
        columns[column] = ";".join(f"{start}..{end}" for start, end in offsets)
    for column, offsets in zip(layout.words or (), parts, strict=False):
        columns[column] = _one_line(" ".join(document.text[start:end] for start, end in offsets))
    if record.type == IMPLICIT:
        columns[layout.implicit_connective] = named_connective(record, document.text)
    elif record.type == EXPLICIT:
        columns[layout.explicit_connective] = _one_line(named_connective(record, document.text).lower())
    position = str(record.position()[0])
    if layout is PDTB3:
        columns[31] = columns[layout.spans[0]] or position
    else:
        wsj = WSJ_ID.fullmatch(document.id)
        columns |= {1: wsj[1] if wsj else "00", 2: wsj[2] if wsj else "", 6: "" if parts[0] else position}
    return columns


def _one_line(words: str) -> str:
    return " ".join(words.replace("|", " ").split())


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


def read_table(path: Path, context: Context) -> Iterator[Document]:
    """As github.com/cgpotts/pdtb2 has it: the pipe files' fields under a header."""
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
    known = {name.lower(): name for name in (*_NAMES.values(), *_REQUIRED, "FullRawText")}
    lines = (f"{line}\n" for _, line in context.lines(path))
    sheet = read_csv(lines, str(path), lambda names: "arg1_spanlist" in map(str.lower, names), "csv")
    header = [known.get(name.lower(), name) for name in sheet.names]
    if missing := [name for name in _REQUIRED if name not in header]:
        raise file_error(path, f"the header lacks {', '.join(missing)}", sheet.header_line or 1)
    for number, row in sheet.rows:
        if isinstance(row, str):
            raise file_error(path, row, number)
        if any(row) and row != sheet.names:
            yield number, header, row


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
