"""Counts for each gold sentence, and the measures that follow from them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .conventions import Convention

_SENTENCE_MEASURES = {"MacroLAS": "LAS", "MacroUAS": "UAS", "LCM": "LAS", "UCM": "UAS"}


@dataclass(frozen=True)
class Tally:
    """For each gold sentence: how many items are right, and how many gold and the system have."""

    right: np.ndarray
    gold: np.ndarray
    system: np.ndarray

    def totals(self) -> dict[str, int]:
        return {name: int(counts.sum()) for name, counts in vars(self).items()}


@dataclass(frozen=True)
class Ratio:
    """A measure as two sums over the gold sentences, so that these can be chosen, weighted or resampled."""

    numerators: np.ndarray
    denominators: np.ndarray

    def value(self, weights: np.ndarray | float = 1.0) -> float | None:
        denominator = (weights * self.denominators).sum()
        return float((weights * self.numerators).sum() / denominator) if denominator else None


@dataclass(frozen=True)
class Scores:
    """One system's result. `scores["LCM"]` is a fraction, or None if there was nothing to score.

    >>> from spacy_discourse.dependency import score_files
    >>> gold = "examples/dependency/stories/gold.conllu"
    >>> scores = score_files(gold, gold)
    >>> scores["MacroLAS"], scores.sentences
    (1.0, 10)
    """

    convention: Convention
    lengths: np.ndarray  # The words of each gold sentence, punctuation too.
    scoring: np.ndarray  # Those of them that score.
    tallies: dict[str, Tally]

    def __getitem__(self, measure: str) -> float | None:
        return self.ratio(measure).value()

    def ratio(self, measure: str) -> Ratio:
        if measure not in _SENTENCE_MEASURES:
            tally = self.tallies[measure]
            return Ratio(
                2 * tally.right, tally.gold + tally.system
            )  # F1: accuracy, if the words are the same.
        right = self.tallies[_SENTENCE_MEASURES[measure]].right
        counted = self.scoring > 0
        if measure.startswith("Macro"):
            return Ratio(right / self.scoring.clip(min=1), counted)
        return Ratio(counted & (right == self.scoring), counted)

    @property
    def sentences(self) -> int:
        """The gold sentences that the sentence measures go by."""
        return int(np.count_nonzero(self.scoring))

    @property
    def left_out(self) -> int:
        """The gold sentences that have no scoring word."""
        return len(self.scoring) - self.sentences

    def to_json(self) -> dict[str, Any]:
        counts = {name: tally.totals() for name, tally in self.tallies.items()}
        for measure in ("LCM", "UCM"):
            counts[measure] = {"right": int(self.ratio(measure).numerators.sum()), "gold": self.sentences}
        return {
            **{measure: self[measure] for measure in self.convention.measures},
            "convention": self.convention.name,
            "ignore_case": self.convention.ignore_case,
            "sentences": self.sentences,
            "sentences_left_out": self.left_out,
            "counts": counts,
        }
