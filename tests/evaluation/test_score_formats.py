"""Gold and system in different formats. SYSTEM is right in one relation of two."""

import json
import shutil
from dataclasses import replace
from itertools import pairwise

import pytest
from markup import document

from spacy_discourse.cli import main
from spacy_discourse.io.corpus import write_corpus

FORMATS = ["jsonl", "spacy", "conll16", "pdtb3", "disrpt", "conllu"]
GOLD = [
    replace(document("[1 We left] [c because] [2 it rained].", id="a"), meta={"genre": "news"}),
    replace(document("[1 The well-known bridge fell]. [2 It was old].", id="b"), meta={"genre": "bio"}),
]
SYSTEM = [GOLD[0], document("The well-known [1 bridge fell]. [2 It was old].", id="b")]

pytestmark = pytest.mark.filterwarnings("ignore:.*cannot hold")


@pytest.fixture
def written(tmp_path):
    def write(documents, name, format):
        write_corpus(documents, tmp_path / name, format)
        return tmp_path / name

    return write


@pytest.fixture
def f1(capsys):
    def run(gold, system, *flags):
        assert main(["score", str(gold), str(system), "--json", *map(str, flags)]) == 0
        return json.loads(capsys.readouterr().out)["all"]["parser"][2]

    return run


@pytest.mark.parametrize(("one", "other"), list(pairwise([*FORMATS, FORMATS[0]])))
def test_each_format_on_each_side(written, f1, one, other):
    paths = written(GOLD, "gold", one), written(SYSTEM, "system", other)
    assert f1(*paths) == f1(*paths, "--official") == 0.5


@pytest.mark.parametrize("format", ["conll16", "conllu"])
def test_bare_output_counts_in_the_gold_tokens(written, f1, format):
    assert f1(written(GOLD, "gold", format), written(SYSTEM, "output.json", "conll16-output")) == 0.5


def test_a_relation_file_in_its_folder_meets_other_tokens(written, f1):
    whole_words = [(0, 3), (4, 14), (15, 21), (22, 26), (26, 27), (28, 30), (31, 34), (35, 38), (38, 39)]
    system = written([SYSTEM[0], replace(GOLD[1], tokens=whole_words)], "system", "conll16")
    assert f1(written(GOLD, "gold", "conll16"), system / "relations.json") == 1


def test_token_numbers_cannot_meet_a_corpus_without_tokens(written, capsys):
    paths = written(GOLD, "gold", "pdtb3"), written(SYSTEM, "output.json", "conll16-output")
    assert main(["score", *map(str, paths)]) == 2
    assert "gold: it has no tokens" in capsys.readouterr().err


def test_an_empty_file_found_nothing(written, f1, tmp_path):
    (tmp_path / "nothing").touch()
    assert f1(written(GOLD, "gold", "jsonl"), tmp_path / "nothing") == 0


def test_a_choice_of_gold_documents_holds_for_the_system_too(written, f1):
    paths = written(GOLD, "gold", "jsonl"), written(SYSTEM, "system", "jsonl")
    assert (f1(*paths, "--genres", "news"), f1(*paths, "--exclude-genres", "news")) == (1, 0)


def test_both_sides_can_point_into_texts_kept_elsewhere(written, f1, tmp_path):
    gold, system = written(GOLD, "one/gold", "pdtb3"), written(SYSTEM, "two/system", "pdtb3")
    shutil.rmtree(system / "raw")
    shutil.move(gold / "raw", tmp_path / "texts")
    assert f1(gold, system, "--texts", tmp_path / "texts") == 0.5
