import re

import pytest
from disrpt_files import rels, tok
from markup import document

from spacy_discourse import write_corpus
from spacy_discourse.cascade.storage import CascadeWeights
from spacy_discourse.cli import main

WORDS = "We stayed inside /because the road was icy . The shop was shut ."
BECAUSE = {"rel_type": "explicit", "orig_label": "contingency.cause.reason", "label": "causal"}
ROWS = [("1-3", "4-9", BECAUSE), ("1-9", "10-14", {})]


@pytest.fixture
def annotate(tmp_path):
    def run(name, content, *flags, output="out", status=0):
        (tmp_path / name).write_text(content)
        options = ["--pipeline", "blank:en", "--force", "-o", str(tmp_path / output), *flags]
        assert main(["annotate", str(tmp_path / name), *options]) == status
        return (tmp_path / output).read_text() if status == 0 else None

    return run


def test_gold_connectives_are_replaced(annotate):
    wrong = tok(WORDS.replace("/because", "because").replace("road", "/road"))
    assert annotate("a.tok", wrong) == tok(WORDS)


def test_all_else_in_a_token_file_stays(annotate):
    contraction = "\t".join(["1-2", "We'd", *"________"])
    gold = tok(WORDS).replace("Conn=", "Gloss=x|Conn=").replace("\n1\t", f"\n# text = We\n{contraction}\n1\t")
    assert annotate("a.conllu", gold) == gold


def test_a_label_keeps_its_place_among_other_items(annotate):
    gold = re.sub("(Conn=.*)", r"Gloss=x|\1|Lang=en", tok(WORDS))
    assert annotate("a.conllu", gold) == gold


def test_connective_labels_of_earlier_years(annotate):
    old = tok(WORDS).replace("Conn=B-conn", "Seg=B-Conn").replace("Conn=O", "_")
    assert annotate("a.tok", old) == annotate("a.tok", tok(WORDS), "--labels", "2023") == old


@pytest.mark.parametrize(
    ("flags", "label"),
    [
        ((), "causal"),
        (("--labels", "2024"), "contingency.cause"),
        (("--labels", "2023"), "Contingency.Cause"),
    ],
)
def test_only_the_label_column_changes(annotate, tmp_path, flags, label):
    (tmp_path / "a.tok").write_text(tok(WORDS))
    gold = rels(WORDS, *ROWS)
    lines = [line.rpartition("\t") for line in annotate("a.rels", gold, *flags).split("\n")]
    assert [line[0] for line in lines] == [line.rpartition("\t")[0] for line in gold.split("\n")]
    assert lines[1][2] == label


@pytest.mark.parametrize(
    ("units", "is_query"), [(("1-4", "5-9"), True), (("1-3", "5-8"), True), (("5-9", "10-12"), False)]
)
def test_what_follows_a_question_answers_it(annotate, tmp_path, units, is_query):
    words = "Who shut it ? The baker shut it . He left ."
    (tmp_path / "a.tok").write_text(tok(words))
    assert annotate("a.rels", rels(words, (*units, {}))).endswith("\tquery\n") == is_query


def test_no_gold_label_is_read(annotate, tmp_path):
    def answers(words, changes):
        (tmp_path / "a.tok").write_text(tok(words))
        table = rels(WORDS, *[(one, other, own | changes) for one, other, own in ROWS])
        return [line.split("\t")[-1] for line in annotate("a.rels", table).splitlines()]

    misleading = {"rel_type": "hypophora", "orig_label": "hypophora", "label": "query"}
    assert answers(WORDS, {}) == answers(WORDS.replace("/", ""), misleading)


def test_a_row_that_cannot_be_read_stays(annotate, tmp_path, capsys):
    (tmp_path / "a.tok").write_text(tok(WORDS))
    lines = annotate("a.rels", rels(WORDS, ROWS[0], ("_", "10-14", {"label": "_"}))).splitlines()
    assert [line.split("\t")[-1] for line in lines] == ["label", "causal", "causal"]
    assert "1 row(s) without two readable units get 'causal'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "output", "error"),
    [("a.txt", "Plain words.", "out", "not a DISRPT"), ("a.tok", tok(WORDS), "a.tok", "overwrite the input")],
)
def test_bad_input(annotate, tmp_path, capsys, name, content, output, error):
    annotate(name, content, output=output, status=2)
    assert error in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, content)]


def test_the_gum_scheme_answers_where_the_weights_have_it(annotate, tmp_path):
    def trained(name, sense):
        write_corpus(
            [document("[1 We stayed] [c because] [2 it was icy].", sense=sense)],
            tmp_path / "t.jsonl",
            "jsonl",
        )
        assert (
            main(["train", str(tmp_path / "t.jsonl"), "-o", str(tmp_path / name), "--pipeline", "blank:en"])
            == 0
        )
        return CascadeWeights.from_folder(tmp_path / name)

    def label(*flags):
        answers = annotate("a.rels", rels(WORDS, *ROWS[:1]), "--model", *map(str, flags))
        return answers.split()[-1]

    (tmp_path / "a.tok").write_text(tok(WORDS))
    usual = trained("one", "Comparison.Contrast")
    usual.with_gum_scheme(trained("other", "Temporal.Synchronous")).save(tmp_path / "both")
    assert label(tmp_path / "both") == "temporal"
    assert label(tmp_path / "one") == label(tmp_path / "both", "--scheme", "default") == "contrast"
