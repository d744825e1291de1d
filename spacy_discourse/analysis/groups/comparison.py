"""Groups of documents compared in every type, sense and connective, in plain values that are fit for JSON."""

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from ...core.document import Document
from ...core.errors import DiscourseError
from ..adjustment import ADJUSTMENTS
from ..frequencies import KINDS, WORDS, count_features
from .membership import Pair, listed
from .rates import CONFIDENCE, RateRatio, Sample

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


def compare_groups(
    groups: Mapping[str, Iterable[Document]],
    pairs: Sequence[Pair],
    *,
    kinds: Sequence[str],
    level: int,
    min_count: int,
    adjustment: str,
) -> dict[str, Any]:
    """The documents have tokens. All the tests are adjusted together."""
    counts = _Counts(groups, kinds, level)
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

    def __init__(self, groups: Mapping[str, Iterable[Document]], kinds: Sequence[str], level: int) -> None:
        columns: dict[tuple[str, str], int] = {}
        owners, lengths, wordless, values, indices, ends = [], [], [], [], [], [0]
        for owner, documents in enumerate(groups.values()):
            for document in documents:
                own = count_features(document, level)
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
