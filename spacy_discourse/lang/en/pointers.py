"""Arguments that are a bare "this". Parsers apply this through `lang.rules.apply_rules`."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from ...core.records import Offsets, Record, part_text
from ...core.relation_types import ALTLEX, ATTRIBUTION, PHRASAL
from ...core.senses import mirrored
from ..lexicon import SENSES

_POINTER = re.compile(
    r"(?:(?:and|but) )?(?:all (?:of )?)?(?:this|that|which)(?:,? in turn|['’]s| is| was)?", re.I
)
_STATEMENT = re.compile(r"[$£€#@]?[^\W_].*[^\W_][%)]?", re.S)
_OPENING = re.compile(r"(?:\W+|\b(?:and|but|so|yet|however)\b)*\Z", re.I)
_SPELLINGS = {sense.lower(): sense for sense in SENSES.values()}


def resolved(text: str, record: Record, sentence_starts: Sequence[int]) -> Record:
    """The relation with what a bare pointer points to in its place: the clause or the sentence before it."""
    if not record.connective or record.type == ATTRIBUTION:
        return record
    for name in ("arg1", "arg2"):
        pointer: Offsets = getattr(record, name)
        if not _POINTER.fullmatch(part_text(text, pointer)):
            continue
        other = record.arg2 if name == "arg1" else record.arg1
        start = min(pointer[0][0], record.connective[0][0], other[0][0])
        if antecedent := _statement_before(text, start, sentence_starts):
            return _with_antecedent(text, record, name, antecedent)
    return record


def _statement_before(text: str, end: int, sentence_starts: Sequence[int]) -> Offsets:
    number = bisect_right(sentence_starts, end) - 1
    for start in reversed(sentence_starts[max(0, number - 1) : number + 1]):
        opening = _OPENING.search(text, max(start, end - 20), end)
        if found := _STATEMENT.search(text, start, opening.start() if opening else end):
            return (found.span(),)
        end = start
    return ()


def _with_antecedent(text: str, record: Record, name: str, antecedent: Offsets) -> Record:
    """As in PDTB, the pointer joins the signal, and what it points to is Arg1."""
    (start, end), (next_start, next_end), *rest = sorted(getattr(record, name) + record.connective)
    turned = _SPELLINGS.get(mirrored(record.sense or "") or "")
    if text[end:next_start].strip() or (name == "arg2" and not turned):
        return replace(record, **{name: antecedent})  # type: ignore[arg-type]
    type = ALTLEX if record.type == PHRASAL else record.type
    record = replace(record, type=type, connective=((start, next_end), *rest))
    if name == "arg1":
        return replace(record, arg1=antecedent)
    return replace(record, senses=(turned or "",), arg1=antecedent, arg2=record.arg1, probabilities=None)
