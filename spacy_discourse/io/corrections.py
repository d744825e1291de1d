"""Our own sheet after someone has corrected it. The texts come from what was parsed."""

import difflib
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from ..core.document import Document
from ..core.errors import DiscourseError, file_error
from ..core.records import PARTS, Offsets, Record, part_text
from ..core.relation_types import ALTLEXC, ATTRIBUTION, EXPLICIT, IMPLICIT, NOREL, SENSELESS_TYPES, TYPES
from ..core.senses import CONLL16_SENSES, argument_roles, at_level
from ..lang.lexicon import SENSES
from .corpora.context import Context
from .corpora.relations import KNOWN_TYPES, distinct, tidy_offsets, tidy_type
from .files import open_input, suffix_of
from .inputs import DocumentStream, find_sources
from .tables import EXCEL_CHARACTERS, WORKBOOK_SUFFIXES, Sheet, read_csv, read_workbook
from .texts.source import InputOptions

Row = Mapping[str, str]

_REQUIRED = ("id", "sense", "arg1", "arg2")
_SENSES = (
    *SENSES.values(),
    *CONLL16_SENSES,
    *SENSELESS_TYPES,
    *(f"{ATTRIBUTION}.{polarity}" for polarity in ("Positive", "Negative")),
    *(f"Expansion.Exception.Arg{n}-as-except" for n in (1, 2)),
)
# In any case, cut to any level, or as their last level alone.
_SPELLINGS = {
    at_level(sense, level).lower(): at_level(sense, level) for sense in _SENSES for level in (1, 2, 3)
} | {last.lower(): sense for last, sense in SENSES.items()}
_SIGNALLED = (*(name for name, kind in TYPES.items() if kind.has_signal), ALTLEXC)
# What a spreadsheet makes of an id that looks like a date or a long number.
_RESPELT_ID = re.compile(r"[\d.,]+E\+\d+|\d+[-/.].*\d|\d+-\w{3}|\w{3}-\d+", re.IGNORECASE)


def is_sheet(path: Path, context: Context) -> bool:
    """Whether the file is a table with some of our columns. Reading it tells which are missing."""
    return suffix_of(path) in WORKBOOK_SUFFIXES or bool(_sheet(path, context).header_line)


def text_files(path: Path, context: Context) -> list[Path]:
    """Where the texts are: `context.texts`, or else the files beside the sheet, named like it or an id."""
    if context.texts:
        return [context.texts]
    stems = {path.stem, *(reading for _, row in _rows(path, context) for reading in readings(row["id"]))}
    beside = (file for file in sorted(path.parent.iterdir()) if file.stem in stems and file.is_file())
    return [file for file in beside if not path.samefile(file)]


def read(path: Path, context: Context) -> Iterator[Document]:
    """Each text, with its rows' relations. All bad rows are named in one error."""
    rows = list(_rows(path, context))
    documents = Originals(path, context)
    found: defaultdict[str, list[Record]] = defaultdict(list)
    texts: dict[str, Text] = {}
    senses = [sense for _, row in rows for sense in _listed_senses(row)]
    # In a sheet of another inventory, "Result" is no short form of PDTB's.
    is_pdtb = 2 * sum(bool(_nearest_label(sense, tuple(_SPELLINGS))) for sense in senses) >= len(senses)
    spellings, errors = _SPELLINGS if is_pdtb else {}, []
    for number, row in rows:
        try:
            document = documents.named(row)
            record = _record(row, texts.setdefault(document.id, Text(document.text)), spellings)
            record = documents.stored(document, record) or record
            found[document.id].append(record)
            is_retyped = tidy_type(row["type"]) not in ("", record.type)
            context.notes.add("type(s) changed to fit the sense in their row", is_retyped)
        except DiscourseError as error:
            errors.append(f"{path}, row {number}: {error}")
    if errors:  # All at once, since each fix means a trip to the spreadsheet.
        more = [f"and {len(errors) - 10:,} more"] if len(errors) > 10 else []
        raise DiscourseError("\n".join(errors[:10] + more))
    for document in documents.all:
        if document.id in found or context.texts:
            context.notes.add("text(s) without a row, read as having no relations", document.id not in found)
            yield replace(document, relations=distinct(found.get(document.id, ())))


def _sheet(path: Path, context: Context) -> Sheet:
    def is_header(names: list[str]) -> bool:
        return len({name.lower() for name in names} & set(_REQUIRED)) > 2

    if suffix_of(path) not in WORKBOOK_SUFFIXES:
        return read_csv(io.StringIO(context.text(path), newline=""), str(path), is_header, "csv")
    with open_input(path) as stream:
        sheets = [sheet for sheet in read_workbook(stream.read(), str(path), is_header) if sheet.header_line]
    if len(sheets) != 1:
        cause = f"{len(sheets)} of its sheets have the columns {', '.join(_REQUIRED)}, and just one should"
        raise file_error(path, cause)
    return sheets[0]


def _rows(path: Path, context: Context) -> Iterator[tuple[int, Row]]:
    """Each row that is not empty, with the number that a spreadsheet shows beside it."""
    sheet = _sheet(path, context)
    header = [name.lower() for name in sheet.names]
    if missing := [name for name in _REQUIRED if name not in header]:
        raise file_error(path, f"the sheet has no column {missing[0]}: it needs {', '.join(_REQUIRED)}")
    if twice := [name for name in ("id", "type", "sense", *PARTS) if header.count(name) > 1]:
        raise DiscourseError(f"{path}, row {sheet.header_line}: there are two columns named {twice[0]}")
    for number, (line, cells) in enumerate(sheet.rows, sheet.header_line + 1):
        if isinstance(cells, str):
            raise file_error(path, cells, line)
        cells = [cell.strip().lstrip("\ufeff") for cell in cells]
        if any(cells) and not set(_REQUIRED) <= set(map(str.lower, cells)):
            yield number, defaultdict(str, zip(header, cells, strict=False))


def _record(row: Row, text: "Text", spellings: Mapping[str, str]) -> Record:
    before = _spans(row)
    parts = _parts(row, text, before)
    senses = tuple(dict.fromkeys(_checked(sense, spellings, "sense") for sense in _listed_senses(row)))
    kind = _checked(row["type"], KNOWN_TYPES, "type")
    kind = _type(kind, senses, bool(parts["connective"]), bool(before["connective"]))
    senses = (kind,) if kind in SENSELESS_TYPES else senses
    arguments = [part_text(text.text, parts[name]) for name in PARTS[1:]]
    own = dict(zip(argument_roles(next(iter(senses), kind)) or (), arguments, strict=False))
    # A user's own field may have a role's name, and then ours is `relation.NAME`.
    cells = {role: row.get(f"relation.{role}", row[role]) for role in own}
    for role, cell in cells.items():
        # After an argument was retyped, a role's cell is just out of date.
        if cell and parts == before and not any(says(cell, words) for words in arguments):
            raise DiscourseError(f"{role} only repeats an argument: retype arg1 or arg2, or clear {role}")
    # The score was given to the relation as it was, and the role cells still show which sense that had.
    is_as_parsed = parts == before and bool(own) and all(says(cells[role], own[role]) for role in own)
    score = _score(row["score"])
    implicit = readings(row["implicit_connective"])[0] or None
    return Record(
        kind,
        senses,
        parts["connective"],
        parts["arg1"],
        parts["arg2"],
        score if is_as_parsed else None,
        implicit,
    )


def _spans(row: Row) -> dict[str, Offsets]:
    return {name: _offsets(row[f"{name}_spans"], f"{name}_spans") for name in PARTS}


def _parts(row: Row, text: "Text", before: Mapping[str, Offsets]) -> dict[str, Offsets]:
    """A cell's words decide. Its spans stand while they hold those words, and else say where to look."""
    places = {}
    for name in PARTS:
        if not row[name] and name != "connective" and before[name]:
            raise DiscourseError(f"{name} is empty: type it, or delete the whole row")
        if row[name]:
            places[name] = [before[name]] if text.holds(row[name], before[name]) else text.places(row[name])
            if not places[name]:
                raise DiscourseError(f"{name} {row[name][:60]!r} is not in the text of {row['id']!r}")
    if not places:
        raise DiscourseError("the row has no connective and no arguments")
    parts: dict[str, Offsets] = dict.fromkeys(PARTS, ())
    for name in sorted(places, key=lambda name: len(places[name])):
        try:
            parts[name] = nearest(places[name], before[name], sum(parts.values(), ()))
        except DiscourseError as error:
            raise DiscourseError(f"{name} {row[name][:60]!r} {error}") from error
    return parts


def _offsets(cell: str, column: str) -> Offsets:
    spans = [re.fullmatch(r"\s*(\d{1,12})\.\.(\d{1,12})\s*", span) for span in cell.split(";") if span]
    if not all(spans):
        raise DiscourseError(f"{column} is like 0..12;20..31, or empty: got {cell[:40]!r}")
    return tidy_offsets([int(span[1]), int(span[2])] for span in spans if span)


def _listed_senses(row: Row) -> list[str]:
    cells = (readings(row[name])[0] for name in ("sense", "other_senses"))
    return list(filter(None, map(str.strip, ";".join(cells).split(";"))))


@cache
def _nearest_label(label: str, known: tuple[str, ...]) -> str | None:
    plain = unicodedata.normalize("NFKC", at_level(label, 3)).lower()
    return next(iter(difflib.get_close_matches(plain, known, 1, 0.9)), None)


def _checked(label: str, spellings: Mapping[str, str], what: str) -> str:
    """A label of the user's own stays, but a slip in one of PDTB's would train a label that nobody meant."""
    close = _nearest_label(label, tuple(spellings))
    if close and close != at_level(label, 3).lower():
        raise DiscourseError(f"there is no {what} {label!r}: is it {spellings[close]}?")
    return spellings.get(label.lower(), unicodedata.normalize("NFC", label))


def _type(kind: str, senses: tuple[str, ...], has_connective: bool, had_connective: bool) -> str:
    """EntRel and Hypophora are both a type and a sense. Where the two disagree, the sense decides."""
    sense = senses[0] if senses else kind
    if NOREL in (kind, sense):
        return NOREL
    if sense in SENSELESS_TYPES and not has_connective:
        return sense
    if at_level(sense, 1) == ATTRIBUTION:
        return ATTRIBUTION
    if not kind or (kind in SENSELESS_TYPES and kind != sense):
        return EXPLICIT if has_connective else IMPLICIT
    if kind in _SIGNALLED and had_connective and not has_connective:
        raise DiscourseError(
            f"a relation of the type {kind} needs a connective: type it, or change the type to Implicit"
        )
    if kind == IMPLICIT and has_connective and not had_connective:
        raise DiscourseError("an Implicit relation has no connective: change the type to Explicit or AltLex")
    return kind


def _score(cell: str) -> float | None:
    if not cell:
        return None
    try:
        score = float(cell.replace(",", ".").removesuffix("%")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        score = -1
    if not 0 <= score <= 1:
        raise DiscourseError(f"a score lies between 0 and 1, or is empty: got {cell[:40]!r}")
    return score


class Originals:
    """The texts, read as `parse` read them."""

    def __init__(self, path: Path, context: Context) -> None:
        self._place = str(context.texts or "the files beside this one")
        self._failures: list[DiscourseError] = []
        files = find_sources(list(map(str, text_files(path, context))), self._failures.append, path.samefile)
        stream = DocumentStream(files, InputOptions(), self._failures.append)
        # Where a text is there both as it came and parsed, the parsed one counts.
        unique: dict[tuple[str, str], Document] = {}
        for own in stream:
            if own.relations or (own.id, own.text) not in unique:
                unique[own.id, own.text] = Document(
                    own.id, own.text, own.relations, own.meta, headings=own.headings, locations=own.locations
                )
        self.all = list(unique.values())
        self._stored = {(own.id, _unscored(record)): record for own in self.all for record in own.relations}
        self._by_id: defaultdict[str | float | None, list[Document]] = defaultdict(list)
        for document in self.all:
            id = " ".join(document.id.split())
            self._by_id[id].append(document)
            self._by_id[_as_number(id)].append(document)

    def named(self, row: Row) -> Document:
        cell = row["id"]
        keys = [*readings(cell), _as_number(cell)]
        found = next((self._by_id[key] for key in keys if key is not None and key in self._by_id), [])
        if len(found) != 1 and _RESPELT_ID.fullmatch(cell):
            spans = _spans(row)
            dated = found or (own for own in self.all if any(map(str.isdigit, own.id)))
            found = [own for own in dated if any(Text(own.text).holds(row[n], spans[n]) for n in PARTS[1:])]
        if len(found) > 1:
            raise DiscourseError(f"{len(found)} texts in {self._place} have the id {cell!r}")
        if not found:
            failure = f" ({self._failures[0]})" if self._failures else ""
            raise DiscourseError(
                f"no text in {self._place} has the id {cell!r}{failure}: "
                "--texts takes what was parsed, or the JSONL that `parse` makes of it"
            )
        return found[0]

    def stored(self, document: Document, record: Record) -> Record | None:
        """If the text came with its relations: the row's as it was, or without a score if it has changed."""
        if not document.relations:
            return None
        return self._stored.get((document.id, _unscored(record)), _unscored(record))


def _unscored(record: Record) -> Record:
    return replace(record, score=None, probabilities=None)


def _as_number(id: str) -> float | None:
    """A spreadsheet makes 7 of the id 007, and 1,1 of 1.10."""
    return float(id.replace(",", ".")) if re.fullmatch(r"\d{1,15}([.,]\d+)?", id) else None


_PLAIN = dict.fromkeys('‘’‚‛“”„‟«»"`´', "'") | dict.fromkeys("‐‑‒–—―−", "-")


@cache
def _fold_character(character: str) -> str:
    if character.isspace() or unicodedata.category(character) in ("Cc", "Cf"):
        return ""
    return _PLAIN.get(character) or unicodedata.normalize("NFKD", character).casefold()


def fold(text: str) -> str:
    """The same for any case, spacing, quotes and dashes, and for "…" and "...": typing changes them all."""
    return "".join(map(_fold_character, text))


def readings(cell: str) -> list[str]:
    """A cell as it stands, and without the apostrophe that keeps a spreadsheet from running it."""
    return [cell[1:], cell] if re.match(r"'[=+\-@]", cell) else [cell]


def says(cell: str, words: str) -> bool:
    """Whether the cell still holds these words. A code page makes "?" of the letters that it lacks."""
    if any(fold(reading) == fold(words) for reading in readings(cell)):
        return True
    if len(cell) >= EXCEL_CHARACTERS - 1 and fold(words).startswith(fold(cell)):
        return True
    shown = re.escape("".join(readings(cell)[0].split()))
    return "?" in cell and bool(
        re.fullmatch(re.sub(r"(\\\?)+", r"[?\\x80-\\U0010ffff]+", shown), "".join(words.split()))
    )


class Text:
    def __init__(self, text: str) -> None:
        self.text = text

    def holds(self, cell: str, offsets: Offsets) -> bool:
        return (
            bool(offsets) and offsets[-1][1] <= len(self.text) and says(cell, part_text(self.text, offsets))
        )

    def places(self, cell: str) -> list[Offsets]:
        """Everywhere that the cell's words stand. "…" marks a gap, unless the text has it too."""
        for typed in map(fold, readings(cell)):
            for pieces in ([typed], [piece for piece in re.split(r"\.{3}(?!\.)", typed) if piece]):
                if typed and pieces and (found := self._places(pieces)):
                    return found
        return []

    def _places(self, pieces: list[str]) -> list[Offsets]:
        tightest = {}
        for first in self._find(pieces[0], 0):
            chain = [first]
            for piece in pieces[1:]:
                if following := next(self._find(piece, chain[-1][1]), None):
                    chain.append(following)
            if len(chain) < len(pieces):
                break
            tightest[chain[-1]] = tuple(map(self._in_text, chain))
        return list(tightest.values())

    def _find(self, piece: str, start: int) -> Iterator[tuple[int, int]]:
        folded, _ = self._folded
        while (start := folded.find(piece, start)) >= 0:
            if not any(map(self._cuts_word, self._in_text((start, start + len(piece))))):
                yield start, start + len(piece)
            start += 1

    def _in_text(self, place: tuple[int, int]) -> tuple[int, int]:
        _, origins = self._folded
        return origins[place[0]], origins[place[1] - 1] + 1

    def _cuts_word(self, at: int) -> bool:
        """Scripts without case may have no spaces either, so any place in them will do."""
        around = self.text[max(at - 1, 0) : at + 1]
        return len(around) == 2 and all(
            c.lower().islower() or c.isdigit() or unicodedata.combining(c) for c in around
        )

    @cached_property
    def _folded(self) -> tuple[str, list[int]]:
        pieces = list(map(_fold_character, self.text))
        return "".join(pieces), [origin for origin, piece in enumerate(pieces) for _ in piece]


def nearest(places: list[Offsets], before: Offsets, others: Offsets) -> Offsets:
    """The place that overlaps the part's former one, else that closest to the relation's other parts."""

    def gap(place: Offsets, anchors: Offsets) -> int:
        return min((max(a - end, start - b) for start, end in place for a, b in anchors), default=0)

    def rank(place: Offsets) -> tuple[bool, bool, int]:
        return gap(place, before) >= 0, gap(place, others) < 0, gap(place, others or before)

    best, *rest = sorted(places, key=rank)
    if rest and rank(rest[0]) == rank(best):
        raise DiscourseError(f"stands {len(places)} times in the text: type more of it, or give its spans")
    return best
