"""What holds for the relations of any weights."""

import pytest
import spacy
from cascade_helpers import STORY, described, with_parser
from spacy.tokens import Doc

from spacy_discourse import DiscourseError
from spacy_discourse.core.relation import get_records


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
    docs += [nlp(text) for paragraph in STORY.split("\n\n") for text in (paragraph, "? Yes", ". No")]
    assert parser.predict(docs) == [parser.predict([doc])[0] for doc in docs]


def test_a_paragraph_break_ends_a_sentence(nlp):
    found = described(nlp("Travel news\n\nthe road was closed because a tree had fallen"))
    assert [relation[3] for relation in found if relation[2] == "because"] == ["the road was closed"]


def test_sentences_that_a_blank_pipeline_has_set_are_kept(blank):
    doc = blank.make_doc("We stayed at home because it rained the shops closed early")
    for token in doc:
        token.is_sent_start = token.i in (0, 7)
    assert ("because", "We stayed at home", "it rained") in [r[2:] for r in described(blank(doc))]


def test_only_the_sentence_starts_that_are_set_are_final(blank):
    halves = STORY.split("\n\n")
    whole = described(blank(" ".join(halves)))
    assert described(blank(Doc.from_docs(list(map(blank.make_doc, halves))))) == whole
    doc = blank.make_doc(" ".join(halves))
    next(token for token in doc if token.text == "If").is_sent_start = True
    assert described(blank(doc)) == whole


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
