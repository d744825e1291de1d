import pytest
import spacy
from cascade_helpers import FROZEN, STAGES, described

from spacy_discourse import DiscourseError, Relation

SENTENCES = "The road was wet. However, we drove on so that we would arrive early."


def pipeline(stages, base="blank:en", model=FROZEN):
    nlp = spacy.load(base)
    for name in stages:
        nlp.add_pipe(name, config={"model": str(model)})
    return nlp


@pytest.mark.parametrize(("base", "whole"), [("blank:en", "blank"), ("en_core_web_sm", "small")])
def test_the_stages_in_order_give_what_the_parser_gives(base, whole, texts, request):
    texts = ["", *texts, "We left be\u200bcause it rained.\u200b So did they."]
    by_stages, by_parser = (
        [doc._.discourse_data for doc in nlp.pipe(texts)]
        for nlp in (pipeline(STAGES, base), request.getfixturevalue(whole))
    )
    assert by_stages == by_parser
    assert sum(map(len, by_parser)) > 100


def test_they_do_so_with_weights_that_drop_unlikely_relations(texts):
    model = FROZEN.parents[1] / "version2" / "pipeline" / "discourse_parser"
    by_stages, by_parser = (
        [doc._.discourse_data for doc in pipeline(names, model=model).pipe(texts)]
        for names in (STAGES, ["discourse_parser"])
    )
    assert by_stages == by_parser
    assert any(record["type"] == "Implicit" for records in by_parser for record in records)


def test_the_matcher_gives_overlapping_candidates_and_no_relations():
    doc = pipeline(STAGES[:1])(SENTENCES)
    candidates = [[doc.text[start:end] for start, end in pieces] for pieces in doc._.discourse_candidates]
    assert all(candidate in candidates for candidate in (["However"], ["so"], ["so that"]))
    assert doc._.discourse_relations is None


def test_two_stages_give_connectives_and_leave_the_rest_empty():
    assert described(pipeline(STAGES[:2])(SENTENCES)) == [
        ("Explicit", None, "However", "", ""),
        ("Explicit", None, "so that", "", ""),
    ]


def test_the_locator_gives_whole_sentences():
    assert [relation[3:] for relation in described(pipeline(STAGES[:3])(SENTENCES))] == [
        ("The road was wet.", ""),
        ("However, we drove on so that we would arrive early.", ""),
    ]


def test_later_stages_complete_a_users_own_connective():
    nlp = pipeline(STAGES[2:5])
    doc = nlp.make_doc("We stayed at home, seeing as it rained.")
    doc._.discourse_relations = [Relation("Explicit", connective=doc[5:7])]
    [(_, sense, *parts)] = described(nlp(doc))
    assert parts == ["seeing as", "We stayed at home", "it rained"]
    assert sense is not None


def test_given_arguments_get_a_sense():
    nlp = pipeline(["discourse_nonexplicit_sense"])
    doc = nlp.make_doc("She moved to the coast to look after her father.")
    doc._.discourse_relations = [Relation("Implicit", arg1=doc[:5], arg2=doc[5:10])]
    assert [relation[1] for relation in described(nlp(doc))] == ["Contingency.Purpose.Arg2-as-goal"]


def test_the_classifier_names_the_stage_that_it_needs():
    with pytest.raises(DiscourseError, match="discourse_connective_matcher"):
        pipeline(STAGES[1:2])(SENTENCES)
