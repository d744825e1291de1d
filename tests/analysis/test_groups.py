import csv
import json
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from spacy_discourse.cli import main
from spacy_discourse.core.document import Document
from spacy_discourse.core.records import Record
from spacy_discourse.io.corpus import write_corpus

SENSES = {"so": "Contingency.Cause.Result", "as": "Temporal.Synchronous", "As": "Contingency.Cause.Reason"}


def texts(number, words, **meta):
    """Documents of 100 words that start with those connectives."""
    records = [
        Record("Explicit", (SENSES[word],), ((3 * place, 3 * place + 2),), score=0.5)
        for place, word in enumerate(words.split())
    ]
    text = words + " go" * (100 - len(records)) + "."
    return [Document(f"{meta}{index}", text, records, meta) for index in range(number)]


@pytest.fixture
def stats(tmp_path, capsys):
    def run(corpora, *flags):
        for name, documents in corpora.items():
            write_corpus(documents, tmp_path / f"{name}.jsonl", "jsonl")
        status = main(["stats", *(str(tmp_path / f"{name}.jsonl") for name in corpora), *map(str, flags)])
        out, err = capsys.readouterr()
        result = json.loads(out) if "--json" in flags else {"rows": []}
        rows = {(row["group"], row["against"], row["label"]): row for row in result["rows"]}
        return SimpleNamespace(status=status, out=out, err=err, json=result, rows=rows)

    return run


TWO = {"b": texts(20, "so so so so as"), "a": texts(10, "so as As")}
GRADES = {"all": [*texts(9, "so so", grade=10), *texts(9, "so", grade=9), *texts(9, "as", grade="9b")]}


def test_two_files(stats):
    result = stats(TWO, "--by", "file", "--json")
    assert result.json["groups"] == [
        {"name": "b", "documents": 20, "words": 2000},
        {"name": "a", "documents": 10, "words": 1000},
    ]
    so = result.rows["b", "a", "so"]
    assert [so[key] for key in ("count", "documents", "rate", "against_rate")] == [80, 20, 40, 10]
    assert (so["ratio"], so["difference"]) == (4, 30)
    assert so["rate_low"] < 40 < so["rate_high"] and 1 < so["ratio_low"] < 4 < so["ratio_high"]
    assert so["p"] < so["p_adjusted"] < 0.01
    assert result.rows["b", "a", "as"]["ratio"] == 0.5
    assert result.rows["b", "a", "as: Temporal.Synchronous"]["p"] > 0.9
    assert result.rows["b", "a", "as: Contingency.Cause.Reason"]["ratio"] == 0


def test_a_ratio_without_bound_is_null_and_the_order_does_not_change_p(stats):
    one, other = (
        stats(dict(corpora), "--by", "file", "--json") for corpora in (TWO.items(), sorted(TWO.items()))
    )
    row = other.rows["a", "b", "Contingency.Cause.Reason"]
    assert (row["ratio"], row["ratio_high"]) == (None, None) and row["ratio_low"] > 1
    assert row["p"] == pytest.approx(one.rows["b", "a", "Contingency.Cause.Reason"]["p"])


@pytest.mark.parametrize(
    ("flags", "ratios"),
    [
        ([], {("9", "(the rest)"): 1, ("9b", "(the rest)"): 0, ("10", "(the rest)"): 4}),
        (["--against", "9"], {("9b", "9"): 0, ("10", "9"): 2}),
        (["--pairs"], {("9", "9b"): None, ("9", "10"): 0.5, ("9b", "10"): 0}),
    ],
)
def test_several_groups_by_a_meta_field(stats, flags, ratios):
    rows = stats(GRADES, "--by", "grade", "--json", *flags).rows
    assert [(key[:2], row["ratio"]) for key, row in rows.items() if key[2] == "so"] == list(ratios.items())


def test_fields_can_be_nested_and_combined(stats):
    corpora = {name: texts(2, "so", author={"age": 7.0}) + texts(2, "so", author={"age": 8}) for name in "xy"}
    groups = stats(corpora, "--by", "file", "--by", "meta.author.age", "--json").json["groups"]
    assert [group["name"] for group in groups] == ["x / 7", "x / 8", "y / 7", "y / 8"]


def test_only_what_is_asked_for_and_common_enough_is_tested(stats):
    flags = ["--by", "file", "--kind", "sense", "--level", 1, "--min-count", 31, "--adjust", "holm"]
    result = stats(TWO, *flags, "--json")
    common, rare = result.json["rows"]
    assert (common["label"], common["p_adjusted"]) == ("Contingency", common["p"])
    assert (rare["label"], rare["rate"], rare["p"]) == ("Temporal", 10, None)
    assert "Contingency" in (out := stats(TWO, *flags).out) and "Temporal" not in out


def test_what_cannot_be_compared_is_named(stats):
    documents = [
        *texts(3, "so so", g="x"),
        *texts(1, "so", g="y"),
        Document("lost", "Go."),
        Document("mute", "…", meta={"g": "x"}),
    ]
    result = stats({"all": documents}, "--by", "g", "--json")
    assert "without g: 'lost'" in result.err and "without words: 'mute'" in result.err
    assert "no intervals or tests for 'y'" in result.err
    so = result.rows["x", "y", "so"]
    assert (so["ratio"], so["against_rate_low"], so["ratio_low"], so["p"]) == (2, None, None, None)


def test_texts_without_relations(stats):
    result = stats({"x": texts(2, ""), "y": texts(2, "")}, "--by", "file", "--kind", "connective", "--json")
    assert (result.json["rows"], result.json["tests"]) == ([], 0)


@pytest.mark.parametrize(
    ("corpora", "flags", "cause"),
    [
        (GRADES, ["--by", "genre"], "no document has 'genre': their meta fields are 'grade'"),
        (GRADES, ["--by", "file"], "file gives 1 ('all')"),
        (GRADES, ["--by", "grade", "--against", "8"], "the groups are '9', '9b', '10'"),
        (GRADES, ["--pairs"], "--pairs needs groups"),
        (GRADES, ["--by", "grade", "--plot", "out.doc"], "ends in .png"),
        ({"x": texts(2, "so"), "y": [Document("mute", "")]}, ["--by", "file"], "no words in the group 'y'"),
    ],
)
def test_bad_usage(stats, corpora, flags, cause):
    result = stats(corpora, *flags)
    assert (result.status, result.out) == (2, "") and cause in result.err


def test_names_stay_text_in_csv_and_in_the_plot(stats, tmp_path):
    corpora = {"all": texts(40, "so " * 9, g="=$x_^$\a") + texts(40, "as", g="_<b>")}
    result = stats(corpora, "--by", "g", "--format", "csv", "--plot", tmp_path / "plot.svg")
    rows = {row["label"]: row for row in csv.DictReader(result.out.splitlines())}
    assert rows["as"]["group"].startswith("'=$x") and float(rows["as"]["difference"]) == -10
    assert 0 < float(rows["so"]["p"]) < 1e-20
    shown = {text.text for text in ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}text")}
    assert {"=$x_^$\\x07", "_<b>", "so: Contingency.Cause.Result"} <= shown
