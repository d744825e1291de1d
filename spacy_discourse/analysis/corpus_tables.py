"""What a corpus holds: Tables 1, 3, 4 and 7 of Fan, Li and Zhang (2016), a column for each part of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..core.document import Document
from ..core.records import Record
from ..core.relation_types import EXPLICIT, NON_PDTB_TYPES
from ..core.sentence_map import DISTANCES, SentenceMap, distance_name
from ..core.tables import Cell, Table
from ..evaluation.discourse.summary import pdtb_relations

_LENGTHS = ("1", "2", "3", "4 or more")
_PAIRS = ("With a non-explicit relation", "With no relation")


def _size(document: Document, layout: SentenceMap) -> Mapping[str, int]:
    explicit = len(_explicit(document))
    return {
        "Documents": 1,
        "Paragraphs": len(set(layout.paragraphs)),
        "Sentences": len(layout.paragraphs),
        "Tokens": len(document.tokens or ()),
        "Explicit relations": explicit,
        "Non-explicit relations": len(pdtb_relations(document.relations)) - explicit,
        **Counter(f"{r.type} relations" for r in document.relations if r.type in NON_PDTB_TYPES),
    }


def _distances(document: Document, layout: SentenceMap) -> Iterator[str]:
    """As in the paper, a relation with an argument of several sentences is left out."""
    for record in _explicit(document):
        arg1, arg2 = layout.sentences(record.arg1), layout.sentences(record.arg2)
        if len(arg1) == len(arg2) == 1:
            connective = layout.sentences(record.connective) or arg2
            yield distance_name(connective[-1] - arg1[0])


def _arg1_lengths(document: Document, layout: SentenceMap) -> Iterator[str]:
    for record in _explicit(document):
        if sentences := layout.sentences(record.arg1):
            length = _LENGTHS[min(len(sentences), len(_LENGTHS)) - 1]
            yield length
            if sentences[-1] - sentences[0] >= len(sentences):
                yield f"{length}, of which discontinuous"


def _adjacent_pairs(document: Document, layout: SentenceMap) -> Iterator[str]:
    explicit: set[frozenset[int]] = set()
    other: set[frozenset[int]] = set()
    for record in pdtb_relations(document.relations):
        (explicit if record.type == EXPLICIT else other).add(
            frozenset(layout.nearest_sentences(record) or ())
        )
    for first, (paragraph, following) in enumerate(pairwise(layout.paragraphs)):
        if paragraph == following and {first, first + 1} not in explicit:
            yield _PAIRS[{first, first + 1} not in other]


def _explicit(document: Document) -> list[Record]:
    return [record for record in document.relations if record.type == EXPLICIT]


@dataclass(frozen=True)
class _Tally:
    """`count` gives a document's counts by row, or names a row once for each thing that it counts."""

    title: str
    heading: str
    rows: Sequence[str]
    count: Callable[[Document, SentenceMap], Iterable[str]]


_TALLIES = {
    "size": _Tally(
        "Size (the paper's Table 1)",
        "Count",
        ("Documents", "Paragraphs", "Sentences", "Tokens", "Explicit relations", "Non-explicit relations"),
        _size,
    ),
    "arg1_distance": _Tally(
        "Explicit relations by the sentences from Arg1 to the connective (Table 3)",
        "Distance",
        DISTANCES,
        _distances,
    ),
    "arg1_sentences": _Tally(
        "Explicit relations by the sentences that Arg1 covers (Table 4)",
        "Sentences",
        ("1", *(row for length in _LENGTHS[1:] for row in (length, f"{length}, of which discontinuous"))),
        _arg1_lengths,
    ),
    "adjacent_sentences": _Tally(
        "Adjacent sentences of a paragraph that no explicit relation joins (Table 7)",
        "Pairs",
        _PAIRS,
        _adjacent_pairs,
    ),
}


def corpus_tables(columns: Sequence[tuple[str, Iterable[Document]]]) -> list[tuple[str, Table]]:
    """Each table with its short name. The documents have tokens and sentences."""
    totals: dict[str, list[Counter[str]]] = {name: [Counter() for _ in columns] for name in _TALLIES}
    for column, (_, documents) in enumerate(columns):
        for document in documents:
            layout = SentenceMap(document)
            for name, tally in _TALLIES.items():
                totals[name][column].update(tally.count(document, layout))
    tables = []
    for name, tally in _TALLIES.items():
        # The paper has no rows for the types that PDTB lacks, so those are added where they occur.
        labels = [*tally.rows, *sorted(set().union(*totals[name]) - set(tally.rows))]
        rows: list[list[Cell]] = [[row, *(counts[row] for counts in totals[name])] for row in labels]
        tables.append((name, Table([tally.heading, *(label for label, _ in columns)], rows, tally.title)))
    return tables
