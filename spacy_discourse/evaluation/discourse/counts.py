"""The three counts behind precision, recall and F1."""

from dataclasses import dataclass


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
