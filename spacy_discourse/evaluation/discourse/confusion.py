"""Gold senses against a system's, from which the figures for whole relations and for each sense follow."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from .counts import Counts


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
