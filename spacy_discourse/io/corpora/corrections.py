"""Our own CSV after someone has corrected it in a spreadsheet. The texts come from what was parsed."""

import csv
import difflib
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ...core.records import PARTS, Offsets, Record, part_text
from ...core.relation_types import SENSELESS_TYPES
from ...core.roles import ROLES
from ...core.senses import CONLL16_SENSES, at_level
from ...lang.lexicon import SENSES
from .context import Context
from .originals import Originals
from .relations import KNOWN_TYPES, distinct, tidy_offsets, tidy_type
from .retyped import Text, nearest, readings, says

Row = Mapping[str, str]

_HEADER = re.compile(r'^(?=.*\bid\b)(?=.*\bsense\b)(?=.*\barg2\b).*?\barg1"? *([,;\t|])', re.I | re.M)
_SENSES = (
    *SENSES.values(),
    *CONLL16_SENSES,
    *SENSELESS_TYPES,
    *(f"Expansion.Exception.Arg{n}-as-except" for n in (1, 2)),
)
# In any case, cut to any level, or as their last level alone.
_SPELLINGS = {
    at_level(sense, level).lower(): at_level(sense, level) for sense in _SENSES for level in (1, 2, 3)
} | {last.lower(): sense for last, sense in SENSES.items()}
_SIGNALLED = ("Explicit", "AltLex", "AltLexC")


def has_header(head: str) -> bool:
    return bool(_HEADER.search(head))


def read(path: Path, context: Context) -> Iterator[Document]:
    rows = list(_rows(path, context))
    documents = Originals(path, context, {reading for _, row in rows for reading in readings(row["id"])})
    found: defaultdict[str, list[Record]] = defaultdict(list)
    texts: dict[str, Text] = {}
    senses = [sense for _, row in rows for sense in _listed_senses(row)]
    # In a sheet of another inventory, "Result" is no short form of PDTB's.
    is_pdtb = 2 * sum(bool(_nearest_label(sense, tuple(_SPELLINGS))) for sense in senses) >= len(senses)
    spellings, errors = _SPELLINGS if is_pdtb else {}, []
    for number, row in rows:
        try:
            document = documents.named(row["id"])
            record = _record(row, texts.setdefault(document.id, Text(document.text)), spellings)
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


def _rows(path: Path, context: Context) -> Iterator[tuple[int, Row]]:
    """Each row that is not empty, with the number that a spreadsheet shows beside it."""
    text = context.text(path)
    if not (match := _HEADER.search(text)):
        raise file_error(path, "no row names the columns id, sense, arg1 and arg2")
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    header: list[str] = []
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=match[1], skipinitialspace=True)
    try:
        for number, cells in enumerate(rows, 0 if text.lower().startswith("sep=") else 1):
            names = [cell.strip().lstrip("\ufeff").lower() for cell in cells]
            if {"id", "sense", "arg1", "arg2"} <= set(names):
                header = names
                if twice := [name for name in ("id", "type", "sense", *PARTS) if names.count(name) > 1]:
                    raise DiscourseError(f"{path}, row {number}: there are two columns named {twice[0]}")
            elif header and any(names):
                yield (
                    number,
                    defaultdict(str, zip(header, map(str.strip, cells + [""] * len(header)), strict=False)),
                )
    except csv.Error as error:
        raise file_error(path, f"this is not valid CSV ({error})", rows.line_num) from error
    if not header:
        raise file_error(path, "no row names the columns id, sense, arg1 and arg2")


def _record(row: Row, text: Text, spellings: Mapping[str, str]) -> Record:
    before = {name: _offsets(row[f"{name}_spans"], f"{name}_spans") for name in PARTS}
    parts = _parts(row, text, before)
    if parts == before:  # Otherwise a role's cell is just out of date.
        arguments = [part_text(text.text, parts[name]) for name in PARTS[1:]]
        for role in ROLES:
            if row[role] and not any(says(row[role], words) for words in arguments):
                raise DiscourseError(f"{role} only repeats an argument: retype arg1 or arg2, or clear {role}")
    senses = tuple(dict.fromkeys(_checked(sense, spellings, "sense") for sense in _listed_senses(row)))
    kind = _checked(row["type"], KNOWN_TYPES, "type")
    kind = _type(kind, senses, bool(parts["connective"]), bool(before["connective"]))
    senses = (kind,) if kind in SENSELESS_TYPES else senses
    implicit = readings(row["implicit_connective"])[0] or None
    return Record(
        kind, senses, parts["connective"], parts["arg1"], parts["arg2"], _score(row["score"]), implicit
    )


def _parts(row: Row, text: Text, before: Mapping[str, Offsets]) -> dict[str, Offsets]:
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
    if "NoRel" in (kind, sense):
        return "NoRel"
    if sense in SENSELESS_TYPES and not has_connective:
        return sense
    if not kind or (kind in SENSELESS_TYPES and kind != sense):
        return "Explicit" if has_connective else "Implicit"
    if kind in _SIGNALLED and had_connective and not has_connective:
        raise DiscourseError(
            f"an {kind} relation needs a connective: type it, or change the type to Implicit"
        )
    if kind == "Implicit" and has_connective and not had_connective:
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
