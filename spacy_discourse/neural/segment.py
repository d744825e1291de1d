"""A segment of text as the encoder has read it, and the way between its clause units and characters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.records import Offsets, Record
from . import role_crf
from .graphs import EncoderOutput, Graphs
from .subwords import STARTS_PARAGRAPH, Subwords

OPENING_MARKS, CLOSING_MARKS = "([{$£€#@", ")]}%"


class Segment(NamedTuple):
    text: str
    subwords: Subwords
    encoded: EncoderOutput
    units: np.ndarray  # The first subword of each.

    def unit_at(self, position: int) -> int:
        return int(np.searchsorted(self.units, position, side="right")) - 1

    def words_within_reach(self, positions: list[int]) -> np.ndarray:
        """(positions, REACH): how many words each unit around a position has."""
        words = np.add.reduceat(
            self.subwords.starts_word & self.subwords.is_content, self.units, dtype=np.int64
        )
        places = self.units.searchsorted(np.array(positions, dtype=np.int64), side="right") - 1
        padded = np.pad(words, (role_crf.UNITS_BEFORE, role_crf.UNITS_AFTER))
        return padded[places[:, None] + np.arange(role_crf.REACH)]

    def arguments(
        self, position: int, connective: np.ndarray, roles: np.ndarray
    ) -> tuple[list[Offsets], float]:
        """Both arguments of an anchor, and the probability of the unit boundaries that they rest on."""
        first = self.unit_at(position) - role_crf.UNITS_BEFORE
        reached = (first + np.arange(role_crf.REACH + 1)).clip(0, len(self.units))
        edges = np.append(self.units, len(self.subwords))[reached]
        by_subword = np.repeat(roles, edges[1:] - edges[:-1])
        cuts = edges[0] + 1 + np.flatnonzero(by_subword[1:] != by_subword[:-1])
        cuts = cuts[self.subwords.spacings[cuts] < STARTS_PARAGRAPH]
        by_subword[connective[connective < edges[-1]] - edges[0]] = role_crf.OUTSIDE
        parts = [edges[0] + np.flatnonzero(by_subword == role) for role in (role_crf.ARG1, role_crf.ARG2)]
        return list(map(self.offsets, parts)), self.encoded.starts[cuts, 1].prod()

    def offsets(self, positions: np.ndarray) -> Offsets:
        """The characters of each run of subwords, from its first word to its last."""
        subwords, spans = self.subwords, []
        breaks = (np.flatnonzero(positions[1:] - positions[:-1] > 1) + 1).tolist()
        for first, stop in zip([0, *breaks], [*breaks, len(positions)], strict=True):
            run = positions[first:stop]
            content = run[subwords.is_content[run]]
            if len(content):
                start, end = int(subwords.starts[content[0]]), int(subwords.ends[content[-1]])
                while start > subwords.starts[run[0]] and self.text[start - 1] in OPENING_MARKS:
                    start -= 1
                while end < subwords.ends[run[-1]] and self.text[end] in CLOSING_MARKS:
                    end += 1
                spans.append((start, end))
        return tuple(spans)


def unit_roles(
    subwords: Subwords,
    units: np.ndarray,
    place: int,
    connective: np.ndarray,
    arg1: np.ndarray,
    arg2: np.ndarray,
) -> np.ndarray:
    """The role of each unit within reach of the one at `place`: that of most of its words."""
    votes = np.zeros((len(subwords), len(role_crf.ROLES)))
    by_subword = np.full(len(subwords), role_crf.OUTSIDE)
    for role, positions in ((role_crf.ARG1, arg1), (role_crf.ARG2, arg2)):
        by_subword[positions[(positions >= 0) & (positions < len(subwords))]] = role
    votes[np.arange(len(subwords)), by_subword] = subwords.is_content
    votes[connective[(connective >= 0) & (connective < len(subwords))]] = 0
    votes = np.add.reduceat(votes, units)
    roles = votes.argmax(1)
    for unit in np.flatnonzero(votes[:-1].sum(1) == 0)[::-1]:
        roles[unit] = roles[unit + 1]  # The connective is all that this unit has.
    return np.pad(roles, (role_crf.UNITS_BEFORE, role_crf.UNITS_AFTER))[place : place + role_crf.REACH]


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
