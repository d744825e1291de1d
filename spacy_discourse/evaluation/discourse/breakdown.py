"""Which relations a parser finds, and how far its scores can be trusted. Matching is that of `summary`."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from ...analysis.sentence_map import DISTANCES, SentenceMap, distance_name
from ...core.document import Document
from ...core.records import Record, part_text
from ...core.tables import Cell, Table, percent
from ...io.corpora.segments import segmented
from ...lang.en.heads import head_positions
from .summary import ARGUMENTS, FULL, Pair, normalized_pairs, true_relations

THRESHOLDS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)

_WORD = re.compile(r"\w+")
_Grouping = Callable[[Record, SentenceMap, str], Iterable[str]]
_KINDS = (
    "Explicit",
    "Implicit between sentences",
    "Implicit inside a sentence",
    "AltLex",
    "EntRel",
    "Hypophora",
    "Non-explicit across a paragraph break",
    "Paired connective",
    "Modified connective",
    "Argument of several sentences",
    "Arg1 two or more sentences back",
)


def recall_by_kind(gold: Sequence[Document], system: Sequence[Document]) -> Table:
    """Recall of both arguments and of the full relation. A relation counts under every kind that it is."""
    return _recall_table(gold, system, _kinds, _KINDS, "Kind", "Recall by kind of relation (%)")


def recall_by_distance(gold: Sequence[Document], system: Sequence[Document]) -> Table:
    """The same by how many sentences before Arg2 Arg1 lies, for explicit relations and for the others."""
    order = [f"{group}, {name}" for group in ("Explicit", "Non-explicit") for name in DISTANCES]
    title = "Recall by the distance of Arg1, in sentences (%)"
    return _recall_table(gold, system, _distances, order, "Distance", title)


def precision_by_threshold(
    gold: Sequence[Document], system: Sequence[Document], thresholds: Sequence[float] = THRESHOLDS
) -> Table:
    """Precision and recall of full relations when those that score under a threshold are dropped."""
    pairs = normalized_pairs(gold, system)
    rows: list[list[Cell]] = []
    for threshold in thresholds:
        kept = [
            (wanted, [r for r in found if r.score is None or r.score >= threshold]) for wanted, found in pairs
        ]
        counts = FULL.count(kept)
        shares = [percent(counts.right, whole) for whole in (counts.system, counts.gold)]
        rows.append(
            [f"{threshold:g}", counts.system, *shares, percent(2 * counts.right, counts.gold + counts.system)]
        )
    return Table(
        ["Threshold", "Kept", "P", "R", "F"], rows, "Full relations by score threshold (%)", digits=1
    )


def calibration(gold: Sequence[Document], system: Sequence[Document], bins: int = 10) -> Table:
    """The mean score in each band of scores, beside the share of its relations that are fully right.

    The last row's gap is the expected calibration error: the bands' gaps, weighted by their size.
    """
    edges = [number / bins for number in range(bins + 1)]
    bands: list[list[tuple[float, bool]]] = [[] for _ in range(bins)]
    for score, right in _judged(normalized_pairs(gold, system)):
        bands[bisect_right(edges[1:-1], score)].append((score, right))
    rows: list[list[Cell]] = [
        [f"{edges[i]:.2g} to {edges[i + 1]:.2g}", *_band_figures([band])]
        for i, band in enumerate(bands)
        if band
    ]
    if rows:
        rows.append(["All", *_band_figures(bands)])
    return Table(["Score", "Relations", "Mean score", "Right", "Gap"], rows, "Calibration (%)", digits=1)


def _judged(pairs: Iterable[Pair]) -> Iterator[tuple[float, bool]]:
    for wanted, found in pairs:
        # Of two equal predictions, the surer one is the one that a threshold keeps.
        found = sorted(found, key=lambda record: -(record.score or 0))
        for record, match in zip(found, FULL.match(wanted, found), strict=True):
            if record.score is not None:
                yield record.score, match is not None


def _band_figures(bands: Sequence[Sequence[tuple[float, bool]]]) -> list[Cell]:
    scores, rights = zip(*(judged for band in bands for judged in band), strict=True)
    gap = sum(abs(sum(score - right for score, right in band)) for band in bands)
    return [len(scores), percent(fmean(scores)), percent(fmean(rights)), percent(gap, len(scores))]


def _recall_table(
    gold: Sequence[Document],
    system: Sequence[Document],
    grouping: _Grouping,
    order: Sequence[str],
    heading: str,
    title: str,
) -> Table:
    """Groups that no gold relation belongs to are left out."""
    outcomes: dict[str, list[tuple[bool, bool]]] = {name: [] for name in ("All", *order)}
    for document, pair in zip(map(segmented, gold), normalized_pairs(gold, system), strict=True):
        layout = SentenceMap(document)
        full = set(FULL.match(*pair))
        arguments = _argument_matches(*pair, full)
        for index, record in enumerate(true_relations(document.relations)):
            for name in ("All", *grouping(record, layout, document.text)):
                outcomes.setdefault(name, []).append((index in arguments, index in full))
    rows: list[list[Cell]] = [
        [name, len(found), *(percent(sum(column), len(found)) for column in zip(*found, strict=True))]
        for name, found in outcomes.items()
        if found
    ]
    return Table([heading, "Gold", "Both arguments", "Full relation"], rows, title, digits=1)


def _argument_matches(gold: list[Record], predicted: list[Record], full: set[int | None]) -> set[int]:
    """Where gold relations share their arguments, a prediction counts for the one whose sense it has."""
    order = sorted(range(len(gold)), key=lambda index: index not in full)
    return {
        order[match] for match in ARGUMENTS.match([gold[i] for i in order], predicted) if match is not None
    }


def _kinds(record: Record, layout: SentenceMap, text: str) -> Iterator[str]:
    distance = layout.distance(record)
    if record.type == "Implicit":
        yield "Implicit inside a sentence" if distance == 0 else "Implicit between sentences"
    else:
        yield record.type
    if record.type == "Explicit":
        yield from _connective_kinds(record, text)
    elif layout.crosses_paragraphs(record):
        yield "Non-explicit across a paragraph break"
    if max(len(layout.sentences(record.arg1)), len(layout.sentences(record.arg2))) > 1:
        yield "Argument of several sentences"
    if distance is not None and distance >= 2:
        yield "Arg1 two or more sentences back"


def _connective_kinds(record: Record, text: str) -> Iterator[str]:
    words = _WORD.findall(part_text(text, record.connective))
    if any(_WORD.search(text, end, start) for (_, end), (start, _) in pairwise(record.connective)):
        yield "Paired connective"
    elif len(head_positions(words)) < len(words):
        yield "Modified connective"


def _distances(record: Record, layout: SentenceMap, text: str) -> Iterator[str]:
    distance = layout.distance(record)
    if distance is not None:
        yield f"{'Explicit' if record.type == 'Explicit' else 'Non-explicit'}, {distance_name(distance)}"
