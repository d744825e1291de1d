"""The example scripts, which use the bundled weights as a reader would."""

import csv
import runpy
import sys
from pathlib import Path

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_discourse import Relation

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name):
        monkeypatch.setattr(sys, "argv", [name])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_adding_the_parser_to_a_pipeline(run):
    assert "Arg1: Rovers lost  ['Rovers']" in run("add_to_pipeline.py")


def test_causes_and_effects_are_the_right_way_round(run):
    pairs = [(row["cause"], row["effect"]) for row in csv.DictReader(run("causes.py").splitlines())]
    assert ("the pitch was flooded", "The match was called off") in pairs
    assert ("It is older than she is", "it takes a long time to heat") in pairs


def test_chunks_keep_a_result_with_its_cause(run):
    assert "flour doubled. As a result" in run("chunks.py")


@pytest.mark.parametrize(("most_tokens", "lengths"), [(1, [2] * 4), (4, [2, 4, 2]), (6, [6, 2]), (8, [8])])
def test_chunks_are_cut_at_the_weakest_relations(most_tokens, lengths):
    doc = Doc(Vocab(), words=list("a.b.c.d."), sent_starts=[True, False] * 4)
    doc._.discourse_relations = [
        Relation("EntRel", arg1=doc[start : start + 1], arg2=doc[start + 2 : start + 3], score=score)
        for start, score in ((0, 0.3), (2, 0.9), (4, 0.2))
    ]
    chunks = runpy.run_path(str(EXAMPLES / "chunks.py"))["chunks"]
    assert list(map(len, chunks(doc, most_tokens))) == lengths
