import json

import pytest
from disrpt_files import rels, tok

from spacy_discourse.cli import main

WORDS = "We ran /as +soon +as it hailed /and hid"
CAUSE = {"rel_type": "explicit", "orig_label": "contingency.cause.reason", "label": "causal"}
ROWS = [("1-2", "3-7", CAUSE), ("1-7", "8-9", {}), ("1-2", "8-9", {}), ("6-7", "8-9", {})]


@pytest.fixture
def score(tmp_path, capsys):
    def run(suffix, gold, system, *flags, status=0):
        paths = [tmp_path / f"{name}{suffix}" for name in ("gold", "system")]
        (tmp_path / "gold.tok").write_text(tok(WORDS))
        for path, content in zip(paths, (gold, system), strict=True):
            path.write_text(content)
        assert main(["score", *map(str, paths), *flags]) == status
        output = capsys.readouterr()
        return json.loads(output.out) if "--json" in flags else output

    return run


def test_relations_are_scored_by_their_label(score):
    answers = rels(WORDS, ("1-2", "3-7", CAUSE | {"label": "conjunction"}), *ROWS[1:])
    found = score(".rels", rels(WORDS, *ROWS), answers, "--json")
    assert found["disrpt"] == {
        "accuracy": 0.75,
        "types": {"implicit": 1, "explicit": 0},
        "labels": {"causal": [0, 0, 0], "conjunction": [0.75, 1, pytest.approx(6 / 7)]},
    }
    assert found["all"]["parser"][2] == 0.75
    assert "75.00" in score(".rels", rels(WORDS, *ROWS), answers).out


def test_labels_of_another_year_are_named(score):
    answers = rels(WORDS, *[(one, other, {"label": "Expansion.Conjunction"}) for one, other, _ in ROWS])
    assert "--labels YEAR" in score(".rels", rels(WORDS, *ROWS), answers).err


def test_other_rows_get_the_usual_measures(score):
    output = score(".rels", rels(WORDS, *ROWS), rels(WORDS, *ROWS[1:]))
    assert "differ from the gold file's from line 2" in output.err
    assert "Arg1&Arg2" in output.out


def test_a_broken_row_is_an_error(score):
    gold = rels(WORDS, *ROWS)
    assert "system.rels, line 2" in score(".rels", gold, gold.replace("\tcausal", ""), status=2).err


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (tok(WORDS).replace("Conn=B-conn", "Seg=B-Conn").replace("Conn=I-conn", "Seg=I-Conn"), [1, 1, 1]),
        (tok("We ran /as +soon as it hailed /and hid"), [0.5, 0.5, 0.5]),
        (tok("We ran +as +soon +as it hailed /and hid"), [1, 0.5, pytest.approx(2 / 3)]),
        (tok(WORDS.replace("/", "").replace("+", "")), [0, 0, 0]),
    ],
)
def test_connectives_are_exact_spans(score, answers, expected):
    assert score(".tok", tok(WORDS), answers, "--json")["disrpt"]["connectives"] == expected
