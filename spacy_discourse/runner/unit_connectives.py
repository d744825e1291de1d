"""Which connective, if any, joins the two units of a `.rels` row, judged without the row's labels."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..core.document import Document
from ..core.records import Record
from ..io.corpora.disrpt_roles import Parts, Row, Unit
from ..io.corpora.tokens import covered, indices_of
from ..lang.lexicon import Entry, PhraseFinder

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
        if connective := indices_of(record.connective, tokens):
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
