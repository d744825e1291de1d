"""The three counts behind precision, recall and F1."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Counts:
    """Counts add up. As in the shared task, a share of nothing is 1."""

    right: int = 0
    gold: int = 0
    system: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.right + other.right, self.gold + other.gold, self.system + other.system)

    @property
    def precision(self) -> float:
        return self.right / self.system if self.system else 1.0

    @property
    def recall(self) -> float:
        return self.right / self.gold if self.gold else 1.0

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0

    @property
    def prf(self) -> tuple[float, float, float]:
        return self.precision, self.recall, self.f1


@dataclass
class Confusion:
    """Counts of (gold sense, system's sense). None stands for the side that has no such relation."""

    cells: Counter[tuple[str | None, str | None]] = field(default_factory=Counter)

    def add(self, gold: str | None, system: str | None) -> None:
        self.cells[gold, system] += 1

    @property
    def senses(self) -> list[str]:
        return sorted({sense for cell in self.cells for sense in cell if sense is not None})

    def total(self) -> Counts:
        """Only the official scorer ever fills the cell (None, None), and it counts that as right."""
        counts = self._count(lambda sense: sense is not None)
        return counts + Counts(right=self.cells[None, None])

    def of_sense(self, wanted: str) -> Counts:
        return self._count(lambda sense: sense == wanted)

    def _count(self, counted: Callable[[str | None], bool]) -> Counts:
        cells = self.cells.items()
        return Counts(
            sum(count for (gold, system), count in cells if counted(gold) and gold == system),
            sum(count for (gold, _), count in cells if counted(gold)),
            sum(count for (_, system), count in cells if counted(system)),
        )
