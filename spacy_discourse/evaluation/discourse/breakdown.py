"""Which relations a parser finds, and how far its scores can be trusted."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from ...core.document import Document
from ...core.records import Record, part_text
from ...core.relation_types import ALTLEX, ENTREL, EXPLICIT, HYPOPHORA, IMPLICIT
from ...core.sentence_map import DISTANCES, SentenceMap, distance_name
from ...core.tables import Cell, Table, percent
from ...io.corpora.tokens import segmented
from ...lang.en.heads import head_positions
from .overlap import judged
from .summary import ARGUMENTS, FULL, normalized_pairs, pdtb_relations, true_relations

THRESHOLDS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)

_WORD = re.compile(r"\w+")
_Grouping = Callable[[Record, SentenceMap, str], Iterable[str]]
_KINDS = (
    EXPLICIT,
    "Implicit between sentences",
    "Implicit inside a sentence",
    ALTLEX,
    ENTREL,
    HYPOPHORA,
    "Non-explicit across a paragraph break",
    "Paired connective",
    "Modified connective",
    "Argument of several sentences",
    "Arg1 two or more sentences back",
)


def recall_by_kind(gold: Sequence[Document], system: Sequence[Document]) -> Table:
    """Exact-match recall of both arguments and of the full relation, for PDTB's types.

    gold, system: Documents with the same ids and texts.
    Returns a table. A relation counts under every kind that it is.

    >>> from spacy_discourse import read_corpus
    >>> gold = read_corpus("examples/corpus/dev.jsonl")
    >>> recall_by_kind(gold, gold).rows[0][2:]
    [100.0, 100.0]
    """
    return _recall_table(gold, system, _kinds, _KINDS, "Kind", "Recall by kind of relation (%)")


def recall_by_distance(gold: Sequence[Document], system: Sequence[Document]) -> Table:
    """As `recall_by_kind`, by how many sentences before Arg2 Arg1 lies.

    gold, system: Documents with the same ids and texts.
    Returns a table, with explicit relations apart from the others.

    >>> from spacy_discourse import read_corpus
    >>> gold = read_corpus("examples/corpus/dev.jsonl")
    >>> recall_by_distance(gold, gold).rows[0][2:]
    [100.0, 100.0]
    """
    order = [f"{group}, {name}" for group in (EXPLICIT, "Non-explicit") for name in DISTANCES]
    title = "Recall by the distance of Arg1, in sentences (%)"
    return _recall_table(gold, system, _distances, order, "Distance", title)


def precision_by_threshold(
    gold: Sequence[Document], system: Sequence[Document], thresholds: Sequence[float] = THRESHOLDS
) -> Table:
    """Precision and recall by word overlap when relations that score under a threshold are dropped.

    gold, system: Documents with the same ids and texts.
    thresholds: the scores to try.
    Returns a table with a row for each.

    >>> from spacy_discourse import read_corpus
    >>> gold = read_corpus("examples/corpus/dev.jsonl")
    >>> precision_by_threshold(gold, gold, [0.5]).rows[0][2:]
    [100.0, 100.0, 100.0]
    """
    verdicts = list(judged(gold, system))
    wanted = sum(len(true_relations(document.relations)) for document in gold)
    rows: list[list[Cell]] = []
    for threshold in thresholds:
        kept = [
            is_right for record, is_right in verdicts if record.score is None or record.score >= threshold
        ]
        shares = [percent(sum(kept), whole) for whole in (len(kept), wanted)]
        rows.append([f"{threshold:g}", len(kept), *shares, percent(2 * sum(kept), wanted + len(kept))])
    return Table(["Threshold", "Kept", "P", "R", "F"], rows, "Word overlap by score threshold (%)", digits=1)


def calibration(gold: Sequence[Document], system: Sequence[Document], bins: int = 10) -> Table:
    """The mean score in each band of scores, beside the share of them that is right by word overlap.

    gold, system: Documents with the same ids and texts.
    bins: the number of bands.
    Returns a table. The last row's gap is the expected calibration error: the bands' gaps, weighted by size.

    >>> from spacy_discourse import Document, Record
    >>> found = [Document("a", "We left.", [Record("Implicit", ("Reason",), (), ((0, 2),), ((3, 7),), 0.75)])]
    >>> calibration(found, found).rows[-1]
    ['All', 1, 75.0, 100.0, 25.0]
    """
    edges = [number / bins for number in range(bins + 1)]
    bands: list[list[tuple[float, bool]]] = [[] for _ in range(bins)]
    for record, is_right in judged(gold, system):
        if record.score is not None:
            bands[bisect_right(edges[1:-1], record.score)].append((record.score, is_right))
    rows: list[list[Cell]] = [
        [f"{edges[i]:.2g} to {edges[i + 1]:.2g}", *_band_figures([band])]
        for i, band in enumerate(bands)
        if band
    ]
    if rows:
        rows.append(["All", *_band_figures(bands)])
    return Table(["Score", "Relations", "Mean score", "Right", "Gap"], rows, "Calibration (%)", digits=1)


def _band_figures(bands: Sequence[Sequence[tuple[float, bool]]]) -> list[Cell]:
    scores, rights = zip(*(verdict for band in bands for verdict in band), strict=True)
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
        for index, record in enumerate(pdtb_relations(document.relations)):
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
    if record.type == IMPLICIT:
        yield "Implicit inside a sentence" if distance == 0 else "Implicit between sentences"
    else:
        yield record.type
    if record.type == EXPLICIT:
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
        yield f"{EXPLICIT if record.type == EXPLICIT else 'Non-explicit'}, {distance_name(distance)}"
