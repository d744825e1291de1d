"""A comparison of groups as tables."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from ...core.tables import Cell, Table
from .comparison import COLUMNS, SIGNIFICANT, Row, is_significant

HEADINGS = {
    "total": "Total",
    "type": "Type",
    "sense": "Sense",
    "connective": "Connective",
    "connective-sense": "Connective by sense",
}
_ADJUSTED_BY = {"fdr": "Benjamini and Hochberg's method", "holm": "Holm's method"}


def flat_table(result: Mapping[str, Any]) -> Table:
    """Every row, for CSV. A p-value keeps its digits however small it is."""

    def cell(row: Row, name: str) -> Cell:
        return f"{row[name]:.6g}" if name in ("p", "p_adjusted") and row[name] is not None else row[name]

    return Table(COLUMNS, [[cell(row, name) for name in COLUMNS] for row in result["rows"]], digits=6)


def group_tables(result: Mapping[str, Any]) -> Iterator[Table]:
    """The groups' sizes, a table for each comparison and kind, and what was tested."""
    yield Table(
        ["Group", "Documents", "Words"], [list(group.values()) for group in result["groups"]], "Groups"
    )
    shown, confidence = common_rows(result), f"{result['confidence']:.0%}"
    for (group, against, kind), rows in groupby(shown, itemgetter("group", "against", "kind")):
        rate, test = ["Rate", "Interval"], ["Ratio", "Interval", "p", "Adjusted", ""]
        title = f"{group} against {against}: counts, rates per 1,000 words, and {confidence} intervals"
        yield Table([HEADINGS[kind], group, *rate, against, *rate, *test], list(map(_cells, rows)), title)
    rare = len(result["rows"]) - len(shown)
    summary: list[list[Cell]] = [
        [f"Tested, and adjusted together by {_ADJUSTED_BY[result['adjustment']]}", result["tests"]],
        [f"With an adjusted p under {SIGNIFICANT} (*)", sum(map(is_significant, shown))],
        [f"With fewer than {result['min_count']} occurrences: untested, and only in CSV and JSON", rare],
    ]
    yield Table(["Comparisons", "Number"], summary)


def common_rows(result: Mapping[str, Any]) -> list[Row]:
    return [row for row in result["rows"] if row["count"] + row["against_count"] >= result["min_count"]]


def _cells(row: Row) -> list[Cell]:
    return [
        row["label"],
        *(row["count"], row["rate"], _interval(row, "rate")),
        *(row["against_count"], row["against_rate"], _interval(row, "against_rate")),
        *(row["ratio"], _interval(row, "ratio")),
        *(_p(row["p"]), _p(row["p_adjusted"]), "*" if is_significant(row) else ""),
    ]


def _interval(row: Row, name: str) -> str | None:
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    if low is None:
        return None
    return (
        f"≥{low:.2f}" if high is None else f"{low:.2f}–{high:.2f}" if high < 1000 else f"{low:.2f}–{high:.2g}"
    )


def _p(value: float | None) -> str | None:
    return None if value is None else "<0.0001" if value < 0.0001 else f"{value:.4f}"
