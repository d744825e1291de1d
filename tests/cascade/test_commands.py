"""`train`, `evaluate` and `experiment`."""

import json
from dataclasses import replace

import pytest
import spacy
from cascade_helpers import CORPUS, FROZEN, STORY, described, with_parser
from markup import document

from spacy_discourse import read_corpus, write_corpus
from spacy_discourse.cascade.settings import PAPER_LOCATORS
from spacy_discourse.cascade.storage import CascadeWeights
from spacy_discourse.cli import main

BLANK = ["--pipeline", "blank:en"]


def run(*arguments):
    return main(list(map(str, arguments)))


def evaluate(capsys, corpus, *options):
    capsys.readouterr()
    assert run("evaluate", corpus, "--json", *options) == 0
    return json.loads(capsys.readouterr().out)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    """A corpus without splits, too small to cross-validate."""
    path = tmp_path_factory.mktemp("corpus") / "few.jsonl"
    documents = read_corpus(CORPUS, split="train")[::3]
    for each in documents:
        each.meta = {}
    write_corpus(documents, path, "jsonl")
    return path


def test_training_learns_the_corpus_and_calibrates(tmp_path, capsys):
    assert run("train", CORPUS, "-o", tmp_path, *BLANK) == 0
    assert "12 documents" in capsys.readouterr().err
    assert evaluate(capsys, CORPUS, "--split", "train", "--model", tmp_path, *BLANK)["all_full"] >= 75
    assert "Explicit within" in CascadeWeights.from_folder(tmp_path).scheme().model("none").tables.calibration


def test_a_parser_pipeline_trains_weights_for_blank_ones_too(few, tmp_path, capsys):
    assert run("train", few, "-o", tmp_path) == 0
    assert set(files(tmp_path)) == {"meta.json", "dependency.npz", "none.npz"}
    assert evaluate(capsys, few, "--model", tmp_path)["all_full"] >= 80


def test_a_seed_fixes_the_files(few, tmp_path):
    for name, seed in (("first", 1), ("again", 1), ("other", 2)):
        assert run("train", few, "-o", tmp_path / name, "--seed", seed, *BLANK) == 0
    assert files(tmp_path / "first") == files(tmp_path / "again") != files(tmp_path / "other")


def test_the_papers_preset_trains_its_nine_models(few, tmp_path, capsys):
    assert run("train", few, "-o", tmp_path, "--preset", "paper", "--syntax", "dependency") == 0
    assert set(CascadeWeights.from_folder(tmp_path).scheme().model("dependency").weights) - {
        "boundaries"
    } == {
        "connective",
        "locator",
        "words_same_sentence",
        "words_previous_arg1",
        "words_previous_arg2",
        "explicit_sense",
        "between_sentences",
        "words_nonexplicit_arg1",
        "words_nonexplicit_arg2",
    }
    assert evaluate(capsys, few, "--model", tmp_path)["exp_full"] >= 80


@pytest.mark.parametrize("locator", ["ranker", *PAPER_LOCATORS])
def test_each_locator_learns_where_arg1_is(tmp_path, locator):
    far = "[1 The shop closed]. Nobody minded. [c Later] [2 it opened again]."
    near = "We waited. [1 The bus came]. [c So] [2 we got on]."
    same = "It was late. [1 We left] [c because] [2 it rained]."
    gold = [document(marked, id=str(n)) for n, marked in enumerate([far, near, same])]
    write_corpus(gold, tmp_path / "gold.jsonl", "jsonl")
    assert (
        run("train", tmp_path / "gold.jsonl", "-o", tmp_path / "model", "--set", f"locator={locator}", *BLANK)
        == 0
    )
    nlp = with_parser(spacy.blank("en"), model=str(tmp_path / "model"))
    first = "Nobody minded" if locator == "same-or-previous" else "The shop closed"
    assert [described(nlp(each.text))[0][3] for each in gold] == [first, "The bus came", "We left"]


def test_another_language_brings_its_own_connectives_and_senses(tmp_path):
    marked = {
        "[1 Wir blieben zu Hause], [c weil] [2 es regnete].": "Grund",
        "[c Obwohl] [2 es regnete], [1 gingen wir spazieren].": "Gegensatz",
        "[1 Sie kam zu spät], [c weil] [2 der Zug ausfiel].": "Grund",
    }
    write_corpus(
        [document(m, s, id=str(n)) for n, (m, s) in enumerate(marked.items())], tmp_path / "de.jsonl", "jsonl"
    )
    assert run("train", tmp_path / "de.jsonl", "-o", tmp_path / "model", "--language", "de") == 0
    nlp = with_parser(spacy.blank("de"), model=str(tmp_path / "model"))
    assert described(nlp("Er lachte, weil es schneite.")) == [
        ("Explicit", "Grund", "weil", "Er lachte", "es schneite")
    ]
    assert list(CascadeWeights.from_folder(tmp_path / "model").scheme().model("none").tables.dictionary) == [
        "obwohl",
        "weil",
    ]


def test_onward_learns_a_new_connective_and_keeps_the_old(tmp_path):
    gold = document("[1 We stayed in], [c seeing as] [2 it rained].")
    write_corpus([gold], tmp_path / "gold.jsonl", "jsonl")
    assert run("train", tmp_path / "gold.jsonl", "-o", tmp_path / "model", "--onward", FROZEN, *BLANK) == 0
    nlp = with_parser(spacy.blank("en"), model=str(tmp_path / "model"))
    found = described(nlp(f"{gold.text}\n\nIf it stops, we will go."))
    assert [r[1:3] for r in found if r[2]] == [
        ("Contingency.Cause.Reason", "seeing as"),
        ("Contingency.Condition.Arg2-as-cond", "If"),
    ]


def test_a_corrected_sense_outranks_the_probabilities_that_came_with_it(tmp_path):
    gold = document("[1 We left] [c since] [2 it rained].", "Contingency.Cause.Reason")
    gold.relations = [replace(gold.relations[0], probabilities=(("Temporal.Asynchronous.Succession", 0.9),))]
    write_corpus([gold], tmp_path / "gold.jsonl", "jsonl")
    assert run("train", tmp_path / "gold.jsonl", "-o", tmp_path / "model", *BLANK) == 0
    nlp = with_parser(spacy.blank("en"), model=str(tmp_path / "model"))
    assert [row[1] for row in described(nlp(gold.text))] == ["Contingency.Cause.Reason"]


def test_a_teacher_adds_what_the_corpus_lacks(tmp_path, capsys):
    write_corpus([document("[1 We left] [c because] [2 it rained].")], tmp_path / "gold.jsonl", "jsonl")
    (tmp_path / "plain.txt").write_text(STORY)
    teacher = FROZEN.parents[1] / "version1" / "pipeline" / "neural_discourse_parser"
    options = [
        "train",
        tmp_path / "gold.jsonl",
        *BLANK,
        "--teacher",
        teacher,
        "--unlabelled",
        tmp_path / "plain.txt",
    ]
    assert run(*options, "-o", tmp_path / "model") == 0
    assert "the teacher labelled" in capsys.readouterr().err
    nlp = with_parser(spacy.blank("en"), model=str(tmp_path / "model"))
    assert {relation[0] for relation in described(nlp(STORY))} > {"Explicit"}
    assert run(*options, "--syntax", "ud", "-o", tmp_path / "other") == 2
    assert "plain text has no other" in capsys.readouterr().err


def test_what_cannot_be_learned_is_counted(tmp_path, capsys):
    gold = [
        document("[1 We left] [c because] [2 it rained].", id="a"),
        document("[1 We left]. [2 So].", type="Explicit"),
    ]
    write_corpus(gold, tmp_path / "gold.jsonl", "jsonl")
    assert run("train", tmp_path / "gold.jsonl", "-o", tmp_path / "model", *BLANK) == 0
    assert "1 relations that lack their connective" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--syntax", "benepar"], "no constituency trees"),
        (["--syntax", "dependency"], "needs a pipeline with a parser"),
        (["--set", "locator=best"], "one of ranker"),
        (["--set", "speed=1"], "no setting 'speed'"),
        (["--split", "test"], "no document is in the split"),
        (["--epochs", "3"], "go with --neural"),
    ],
)
def test_bad_training_options_give_one_line_and_no_output(few, tmp_path, capsys, options, cause):
    assert run("train", few, "-o", tmp_path / "model", *BLANK, *options) == 2
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert list(tmp_path.iterdir()) == []


def test_evaluate_writes_tables_a_page_and_its_prediction(tmp_path, capsys):
    assert (
        run(
            "evaluate",
            CORPUS,
            "--details",
            *("--model", FROZEN),
            "--html",
            tmp_path / "page.html",
            "-o",
            tmp_path / "out.jsonl",
            *BLANK,
        )
        == 0
    )
    printed = capsys.readouterr().out
    assert all(
        title in printed for title in ("Explicit Connectives", "all_full", "Recall by kind", "Calibration")
    )
    dev = read_corpus(CORPUS, split="dev")
    assert [each.text for each in read_corpus(tmp_path / "out.jsonl")] == [each.text for each in dev]
    assert dev[0].id in (tmp_path / "page.html").read_text()


def test_senses_only_keeps_the_given_arguments(capsys):
    scores = evaluate(capsys, CORPUS, "--senses-only", "--model", FROZEN, *BLANK)
    assert scores["all_args"] == 100
    assert 30 < scores["all_full"] < 100


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("stages", ["Connectives", "Arg1 sentence", "Non-explicit Arg2"]),
        ("locators", PAPER_LOCATORS),
        ("learners", ["Explicit sense: perceptron", "Explicit sense: maxent"]),
        ("none-class", ["with", "without"]),
        ("syntax", ["none"]),
    ],
)
def test_experiments_tried_on_their_training_data_score_high(few, capsys, name, rows):
    assert run("experiment", name, few, "--dev", few, "--format", "csv", *BLANK) == 0
    table = [line.split(",") for line in capsys.readouterr().out.split("\n\n")[0].splitlines()]
    last_figures = {row[0]: row[-1] for row in table}
    assert all(float(last_figures[row]) >= 60 for row in rows)
