"""Rules that hold between the relations of one text, whichever parser found them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from .records import Offsets, Record
from .relation_types import ATTRIBUTION, IMPLICIT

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
    common = sum(max(0, min(b, d) - max(a, c)) for a, b in part for c, d in other)
    return common / max(1, *(sum(end - start for start, end in side) for side in (part, other)))
