"""The rules that follow either parser, on relations as a parser might give them."""

import re

import pytest
from markup import document

from spacy_discourse.core.records import part_text
from spacy_discourse.lang.rules import apply_rules

REASON, RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
CONDITION = "Contingency.Condition.Arg2-as-cond"


def applied(*cases):
    documents = [document(marked, sense, type=type) for marked, sense, type in cases]
    [text] = {one.text for one in documents}
    starts = [0, *(gap.end() for gap in re.finditer(r"(?<=[a-z]\.)\s+|\n\n", text))]
    return text, apply_rules(text, [one.relations[0] for one in documents], starts)


def parts(marked, sense, type="Phrasal"):
    text, [record] = applied((marked, sense, type))
    return [part_text(text, part) for part in (record.connective, record.arg1, record.arg2)], record


@pytest.mark.parametrize(
    "marked",
    [
        "[1 The fire] was not [c caused by] [2 the heater].",
        "[1 The fire] [c wasn't caused by] [2 the heater].",
        "[1 The fire] was never directly [c due to] [2 the heater].",
        "[1 She left] not [c because] [2 it was late].",
        "[1 She did not leave] [c because] [2 it rained], but because she was tired.",
        "There is no evidence that [1 the drug] [c causes] [2 cancer].",
        "We ruled out that [1 ice] [c caused] [2 the skid].",
        "[1 Neither wind nor ice] [c caused] [2 the skid].",
    ],
)
def test_a_denied_cause_gives_no_relation(marked):
    assert applied((marked, REASON, "Phrasal"))[1] == []


@pytest.mark.parametrize(
    "marked",
    [
        "[1 The pump did not start] [c because of] [2 the frost].",
        "[1 She left] not only [c because] [2 it was late].",
        "[1 They asked, but we could not], [c because] [2 it was late].",
        "We cannot rule out that [1 ice] [c caused] [2 the skid].",
        "[1 We did not go] [c because] [2 it rained]; instead we read.",
        "[1 The soil is] [c not rich enough] [2 to grow wheat].",
        "No evidence\n\n[1 Ice] [c caused] [2 the skid].",
        "[1 Nothing moved] [c because of] [2 the strike].",
    ],
)
def test_a_negation_elsewhere_leaves_it(marked):
    assert len(applied((marked, REASON, "Phrasal"))[1]) == 1


@pytest.mark.parametrize(("sense", "count"), [("Attribution.Negative", 1), ("Attribution.Positive", 2)])
def test_a_cause_that_its_source_denies_is_no_row(sense, count):
    said = ("[1 The firm] [c put] it that [2 rust caused the leak].", sense, "Attribution")
    cause = ("The firm put it [1 that rust] [c caused] [2 the leak].", RESULT, "Phrasal")
    assert len(applied(said, cause)[1]) == count


def test_a_bare_this_gives_way_to_the_sentence_before():
    found, record = parts("It rained. The disk was full. [1 This] [c led to] [2 an outage].", RESULT)
    assert (found, record.type) == (["This led to", "The disk was full", "an outage"], "AltLex")


def test_a_pointer_in_arg2_turns_the_relation_round():
    found, record = parts("The disk was full. [c Because of] [2 this], [1 writes failed].", REASON)
    assert (found, record.sense) == (["Because of this", "The disk was full", "writes failed"], RESULT)


def test_a_pointer_inside_a_sentence_points_to_its_clause():
    found, _ = parts("It rained. The disk filled up, and [1 this] [c caused] [2 errors].", RESULT)
    assert found[1] == "The disk filled up"


def test_a_pointer_with_nothing_before_it_stays():
    assert parts("[1 This] [c led to] [2 an outage].", RESULT)[0][1] == "This"


@pytest.mark.parametrize(
    ("marked", "start", "end"),
    [
        (
            "[1 You may copy it] [c if]: [2 (a) you pay]; (b) you ask; and (c) we agree. We may not.",
            "(a)",
            "agree",
        ),
        ("[1 You may copy it] [c if] (i) [2 you pay], or (ii) you ask. We may not.", "(i)", "ask"),
        ("[1 You may copy it] [c if]:\n\n1. [2 You pay].\n\n2. You ask.\n\nWe may not.", "1. You", "ask"),
        ("[1 It ends] [c if] [2 one of these holds]:\n- you move\n- you ask\n\nWe may not.", "one of", "ask"),
    ],
)
def test_a_list_is_one_whole_argument(marked, start, end):
    (_, _, arg2), _ = parts(marked, CONDITION, "Explicit")
    assert arg2.startswith(start) and arg2.endswith(end)


@pytest.mark.parametrize("marks", ['""', "“”", "„“", "«»"])
def test_a_quotation_is_whole(marks):
    marked = "{0}Go.{1} [1 She] [c said]: {0}[2 It is late]. We must go.{1} He stayed.".format(*marks)
    assert parts(marked, "Attribution.Positive", "Attribution")[0][2] == "It is late. We must go"


def test_an_attribution_inside_a_quotation_keeps_to_its_clause():
    marked = '"[1 He] [c said] [2 it was late]. We left."'
    assert parts(marked, "Attribution.Positive", "Attribution")[0][2] == "it was late"


def test_to_stays_with_its_infinitive():
    found, _ = parts("[1 The box is] [c too] [1 heavy] [c to] [2 lift].", RESULT, "AltLex")
    assert found == ["too", "The box is … heavy", "to lift"]


def test_a_condition_inside_an_item_keeps_to_it():
    marked = "You may: (a) [1 leave] [c if] [2 it rains]; (b) stay."
    assert parts(marked, CONDITION, "Explicit")[0][2] == "it rains"


def test_an_implicit_relation_never_repeats_a_signalled_one():
    signalled = ("[1 It rained]. [c So] [2 we left]. We slept.", RESULT, "Explicit")
    repeat = ("[1 It rained]. [2 So we left]. We slept.", "Expansion.Conjunction", "Implicit")
    other = ("It rained. So [1 we left]. [2 We slept].", RESULT, "Implicit")
    text, kept = applied(signalled, repeat, other)
    assert [part_text(text, record.arg2) for record in kept] == ["we left", "We slept"]
