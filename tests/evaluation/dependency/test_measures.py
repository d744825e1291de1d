import pytest

GOLD = "Owls/2/nsubj hunt/0/root mice/2/obj daily/2/advmod | Run/0/root | We/2/nsubj hid/0/root"
SYSTEM = "Owls/3/nsubj hunt/0/root mice/2/obj daily/3/obl | Run/0/root | We/2/obj hid/0/root"


def test_each_measure_by_hand(scores):
    expected = {"LAS": 4 / 7, "UAS": 5 / 7, "LA": 5 / 7, "LCM": 1 / 3, "UCM": 2 / 3}
    expected |= {"MacroLAS": (2 / 4 + 1 + 1 / 2) / 3, "MacroUAS": (2 / 4 + 1 + 1) / 3}
    result = scores(GOLD, SYSTEM)
    assert {measure: result[measure] for measure in expected} == pytest.approx(expected)
    assert result["convention"] == "conll06"
    assert result["counts"]["LAS"] == {"right": 4, "gold": 7, "system": 7}


@pytest.mark.parametrize(
    ("form", "counts"),
    [
        *((form, False) for form in ["?!", "«", "。", "%", "_"]),
        *((form, True) for form in ["$", "``", "Mr."]),
    ],
)
def test_conll06_goes_by_the_form_and_not_the_label(scores, form, counts):
    assert scores(f"Go/0/root {form}/1/punct", f"Go/0/root {form}/1/obj")["LCM"] == (0 if counts else 1)


@pytest.mark.parametrize(
    ("convention", "las"), [("conll06", 2 / 3), ("conll07", 2 / 4), ("ud", 3 / 4), ("spacy", 2 / 3)]
)
def test_conventions_differ_on_punctuation_and_subtypes(scores, convention, las):
    gold = "My/2/nmod:poss cat/3/nsubj left/0/root ./3/punct"
    system = "My/2/nmod:tmod cat/3/nsubj left/0/root ./2/punct"
    assert scores(gold, system, "--convention", convention)["LAS"] == pytest.approx(las)


def test_a_sentence_without_scoring_words_is_left_out_and_counted(scores):
    result = scores("*/0/root | Go/0/root on/1/prt", "*/0/root | Go/0/root on/1/obj")
    assert (result["LCM"], result["MacroLAS"]) == (0, 0.5)
    assert (result["sentences"], result["sentences_left_out"]) == (1, 1)


def test_nothing_to_score_is_no_score(scores):
    result = scores("*/0/root", "*/0/root")
    assert result["LAS"] is result["LCM"] is None


def test_a_merged_sentence_can_be_complete_if_it_keeps_its_root(scores):
    gold, system = "We/2/nsubj hid/0/root | Run/0/root", "We/2/nsubj hid/0/root Run/2/parataxis"
    assert scores(gold, system, "--convention", "ud")["LCM"] == 1 / 2


def test_a_word_that_is_split_spoils_its_sentence(scores):
    gold, system = "Go/0/root | Send/0/root e-mail/1/obj", "Go/0/root | Send/0/root e-/3/compound mail/1/obj"
    result = scores(gold, system, "--convention", "ud")
    assert (result["LCM"], result["MacroLAS"]) == (1 / 2, 3 / 4)
    assert result["counts"]["LAS"] == {"right": 2, "gold": 3, "system": 4}


def test_by_length(scores):
    long = " ".join(["Go/0/root"] + ["on/1/advmod"] * 5)
    rows = scores(f"{GOLD} | {long}", f"{SYSTEM} | {long}", "--by-length")["by_length"]
    assert [(row["length"], row["sentences"], row["LCM"]) for row in rows] == [
        ("1–5", 3, 1 / 3),
        ("6–10", 1, 1),
    ]


def test_by_label(scores):
    rows = {row.pop("label"): row for row in scores(GOLD, SYSTEM, "--by-label")["by_label"]}
    assert list(rows) == ["root", "nsubj", "advmod", "obj", "obl"]
    assert rows["obj"] == {"gold": 1, "system": 2, "right": 1, "precision": 0.5, "recall": 1, "F1": 2 / 3}
    assert rows["advmod"]["precision"] is None


def test_near_misses_have_exactly_one_wrong_arc(scores):
    assert scores(GOLD, SYSTEM, "--near-misses")["near_misses"] == [
        {
            "sentence": "3",
            "line": 8,
            "word": "We",
            "gold": {"label": "nsubj", "head": 2, "head_form": "hid"},
            "system": {"label": "obj", "head": 2, "head_form": "hid"},
            "text": "We hid",
        }
    ]


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "csv"])
def test_every_table_names_the_convention(score_deps, format):
    options = ["--by-length", "--by-label", "--near-misses", "--convention", "conll07", "--format", format]
    out = score_deps(GOLD, SYSTEM, *options).out
    for title in ("Dependency scores", "By sentence length", "By label", "Missed by one arc"):
        assert f"{title} (convention: conll07)" in out
    assert "57.14" in out


@pytest.mark.parametrize(
    ("format", "shown"), [("csv", ",'=1&2,"), ("latex", r"=1\&2"), ("markdown", r"=1\&2")]
)
def test_words_stay_text(score_deps, format, shown):
    assert shown in score_deps("=1&2/0/root", "=1&2/0/dep", "--near-misses", "--format", format).out


def test_systems_with_one_stem_are_told_apart(run, write):
    paths = write("gold.conllu", GOLD), write("a/out.conllu", GOLD), write("b/out.conllu", SYSTEM)
    results = run("score-deps", *paths, "--json").json()
    assert {name: result["LCM"] for name, result in results.items()} == {
        "a/out.conllu": 1,
        "b/out.conllu": 1 / 3,
    }
