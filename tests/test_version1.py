"""A pipeline that the first release saved, with tiny weights for both parsers. Never save it again."""

import json
from pathlib import Path

import pytest
import spacy

from spacy_discourse import Record
from spacy_discourse.relation import get_records

STORED = Path(__file__).parent / "version1"
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))


def assert_finds_what_it_found(nlp, name):
    for case in EXPECTED[name]:
        then = [Record.from_data(data) for data in case["relations"]]
        now = get_records(nlp.get_pipe(name)(nlp.make_doc(case["text"])))
        assert len(then) >= 5
        assert [(r.type, r.senses, r.connective, r.arg1, r.arg2) for r in now] == [
            (r.type, r.senses, r.connective, r.arg1, r.arg2) for r in then
        ]
        # int8 products round differently from one processor to another.
        assert [r.score for r in now] == pytest.approx([r.score for r in then], abs=0.02)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_saved_pipeline_finds_what_it_found_then(name):
    assert_finds_what_it_found(spacy.load(STORED / "pipeline"), name)


@pytest.mark.parametrize("name", EXPECTED)
def test_its_weights_do_so_as_a_model_and_after_saving_them_again(name, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe(name, config={"model": str(STORED / "pipeline" / name)})
    nlp.to_disk(tmp_path)
    assert_finds_what_it_found(nlp, name)
    assert_finds_what_it_found(spacy.load(tmp_path), name)
