"""The rules of `lang.rules` that know English: denied causes, and arguments that are a bare "this"."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from ...core.records import Offsets, Record, part_text
from ...core.relation_types import ALTLEX, ATTRIBUTION, PHRASAL
from ...core.senses import is_cause, mirrored
from ..lexicon import SENSES

_NOT = r"(?:\b(?:not|never|cannot|neither|nor|no longer|in no way|unlikely to)|n['’]t)"
# "Not only because" and its like affirm the cause.
_AFFIRMS = r"(?!\s+(?:only|just|merely|simply|solely|least|entirely|purely|wholly|exclusively)\b)"
_BETWEEN = r"(?:\s+(?:be|been|have|to|appear|seem|thought|believed|in fact|itself|the|an?|\w+ly))*"
_IN_SIGNAL = re.compile(rf"{_NOT}\b{_AFFIRMS}", re.I)
_BEFORE_SIGNAL = re.compile(rf"{_NOT}{_AFFIRMS}{_BETWEEN}(?!\s*\n\s*\n)\s+\Z", re.I)
_BEFORE_CLAUSE = re.compile(
    r"(?:\b(?:no|not any|n['’]t any|little)\s+(?:\w+\s+)?"
    r"(?:evidence|proof|indications?|signs?|suggestion|reason|basis)"
    r"(?:\s+(?:was|has been)\s+found)?(?:\s+(?:to\s+)?(?:suggest|show|indicate|believe|think)\w*)?"
    rf"|(?:{_NOT}\s+(?:true|the case)|\b(?:untrue|false|a myth))(?=\s+that\b)"
    r"|(?<!not )(?<!n't )(?<!not be )\bruled? out(?: the \w+)?)"
    r"(?!\s*\n\s*\n)\s+(?:that\s+)?\Z",
    re.I,
)
_NO_DENIAL = re.compile(r"surprising|enough", re.I)
# "She did not leave because it rained, but because…": another reason takes this one's place.
_TRUE_REASON = re.compile(r"(?:,? but (?:rather )?because|\s*[;—–](?: \w+){1,3} (?:because|simply|merely))\b")
_NO_SUBJECT = re.compile(r"(?:neither|none of|nothing)\b", re.I)
_REACH = 80


def is_denied(text: str, record: Record) -> bool:
    """Whether a negation applies to the relation itself, and not to one of its arguments."""
    if not (record.connective and is_cause(record.sense)):
        return False
    start, end = record.connective[0][0], record.connective[-1][1]
    first = min(start, record.arg1[0][0], record.arg2[0][0])
    signal = text[start:end] if end - start < _REACH and len(record.connective) == 1 else ""
    is_verb = text[start:end].lower().endswith(("ed", "es", "ed to", "ed in", "responsible for"))
    return bool(
        (_IN_SIGNAL.search(signal) and not _NO_DENIAL.search(signal))
        or (_IN_SIGNAL.search(part_text(text, record.arg1)) and _TRUE_REASON.match(text, record.arg2[-1][1]))
        or _BEFORE_SIGNAL.search(text, max(0, start - _REACH), start)
        or _BEFORE_CLAUSE.search(text, max(0, first - _REACH), first)
        or (is_verb and first < start and _NO_SUBJECT.match(text, first))
    )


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
