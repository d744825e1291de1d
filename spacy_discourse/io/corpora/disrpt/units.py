"""From DISRPT's two units in text order to a connective, Arg1 and Arg2.

A `.rels` row says neither where the connective is nor, dependably, which unit is Arg2. Where the token
file has GUM's `PDTB=` items they settle both. Otherwise connective labels and the direction decide.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from ....core.document import Document
from ....core.records import PARTS, Record, in_text_order
from ....core.relation_types import ALTLEX, ALTLEXC, EXPLICIT, HYPOPHORA, IMPLICIT, NON_PDTB_TYPES, NOREL
from ....lang.lexicon import Entry, PhraseFinder
from ..relations import distinct, listed
from ..tokens import Tokens, covered, indices_of, offsets_of

Unit = frozenset[int]
Parts = tuple[Unit, Unit, Unit]
# How well a connective's place fits a relation, best first.
_OPENS_ARG2, _OPENS_ARG1, _INSIDE_ARG2, _INSIDE_ARG1 = range(4)
_ALTLEX = (ALTLEX, ALTLEXC)
_OUTCOMES = ("result", "precedence")  # PDTB's arrow turns for both, and TED-CDB's only for the first.


@dataclass(frozen=True)
class Row:
    """`labelled` is the one of the senses that the label and the arrow were chosen by."""

    line: int
    type: str | None
    senses: tuple[str, ...]
    labelled: str
    units: tuple[Unit, Unit]
    arrow: str | None
    in_one_sentence: bool


class Habits:
    """What a file's rows mean, which differs from corpus to corpus.

    In some the arrow shows the order of the arguments, in some the sense too. Across sentences Arg1 comes
    first, so those rows show each kind of sense's arrow for that order.
    """

    def __init__(self, rows: list[Row]) -> None:
        # GUM repeats a relation for each sense. Where senses are joined, each row is a relation.
        self.repeats_rows = not any(len(row.senses) > 1 for row in rows)
        self._votes = Counter((self._kind(row), row.arrow) for row in rows if not row.in_one_sentence)

    def puts_arg2_first(self, row: Row) -> bool:
        if not (row.in_one_sentence and row.arrow) or row.labelled == HYPOPHORA:
            return False
        kind = self._kind(row)
        lead = self._lead(kind)
        if kind in _OUTCOMES and not (lead := lead or sum(map(self._lead, _OUTCOMES))):
            return False  # It is rare for a result or a sequel to come first.
        return row.arrow != ("1>2" if kind and lead >= 0 else "1<2")

    def _lead(self, kind: str | None) -> int:
        return self._votes[kind, "1>2"] - self._votes[kind, "1<2"]

    @staticmethod
    def _kind(row: Row) -> str | None:
        found = re.search(r"\..*?(arg1-as|result|precedence)", row.labelled.lower())
        return found[1] if found else None


def direction(sense: str, arg1_is_first: bool) -> str:
    """The arrow leaves the argument that the sense names, and Arg2 if it names neither."""
    return "1>2" if ("arg1-as" in sense.lower()) == arg1_is_first else "1<2"


def to_relations(
    rows: list[Row], document: Document, connectives: list[list[int]], habits: Habits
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
    for row, parts in zip(unknown, place(unknown, free, habits), strict=True):
        usual = EXPLICIT if parts[0] else HYPOPHORA if row.senses == (HYPOPHORA,) else IMPLICIT
        records.append(listed(row.type or usual, row.senses, [offsets_of(part, tokens) for part in parts]))
    relations = (
        distinct(records) if habits.repeats_rows else in_text_order(r for r in records if r.type != NOREL)
    )
    return relations, len(free)


def place(rows: list[Row], free: dict[int, Unit], habits: Habits) -> list[Parts]:
    """Each row's connective, Arg1 and Arg2. `free` has connectives by first token, and loses those used."""
    found: dict[Row, Parts] = {}
    earlier: dict[tuple[object, ...], Parts] = {}
    # Inner relations choose first, since a connective lies inside the units of the outer ones too.
    # Only some corpora label the words of an AltLex, so it takes what is left.
    for row in sorted(rows, key=lambda row: (row.type in _ALTLEX, len(row.units[0] | row.units[1]))):
        key = (row.type, row.units)
        repeated = earlier.get(key) if habits.repeats_rows else None
        found[row] = earlier[key] = _place(row, habits.puts_arg2_first(row), free, repeated)
    for row, parts in found.items():
        if parts[0] and row.in_one_sentence and row.type in (None, EXPLICIT):
            found[row] = _with_second_half(row, habits.puts_arg2_first(row), free, parts)
    return [found[row] for row in rows]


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


def _place(row: Row, arg2_first: bool, free: dict[int, Unit], earlier: Parts | None) -> Parts:
    """`earlier` is the parts of a row with the same units."""
    arg1, arg2 = row.units[::-1] if arg2_first else row.units
    has_words = row.type in (None, EXPLICIT, *_ALTLEX)
    starts = range(min(arg1 | arg2) - 5, max(arg1 | arg2) + 1) if has_words else ()
    places = [(_fit(free[start], arg1, arg2, row), start) for start in starts if start in free]
    # In "but since …", the nearer word opens the unit, and the other is an outer relation's.
    ranked = (
        (fit, abs(start - min(arg1 if fit == _OPENS_ARG1 else arg2, default=0)), start)
        for fit, start in places
        if fit is not None
    )
    fit, _, start = min(ranked, default=(None, 0, 0))
    if fit is None or (earlier and fit != _OPENS_ARG2):
        return earlier or (frozenset(), arg1, arg2)
    connective = free.pop(start)
    # In speech an if-clause may be an utterance of its own.
    is_turned = fit == _INSIDE_ARG1 and (row.type, row.arrow, row.in_one_sentence) == (
        EXPLICIT,
        "1>2",
        False,
    )
    if is_turned or (fit == _OPENS_ARG1 and row.labelled != HYPOPHORA):  # Its words open the question.
        arg1, arg2 = arg2, arg1
    return connective, arg1 - connective, arg2 - connective


def _with_second_half(row: Row, arg2_first: bool, free: dict[int, Unit], parts: Parts) -> Parts:
    """Each half of "if … then" has a label of its own, and opens a unit."""
    others = [unit for unit in row.units if unit and not unit & parts[0]]
    if len(others) != 1 or min(others[0]) not in free:
        return parts
    connective = parts[0] | free.pop(min(others[0]))
    is_first = arg2_first or "arg2-as-cond" in row.labelled.lower()
    arg1, arg2 = row.units[::-1] if is_first else row.units
    return connective, arg1 - connective, arg2 - connective


def _fit(connective: Unit, arg1: Unit, arg2: Unit, row: Row) -> int | None:
    def opens(unit: Unit, other: Unit) -> bool:
        return min(connective) - 1 <= min(unit, default=-2) <= max(connective) + 2 and not connective & other

    if opens(arg2, arg1):
        return _OPENS_ARG2
    if row.in_one_sentence and opens(arg1, arg2):
        return _OPENS_ARG1
    if connective <= arg2:
        return _INSIDE_ARG2
    return _INSIDE_ARG1 if row.type and connective <= arg1 else None


# These hang on a clause of their own sentence, which may follow them.
_SUBORDINATING = {"subordinator", "infinitive", "preposition", "participial"}
_WIDEST_GAP = 2  # Some corpora leave the connective, and a comma after it, out of the unit.
_LONGEST = 6


class _Candidate(NamedTuple):
    """The parser's connectives have an Arg1, and the lexicon's have families."""

    tokens: Unit
    arg1: Unit = frozenset()
    families: tuple[str, ...] = ()


def row_parts(
    rows: list[Row], document: Document, parsed: list[Record], lexicon: Mapping[str, Entry]
) -> list[Parts]:
    """Each row's connective, Arg1 and Arg2. A row says that its units are related, which the parser did not
    know, so a phrase of the lexicon that opens a unit counts even where the parser passed over it.
    """
    tokens = document.tokens or []
    candidates: dict[int, _Candidate] = {}
    for record in parsed:
        if record.type not in NON_PDTB_TYPES and (connective := indices_of(record.connective, tokens)):
            arg1 = frozenset(indices_of(record.arg1, tokens))
            candidates.setdefault(connective[0], _Candidate(frozenset(connective), arg1))
    taken = {index for candidate in candidates.values() for index in candidate.tokens}
    for start, end, phrase in PhraseFinder(lexicon).find(document.text):
        if taken.isdisjoint(own := covered(start, end, tokens)) and own:
            candidates[own[0]] = _Candidate(frozenset(own), families=lexicon[phrase].families)
    claims = defaultdict(list)
    for row in rows:
        for rank, parts in _claims(row, candidates):
            claims[rank].append((row.units, parts))
    chosen: dict[tuple[Unit, Unit], Parts] = {}
    used: set[Unit] = set()
    for units, parts in (claim for rank in sorted(claims) for claim in claims[rank]):
        if units not in chosen and parts[0] not in used and all(parts):
            chosen[units] = parts
            used.add(parts[0])
    return [chosen.get(row.units, (frozenset(), *row.units)) for row in rows]


def _claims(row: Row, candidates: dict[int, _Candidate]) -> Iterator[tuple[tuple[int, ...], Parts]]:
    """The row's readings, each with its rank among those of all rows. Inner rows choose before outer ones."""
    for is_first, (other, host) in enumerate([row.units, row.units[::-1]]):
        opening = min(host)
        for start in range(opening - _LONGEST, max(host) + 1):
            if start not in candidates:
                continue
            connective, arg1, families = candidates[start]
            is_before = start < opening <= max(connective) + _WIDEST_GAP and connective.isdisjoint(other)
            opens = start == opening or is_before
            if families:
                is_subordinating = families[0] in _SUBORDINATING
                fits = start == opening and (row.in_one_sentence if is_subordinating else not is_first)
            else:
                outward, inward = len(arg1 & other), len(arg1 & host)
                is_placed = start in host or is_before
                fits = is_placed and (outward > inward or (opens and not is_first and not inward))
            if fits:
                rank = (is_before, start != opening, is_first, len(host | other), start)
                yield rank, (connective, other - connective, host - connective)
