"""JSONL and .spacy, which hold everything and must open for ever."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Corpus

from spacy_discourse import DiscourseError, read_corpus, write_corpus
from spacy_discourse.io.corpora.jsonl import to_json

LINE = {
    "id": 7,
    "text": "We left as it rained.",
    "relations": [{"type": "explicit ", "sense": "Cause", "connective": {"spans": [[8, 10]]}}],
}


@pytest.mark.parametrize("name", ["rain.jsonl", "rain.spacy"])
def test_files_of_version_1_open(annotated, name):
    assert read_corpus(Path(__file__).parent / "version1" / name) == [annotated]


def test_the_fields_of_a_line(annotated):
    line = to_json(annotated)
    assert list(line)[:5] == ["version", "id", "meta", "text", "relations"]
    assert line["relations"][0] == {
        "type": "Explicit",
        "sense": "Contingency.Condition.Arg2-as-cond",
        "senses": ["Contingency.Condition.Arg2-as-cond"],
        "score": None,
        "implicit_connective": None,
        "connective": {"text": "If", "spans": [[0, 2]]},
        "arg1": {"text": "we stay", "spans": [[13, 20]]},
        "arg2": {"text": "it rains", "spans": [[3, 11]]},
    }


def test_a_line_written_by_hand(save, parts):
    (document,) = read_corpus(save("mine.txt", json.dumps(LINE)))
    assert (document.id, parts(document)) == ("7", [("Explicit", "Cause", "as", "", "")])


def test_a_text_that_disagrees_with_its_spans(save):
    line = json.dumps(LINE).replace('{"spans"', '{"text": "it", "spans"')
    with pytest.warns(UserWarning, match="1 span.* cover other words than those given.*line 1"):
        read_corpus(save("a.jsonl", line))


@pytest.mark.parametrize(
    ("line", "error"),
    [
        (json.dumps(LINE)[:-9], "this is not valid JSON"),
        ("[]", "expected a JSON object"),
        (json.dumps(LINE | {"version": 2}), "the format version is 2.*newer release"),
        (json.dumps(LINE | {"text": None}), "the field 'text' is missing"),
        (
            json.dumps(LINE | {"text": "We"}),
            "a relation's connective covers characters 8-10, but the text has 2",
        ),
        (json.dumps(LINE | {"tokens": [[0, 2]], "tags": []}), "there are 1 tokens, but 0 tags"),
        (json.dumps(LINE | {"tokens": [[0, 2], [1, 7]]}), "tokens should be in text order"),
        (
            json.dumps(LINE | {"tokens": [[0, 2], [3, 7]], "heads": [1, 0], "deps": ["a", "b"]}),
            "the heads form a cycle",
        ),
    ],
)
def test_a_broken_line(save, line, error):
    with pytest.raises(DiscourseError, match=f"a.jsonl, line 3: {error}"):
        read_corpus(save("a.jsonl", f"{json.dumps(LINE)}\n\n{line}\n"))


def test_spacy_train_finds_the_gold_relations(annotated, tmp_path):
    write_corpus([annotated], tmp_path / "train.spacy", "spacy")
    (example,) = Corpus(tmp_path / "train.spacy")(spacy.blank("en"))
    assert example.reference._.discourse_relations[0].arg1.text == "we stay"


def test_a_docbin_without_user_data(save):
    path = save("plain.spacy", DocBin(docs=[spacy.blank("en")("Hello.")]).to_bytes())
    with pytest.warns(UserWarning, match="1 of 1 Docs have no stored relations"):
        assert [(d.id, d.text) for d in read_corpus(path)] == [("plain-1", "Hello.")]
    with pytest.raises(DiscourseError, match="damaged or cut short"):
        read_corpus(save("cut.spacy", path.read_bytes()[:-20]))
