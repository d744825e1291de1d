import pytest

from spacy_discourse.core.senses import CONLL16_SENSES, at_level, restore_case, to_conll16


def test_levels_leave_out_belief_and_speech_act():
    sense = "Contingency.Cause+Belief.Reason+Belief"
    assert [at_level(sense, n) for n in (1, 2, 3)] == [
        "Contingency",
        "Contingency.Cause",
        "Contingency.Cause.Reason",
    ]
    assert at_level("EntRel", 2) == "EntRel"


@pytest.mark.parametrize(
    ("sense", "mapped"),
    [
        ("Temporal.Synchronous", "Temporal.Synchrony"),
        ("Contingency.Cause+SpeechAct.Result+SpeechAct", "Contingency.Cause.Result"),
        ("Contingency.Purpose.Arg2-as-goal", "Contingency.Cause.Result"),
        ("Contingency.Negative-condition.Arg2-as-negCond", "Contingency.Condition"),
        ("Comparison.Concession.Arg1-as-denier", "Comparison.Concession"),
        ("Expansion.Substitution.Arg2-as-subst", "Expansion.Alternative.Chosen alternative"),
        ("Expansion.Alternative.Disjunctive", "Expansion.Alternative"),
        ("Expansion.Restatement.Specification", "Expansion.Restatement"),
        ("Contingency.Pragmatic cause.Justification", "Contingency.Cause.Reason"),
        ("Hypophora", "Hypophora"),
        ("Comparison", "Comparison"),
        *((sense, sense) for sense in CONLL16_SENSES),
    ],
)
def test_to_conll16(sense, mapped):
    assert to_conll16(sense) == mapped


def test_only_pdtb_senses_get_their_capitals_back():
    assert (
        restore_case("expansion.level-of-detail.arg2-as-detail") == "Expansion.Level-of-detail.Arg2-as-detail"
    )
    assert restore_case("entrel") == "EntRel"
    assert restore_case("elaboration-additional") == "elaboration-additional"
