"""A saved pipeline for each version of the weights, with tiny ones for both parsers. Never save one again."""

import json
from pathlib import Path

import pytest
import spacy

from spacy_discourse import Record
from spacy_discourse.core.relation import get_records

pytestmark = [
    pytest.mark.parametrize("stored", [Path(__file__).parent / f"version{n}" for n in (1, 2)], ids="12"),
    pytest.mark.parametrize("name", ["discourse_parser", "neural_discourse_parser"]),
]


def assert_finds_what_it_found(nlp, stored, name):
    for case in json.loads((stored / "expected.json").read_text("utf-8"))[name]:
        then = [Record.from_data(data) for data in case["relations"]]
        now = get_records(nlp.get_pipe(name)(nlp.make_doc(case["text"])))
        assert len(then) >= 5
        assert [(r.type, r.senses, r.connective, r.arg1, r.arg2) for r in now] == [
            (r.type, r.senses, r.connective, r.arg1, r.arg2) for r in then
        ]
        # int8 products round differently from one processor to another.
        assert [r.score for r in now] == pytest.approx([r.score for r in then], abs=0.02)


def test_the_saved_pipeline_finds_what_it_found_then(stored, name):
    assert_finds_what_it_found(spacy.load(stored / "pipeline"), stored, name)


def test_its_weights_do_so_as_a_model_and_after_saving_them_again(stored, name, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe(name, config={"model": str(stored / "pipeline" / name)})
    nlp.to_disk(tmp_path)
    assert_finds_what_it_found(nlp, stored, name)
    assert_finds_what_it_found(spacy.load(tmp_path), stored, name)
