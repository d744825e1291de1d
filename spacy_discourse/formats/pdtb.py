"""PDTB-2 and PDTB-3 pipe files: a relation a line, with character offsets into a raw text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from ..document import Document
from ..errors import DiscourseError, file_error
from ..records import PARTS, Offsets, Record
from ..senses import SENSELESS_TYPES
from .lines import located, numbered_lines, open_output, split_columns, whole_number
from .losses import Losses
from .raw import Claim, file_name, read_raw, write_raw
from .relations import distinct, listed, named_connective, tidy_offsets

WSJ_ID = re.compile(r"wsj_(\d\d)(\d\d)")


@dataclass(frozen=True)
class Columns:
    """Where a release keeps each field. Triples are for the connective, Arg1 and Arg2."""

    width: int
    spans: tuple[int, int, int]
    senses: tuple[int, int, int, int]
    implicit_connective: int
    explicit_connective: int
    words: tuple[int, int, int] | None = None


PDTB2 = Columns(48, (3, 22, 32), (11, 12, 13, 14), 9, 8, words=(5, 24, 34))
PDTB3 = Columns(34, (1, 14, 20), (8, 9, 11, 12), 7, 7)
# The annotation tool's files lack PDTB-3's last seven columns.
_ANNOTATOR = Columns(27, PDTB3.spans, PDTB3.senses, 7, 7)


def read(path: Path, texts: Path | None = None) -> Iterator[Document]:
    records, claims, layout = [], [], None
    for number, line in numbered_lines(path):
        if not line.strip("| \t"):
            continue
        with located(path, number):
            layout = layout or _layout(line)
            columns = split_columns(line, "|", layout.width)
            parts = [_parse_spans(columns[column]) for column in layout.spans]
            senses = [columns[column] for column in layout.senses]
            records.append(listed(columns[0], senses, parts, columns[layout.implicit_connective]))
        words = [columns[column] for column in layout.words] if layout.words else [""] * len(parts)
        claims += [Claim(number, *claim) for claim in zip(parts, words, strict=True)]
    raw = find_raw(path, texts)
    if raw is None:
        place = f"in {texts}" if texts else "beside it or in a raw/ folder: name its folder with --texts"
        raise file_error(path, f"its raw text, {_name(path)}, is not {place}")
    yield Document(unquote(_name(path).removesuffix(".txt")), read_raw(raw, claims, path), distinct(records))


def find_raw(path: Path, texts: Path | None = None) -> Path | None:
    """The raw text of a pipe file: `gold/00/NAME` has it at `raw/00/NAME`, and `NAME.pipe` beside it."""
    if texts is not None and texts.is_file():
        return texts
    path, name = path.absolute(), _name(path)
    section = wsj[1] if (wsj := WSJ_ID.match(name)) else path.parent.name
    roots = [texts] if texts else [folder / "raw" for folder in path.parents[:4]]
    folders = [root / inner for root in roots for inner in (section, f"wsj/{section}", "")]
    if texts is None and path.suffix == ".pipe":
        folders.insert(0, path.parent)
    candidates = (folder / f"{name}{suffix}" for folder in folders for suffix in ("", ".txt"))
    return next((raw for raw in candidates if raw.is_file() and raw != path), None)


def _name(path: Path) -> str:
    return path.name.removesuffix(".pipe")


def _layout(line: str) -> Columns:
    width = line.count("|") + 1
    for layout in (PDTB2, PDTB3, _ANNOTATOR):
        if width == layout.width or (width == layout.width + 1 and line.rstrip().endswith("|")):
            return layout
    raise DiscourseError(f"a pipe line has 34 columns in PDTB-3 and 48 in PDTB-2, but this one has {width}")


def _parse_spans(spans: str) -> Offsets:
    pairs = (span.split("..") for span in spans.split(";") if span.strip())
    return tidy_offsets([whole_number(edge.strip(), "an offset") for edge in pair] for pair in pairs)


def write(documents: Iterable[Document], folder: Path, losses: Losses, layout: Columns) -> None:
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
                out.writelines(_lines(record, document, layout, losses))


def _lines(record: Record, document: Document, layout: Columns, losses: Losses) -> Iterator[str]:
    """One line, or more for a relation that has more senses than a line has room for."""
    columns = _columns(record, document, layout)
    senses = () if record.type in SENSELESS_TYPES and record.senses == (record.type,) else record.senses
    for first in range(0, len(senses) or 1, len(layout.senses)):
        filled = columns | dict(zip(layout.senses, senses[first:], strict=False))
        yield "|".join(losses.fit(filled.get(column, ""), "|") for column in range(layout.width)) + "\n"


def _columns(record: Record, document: Document, layout: Columns) -> dict[int, str]:
    parts = [getattr(record, name) for name in PARTS]
    columns = {0: record.type}
    for column, offsets in zip(layout.spans, parts, strict=True):
        columns[column] = ";".join(f"{start}..{end}" for start, end in offsets)
    for column, offsets in zip(layout.words or (), parts, strict=False):
        columns[column] = _one_line(" ".join(document.text[start:end] for start, end in offsets))
    if record.type == "Implicit":
        columns[layout.implicit_connective] = named_connective(record, document.text)
    elif record.type == "Explicit":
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
