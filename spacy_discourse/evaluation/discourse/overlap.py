"""The share of relations that a reader would accept: the right sense, and most words of each argument.

Each argument must share words with the gold one at an F1 of 0.7, the threshold of CoNLL-2016's partial match.
The sense includes its direction, so the arguments may be swapped if the sense is mirrored too.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ...core.document import Document
from ...core.records import Offsets, Record
from ...core.relation_types import ALTLEX, ATTRIBUTION, ENTREL, EXPLICIT, HYPOPHORA, IMPLICIT, NOREL, PHRASAL
from ...core.senses import at_level, mirrored
from .texts import pair_documents

THRESHOLD = 0.7
_WORD = re.compile(r"[^\W_]+")


def _is_cause(record: Record) -> bool:
    return (record.sense or "").lower().startswith("contingency.cause")


GROUPS: dict[str, Callable[[Record], bool]] = {
    "all": lambda record: record.type not in (ENTREL, ATTRIBUTION),
    "explicit": lambda record: record.type == EXPLICIT,
    "altlex": lambda record: record.type == ALTLEX,
    "implicit": lambda record: record.type in (IMPLICIT, HYPOPHORA),
    "phrasal": lambda record: record.type == PHRASAL,
    "cause": _is_cause,
    "stated_cause": lambda record: _is_cause(record) and record.type != IMPLICIT,
    "attribution": lambda record: record.type == ATTRIBUTION,
}


class Figures(NamedTuple):
    """Percentages, and the number of gold relations. `exact` is the F1 with the very same words."""

    f1: float
    precision: float
    recall: float
    exact: float
    gold: int


class _Words(NamedTuple):
    """A relation with each argument as the positions at which its words start."""

    type: str
    senses: list[str]
    arg1: set[int]
    arg2: set[int]


def overlap_scores(gold: Sequence[Document], system: Sequence[Document]) -> dict[str, Figures]:
    """The figures for each of GROUPS."""
    golds: list[tuple[Record, float]] = []
    predictions: list[tuple[Record, float]] = []
    for one, other in pair_documents(gold, system):
        true, found = ([r for r in side.relations if r.type != NOREL] for side in (one, other))
        of_gold, of_found = match(one.text, true, found)
        golds += zip(true, of_gold, strict=True)
        predictions += zip(found, of_found, strict=True)
    return {
        name: _figures(*([value for record, value in side if keeps(record)] for side in (golds, predictions)))
        for name, keeps in GROUPS.items()
    }


def judge(text: str, gold: Iterable[Record], predicted: Iterable[Record]) -> list[bool]:
    """Would a reader accept each prediction?"""
    return [value > 0 for value in match(text, gold, predicted)[1]]


def match(text: str, gold: Iterable[Record], predicted: Iterable[Record]) -> tuple[list[float], list[float]]:
    """For each gold and each predicted relation, the F1 of its match's worse argument, or 0 without one."""
    golds, predictions = ([_words(text, record) for record in side] for side in (gold, predicted))
    at_word: dict[int, list[int]] = {}
    for number, relation in enumerate(golds):
        for word in relation.arg1 | relation.arg2:
            at_word.setdefault(word, []).append(number)
    pairs = []
    for j, found in enumerate(predictions):
        for i in {number for word in found.arg2 for number in at_word.get(word, ())}:
            likeness = _likeness(golds[i], found)
            pairs.append((likeness + (golds[i].type == found.type) / 1000, i, j, likeness))
    of_gold, of_predicted = [0.0] * len(golds), [0.0] * len(predictions)
    for rank, i, j, likeness in sorted(pairs, reverse=True):
        if rank >= THRESHOLD and not of_gold[i] and not of_predicted[j]:
            of_gold[i] = of_predicted[j] = likeness
    return of_gold, of_predicted


def _words(text: str, record: Record) -> _Words:
    def starts(offsets: Offsets) -> set[int]:
        return {word.start() for start, end in offsets for word in _WORD.finditer(text, start, end)}

    senses = [at_level(sense, 3).lower() for sense in record.senses or (record.type,)]
    return _Words(record.type, senses, starts(record.arg1), starts(record.arg2))


def _likeness(gold: _Words, found: _Words) -> float:
    def f1(one: set[int], other: set[int]) -> float:
        return 2 * len(one & other) / max(1, len(one) + len(other))

    readings = [
        (found.senses[0], found.arg1, found.arg2),
        (mirrored(found.senses[0]), found.arg2, found.arg1),
    ]
    return max(
        min(f1(gold.arg1, arg1), f1(gold.arg2, arg2)) if sense in gold.senses else 0.0
        for sense, arg1, arg2 in readings
    )


def _figures(golds: list[float], predictions: list[float]) -> Figures:
    def shares(least: float) -> list[float]:
        return [
            100 * sum(value >= least for value in side) / max(1, len(side)) for side in (predictions, golds)
        ]

    def f1(precision: float, recall: float) -> float:
        return round(2 * precision * recall / (precision + recall or 1), 1)

    precision, recall = shares(THRESHOLD)
    return Figures(f1(precision, recall), round(precision, 1), round(recall, 1), f1(*shares(1)), len(golds))
