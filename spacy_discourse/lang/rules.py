"""What holds of a text's relations, whichever parser found them: `apply_rules` is either parser's last step.

Weights name the version of the rules that they were tuned with. A change of results needs a new version.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from ..core.records import Offsets, Record, in_text_order, merged, shared_characters
from ..core.relation_types import ATTRIBUTION, IMPLICIT
from ..core.senses import is_cause
from .en.rules import is_denied, resolved
from .extents import with_whole_list, with_whole_quotation
from .lexicon import SENSES

RULES_VERSION = 1


def apply_rules(
    text: str, records: Sequence[Record], sentence_starts: Sequence[int], language: str = "en"
) -> list[Record]:
    """The relations with whole lists and quotations, no bare "this", and none that is denied or repeated.

    sentence_starts: the first character of each sentence, in order.
    """
    records = [with_whole_quotation(text, with_whole_list(text, r, sentence_starts)) for r in records]
    if language == "en":
        records = [resolved(text, r, sentence_starts) for r in records if not is_denied(text, r)]
        records = [_with_infinitive(text, record) for record in records]
    return in_text_order(without_repeats(_without_denied_content(records)))


def _with_infinitive(text: str, record: Record) -> Record:
    """In "too heavy to lift", as in a purpose, "to" is no signal: it stays in Arg2."""
    if len(record.connective) > 1:
        (start, end), (first, last), *rest = record.connective[-1], *record.arg2
        if text[start:end] == "to" and text[end:first].isspace():
            return replace(record, connective=record.connective[:-1], arg2=((start, last), *rest))
    return record


def _without_denied_content(records: Sequence[Record]) -> list[Record]:
    """A row with the cause that a source denies would read as if that source had said it."""
    denials = merged(piece for r in records if r.sense == SENSES["Negative"] for piece in r.arg2)

    def is_in_denial(record: Record) -> bool:
        if not (denials and record.connective and is_cause(record.sense)):
            return False
        # An argument may start a word early, with "that".
        ends = [part[-1][1] for part in (record.arg1, record.connective, record.arg2)]
        start, end = denials[max(0, bisect_right(denials, min(ends), key=lambda piece: piece[0]) - 1)]
        return start < min(ends) and max(ends) <= end

    return [record for record in records if not is_in_denial(record)]


# Characters. A signal that links the same two arguments lies within them, or just before.
_SIGNAL_REACH = 40


def without_repeats(records: Sequence[Record]) -> list[Record]:
    """Without any Implicit relation between two arguments that a signalled relation links already."""
    signalled = sorted(
        (record for record in records if record.connective and record.type != ATTRIBUTION),
        key=lambda record: record.connective,
    )
    starts = [record.connective[0][0] for record in signalled]

    def is_repeat(record: Record) -> bool:
        pieces = sorted(record.arg1 + record.arg2)
        near = slice(bisect_left(starts, pieces[0][0] - _SIGNAL_REACH), bisect_right(starts, pieces[-1][1]))
        return any(_repeats(record, other) for other in signalled[near])

    return [record for record in records if record.type != IMPLICIT or not is_repeat(record)]


def _repeats(implicit: Record, other: Record) -> bool:
    for one, two in ((other.arg1, other.arg2), (other.arg2, other.arg1)):
        shares = _share(implicit.arg1, one), _share(implicit.arg2, two)
        if min(shares) > 0.5 or (min(shares) > 0 and other.sense == implicit.sense):
            return True
    return False


def _share(part: Offsets, other: Offsets) -> float:
    """The characters that they have in common, as a share of the longer part."""
    lengths = (sum(end - start for start, end in side) for side in (part, other))
    return shared_characters(part, other) / max(1, *lengths)
