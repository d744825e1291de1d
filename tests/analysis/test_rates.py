import numpy as np
import pytest
from scipy import sparse

from spacy_discourse.analysis.groups import benjamini_hochberg, holm
from spacy_discourse.analysis.rates import RateRatio, Sample

TRIALS = 3000


def sample(counts, lengths):
    return Sample.of(sparse.csr_array(np.array(counts, dtype=float)), np.array(lengths, dtype=float))


def drawn(random, documents, length, rate, shape):
    """A column for each trial. Each document has its own rate, and a low `shape` spreads them widely."""
    lengths = np.ceil(length * random.lognormal(0, 0.5, documents))
    return sample(
        random.poisson(lengths[:, None] * random.gamma(shape, rate / shape, (documents, TRIALS))), lengths
    )


@pytest.mark.parametrize(("rate", "shape"), [(0.0003, 1), (0.01, 4), (0.003, 0.1)])
@pytest.mark.parametrize("sizes", [(20, 1000, 20, 1000), (8, 1000, 80, 1000), (100, 150, 15, 4000)])
def test_false_positives_are_few_and_the_ratios_interval_covers(sizes, rate, shape):
    random = np.random.default_rng(0)
    same, double = (drawn(random, *sizes[:2], factor * rate, shape) for factor in (1, 2))
    other = drawn(random, *sizes[2:], rate, shape)
    assert np.mean(RateRatio(same, other).p_values() < 0.05) < 0.065
    ratio = RateRatio(double, other)
    low, high = ratio.interval()
    assert np.mean((low <= 2) & (high >= 2)) > 0.93
    assert np.array_equal(ratio.p_values() < 0.05, (low > 1) | (high < 1))


def test_a_real_difference_is_found_and_the_rates_interval_covers():
    random = np.random.default_rng(0)
    first, second = (drawn(random, 20, 1000, rate, 4) for rate in (0.02, 0.01))
    assert np.mean(RateRatio(first, second).p_values() < 0.05) > 0.85
    low, high = first.interval()
    assert 0.93 < np.mean((low <= 0.02) & (high >= 0.02)) < 0.97


def test_one_document_full_of_a_word_is_no_evidence():
    clumped_and_spread = sample([[60, 3]] + [[0, 3]] * 19, [1000] * 20)
    clumped, spread = RateRatio(clumped_and_spread, sample([[0, 0]] * 20, [1000] * 20)).p_values()
    assert clumped > 0.1 and spread < 1e-6


def test_independent_occurrences_get_the_textbook_poisson_interval():
    low, high = sample([[1]] * 10 + [[0]] * 99_990, [10] * 100_000).interval()
    assert [1e6 * low[0], 1e6 * high[0]] == pytest.approx([4.795, 18.39], abs=0.002)


def test_the_dispersion_is_the_jackknifes():
    counts, lengths = np.array([9, 0, 31, 4]), np.array([100, 250, 400, 50])
    without_one = (counts.sum() - counts) / (lengths.sum() - lengths)
    variance = 3 / 4 * np.sum((without_one - 44 / 800) ** 2) * 800**2
    assert sample(counts[:, None], lengths).dispersion == pytest.approx([variance / 44])


def test_adjustments():
    p_values = [0.04, 0.001, 0.03, 0.6, 0.03, 0.9]
    assert holm(p_values) == pytest.approx([0.15, 0.006, 0.15, 1, 0.15, 1])
    assert benjamini_hochberg(p_values) == pytest.approx([0.06, 0.006, 0.06, 0.72, 0.06, 0.9])
    assert holm([]) == benjamini_hochberg([]) == []
