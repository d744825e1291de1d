"""From a text to its relations: find clause units and connectives, then decode a relation at each anchor."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..linear.arrays import sigmoid
from ..records import Offsets, Record, in_text_order
from ..senses import at_level
from . import role_crf
from .calibration import Evidence
from .graphs import Graphs, Reading
from .labels import Label, connective_key
from .subwords import STARTS_PARAGRAPH, Subwords, load_tokenizer, split_subwords, windows
from .weights import TOKENIZER, Weights

# A long text is related in overlapping stretches of subwords, which bounds the memory that it takes.
STRETCH, STRETCH_MARGIN = 4096, 256
OPENING_MARKS, CLOSING_MARKS = "([{$£€#@", ")]}%"


class Found(NamedTuple):
    record: Record
    evidence: Evidence


class Stretch(NamedTuple):
    text: str
    subwords: Subwords
    reading: Reading
    units: np.ndarray


class Anchor(NamedTuple):
    position: int
    chance: float
    connective: np.ndarray
    connective_chance: float
    row: int  # In the relater's output.


class NeuralParser:
    def __init__(self, weights: Weights, threads: int = 1) -> None:
        self.weights = weights
        self._graphs = Graphs(weights, threads)
        self._tokenizer = load_tokenizer(weights.contents[TOKENIZER].decode())
        senses = np.array([at_level(label.sense, 2) for label in weights.labels])
        self._same_sense = senses[:, None] == senses

    def __reduce__(self) -> tuple[type, tuple[Weights, int]]:
        return NeuralParser, (self.weights, self._graphs.threads)

    def parse(self, text: str, paragraphs: str = "auto") -> list[Record]:
        score = self.weights.calibration.score
        return in_text_order(
            replace(record, score=score(evidence, bool(record.connective)))
            for record, evidence in self.find(text, paragraphs)
        )

    def find(self, text: str, paragraphs: str = "auto") -> Iterator[Found]:
        """The relations without their scores, and the evidence for each."""
        subwords = split_subwords(self._tokenizer, text, paragraphs)
        if not subwords.is_content.any():
            return
        for window in windows(len(subwords), STRETCH, STRETCH_MARGIN):
            part = subwords[window.whole]
            reading = self._graphs.read(part)
            units = part.unit_starts(reading.starts[:, 1] > self.weights.decoding.least_unit)
            if len(units) > 1:
                yield from self._relate(Stretch(text, part, reading, units), window.kept)

    def _relate(self, stretch: Stretch, kept: slice) -> Iterator[Found]:
        subwords, chances = stretch.subwords, stretch.reading.starts[:, 2]
        decoding = self.weights.decoding
        connectives = np.flatnonzero(
            (chances > decoding.least_connective) & subwords.starts_word & subwords.is_content
        )
        related = self._graphs.relate(stretch.reading, stretch.units, connectives)
        anchors = [
            *_connective_anchors(subwords, connectives, chances, sigmoid(related.extents)),
            *_unit_anchors(
                stretch.units, sigmoid(related.unit_is_anchor), decoding.least_anchor, len(connectives)
            ),
        ]
        anchors = [anchor for anchor in anchors if kept.start <= anchor.position < kept.stop]
        decoded = role_crf.best_roles(related.roles[[anchor.row for anchor in anchors]])
        seen = set()
        for anchor, roles, roles_chance in zip(anchors, *decoded, strict=True):
            (arg1, arg2), boundaries_chance = _arguments(stretch, anchor, roles)
            parts = (_offsets(stretch, anchor.connective), arg1, arg2)
            if arg1 and arg2 and parts not in seen:
                seen.add(parts)
                label, label_chance = self._best_label(
                    related.labels[anchor.row], connective_key(stretch.text, parts[0])
                )
                evidence = Evidence(
                    anchor.chance, anchor.connective_chance, boundaries_chance, roles_chance, label_chance
                )
                yield Found(Record(label.type, (label.sense,), *parts), evidence)

    def _best_label(self, logits: np.ndarray, connective: str) -> tuple[Label, float]:
        """The likeliest label within the likeliest second-level sense, and that sense's probability."""
        # The network trusts the context too much. A connective's usual senses pull it back.
        labels, counts = self.weights.label_counts.get(connective, ([], []))
        logits = logits.copy()
        logits[labels] += np.log1p(counts)
        chances = np.exp(logits - np.logaddexp.reduce(logits))
        pooled = self._same_sense @ chances
        best = (chances * self._same_sense[pooled.argmax()]).argmax()
        return self.weights.labels[best], pooled[best]


def _connective_anchors(
    subwords: Subwords, firsts: np.ndarray, chances: np.ndarray, extents: np.ndarray
) -> Iterator[Anchor]:
    """The connectives, likeliest first. No word belongs to two."""
    words = np.cumsum(subwords.starts_word)
    is_free = subwords.starts_word.copy()
    for row in np.argsort(-chances[firsts], kind="stable"):
        first = firsts[row]
        if not is_free[first]:
            continue
        later = 1 + np.flatnonzero(is_free[first + 1 : first + extents.shape[1]])
        belongs = extents[row, later]
        taken = first + np.r_[0, later[belongs > 0.5]]
        is_free[taken] = False
        connective = np.concatenate(
            [np.arange(*np.searchsorted(words, [word, word + 1])) for word in words[taken]]
        )
        yield Anchor(first, chances[first], connective, np.maximum(belongs, 1 - belongs).prod(), row)


def _unit_anchors(units: np.ndarray, chances: np.ndarray, least: float, first_row: int) -> Iterator[Anchor]:
    for unit in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances > least)]:
        yield Anchor(units[unit], chances[unit], np.empty(0, dtype=np.int64), 1.0, first_row + unit)


def _arguments(stretch: Stretch, anchor: Anchor, roles: np.ndarray) -> tuple[list[Offsets], float]:
    """Both arguments, and the probability of the unit boundaries that they rest on."""
    subwords, units = stretch.subwords, stretch.units
    first = np.searchsorted(units, anchor.position, side="right") - 1 - role_crf.UNITS_BEFORE
    edges = np.append(units, len(subwords))[np.clip(first + np.arange(role_crf.REACH + 1), 0, len(units))]
    positions = np.arange(edges[0], edges[-1])
    by_subword = np.repeat(roles, np.diff(edges))
    cuts = positions[1:][np.diff(by_subword) != 0]
    cuts = cuts[subwords.spacings[cuts] < STARTS_PARAGRAPH]
    by_subword[np.isin(positions, anchor.connective)] = role_crf.OUTSIDE
    arguments = [_offsets(stretch, positions[by_subword == role]) for role in (role_crf.ARG1, role_crf.ARG2)]
    return arguments, stretch.reading.starts[cuts, 1].prod()


def _offsets(stretch: Stretch, positions: np.ndarray) -> Offsets:
    """The characters of each run of subwords, from its first word to its last."""
    subwords = stretch.subwords
    spans = []
    for run in np.split(positions, np.flatnonzero(np.diff(positions) > 1) + 1):
        content = run[subwords.is_content[run]]
        if len(content):
            start, end = int(subwords.starts[content[0]]), int(subwords.ends[content[-1]])
            while start > subwords.starts[run[0]] and stretch.text[start - 1] in OPENING_MARKS:
                start -= 1
            while end < subwords.ends[run[-1]] and stretch.text[end] in CLOSING_MARKS:
                end += 1
            spans.append((start, end))
    return tuple(spans)
