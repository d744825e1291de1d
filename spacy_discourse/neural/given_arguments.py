"""The network's view of relations whose connective and arguments are given."""

from collections.abc import Sequence

import numpy as np

from ..core.records import Record
from . import role_crf
from .graphs import Graphs
from .segment import Segment, unit_roles

_WIDEST_JOIN = 2  # A comma between a connective and its argument starts no new piece.


def given_logits(
    graphs: Graphs, segment: Segment, kept: slice, records: Sequence[Record]
) -> dict[int, np.ndarray]:
    """The label logits of the relations that are anchored in the kept part, by their number."""
    subwords, given = segment.subwords, {}
    first, last = subwords.starts[kept][0], subwords.ends[kept][-1]
    is_boundary = np.zeros(len(subwords), dtype=bool)
    is_boundary[segment.units] = True
    for number, record in sorted(enumerate(records), key=lambda item: not item[1].connective):
        if first - 1 <= record.position()[0] < last:
            connective, arg1, arg2 = map(subwords.covered, (record.connective, record.arg1, record.arg2))
            if len(anchor := connective if record.connective else arg2[subwords.is_content[arg2]]):
                given[number] = (int(anchor[0]), connective, arg1, arg2)
                for part in (arg1, np.union1d(arg2, connective)):
                    is_boundary[part[np.diff(part, prepend=-1 - _WIDEST_JOIN) > _WIDEST_JOIN]] = True
    if not given:
        return {}
    units = subwords.unit_starts(is_boundary)
    anchors = np.array([anchor for anchor, *_ in given.values()])
    places = units.searchsorted(anchors, side="right") - 1
    roles = [
        unit_roles(subwords, units, at, *parts)
        for at, (_, *parts) in zip(places, given.values(), strict=True)
    ]
    marked = sum(bool(records[number].connective) for number in given)
    logits = graphs.score(
        segment.encoded, units, anchors[:marked], places[marked:], role_crf.only(np.array(roles))
    ).labels
    return dict(zip(given, logits, strict=True))
