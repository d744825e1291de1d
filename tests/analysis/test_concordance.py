import csv
import json
import sys
from dataclasses import replace

import pytest
from markup import document
from wcwidth import wcswidth

from spacy_discourse.cli import main
from spacy_discourse.io.corpus import write_corpus


def parsed(id, marked, sense="Contingency.Cause.Reason", **fields):
    found = document(marked, sense, id=id)
    return replace(found, relations=[replace(found.relations[0], **fields)], meta={"genre": "news"})


CORPUS = [
    parsed("a", "[1 We left]\r\n[c because] [2 it  rained].", score=0.9),
    parsed(
        "b", "[c If] [2 it snows], [c then] [1 we ski].", "Contingency.Condition.Arg2-as-cond", score=0.14996
    ),
    parsed(
        "c", "[1 Ada slept.] [2 Bo did not.]", "Comparison.Contrast", score=0.1, implicit_connective="but"
    ),
    parsed("d", "[1 Bo is in], [c BECAUSE] [2 his hat is].", "Contingency.Cause+Belief.Reason+Belief"),
]


@pytest.fixture
def concordance(tmp_path, capsys):
    def run(*flags, documents=CORPUS, status=0):
        write_corpus(documents, tmp_path / "in.jsonl", "jsonl")
        assert main(["concordance", str(tmp_path / "in.jsonl"), *map(str, flags)]) == status
        return capsys.readouterr()

    return run


def test_the_lines(concordance):
    out, err = concordance("--width", 12)
    assert out.splitlines() == [
        "a       We left  because  it rained.    0.9000 Contingency.Cause.Reason",
        "b                If       it snows,     0.1500 Contingency.Condition.Arg2-as-cond (if … then)",
        "c    Ada slept.  [but]    Bo did not.   0.1000 Comparison.Contrast Implicit",
        "d     Bo is in,  BECAUSE  his hat is.   Contingency.Cause+Belief.Reason+Belief",
    ]
    assert err == "4 relation(s) in 4 of 4 document(s)\n"


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        (["--connective", "Because"], "ad"),
        (["--connective", "if then"], "b"),
        (["--connective", "because,if...then"], "abd"),
        (["--connective", "if", "--connective", "but"], ""),
        (["--connective", "but", "--type", "implicit"], "c"),
        (["--sense", "cause.reason"], "ad"),
        (["--sense", "Cause+Belief"], "d"),
        (["--sense", "Contingency", "--max-score", 0.5], "b"),
        (["--sense", "Con"], ""),
        (["--min-score", 0.15], "ab"),
        (["--sort", "left"], "bdac"),
        (["--sort", "right"], "cdab"),
        (["--sort", "score"], "abcd"),
    ],
)
def test_filters_and_orders(concordance, flags, ids):
    assert "".join(row["id"] for row in json.loads(concordance(*flags, "--format", "json").out)) == ids


def test_a_filter_that_cannot_match_is_named(concordance):
    assert "the senses here are 'Contingency.Cause.Reason'" in concordance("--sense", "Causal").err
    assert "left out 1 relation(s) without a score" in concordance("--min-score", 0).err
    assert "between 0 and 1" in concordance("--min-score", 80, status=2).err


@pytest.mark.parametrize("width", [1, 7, 30])
def test_wide_and_control_characters_keep_the_columns(concordance, width):
    contexts = [
        "雨が降ったので出かけない",
        "cafe\u0301 " * 9,
        "👩‍👩‍👧❤️🇳🇴" * 9,
        "\x1b[2J\a\u202e\x9b\u2028x".replace("[", "("),
    ]
    documents = [parsed(text[:3], f"[1 {text}] [c so] [2 {text}]", score=0.5) for text in contexts]
    lines = concordance("--width", width, documents=documents).out.splitlines()
    assert len(lines) == 4 and not set("\x1b\a\u202e\x9b") & set("".join(lines))
    assert len({(wcswidth(line.partition(" so ")[0]), wcswidth(line)) for line in lines}) == 1


def test_lines_fit_the_terminal(concordance, monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    long = parsed("a", f"[1 {'We left ' * 20}] [c as] [2 {'it rained ' * 20}]", score=0.5)
    [line] = concordance(documents=[long]).out.splitlines()
    assert 65 < len(line) <= 70 and line.endswith("0.5000 Reason")


def test_csv_for_a_spreadsheet(concordance, tmp_path):
    risky = parsed("@a", '[1 =1+1, "é"] [c so] [2 -2\n3]', score=0.5)
    concordance("-o", tmp_path / "out.csv", "--meta", "genre", documents=[risky])
    content = (tmp_path / "out.csv").read_text("utf-8")
    assert content.startswith("\ufeffid,")
    [row] = csv.DictReader(content[1:].splitlines())
    assert [row[key] for key in ("id", "left", "keyword", "right")] == ["'@a", '\'=1+1, "é"', "so", "'-2 3"]
    assert [row[key] for key in ("arg2", "score", "start", "meta.genre")] == ["'-2 3", "0.5000", "10", "news"]
    assert "overwrite the input" in concordance("-o", tmp_path / "in.jsonl", status=2).err


def test_a_chosen_sense_gives_a_sheet_of_its_roles_with_no_empty_column(concordance):
    report = document("[1 The leak] [c was caused by] [2 rust], Ann said. It spread.", type="Phrasal")
    said = document(
        "[2 The leak was caused by rust], [1 Ann] [c said]", "Attribution.Positive", "Attribution"
    )
    report = replace(report, relations=report.relations + said.relations, headings=[(0, "Findings")])
    documents = [report, CORPUS[1]]
    [row] = csv.DictReader(
        concordance("--sense", "Cause", "--format", "csv", documents=documents).out.splitlines()
    )
    assert all(row.values()) and "score" not in row
    assert list(row.items())[-5:] == [
        ("cause", "rust"),
        ("effect", "The leak"),
        ("attributed_to", "Ann"),
        ("context", "The leak was caused by rust, Ann said."),
        ("section", "Findings"),
    ]
    [chosen] = json.loads(concordance("--senses", "Cause", "--format", "json", documents=documents).out)
    assert set(chosen) - set(row) == {"score"}
    assert json.loads(concordance("--format", "json", documents=documents).out)[0]["goal"] is None
    assert concordance("--sense", "Manner", "--format", "csv").out.startswith("id,left,")
