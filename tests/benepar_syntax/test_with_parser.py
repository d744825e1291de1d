"""benepar in front of the discourse parser, from Python and from the command line."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from markup import document
from spacy.tokens import Doc

from spacy_discourse import read_corpus, write_corpus
from spacy_discourse.cli import main

TEXT = "The river rose. We left because it rained."
BECAUSE = ("because", "We left", "it rained")


@pytest.fixture(scope="module")
def weights(char_model, tmp_path_factory):
    """The cascade's, learned from TEXT and a few stories, with and without trees."""
    folder = tmp_path_factory.mktemp("cascade")
    cases = {
        "The river rose. [1 We left] [c because] [2 it rained].": "Contingency.Cause.Reason",
        "[1 We left] [c when] [2 it rained].": "Temporal.Synchronous",
        "[1 It rained]. [2 The river rose].": "Contingency.Cause.Result",
    }
    corpus = [document(*case, id=str(n)) for n, case in enumerate(cases.items())]
    stories = read_corpus(Path(__file__).parents[2] / "examples" / "corpus" / "dev.jsonl")
    corpus += [replace(story, meta={}) for story in stories]
    write_corpus(corpus, folder / "rain.jsonl", "jsonl")
    options = ["--pipeline", "blank:en", "--benepar", char_model]
    assert main(["train", str(folder / "rain.jsonl"), "-o", str(folder), *options]) == 0
    return str(folder)


@pytest.fixture
def pipeline(weights):
    def make(*factories, model, syntax="benepar", **config):
        nlp = spacy.blank("en")
        for factory in factories:
            nlp.add_pipe(factory, config={"model": model, **config} if "benepar" in factory else {})
        nlp.add_pipe("discourse_parser", config={"model": weights, "syntax": syntax})
        return nlp

    return make


def explicit(doc):
    return [
        (relation.connective.text, relation.arg1.text.rstrip(","), relation.arg2.text.rstrip("."))
        for relation in doc._.discourse_relations
        if relation.type == "Explicit"
    ]


def test_auto_syntax_reads_the_wrappers_trees(pipeline, t5_model):
    auto, trees, none = (
        pipeline("discourse_benepar", model=t5_model, syntax=syntax)(TEXT)
        for syntax in ("auto", "benepar", "none")
    )
    assert explicit(auto) == [BECAUSE]
    assert auto._.discourse_data == trees._.discourse_data != none._.discourse_data


def test_benepars_own_component_gives_the_same_and_can_then_be_stored(pipeline, char_model):
    plain = pipeline("sentencizer", "benepar", model=char_model)(TEXT)
    assert plain._.discourse_data == pipeline("discourse_benepar", model=char_model)(TEXT)._.discourse_data
    assert explicit(Doc(plain.vocab).from_bytes(plain.to_bytes())) == [BECAUSE]
    assert next(plain.sents)._.labels == ("S",)


@pytest.mark.parametrize("max_words", [1, 4])
def test_a_sentence_without_a_tree_still_gets_its_relation(pipeline, char_model, max_words):
    nlp = pipeline("discourse_benepar", model=char_model, max_words=max_words)
    with pytest.warns(UserWarning, match="falls back to other syntax"):
        assert explicit(nlp(TEXT)) == [BECAUSE]


def test_parse_takes_a_benepar_model(pipeline, weights, t5_model, tmp_path, capsys):
    (tmp_path / "rain.txt").write_text(f"{TEXT}\u200b\n", "utf-8")
    arguments = ["--pipeline", "blank:en", "--benepar", t5_model, "--model", weights, "--format", "jsonl"]
    assert main(["parse", str(tmp_path / "rain.txt"), *arguments]) == 0
    expected = pipeline("discourse_benepar", model=t5_model)(TEXT)._.discourse_relations
    found = json.loads(capsys.readouterr().out)["relations"]
    assert [relation["score"] for relation in found] == pytest.approx([r.score for r in expected], abs=1e-4)
    assert found[-1]["connective"]["text"] == "because"


def test_parse_names_a_missing_model(tmp_path, capsys):
    (tmp_path / "rain.txt").write_text(TEXT)
    assert main(["parse", str(tmp_path / "rain.txt"), "--pipeline", "blank:en", "--benepar", "nothing"]) == 2
    assert "'nothing' is neither downloaded nor a path" in capsys.readouterr().err
