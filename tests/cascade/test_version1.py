"""Weights and Docs that format and feature version 1 stored. Never make these files again: migrate."""

from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from cascade_helpers import CORPUS, STORY, with_parser
from spacy.tokens import DocBin

from spacy_discourse.cascade import storage
from spacy_discourse.cli import main
from spacy_discourse.core.relation import get_records
from spacy_discourse.lang.en import wordlists

STORED = Path(__file__).parent / "version1"


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_stored_weights_find_the_relations_that_they_found_then(preset):
    nlp = with_parser(spacy.blank("en"), model=str(STORED / preset))
    without_parse, with_parse = DocBin().from_disk(STORED / f"{preset}.spacy").get_docs(nlp.vocab)
    for stored, given in ((without_parse, without_parse.text), (with_parse, with_parse.copy())):
        then, now = get_records(stored), get_records(nlp(given))
        assert len(then) >= 5
        assert [replace(r, score=None, probabilities=None) for r in now] == [
            replace(r, score=None) for r in then
        ]
        assert [r.score for r in now] == pytest.approx([r.score for r in then], abs=1e-3)


def test_editing_the_word_lists_changes_no_stored_weights(tmp_path, monkeypatch):
    def train(name):
        options = ["--split", "dev", "--pipeline", "blank:en", "-o", str(tmp_path / name)]
        assert main(["train", str(CORPUS), *options]) == 0
        return tmp_path / name

    def found(folder):
        storage._unpack.cache_clear()
        return get_records(with_parser(spacy.blank("en"), model=str(folder))(STORY))

    then = {folder: found(folder) for folder in (STORED / "default", train("before"))}
    monkeypatch.setitem(wordlists.FUNCTION_WORDS, "article", "wind captain weather")
    assert {folder: found(folder) for folder in then} == then
    assert found(train("after")) != then[tmp_path / "before"]
