"""The result of scoring discourse relations, as JSON and as tables."""

from dataclasses import dataclass

from ...core.tables import Cell, Table, render_tables
from .counts import Confusion, Counts
from .overlap import Figures

GROUPS = {"all": "All", "explicit": "Explicit", "non_explicit": "Non-Explicit"}
_MEASURE_NAMES = {
    "connective": "Connectives",
    "arg1": "Arg1 extractor",
    "arg2": "Arg2 extractor",
    "concatenated": "Arg1 and Arg2 pooled",
    "arg1_arg2": "Arg1&Arg2 extractor",
    "parser": "Sense",
}
_FIGURES = ("P", "R", "F", "Right", "Gold", "System")


@dataclass(frozen=True)
class DiscourseScores:
    """`counts[group][measure]` and `confusions[group]`. It prints as Table 8 of Fan, Li and Zhang (2016)."""

    counts: dict[str, dict[str, Counts]]
    confusions: dict[str, Confusion]
    method: str
    overlap: dict[str, Figures] | None = None  # Our own measure, where `score` has both texts.

    def to_json(self) -> dict[str, dict[str, list[float]]]:
        """`{group: {measure: [P, R, F1]}}`, as fractions."""
        return {
            group: {measure: list(counts.prf) for measure, counts in measures.items()}
            for group, measures in self.counts.items()
        }

    def __str__(self) -> str:
        return render_tables([self.table()])

    def table(self) -> Table:
        rows = [
            [f"{GROUPS[group]} {name}", *_figures(measures[measure])]
            for group, measures in self.counts.items()
            for measure, name in _MEASURE_NAMES.items()
            if measure in measures and (measure != "connective" or group == "explicit")
        ]
        return Table(["Component", *_FIGURES], rows, self.method)

    def sense_table(self, group: str = "all") -> Table:
        confusion = self.confusions[group]
        rows = [[sense, *_figures(confusion.of_sense(sense))] for sense in confusion.senses]
        return Table(["Sense", *_FIGURES], rows, f"{GROUPS[group]} relations by sense")

    def confusion_table(self, group: str = "all") -> Table:
        """Columns go by the rows' numbers, since the senses' names would not fit side by side."""
        confusion = self.confusions[group]
        senses: list[str | None] = [*confusion.senses, None]
        numbers = [str(number) for number in range(1, len(senses))]
        names = [f"{number} {sense}" for number, sense in zip(numbers, confusion.senses, strict=True)]
        rows: list[list[Cell]] = [
            [name, *(confusion.cells[gold, system] for system in senses)]
            for name, gold in zip([*names, "none"], senses, strict=True)
        ]
        title = f"{GROUPS[group]} relations: gold senses down, the system's across"
        return Table(["Gold", *numbers, "none"], rows, title)


def _figures(counts: Counts) -> list[Cell]:
    return [*(100 * share for share in counts.prf), counts.right, counts.gold, counts.system]
