"""CoNLL-U with GUM's relations: `PDTB=Type:Sense:connective:connTokens:arg1Tokens:arg2Tokens` in MISC."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..document import Document
from ..errors import DiscourseError, file_error
from ..records import Record, in_text_order
from ..senses import tidy
from .lines import located, numbered_lines, whole_number
from .tokens import offsets_of, parse_ranges


def read(path: Path) -> Iterator[Document]:
    builder = _Builder(path, path.stem)
    for number, line in numbered_lines(path):
        if line.startswith("# newdoc"):
            if builder.tokens:
                yield builder.finish()
            builder = _Builder(path, line.partition("=")[2].strip() or path.stem)
        elif line.startswith("#"):
            key, _, value = line[1:].partition("=")
            builder.new_paragraph |= key.split()[:1] == ["newpar"]
            if key.strip() == "meta::genre":
                builder.meta["genre"] = value.strip()
        elif line.strip():
            with located(path, number):
                builder.add(line.split("\t"), number)
    yield builder.finish()


@dataclass
class _Builder:
    path: Path
    id: str
    meta: dict = field(default_factory=dict)
    pieces: list[str] = field(default_factory=list)
    tokens: list[tuple[int, int]] = field(default_factory=list)
    sentence_starts: list[int] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    deps: list[str] = field(default_factory=list)
    units: list[int] = field(default_factory=list)
    relations: list[tuple[int, str]] = field(default_factory=list)
    gap: str = ""
    new_paragraph: bool = False
    glued_until: int = 0
    glued_gap: str = ""

    def add(self, columns: list[str], line: int) -> None:
        if len(columns) != 10:
            raise DiscourseError(f"a token line has 10 columns separated by tabs: found {len(columns)}")
        misc = dict(item.partition("=")[::2] for item in columns[9].split("|"))
        gap = "" if misc.get("SpaceAfter") == "No" else " "
        if "." in columns[0]:
            return
        if "-" in columns[0]:
            self.glued_until, self.glued_gap = whole_number(columns[0].partition("-")[2], "ID"), gap
            return
        number = whole_number(columns[0], "ID")
        if number == 1:
            self.sentence_starts.append(len(self.tokens))
            if self.new_paragraph and self.tokens:
                self.gap = "\n\n"
            self.new_paragraph = False
        start = (self.tokens[-1][1] if self.tokens else 0) + len(self.gap)
        head = whole_number(columns[6], "HEAD")
        self.heads.append(self.sentence_starts[-1] + head - 1 if head else len(self.tokens))
        self.pieces += [self.gap, columns[1]]
        self.tokens.append((start, start + len(columns[1])))
        self.tags.append(columns[4])
        self.deps.append(columns[7])
        self.gap = gap
        if self.glued_until:
            last = number == self.glued_until
            self.gap, self.glued_until = (self.glued_gap, 0) if last else ("", self.glued_until)
        if "Discourse" in misc:
            self.units.append(start)
        if "PDTB" in misc:
            self.relations += [(line, item) for item in misc["PDTB"].split(";")]

    def finish(self) -> Document:
        records = []
        for line, item in self.relations:
            fields = item.split(":")
            if len(fields) != 6:
                raise file_error(self.path, f"a PDTB relation has 6 fields: got {item!r}", line)
            kind, sense, word, *parts = fields
            with located(self.path, line):
                conn, arg1, arg2 = (offsets_of(parse_ranges(p, len(self.tokens)), self.tokens) for p in parts)
            implicit = word if kind == "Implicit" and word != "_" else None
            records.append(Record(kind, (tidy(sense),), conn, arg1, arg2, None, implicit))
        return Document(
            self.id,
            "".join(self.pieces),
            merged(records),
            self.meta,
            self.tokens,
            self.sentence_starts,
            self.tags,
            self.heads,
            self.deps,
            unit_starts=self.units or None,
        )


def merged(records: Iterable[Record]) -> list[Record]:
    """Relations in text order, without NoRel, and with one listed once for each sense made one."""
    found: dict[tuple[object, ...], Record] = {}
    for record in records:
        if record.type != "NoRel":
            key = (record.type, record.connective, record.arg1, record.arg2)
            first = found.setdefault(key, record)
            found[key] = replace(first, senses=tuple(dict.fromkeys(first.senses + record.senses)))
    return in_text_order(found.values())
