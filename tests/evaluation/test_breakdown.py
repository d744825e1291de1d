from dataclasses import replace

import pytest
from markup import document

from spacy_discourse.evaluation.discourse.breakdown import (
    calibration,
    precision_by_threshold,
    recall_by_distance,
    recall_by_kind,
)

NEAR = "[1 We left] [c because] [2 it rained]."
FAR = "[1 We left.] It was late. [c But] [2 Ada stayed.]"
WRONG = "Temporal.Synchronous"


@pytest.mark.parametrize(
    ("marked", "type", "kinds"),
    [
        (NEAR, None, ["Explicit"]),
        ("[1 We left] [c just because] [2 it rained].", None, ["Explicit", "Modified connective"]),
        ("[c If] [2 it rains], [c then] [1 we leave].", None, ["Explicit", "Paired connective"]),
        ("[1 We left], [c so] [c that] [2 Ada could sleep].", None, ["Explicit"]),
        (FAR, None, ["Explicit", "Arg1 two or more sentences back"]),
        ("[1 We left. ][2 It rained.]", None, ["Implicit between sentences"]),
        ("[1 We left], [2 hoping for sun].", None, ["Implicit inside a sentence"]),
        ("[1 We left]\n\n[2 Ada stayed]", "EntRel", ["EntRel", "Non-explicit across a paragraph break"]),
        ("[1 It rained.] [2 That is why we left.]", "AltLex", ["AltLex"]),
        (
            "[1 Why leave?] [2 It rained. It was cold.]",
            "Hypophora",
            ["Hypophora", "Argument of several sentences"],
        ),
    ],
)
def test_kinds(marked, type, kinds):
    gold = [document(marked, type=type)]
    assert recall_by_kind(gold, gold).rows == [[kind, 1, 100, 100] for kind in ["All", *kinds]]


def test_recall_of_arguments_and_of_the_full_relation_by_distance():
    gold = [document(NEAR, id="a"), document(NEAR, id="b"), document(FAR, id="c")]
    system = [gold[0], document(NEAR, WRONG, id="b"), replace(gold[2], relations=[])]
    assert recall_by_distance(gold, system).rows == [
        ["All", 3, pytest.approx(200 / 3), pytest.approx(100 / 3)],
        ["Explicit, 0", 2, 100, 50],
        ["Explicit, 2", 1, 0, 0],
    ]


def test_a_prediction_counts_for_the_gold_relation_whose_sense_it_has():
    gold = document(NEAR, WRONG, type="AltLex")
    gold.relations += document(NEAR).relations
    assert recall_by_kind([gold], [document(NEAR)]).rows[1:] == [
        ["Explicit", 1, 100, 100],
        ["AltLex", 1, 0, 0],
    ]


@pytest.fixture
def scored():
    outcomes = [(1.0, True), (0.9, True), (0.3, True), (0.3, False)]
    gold = [document(NEAR, id=str(number)) for number in range(len(outcomes))]
    system = [
        document(NEAR, id=str(n)) if right else document(NEAR, WRONG, id=str(n))
        for n, (_, right) in enumerate(outcomes)
    ]
    for found, (score, _) in zip(system, outcomes, strict=True):
        found.relations = [replace(found.relations[0], score=score)]
    return gold, system


def test_a_threshold_trades_recall_for_precision(scored):
    assert precision_by_threshold(*scored, [0.3, 0.5]).rows == [
        ["0.3", 4, 75, 75, 75],
        ["0.5", 2, 100, 50, pytest.approx(200 / 3)],
    ]


def test_calibration_sets_scores_beside_outcomes(scored):
    rows = calibration(*scored).rows
    assert [row[0] for row in rows] == ["0.3 to 0.4", "0.9 to 1", "All"]
    assert [row[1:] for row in rows] == [
        pytest.approx(figures) for figures in ([2, 30, 50, 20], [2, 95, 100, 5], [4, 62.5, 75, 12.5])
    ]


def test_relations_without_scores_have_no_calibration(scored):
    assert calibration(scored[0], scored[0]).rows == []
