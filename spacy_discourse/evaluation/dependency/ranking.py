"""Systems ranked by their average over corpora, with intervals, tests and a length-matched comparison."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from math import comb
from statistics import fmean
from typing import Any

import numpy as np

from .corpora import Corpus
from .scores import Ratio

Grid = dict[str, dict[str, float]]  # By system, then by corpus. A missing result has no entry.


def rank_systems(
    corpora: Sequence[Corpus], measures: Sequence[str], samples: int, seed: int
) -> dict[str, Any]:
    """The whole ranking, in plain values that are fit for JSON."""
    convention = corpora[0].gold.convention
    weights, matched = _match_lengths(corpora)
    pairs = comb(len({system for corpus in corpora for system in corpus.systems}), 2)
    if samples < 20 * pairs:
        warnings.warn(
            f"with {samples} samples for {pairs} pair(s) of systems, an adjusted p cannot be under 0.05: "
            f"that takes --samples {20 * pairs}",
            stacklevel=2,
        )
    return {
        "version": 1,
        "convention": convention.name,
        "ignore_case": convention.ignore_case,
        "samples": samples,
        "seed": seed,
        "confidence": CONFIDENCE,
        "adjustment": "holm",
        "corpora": {corpus.name: corpus.statistics() for corpus in corpora},
        "length_matching": matched,
        "measures": {
            measure: _Ranking(corpora, measure, samples, seed).to_json(weights) for measure in measures
        },
    }


def grid(corpora: Sequence[Corpus], measure: str, weights: Mapping[str, np.ndarray] | None = None) -> Grid:
    values: Grid = {}
    for corpus in corpora:
        for system, scores in corpus.systems.items():
            value = scores.ratio(measure).value(1.0 if weights is None else weights[corpus.name])
            if value is not None:
                values.setdefault(system, {})[corpus.name] = value
    return values


class _Ranking:
    """The ranking by one measure."""

    def __init__(self, corpora: Sequence[Corpus], measure: str, samples: int, seed: int) -> None:
        self.corpora, self.measure = corpora, measure
        self.values = grid(corpora, measure)
        self.ranks = _ranks(self.values)
        self.order = sorted(self.values, key=lambda system: (self.ranks[system], system))
        self.resampled: dict[str, Resampled] = {}
        self.columns: dict[str, dict[str, int]] = {}
        random = np.random.default_rng(seed)
        for corpus in corpora:
            systems = [system for system in self.order if corpus.name in self.values[system]]
            if systems:
                ratios = [corpus.systems[system].ratio(measure) for system in systems]
                self.resampled[corpus.name] = Resampled(ratios, samples, random)
                self.columns[corpus.name] = {system: column for column, system in enumerate(systems)}

    def to_json(self, weights: Mapping[str, np.ndarray]) -> dict[str, Any]:
        las_ranks = _ranks(grid(self.corpora, "LAS"))
        matched = grid(self.corpora, self.measure, weights)
        tests = [self._test(*pair) for pair in combinations(self.order, 2)]
        _adjust([test["average"] for test in tests if test["average"]])
        for name in self.columns:
            _adjust([test["corpora"][name] for test in tests if name in test["corpora"]])
        return {
            "systems": {
                system: {"rank": self.ranks[system], "las_rank": las_ranks[system]}
                | self._results(system, matched.get(system, {}))
                for system in self.order
            },
            "tests": tests,
        }

    def _results(self, system: str, matched: Mapping[str, float]) -> dict[str, Any]:
        values = self.values[system]
        draws = {name: self.resampled[name].bootstrap(self.columns[name][system]) for name in values}

        def result(names: Sequence[str]) -> dict[str, Any]:
            return {
                "score": fmean(values[name] for name in names),
                "interval": interval(np.mean([draws[name] for name in names], axis=0)),
                "length_matched": mean(matched.get(name) for name in names),
            }

        return {"average": result(list(values)), "corpora": {name: result([name]) for name in values}}

    def _test(self, first: str, second: str) -> dict[str, Any]:
        """Two systems are compared only on the corpora that both have."""
        null = {
            name: self.resampled[name].null_differences(columns[first], columns[second])
            for name, columns in self.columns.items()
            if first in columns and second in columns
        }

        def result(names: Sequence[str]) -> dict[str, float]:
            difference = fmean(self.values[first][name] - self.values[second][name] for name in names)
            differences = np.mean([null[name] for name in names], axis=0)
            return {"difference": difference, "p": p_value(difference, differences)}

        return {
            "systems": [first, second],
            "average": result(list(null)) if null else None,
            "corpora": {name: result([name]) for name in null},
        }


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values adjusted by Holm's method, which bounds the probability that any finding is false.

    >>> holm([0.25, 0.01])
    [0.25, 0.02]
    """
    order = np.argsort(p_values)
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return np.maximum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()


def _adjust(tests: Sequence[dict[str, float]]) -> None:
    """For all pairs, though the table shows only neighbours: it was the scores that made them neighbours."""
    for test, adjusted in zip(tests, holm([test["p"] for test in tests]), strict=True):
        test["p_adjusted"] = adjusted


def mean(values: Iterable[float | None]) -> float | None:
    """The mean of the values that are there."""
    present = [value for value in values if value is not None]
    return fmean(present) if present else None


def _ranks(values: Grid) -> dict[str, int]:
    """By the mean over the corpora that a system has, as in the paper. Ties share the better rank."""
    means = {system: round(fmean(row.values()), 12) for system, row in values.items()}
    return {system: 1 + sum(other > own for other in means.values()) for system, own in means.items()}


def _match_lengths(corpora: Sequence[Corpus]) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """Sentence weights that give each corpus, of each length, as many sentences as the poorest one has.

    Weights use every sentence of a length, where cutting the corpora down would draw lots among them.
    """
    golds = {corpus.name: corpus.gold for corpus in corpora}
    size = 1 + max(int(gold.lengths.max()) for gold in golds.values())
    counts = {
        name: np.bincount(gold.lengths[gold.scoring > 0], minlength=size) for name, gold in golds.items()
    }
    shared = np.min(list(counts.values()), axis=0)
    weights = {name: (shared / counts[name].clip(min=1))[gold.lengths] for name, gold in golds.items()}
    sentences = int(shared.sum())
    mean_length = float(shared @ np.arange(size) / sentences) if sentences else None
    return weights, {"sentences": sentences, "mean_length": mean_length}


CONFIDENCE = 0.95
_BATCH_CELLS = 2_000_000
_TOLERANCE = 1e-12  # Sums in another order must not break a tie.


class Resampled:
    """Several systems' values of one measure on one corpus, each under the same random draws."""

    def __init__(self, ratios: Sequence[Ratio], samples: int, random: np.random.Generator) -> None:
        # Shape: sentences, then systems, then numerator and denominator.
        terms = np.stack([np.column_stack([r.numerators, r.denominators]) for r in ratios], axis=1)
        terms = terms[terms.any(axis=(1, 2))].astype(float)
        size = len(terms)
        drawn, swapped = [], []
        for batch in _batches(samples, size):
            draws = random.integers(size, size=(batch, size)) + size * np.arange(batch)[:, None]
            counts = np.bincount(draws.ravel(), minlength=batch * size).reshape(batch, size)
            drawn.append(np.tensordot(counts.astype(float), terms, 1))
            swapped.append(np.tensordot(random.integers(2, size=(batch, size)).astype(float), terms, 1))
        self._totals, self._drawn, self._swapped = (
            terms.sum(0),
            np.concatenate(drawn),
            np.concatenate(swapped),
        )

    def bootstrap(self, system: int) -> np.ndarray:
        """The measure on each sample of the sentences, drawn with replacement."""
        return _divide(self._drawn[:, system])

    def null_differences(self, first: int, second: int) -> np.ndarray:
        """The two systems' difference each time that they trade a random half of their sentences."""
        gain = self._swapped[:, second] - self._swapped[:, first]
        return _divide(self._totals[first] + gain) - _divide(self._totals[second] - gain)


def interval(values: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(values, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


def p_value(difference: float, null_differences: np.ndarray) -> float:
    """Two-sided. The observed difference counts as one of the samples, so p is never 0."""
    as_large = np.count_nonzero(np.abs(null_differences) >= abs(difference) - _TOLERANCE)
    return float((as_large + 1) / (len(null_differences) + 1))


def _batches(samples: int, sentences: int) -> Iterator[int]:
    size = max(1, _BATCH_CELLS // sentences)
    return (min(size, samples - done) for done in range(0, samples, size))


def _divide(sums: np.ndarray) -> np.ndarray:
    return sums[:, 0] / sums[:, 1].clip(min=_TOLERANCE)
