"""What the bundled weights find."""

import pytest
import spacy
from cascade_helpers import STORY, described, with_parser
from markup import document

from spacy_discourse import DiscourseError
from spacy_discourse.relation import get_records
from spacy_discourse.senses import at_level

CASES = [
    ("[1 The match was called off] [c because] [2 the pitch was flooded].", "Explicit", "Contingency.Cause"),
    ("[c If] [2 it rains], [1 we will stay at home].", "Explicit", "Contingency.Condition"),
    ("[c Although] [2 she was tired], [1 she finished the race].", "Explicit", "Comparison.Concession"),
    (
        "[1 The plan looked cheap]. [2 It was], [c therefore], [2 very popular].",
        "Explicit",
        "Contingency.Cause",
    ),
    (
        "[c If] [2 the door is locked], [c then] [1 you should ring the bell].",
        "Explicit",
        "Contingency.Condition",
    ),
    ("[c Either] [1 we leave now], [c or] [2 we miss the train].", "Explicit", "Expansion.Disjunction"),
    ("[1 We will sail] [c even if] [2 it rains].", "Explicit", "Comparison.Concession"),
    (
        "[1 How did you start]?\n\n[2 I bought a small boat. It needed a lot of work].",
        "Hypophora",
        "Hypophora",
    ),
]


PURPOSES = [
    "[1 She moved to the coast] [2 to look after her father].",
    "[1 He went to the shop] [2 to buy some milk].",
    "[1 They built a wall] [2 to keep the sheep in].",
    "[1 We use a filter] [2 to remove noise from the signal].",
    "[2 To open the door], [1 press the button].",
    "[1 The council raised taxes] [2 to pay for the new school].",
    "[1 She left early] [2 to catch the train].",
]


def finds(nlp, marked, type, sense):
    gold = document(marked)
    wanted = gold.relations[0]
    found = [
        (r.type, at_level(r.sense, 2), r.connective, r.arg1, r.arg2) for r in get_records(nlp(gold.text))
    ]
    return (type, sense, wanted.connective, wanted.arg1, wanted.arg2) in found


@pytest.mark.parametrize(("marked", "type", "sense"), CASES)
def test_finds(nlp, marked, type, sense):
    assert finds(nlp, marked, type, sense), described(nlp(document(marked).text))


def test_finds_most_implicit_purposes_inside_a_sentence(nlp):
    assert sum(finds(nlp, marked, "Implicit", "Contingency.Purpose") for marked in PURPOSES) >= 5


def test_finds_an_implicit_relation_between_sentences(nlp):
    first, second = "The town has two museums", "The older one shows maps and ship models from the region"
    assert [relation[2:] for relation in described(nlp(f"{first}. {second}."))] == [("", first, second)]


def test_words_that_do_not_connect_clauses_are_no_connectives(nlp):
    assert described(nlp("Salt and pepper are as cheap as rice.")) == []


@pytest.mark.parametrize("text", ["", " ", "\n\n\t", "Hello", "We left.", "because", "* * *", "\u200b"])
def test_too_little_text_gives_an_empty_list(nlp, text):
    assert nlp(text)._.discourse_relations == []


def test_relations_are_in_text_order_with_scores(nlp):
    relations = nlp(STORY)._.discourse_relations
    starts = [(r.connective or r.arg2).spans[0].start for r in relations]
    assert len(relations) >= 5
    assert starts == sorted(starts)
    assert all(0 < relation.score < 1 for relation in relations)


def test_a_docs_relations_do_not_depend_on_its_batch(nlp, texts):
    parser = nlp.get_pipe("discourse_parser")
    docs = list(nlp.pipe(["", *texts, "And?", '"(', *texts[:2]]))
    assert parser.predict(docs) == [parser.predict([doc])[0] for doc in docs]


def test_a_paragraph_break_ends_a_sentence(nlp):
    found = described(nlp("Travel news\n\nthe road was closed because a tree had fallen"))
    assert [relation[3] for relation in found if relation[2] == "because"] == ["the road was closed"]


def test_sentences_that_a_blank_pipeline_has_set_are_kept(blank):
    doc = blank.make_doc("We stayed at home because it rained the shops closed early")
    for token in doc:
        token.is_sent_start = token.i in (0, 7)
    assert ("because", "We stayed at home", "it rained") in [r[2:] for r in described(blank(doc))]


def test_threshold_and_types_only_filter(blank):
    everything = get_records(blank(STORY))
    sure = get_records(with_parser(spacy.blank("en"), threshold=0.5)(STORY))
    assert sure == [record for record in everything if record.score >= 0.5] != everything
    for types in (["Explicit"], ["Implicit", "EntRel"]):
        chosen = get_records(with_parser(spacy.blank("en"), types=types)(STORY))
        assert chosen == [record for record in everything if record.type in types] != []


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"threshold": 2.0}, "between 0 and 1"),
        ({"types": ["explicit"]}, "valid ones are .*Explicit"),
        ({"syntax": "trees"}, "auto, benepar, dependency, none"),
        ({"paragraphs": "never"}, "auto, blank-lines, lines"),
        ({"syntax": "benepar"}, r'nlp.add_pipe\("discourse_benepar"'),
        ({"syntax": "dependency"}, "en_core_web_sm"),
    ],
)
def test_a_bad_config_shows_a_good_one(config, message):
    with pytest.raises(DiscourseError, match=message):
        with_parser(spacy.blank("en"), **config)(STORY)


def test_another_language_gets_a_warning():
    with pytest.warns(UserWarning, match="language 'en'.*'de'"):
        with_parser(spacy.blank("de"))("Wir blieben zu Hause, weil es regnete.")
