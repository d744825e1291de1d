import csv
import io

import pytest

from spacy_discourse import DiscourseError
from spacy_discourse.core.tables import Table, percent

TABLE = Table(["System", "LAS", "Note"], [["ours", 91.256, "best"], ["a_b", None, "x|y"]], "Results")


def test_text_aligns_figures_right_and_words_left():
    assert str(TABLE).splitlines() == [
        "Results",
        "System    LAS  Note",
        "------  -----  ----",
        "ours    91.26  best",
        "a_b         -  x|y",
    ]


def test_wide_characters_take_two_columns():
    assert Table(["a", "n"], [["因为", 1], ["if", 2]]).to_text().splitlines()[2:] == ["因为  1", "if    2"]


def test_control_characters_do_not_reach_the_terminal():
    assert Table(["id"], [["one\ntwo\x1b[2J"]]).to_text().splitlines()[2:] == ["one two [2J"]


def test_markdown_keeps_markup_as_text():
    assert TABLE.to_markdown().splitlines()[3:] == [
        "| --- | ---: | --- |",
        "| ours | 91.26 | best |",
        r"| a_b | - | x\|y |",
    ]
    assert r"\<script\> \_x\_" in Table(["id"], [["<script> _x_"]]).to_markdown()


def test_latex_keeps_commands_as_text():
    latex = Table(["id", "n"], [[r"[a] \input{x} 5% & <b>", 1]], "one\ntwo").to_latex().splitlines()
    assert latex[:2] == ["% one two", r"\begin{tabular}{lr}"]
    assert r"{[}a{]} \textbackslash{}input\{x\} 5\% \& \textless{}b\textgreater{} & 1 \\" in latex


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", " =1", "\tx"])
def test_csv_guards_formulas_but_not_negative_numbers(text):
    rows = list(csv.reader(io.StringIO(Table(["a", "b", "c"], [[text, -0.5, None]]).to_csv())))
    assert rows == [["a", "b", "c"], [f"'{text}", "-0.50", ""]]


def test_a_carriage_return_does_not_start_a_csv_row():
    assert Table(["id"], [["a\r=1"]]).to_csv() == 'id\n"a\r=1"'


def test_json_keeps_figures_unrounded():
    assert TABLE.to_json()[0] == {"System": "ours", "LAS": 91.256, "Note": "best"}


def test_a_share_of_nothing_is_missing():
    assert (percent(1, 4), percent(0, 0)) == (25, None)


def test_an_unknown_format_is_refused():
    with pytest.raises(DiscourseError, match="markdown"):
        TABLE.render("html")
