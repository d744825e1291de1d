"""A comparison of groups as tables, and as a plot of the rates and their ratios."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import DiscourseError
from ..core.tables import Cell, Table, printable
from ..evaluation.figures import import_matplotlib, plain_text, series_style
from ..io.files import atomic_path
from .groups import COLUMNS, SIGNIFICANT, Row, by_evidence, is_significant

if TYPE_CHECKING:
    from matplotlib.axes import Axes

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


_MOST_LABELS, _FEWEST_LABELS, _LINES_A_PANEL = 10, 3, 40
_WIDEST_RATIO = 30
_LEGEND_LETTERS = 110


def write_plot(result: Mapping[str, Any], path: Path) -> None:
    matplotlib = import_matplotlib()
    from matplotlib.figure import Figure

    groups = {group["name"]: series_style(index) for index, group in enumerate(result["groups"])}
    pairs = list(dict.fromkeys((row["group"], row["against"]) for row in result["rows"]))
    lines = max(len(groups), len(pairs))
    panels = _chosen_labels(
        common_rows(result), min(_MOST_LABELS, max(_FEWEST_LABELS, _LINES_A_PANEL // lines))
    )
    if not panels:
        raise DiscourseError(
            f"nothing occurs {result['min_count']} times, so there is no plot: lower --min-count"
        )
    heights = [0.3 + len(labels) * min(0.12 + 0.1 * lines, 4) for labels in panels.values()]
    with plain_text(), atomic_path(path) as scratch:
        figure = Figure((11, 1.2 + sum(heights) + 0.7 * len(panels)), layout="constrained")
        grid = figure.subplots(len(panels), 2, squeeze=False, sharey="row", height_ratios=heights)
        for (left, right), (kind, labels) in zip(grid, panels.items(), strict=True):
            rows = [row for row in result["rows"] if row["kind"] == kind and row["label"] in labels]
            _draw_rates(left, rows, labels, groups)
            _draw_ratios(right, rows, labels, pairs, groups)
            left.set_yticks(range(len(labels)), [_wrapped(label) for label in labels], fontsize="small")
            left.set_title(HEADINGS[kind], loc="left", fontweight="bold")
            for axes in (left, right):
                axes.set_ylim(len(labels) - 0.5, -0.5)
                for place in range(0, len(labels), 2):
                    axes.axhspan(place - 0.5, place + 0.5, color="0.95", zorder=0)
        handles = [matplotlib.lines.Line2D([], [], **style) for style in groups.values()]
        names = [_wrapped(name, 30) for name in groups]
        columns = _LEGEND_LETTERS // (8 + min(30, max(map(len, names))))
        figure.legend(handles, names, loc="outside lower center", ncols=columns, frameon=False)
        figure.suptitle(
            f"The clearest differences, with {result['confidence']:.0%} intervals. "
            f"A ratio is filled where its adjusted p is under {SIGNIFICANT}."
        )
        figure.savefig(scratch, format=path.suffix[1:].lower(), dpi=150)


def _chosen_labels(rows: Sequence[Row], most: int) -> dict[str, list[str]]:
    ranked = sorted(rows, key=by_evidence)
    labels = {kind: dict.fromkeys(row["label"] for row in ranked if row["kind"] == kind) for kind in HEADINGS}
    return {kind: list(own)[:most] for kind, own in labels.items() if own}


def _draw_rates(axes: "Axes", rows: Sequence[Row], labels: list[str], groups: Mapping[str, dict]) -> None:
    rates = {
        (row["label"], row[side]): [row[f"{prefix}rate{end}"] for end in ("", "_low", "_high")]
        for row in rows
        for side, prefix in (("group", ""), ("against", "against_"))
        if row[side] in groups
    }
    for (label, group), (rate, low, high) in rates.items():
        y = _place(labels.index(label), list(groups).index(group), len(groups))
        _draw_point(axes, y, rate, low, high, groups[group])
    axes.set_xlim(left=0)
    axes.set_xlabel("Per 1,000 words")


def _draw_ratios(
    axes: "Axes",
    rows: Sequence[Row],
    labels: list[str],
    pairs: list[tuple[str, str]],
    groups: Mapping[str, dict],
) -> None:
    """What lies beyond the scale, as zero and infinity do, is drawn at its edge."""

    def within(ratio: float | None) -> float:
        return _WIDEST_RATIO if ratio is None else min(max(ratio, 1 / _WIDEST_RATIO), _WIDEST_RATIO)

    firsts, seconds = ({pair[side] for pair in pairs} for side in (0, 1))
    for row in rows:
        if not (row["count"] or row["against_count"]):
            continue
        y = _place(labels.index(row["label"]), pairs.index((row["group"], row["against"])), len(pairs))
        style = groups[row["group"]] | ({} if is_significant(row) else {"markerfacecolor": "white"})
        if len(seconds) > 1:
            style["marker"] = groups[row["against"]]["marker"]
        low = None if row["ratio_low"] is None else within(row["ratio_low"])
        _draw_point(axes, y, within(row["ratio"]), low, within(row["ratio_high"]), style)
    first = min(firsts) if len(firsts) == 1 else "the group of that colour"
    second = min(seconds) if len(seconds) == 1 else "the group of that shape"
    axes.set(
        xscale="log",
        xlim=(1 / _WIDEST_RATIO, _WIDEST_RATIO),
        xlabel=_wrapped(f"Ratio: {first} to {second}", 60),
    )
    axes.set_xticks(
        [1 / _WIDEST_RATIO, 0.1, 1 / 3, 1, 3, 10, _WIDEST_RATIO],
        ["≤1/30", "1/10", "1/3", "1", "3", "10", "≥30"],
    )
    axes.minorticks_off()
    axes.axvline(1, color="0.4", linewidth=0.8)


def _draw_point(axes: "Axes", y: float, x: float, low: float | None, high: float | None, style: dict) -> None:
    if low is not None and high is not None:
        axes.plot([low, high], [y, y], color=style["color"], linewidth=1.2)
    axes.plot(x, y, markersize=5, clip_on=False, zorder=3, **style)


def _place(label: int, line: int, lines: int) -> float:
    return label - 0.4 + 0.8 * (line + 0.5) / lines


def _wrapped(text: str, width: int = 50) -> str:
    return textwrap.fill(printable(text), width, max_lines=2, placeholder="…", break_on_hyphens=False)
