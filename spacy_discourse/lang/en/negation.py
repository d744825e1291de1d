"""Causes that the text denies. Parsers apply this through `lang.rules.apply_rules`."""

import re

from ...core.records import Record, part_text

_NOT = r"(?:\b(?:not|never|cannot|neither|nor|no longer|in no way|unlikely to)|n['’]t)"
# "Not only because" and its like affirm the cause.
_AFFIRMS = r"(?!\s+(?:only|just|merely|simply|solely|least|entirely|purely|wholly|exclusively)\b)"
_BETWEEN = r"(?:\s+(?:be|been|have|to|appear|seem|thought|believed|in fact|itself|the|an?|\w+ly))*"
_IN_SIGNAL = re.compile(rf"{_NOT}\b{_AFFIRMS}", re.I)
_BEFORE_SIGNAL = re.compile(rf"{_NOT}{_AFFIRMS}{_BETWEEN}\s+\Z", re.I)
_BEFORE_CLAUSE = re.compile(
    r"(?:\b(?:no|not any|n['’]t any|little)\s+(?:\w+\s+)?"
    r"(?:evidence|proof|indications?|signs?|suggestion|reason|basis)"
    r"(?:\s+(?:was|has been)\s+found)?(?:\s+(?:to\s+)?(?:suggest|show|indicate|believe|think)\w*)?"
    rf"|{_NOT}\s+(?:true|the case)|\b(?:untrue|false|a myth)"
    r"|(?<!not )(?<!n't )(?<!not be )\bruled? out(?: the \w+)?)"
    r"\s+(?:that\s+)?\Z",
    re.I,
)
_NO_DENIAL = re.compile(r"surprising|enough", re.I)
# "She did not leave because it rained, but because…": another reason takes this one's place.
_TRUE_REASON = re.compile(r"(?:,? but (?:rather )?because|\s*[;—–](?: \w+){1,3} (?:because|simply|merely))\b")
_NO_SUBJECT = re.compile(r"(?:neither|none of|nothing)\b", re.I)
_REACH = 80


def is_denied(text: str, record: Record) -> bool:
    """Whether a negation applies to the relation itself, and not to one of its arguments."""
    if not (record.connective and (record.sense or "").startswith("Contingency.Cause")):
        return False
    start, end = record.connective[0][0], record.connective[-1][1]
    first = min(start, record.arg1[0][0], record.arg2[0][0])
    signal = text[start:end] if end - start < _REACH and len(record.connective) == 1 else ""
    is_verb = text[start:end].lower().endswith(("ed", "es", "ed to", "ed in", "led to", "responsible for"))
    return bool(
        (_IN_SIGNAL.search(signal) and not _NO_DENIAL.search(signal))
        or (_IN_SIGNAL.search(part_text(text, record.arg1)) and _TRUE_REASON.match(text, record.arg2[-1][1]))
        or _BEFORE_SIGNAL.search(text, max(0, start - _REACH), start)
        or _BEFORE_CLAUSE.search(text, max(0, first - _REACH), first)
        or (is_verb and first < start and _NO_SUBJECT.match(text, first))
    )
