"""How often `stats --by` finds a difference that is not there, and how often its intervals hold the truth.

Usage: python benchmarks/groups.py [CORPUS]. With a corpus, groups are also drawn from its documents.
"""

import sys

import numpy as np
from scipy import sparse

from spacy_discourse.analysis.counts import WORDS, Counting, Query
from spacy_discourse.analysis.groups import benjamini_hochberg
from spacy_discourse.analysis.rates import RateRatio, Sample
from spacy_discourse.core.tables import Table
from spacy_discourse.io.corpora.tokens import segmented
from spacy_discourse.io.corpus import read_corpus

# Each group's documents, and their mean length.
DESIGNS = [
    (5, 1000, 5, 1000),
    (20, 1000, 20, 1000),
    (100, 1000, 100, 1000),
    (8, 1000, 80, 1000),
    (100, 150, 15, 4000),
]
# The rate, and the shape of the gamma distribution that gives each document its own.
FEATURES = {"rare": (0.0003, 1), "common": (0.01, 4), "clumped": (0.003, 0.1)}
random = np.random.default_rng(0)


def sample(counts, lengths):
    return Sample.of(sparse.csr_array(counts.astype(float)), lengths.astype(float))


def simulated(documents, length, rate, shape):
    lengths = np.ceil(length * random.lognormal(-0.125, 0.5, documents))
    rates = random.gamma(shape, rate / shape, (documents, 500))
    return sample(random.poisson(lengths[:, None] * rates), lengths)


def covers(interval, truth):
    return (interval[0] <= truth) & (truth <= interval[1])


def simulation(design, rate, shape):
    same, double = (simulated(*design[:2], factor * rate, shape) for factor in (1, 2))
    other = simulated(*design[2:], rate, shape)
    null, ratio = RateRatio(same, other), RateRatio(double, other)
    outcomes = [
        null.p_values() < 0.05,
        covers(same.interval(), rate),
        covers(ratio.interval(), 2),
        ratio.p_values() < 0.05,
    ]
    return np.mean(outcomes, axis=1)


def resampling(counts, lengths, sizes):
    """Both groups come from the same documents, so the corpus's rates are the truth."""
    first, second = (
        sample(counts[drawn], lengths[drawn])
        for drawn in (random.integers(len(lengths), size=n) for n in sizes)
    )
    tested, ratio = first.counts + second.counts >= 5, RateRatio(first, second)
    p_values = ratio.p_values()[tested]
    held = covers(first.interval(), counts.sum(0) / lengths.sum())[tested]
    return [np.mean(p_values < 0.05), held.mean(), min(benjamini_hochberg(p_values)) < 0.05]


def percentages(trial, times, *arguments):
    return (100 * np.mean([trial(*arguments) for _ in range(times)], axis=0)).tolist()


def main():
    rows = [
        ["{} of {} words, {} of {}".format(*design), name, *percentages(simulation, 20, design, *feature)]
        for design in DESIGNS
        for name, feature in FEATURES.items()
    ]
    header = ["Documents", "Feature", "False positives", "Rate covered", "Ratio covered", "Doubling found"]
    print(Table(header, rows, "10,000 trials each (%)", digits=1))
    for path in sys.argv[1:]:
        own = [Counting(Query(), 3).features(segmented(document)) for document in read_corpus(path)]
        features = sorted(set().union(*own) - {WORDS})
        counts, lengths = np.array([[c[f] for f in features] for c in own]), np.array([c[WORDS] for c in own])
        rows = [
            ["{} and {}".format(*sizes), *percentages(resampling, 1000, counts, lengths, sizes)]
            for sizes in [(5, 5), (20, 20), (100, 100), (10, 100)]
        ]
        header = ["Documents", "False positives", "Rate covered", "Runs with any finding"]
        print(f"\n{Table(header, rows, '1,000 draws from the corpus (%)', digits=1)}")


if __name__ == "__main__":
    main()
