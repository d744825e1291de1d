"""The share of relations that a reader would accept: the right sense, and most words of each argument.

Each argument must share words with the gold one at an F1 of 0.7, the threshold of CoNLL-2016's partial match.
The sense includes its direction, so the arguments may be swapped if the sense is mirrored too.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...core.document import Document
from ...core.records import WORD_OVERLAP, Offsets, Record
from ...core.relation_types import ALTLEX, ATTRIBUTION, ENTREL, EXPLICIT, HYPOPHORA, IMPLICIT, NOREL, PHRASAL
from ...core.senses import at_level, is_cause, mirrored
from ...core.tables import Cell, Table
from .texts import Ruler, pair_documents

_WORD = re.compile(r"[^\W_]+")


GROUPS: dict[str, Callable[[Record], bool]] = {
    "all": lambda record: record.type not in (ENTREL, ATTRIBUTION),
    "explicit": lambda record: record.type == EXPLICIT,
    "altlex": lambda record: record.type == ALTLEX,
    "implicit": lambda record: record.type in (IMPLICIT, HYPOPHORA),
    "phrasal": lambda record: record.type == PHRASAL,
    "cause": lambda record: is_cause(record.sense),
    "stated_cause": lambda record: is_cause(record.sense) and record.type != IMPLICIT,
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
    """A relation with each argument as its words, each known by the letters and digits before it."""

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
        of_gold, of_found = match(_words(one.text, true), _words(other.text, found))
        golds += zip(true, of_gold, strict=True)
        predictions += zip(found, of_found, strict=True)
    return {
        name: _figures(*([value for record, value in side if keeps(record)] for side in (golds, predictions)))
        for name, keeps in GROUPS.items()
    }


def overlap_table(scores: Mapping[str, Figures]) -> Table:
    rows: list[list[Cell]] = [
        [name, own.precision, own.recall, own.f1, own.exact, own.gold] for name, own in scores.items()
    ]
    title = "Word overlap: the right sense and direction, and most words of each argument (%)"
    return Table(["Relations", "P", "R", "F", "Exact F", "Gold"], rows, title, digits=1)


def judged(gold: Sequence[Document], system: Sequence[Document]) -> Iterator[tuple[Record, bool]]:
    """Each predicted relation, and whether a reader would accept it."""
    for one, other in pair_documents(gold, system):
        # Of two equal predictions the later one is matched, and a threshold keeps the surer one.
        found = sorted(other.relations, key=lambda record: record.score or 0)
        _, values = match(_words(one.text, one.relations), _words(other.text, found))
        yield from (
            (record, value > 0) for record, value in zip(found, values, strict=True) if record.type != NOREL
        )


def judge(text: str, gold: Iterable[Record], predicted: Iterable[Record]) -> list[bool]:
    """Would a reader accept each prediction?"""
    return [value > 0 for value in match(_words(text, gold), _words(text, predicted))[1]]


def match(golds: Sequence[_Words], predictions: Sequence[_Words]) -> tuple[list[float], list[float]]:
    """For each gold and each predicted relation, the F1 of its match's worse argument, or 0 without one."""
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
        if rank >= WORD_OVERLAP and not of_gold[i] and not of_predicted[j]:
            of_gold[i] = of_predicted[j] = likeness
    return of_gold, of_predicted


def _words(text: str, records: Iterable[Record]) -> list[_Words]:
    ruler = Ruler(text)

    def starts(offsets: Offsets) -> set[int]:
        return {ruler[word.start()] for start, end in offsets for word in _WORD.finditer(text, start, end)}

    return [
        _Words(
            r.type, [at_level(s, 3).lower() for s in r.senses or (r.type,)], starts(r.arg1), starts(r.arg2)
        )
        for r in records
    ]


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

    precision, recall = shares(WORD_OVERLAP)
    return Figures(f1(precision, recall), round(precision, 1), round(recall, 1), f1(*shares(1)), len(golds))
