"""Intervals and tests for counts per word, with the document as the unit of sampling.

Occurrences cluster in documents, so 60 of them may hold no more evidence than 20 independent ones. Counts and
words are therefore divided by their dispersion before the Poisson methods apply, as in survey statistics.
Every array has one value for each thing that is counted.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

CONFIDENCE = 0.95
# A group's own dispersion has half the say when it rests on this many independent occurrences.
_TRUSTED_COUNT = 2


@dataclass(frozen=True)
class Sample:
    """A group of at least two documents."""

    counts: np.ndarray
    words: float
    dispersion: np.ndarray  # The variance between documents over the Poisson variance; 1 at least.
    freedom: float  # Degrees of freedom. A few long documents among many short ones count as few.
    length: float  # Of the document in which a random word lies.

    @classmethod
    def of(cls, counts: sparse.csr_array, lengths: np.ndarray) -> "Sample":
        """`counts` has a row for each document, and `lengths` its words."""
        words, totals = float(lengths.sum()), counts.sum(axis=0)
        rates = totals / words
        # The jackknife's sum of weight * (count - rate * length)², multiplied out so that it stays sparse.
        weights = (1 - 1 / len(lengths)) / (1 - lengths / words) ** 2
        variance = (
            weights @ counts.power(2)
            - 2 * rates * ((weights * lengths) @ counts)
            + rates**2 * (weights @ lengths**2)
        )
        length = float(lengths @ lengths) / words
        return cls(
            totals, words, (variance / totals.clip(min=1)).clip(min=1), max(words / length - 1, 1), length
        )

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """The exact Poisson interval of the rate, from the effective count."""
        count, words, tail = self.counts / self.dispersion, self.words / self.dispersion, _tail(self.freedom)
        low = np.where(count > 0, special.gammaincinv(count, tail), 0)
        return low / words, special.gammainccinv(count + 1, tail) / words


class RateRatio:
    """The first sample's rate over the second's. Given their sum, the first's effective count is binomial."""

    def __init__(self, first: Sample, second: Sample) -> None:
        dispersions = _dispersion(first, second), _dispersion(second, first)
        self._first, self._second = first.counts / dispersions[0], second.counts / dispersions[1]
        first_variance, second_variance = dispersions[0] / first.words, dispersions[1] / second.words
        self._odds = second_variance / first_variance  # That an occurrence is the first's, at equal rates.
        # Welch and Satterthwaite's.
        self._freedom = (1 + self._odds) ** 2 / (1 / first.freedom + self._odds**2 / second.freedom)

    def p_values(self) -> np.ndarray:
        """Two-sided; under 0.05 exactly where the interval leaves out 1."""
        tail = np.minimum(
            _upper_tail(self._first, self._second, self._odds),
            _upper_tail(self._second, self._first, 1 / self._odds),
        )
        return (2 * special.stdtr(self._freedom, special.ndtri(tail.clip(min=1e-300)))).clip(max=1)

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """It has no upper end where the second has no occurrence."""
        tail = _tail(self._freedom)
        with np.errstate(divide="ignore"):
            high = 1 / _lowest_odds(self._second, self._first, tail)
        return _lowest_odds(self._first, self._second, tail) / self._odds, high / self._odds


def _dispersion(own: Sample, other: Sample) -> np.ndarray:
    """A group with few occurrences may just have missed the documents that are full of them.

    So it leans on the other's dispersion where that is higher, whose excess grows with a document's length.
    """
    feared = np.maximum(own.dispersion, 1 + (other.dispersion - 1) * own.length / other.length)
    evidence = own.counts / feared
    return (evidence * own.dispersion + _TRUSTED_COUNT * feared) / (evidence + _TRUSTED_COUNT)


def _tail(freedom: float | np.ndarray) -> np.ndarray:
    """The probability to leave at each end: less than 2.5% with few documents, as Student's t has it."""
    return special.ndtr(special.stdtrit(freedom, (1 - CONFIDENCE) / 2))


def _upper_tail(count: np.ndarray, other: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """Jeffreys's binomial tail."""
    return np.where(count > 0, special.betainc(count + 0.5, other + 0.5, odds / (1 + odds)), 1)


def _lowest_odds(count: np.ndarray, other: np.ndarray, tail: np.ndarray) -> np.ndarray:
    share = np.where(count > 0, special.betaincinv(count + 0.5, other + 0.5, tail), 0)
    return share / (1 - share)
