"""Scores and rankings as tables. Each title names the convention."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from ...core.tables import Cell, Table, render_tables
from .conventions import Convention
from .ranking import mean

RANK_TABLES = ("corpora", "scores", "intervals", "tests", "adjusted", "matched")
Json = Mapping[str, Any]


def render(tables: Iterable[Table], convention: Convention, format: str) -> str:
    return render_tables((_titled(table, convention, format) for table in tables), format)


def _titled(table: Table, convention: Convention, format: str) -> Table:
    title = f"{table.title} (convention: {convention})"
    if format == "csv":  # It has no place for a title, so that goes in a column.
        return Table([*table.header, "Table"], [[*row, title] for row in table.rows], digits=table.digits)
    return Table(table.header, table.rows, title, table.digits)


def score_tables(results: Json, measures: Sequence[str]) -> Iterator[Table]:
    """The main table, and one for each breakdown that the systems' results have."""
    rows = [
        [system, *_percents(result, measures), result["sentences"], result["sentences_left_out"]]
        for system, result in results.items()
    ]
    yield Table(["System", *measures, "Sentences", "Left out"], rows, "Dependency scores")

    def length_row(row: Json) -> list[Cell]:
        return [row["length"], row["sentences"], *_percents(row, measures)]

    breakdowns = (
        ("by_length", "By sentence length", ["Words", "Sentences", *measures], length_row),
        ("by_label", "By label", ["Label", "In gold", "In system", "Right", "P", "R", "F1"], _label_row),
        (
            "near_misses",
            "Missed by one arc",
            ["Sentence", "Word", "Gold arc", "System arc", "Text"],
            _miss_row,
        ),
    )
    for key, title, header, cells in breakdowns:
        if any(key in result for result in results.values()):
            rows = [[system, *cells(row)] for system, result in results.items() for row in result[key]]
            yield Table(["System", *header], rows, title)


def _label_row(row: Json) -> list[Cell]:
    return [
        row["label"],
        row["gold"],
        row["system"],
        row["right"],
        *_percents(row, ["precision", "recall", "F1"]),
    ]


def _miss_row(row: Json) -> list[Cell]:
    return [row["sentence"], row["word"], _arc(row["gold"]), _arc(row["system"]), row["text"]]


def _arc(arc: Json | None) -> str:
    if arc is None:
        return "(other tokens)"
    return f"{arc['label']} of {arc['head_form']} ({arc['head']})" if arc["head"] else f"{arc['label']} (0)"


def rank_tables(ranking: Json, wanted: Sequence[str]) -> Iterator[Table]:
    if "corpora" in wanted:
        header = ["Corpus", "Sentences", "Words", "Mean length", "Scoring words", "Left out", "Systems"]
        yield Table(header, [[name, *row.values()] for name, row in ranking["corpora"].items()], "Corpora")
    builders = {
        "scores": _scores,
        "intervals": _intervals,
        "tests": _tests,
        "adjusted": _adjusted,
        "matched": _matched,
    }
    for measure in ranking["measures"]:
        yield from (build(ranking, measure) for name, build in builders.items() if name in wanted)


def _scores(ranking: Json, measure: str) -> Table:
    """The paper's Tables 2 and 3."""
    rows = _system_rows(ranking, measure, lambda result: _percent(result["score"]))
    footer = _footer(ranking, rows)
    for row, system in zip(rows, ranking["measures"][measure]["systems"].values(), strict=True):
        row += [len(system["corpora"]), system["rank"], _arrow(system["las_rank"] - system["rank"])]
    header = ["System", *_columns(ranking), "Corpora", "Rank", "Against LAS"]
    has_gaps = any(None in row for row in rows)
    title = f"{measure}, averaged over the corpora that each system has" if has_gaps else measure
    return Table(header, [*rows, [*footer, "", "", ""]], title)


def _intervals(ranking: Json, measure: str) -> Table:
    rows = _system_rows(
        ranking, measure, lambda result: "{:.2f}–{:.2f}".format(*map(_percent, result["interval"]))
    )
    return Table(
        ["System", *_columns(ranking)], rows, f"{measure}: {ranking['confidence']:.0%} bootstrap intervals"
    )


def _tests(ranking: Json, measure: str) -> Table:
    return _p_table(ranking, measure, "p", "p of a paired randomization test against the next system")


def _adjusted(ranking: Json, measure: str) -> Table:
    title = "p against the next system, adjusted by Holm's method for all pairs of systems"
    return _p_table(ranking, measure, "p_adjusted", title)


def _p_table(ranking: Json, measure: str, key: str, title: str) -> Table:
    result = ranking["measures"][measure]
    tests = {tuple(test["systems"]): test for test in result["tests"]}
    rows = [
        [*pair, *_cells(ranking, tests[pair], lambda test: test[key])] for pair in pairwise(result["systems"])
    ]
    digits = max(4, len(str(ranking["samples"] - 1)))
    return Table(["System", "Next", *_columns(ranking)], rows, f"{measure}: {title}", digits)


def _matched(ranking: Json, measure: str) -> Table:
    sentences, length = (ranking["length_matching"][key] for key in ("sentences", "mean_length"))
    basis = f"as {sentences} sentences of {length:.1f} words" if sentences else "the corpora share no length"
    rows = _system_rows(ranking, measure, lambda result: _percent(result["length_matched"]))
    title = f"{measure} with sentence lengths matched: {basis}"
    return Table(["System", *_columns(ranking)], [*rows, _footer(ranking, rows)], title)


def _columns(ranking: Json) -> list[str]:
    return [*ranking["corpora"], "Average"]


def _system_rows(ranking: Json, measure: str, cell: Callable[[Json], Cell]) -> list[list[Any]]:
    systems = ranking["measures"][measure]["systems"]
    return [[system, *_cells(ranking, results, cell)] for system, results in systems.items()]


def _cells(ranking: Json, results: Json, cell: Callable[[Json], Cell]) -> list[Cell]:
    found = [*map(results["corpora"].get, ranking["corpora"]), results["average"]]
    return [None if result is None else cell(result) for result in found]


def _footer(ranking: Json, rows: Sequence[Sequence[Any]]) -> list[Cell]:
    return ["Average", *(mean(row[column + 1] for row in rows) for column in range(len(_columns(ranking))))]


def _arrow(places_gained: int) -> str:
    return f"{'↑' if places_gained > 0 else '↓'}{abs(places_gained)}" if places_gained else ""


def _percents(row: Json, keys: Sequence[str]) -> list[Cell]:
    return [_percent(row[key]) for key in keys]


def _percent(fraction: float | None) -> float | None:
    return None if fraction is None else 100 * fraction
