"""Bootstrap intervals and paired randomization tests. The unit is the sentence, and corpora stay apart."""

from collections.abc import Iterator, Sequence

import numpy as np

from .scores import Ratio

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

    def chance_differences(self, first: int, second: int) -> np.ndarray:
        """The two systems' difference each time that they trade a random half of their sentences."""
        gain = self._swapped[:, second] - self._swapped[:, first]
        return _divide(self._totals[first] + gain) - _divide(self._totals[second] - gain)


def interval(values: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(values, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


def p_value(difference: float, chance_differences: np.ndarray) -> float:
    """Two-sided. The observed difference counts as one of the samples, so p is never 0."""
    as_large = np.count_nonzero(np.abs(chance_differences) >= abs(difference) - _TOLERANCE)
    return float((as_large + 1) / (len(chance_differences) + 1))


def _batches(samples: int, sentences: int) -> Iterator[int]:
    size = max(1, _BATCH_CELLS // sentences)
    return (min(size, samples - done) for done in range(0, samples, size))


def _divide(sums: np.ndarray) -> np.ndarray:
    return sums[:, 0] / sums[:, 1].clip(min=_TOLERANCE)
