"""Groups of documents, compared in every type, sense and connective. Results are plain values, for JSON."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from ..core.document import Document
from ..core.errors import DiscourseError
from ..evaluation.dependency.ranking import holm
from .counts import KINDS, WORDS, Counting, listed, meta_text
from .rates import CONFIDENCE, RateRatio, Sample

BY_FILE = "file"
_MOST_GROUPS = 100

Groups = dict[str, list[Document]]
Pair = tuple[str, str | None]  # None stands for all the other groups together.


def grouped(corpora: Sequence[tuple[str, Sequence[Document]]], by: Sequence[str]) -> Groups:
    """By "file", by `meta` fields or by both. Files keep their order, and other groups are sorted."""
    documents = [document for _, own in corpora for document in own]
    for field in by:
        if field != BY_FILE and not any(meta_text(document, field) for document in documents):
            fields = listed(sorted({key for document in documents for key in document.meta}))
            known = f"their meta fields are {fields}" if fields else "they have no meta fields"
            raise DiscourseError(f"no document has {field!r}: {known}; --by {BY_FILE} compares the paths")
    groups: Groups = {name: [] for name, _ in corpora} if list(by) == [BY_FILE] else {}
    without = []
    for name, own in corpora:
        for document in own:
            values = [name if field == BY_FILE else meta_text(document, field) for field in by]
            if all(values):
                groups.setdefault(" / ".join(values), []).append(document)
            else:
                without.append(document.id)
    fields = " and ".join(by)
    if without:
        warnings.warn(
            f"left out {len(without)} document(s) without {fields}: {listed(without)}", stacklevel=2
        )
    if not 2 <= len(groups) <= _MOST_GROUPS:
        hint = "; give each group's file or folder as a path of its own" if BY_FILE in by else ""
        raise DiscourseError(
            f"a comparison takes 2 to {_MOST_GROUPS} groups, and {fields} gives {len(groups)} "
            f"({listed(groups)}){hint}"
        )
    return groups if by[0] == BY_FILE else {name: groups[name] for name in sorted(groups, key=_natural)}


def paired(names: Sequence[str], against: str | None = None, every_pair: bool = False) -> list[Pair]:
    """Each group against the given one, against each other one, or else against the rest."""
    if against is not None:
        if against not in names:
            raise DiscourseError(f"no group is named {against!r}: the groups are {listed(names)}")
        return [(name, against) for name in names if name != against]
    return list(combinations(names, 2)) if every_pair or len(names) == 2 else [(name, None) for name in names]


def _natural(name: str) -> list[str | float]:
    """So that grade 9 comes before grade 10."""
    return [float(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", name))]


REST = "(the rest)"
SIGNIFICANT = 0.05
_OF_A_GROUP = ("count", "documents", "rate", "rate_low", "rate_high")
COLUMNS = (
    *("kind", "label", "group", "against"),
    *_OF_A_GROUP,
    *(f"against_{name}" for name in _OF_A_GROUP),
    *("difference", "ratio", "ratio_low", "ratio_high", "p", "p_adjusted"),
)
Row = dict[str, Any]


def benjamini_hochberg(p_values: Sequence[float]) -> list[float]:
    """Adjusted p-values, which bound the expected share of findings that are false."""
    from scipy.stats import false_discovery_control  # It takes longer to import than most reports to run.

    return false_discovery_control(p_values).tolist()


ADJUSTMENTS = {"fdr": benjamini_hochberg, "holm": holm}


def compare_groups(
    groups: Mapping[str, Iterable[Document]],
    pairs: Sequence[Pair],
    *,
    kinds: Sequence[str],
    counting: Counting,
    min_count: int,
    adjustment: str,
) -> dict[str, Any]:
    """The documents have tokens. All the tests are adjusted together."""
    counts = _Counts(groups, kinds, counting)
    rows = [row for pair in pairs for row in _compare(counts, pair, min_count)]
    tested = [row for row in rows if row["p"] is not None]
    for row, adjusted in zip(tested, ADJUSTMENTS[adjustment]([row["p"] for row in tested]), strict=True):
        row["p_adjusted"] = adjusted
    return {
        "version": 1,
        "confidence": CONFIDENCE,
        "adjustment": adjustment,
        "min_count": min_count,
        "tests": len(tested),
        "groups": [
            {"name": name, "documents": int(members.sum()), "words": int(counts.lengths[members].sum())}
            for name, members in counts.members.items()
        ],
        "rows": rows,
    }


def is_significant(row: Row) -> bool:
    return row["p_adjusted"] is not None and row["p_adjusted"] < SIGNIFICANT


def by_evidence(row: Row) -> tuple[float, int, str]:
    """The order of rows: the smallest p first, and then the commonest."""
    return (2 if row["p"] is None else row["p"], -row["count"] - row["against_count"], row["label"])


class _Counts:
    """A sparse matrix of documents by features, each a kind and a label."""

    def __init__(
        self, groups: Mapping[str, Iterable[Document]], kinds: Sequence[str], counting: Counting
    ) -> None:
        columns: dict[tuple[str, str], int] = {}
        owners, lengths, wordless, values, indices, ends = [], [], [], [], [], [0]
        for owner, documents in enumerate(groups.values()):
            for document in documents:
                own = counting.features(document)
                if not (words := own.pop(WORDS)):
                    wordless.append(document.id)
                    continue
                for feature, count in own.items():
                    if feature[0] in kinds:
                        indices.append(columns.setdefault(feature, len(columns)))
                        values.append(count)
                owners.append(owner)
                lengths.append(words)
                ends.append(len(values))
        self.features, self.lengths = list(columns), np.array(lengths, dtype=float)
        self.members = {name: np.array(owners) == owner for owner, name in enumerate(groups)}
        self._check(wordless)
        self.matrix = sparse.csr_array(
            (values, indices, ends), shape=(len(lengths), len(columns)), dtype=float
        )

    def _check(self, wordless: Sequence[str]) -> None:
        if wordless:
            warnings.warn(
                f"left out {len(wordless)} document(s) without words: {listed(wordless)}", stacklevel=2
            )
        if empty := [name for name, members in self.members.items() if not members.any()]:
            raise DiscourseError(f"there are no words in the group {listed(empty)}")
        if single := [name for name, members in self.members.items() if members.sum() == 1]:
            warnings.warn(
                f"no intervals or tests for {listed(single)}: one document cannot show how documents vary. "
                "If it holds several texts, parse each as a document",
                stacklevel=2,
            )

    def describe(self, members: np.ndarray) -> tuple[dict[str, np.ndarray], Sample | None]:
        """The figures of some documents, and their Sample if they are several."""
        matrix, lengths = self.matrix[np.flatnonzero(members)], self.lengths[members]
        count = matrix.sum(axis=0).astype(int)
        figures = {
            "count": count,
            "documents": (matrix > 0).sum(axis=0),
            "rate": 1000 * count / lengths.sum(),
        }
        if len(lengths) == 1:
            return figures, None
        sample = Sample.of(matrix, lengths)
        low, high = sample.interval()
        return figures | {"rate_low": 1000 * low, "rate_high": 1000 * high}, sample


def _compare(counts: _Counts, pair: Pair, min_count: int) -> list[Row]:
    group, against = pair
    members = counts.members[group]
    own, first = counts.describe(members)
    other, second = counts.describe(~members if against is None else counts.members[against])
    figures = own | {f"against_{name}": values for name, values in other.items()}
    figures["difference"] = own["rate"] - other["rate"]
    with np.errstate(divide="ignore", invalid="ignore"):
        figures["ratio"] = own["rate"] / other["rate"]
    if first and second:
        ratio = RateRatio(first, second)
        figures["ratio_low"], figures["ratio_high"] = ratio.interval()
        figures["p"] = np.where(own["count"] + other["count"] >= min_count, ratio.p_values(), np.nan)
    names = dict.fromkeys(COLUMNS) | {"group": group, "against": against or REST}
    rows = [
        names | {"kind": kind, "label": label} | row
        for (kind, label), row in zip(counts.features, _rows(figures), strict=True)
        if row["count"] or row["against_count"] or kind == "total"
    ]
    return sorted(rows, key=lambda row: (KINDS.index(row["kind"]), by_evidence(row)))


def _rows(figures: Mapping[str, np.ndarray]) -> Iterator[Row]:
    """JSON has no infinity, so a figure without bound is None, like one that is missing."""
    for values in zip(*(column.tolist() for column in figures.values()), strict=True):
        yield {
            name: value if math.isfinite(value) else None for name, value in zip(figures, values, strict=True)
        }
