import numpy as np
import pytest

from spacy_discourse import Record
from spacy_discourse.neural.calibration import UNCALIBRATED, Calibration, Evidence, Judged


def test_an_overconfident_network_is_scored_by_how_often_it_is_right():
    random = np.random.default_rng(0)
    sure, unsure = Evidence(0.99, 1, 1, 0.99, 0.99), Evidence(0.9, 1, 1, 0.5, 0.6)
    rates = {(sure, True): 0.7, (unsure, True): 0.3, (sure, False): 0.4, (unsure, False): 0.1}
    records = {True: Record("Explicit", connective=((0, 2),)), False: Record("Implicit")}
    judged = [
        Judged(records[is_marked], evidence, random.random() < rate)
        for (evidence, is_marked), rate in rates.items()
        for _ in range(2000)
    ]
    calibration = Calibration.fit(judged)
    scores = calibration.scores(
        [records[is_marked] for _, is_marked in rates], [evidence for evidence, _ in rates]
    )
    assert scores == pytest.approx(list(rates.values()), abs=0.03)


def test_nothing_to_fit_on_leaves_the_prior():
    assert Calibration.fit([]) == UNCALIBRATED
