"""From DISRPT's two units in text order to a connective, Arg1 and Arg2.

A `.rels` row says neither where the connective is nor, dependably, which unit is Arg2. Where the token
file has GUM's `PDTB=` items they settle both. Otherwise connective labels and the direction decide.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

from ..document import Document
from ..records import PARTS, Record
from .relations import distinct, listed
from .tokens import Tokens, indices_of, offsets_of

Unit = frozenset[int]
# How well a connective's place fits a relation, best first.
_OPENS_ARG2, _OPENS_ARG1, _INSIDE_ARG2, _INSIDE_ARG1 = range(4)


@dataclass(frozen=True)
class Row:
    type: str | None
    senses: tuple[str, ...]
    units: tuple[Unit, Unit]
    direction: str
    in_one_sentence: bool


def direction(sense: str, arg1_is_first: bool) -> str:
    """The arrow leaves the argument that the sense names, and Arg2 if it names neither."""
    return "1>2" if ("arg1-as" in sense.lower()) == arg1_is_first else "1<2"


def to_relations(
    rows: list[Row], document: Document, connectives: list[list[int]]
) -> tuple[list[Record], int]:
    """The relations, and how many labelled connectives belong to none of them."""
    tokens = document.tokens or []
    known = _KnownRelations(document.relations, tokens)
    free = {connective[0]: frozenset(connective) for connective in connectives}
    records, unknown = [], []
    for row in rows:
        if record := known.find(row):
            records.append(record)
            for index in indices_of(record.connective, tokens):
                free.pop(index, None)
        else:
            unknown.append(row)
    placed: dict[tuple[object, ...], tuple[Unit, Unit, Unit]] = {}
    # Inner relations choose first, since a connective lies inside the units of the outer ones too.
    for row in sorted(unknown, key=lambda row: len(row.units[0] | row.units[1])):
        key = (row.type, row.units)
        placed[key] = _place(row, free, placed.get(key))
        kind = row.type or ("Explicit" if placed[key][0] else "Implicit")
        records.append(listed(kind, row.senses, [offsets_of(part, tokens) for part in placed[key]]))
    return distinct(records), len(free)


class _KnownRelations:
    """The relations of the token file, found by the tokens that they cover."""

    def __init__(self, records: list[Record], tokens: Tokens) -> None:
        self._by_tokens = defaultdict(list)
        self._used: set[tuple[Record, tuple[str, ...]]] = set()
        for record in records:
            connective, arg1, arg2 = (frozenset(indices_of(getattr(record, name), tokens)) for name in PARTS)
            self._by_tokens[connective | arg1 | arg2].append(
                (record, connective, {arg1 - connective, arg2 - connective})
            )

    def find(self, row: Row) -> Record | None:
        fitting = [
            record
            for record, connective, arguments in self._by_tokens[row.units[0] | row.units[1]]
            if row.type in (None, record.type) and arguments == {unit - connective for unit in row.units}
        ]
        if not fitting:
            return None
        # Two connectives may share their arguments, as in "and so".
        record = min(
            fitting, key=lambda r: (not set(row.senses) <= set(r.senses), (r, row.senses) in self._used)
        )
        self._used.add((record, row.senses))
        return replace(record, senses=row.senses)


def _place(
    row: Row, free: dict[int, Unit], earlier: tuple[Unit, Unit, Unit] | None
) -> tuple[Unit, Unit, Unit]:
    """The row's parts. Its connective is taken out of `free`. `earlier` is a row's with the same units."""
    arg1, arg2 = row.units
    # Across sentences Arg1 comes first, whatever a corpus means by its arrows.
    if row.in_one_sentence and row.direction != direction("".join(row.senses[:1]), arg1_is_first=True):
        arg1, arg2 = arg2, arg1
    starts = range(min(arg1 | arg2) - 5, max(arg1 | arg2) + 1) if row.type in (None, "Explicit") else ()
    places = [(_fit(free[start], arg1, arg2, row), start) for start in starts if start in free]
    fit, start = min(((fit, start) for fit, start in places if fit is not None), default=(None, 0))
    if fit is None or (earlier and fit != _OPENS_ARG2):
        return earlier or (frozenset(), arg1, arg2)
    connective = free.pop(start)
    if fit == _OPENS_ARG1:
        arg1, arg2 = arg2, arg1
    return connective, arg1 - connective, arg2 - connective


def _fit(connective: Unit, arg1: Unit, arg2: Unit, row: Row) -> int | None:
    def opens(unit: Unit, other: Unit) -> bool:
        return min(connective) - 1 <= min(unit) <= max(connective) + 2 and not connective & other

    if opens(arg2, arg1):
        return _OPENS_ARG2
    if row.in_one_sentence and opens(arg1, arg2):
        return _OPENS_ARG1
    if connective <= arg2:
        return _INSIDE_ARG2
    return _INSIDE_ARG1 if row.type and connective <= arg1 else None
