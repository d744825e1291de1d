import csv
from xml.etree import ElementTree

import pytest
from treebanks import EXAMPLES, conllu

CORPORA = EXAMPLES / "dependency"


def sentences(length, right, wrong=0):
    """Sentences of one length, of which the wrong ones have one wrong label."""
    start = "Go/0/root " + "on/1/obj " * (length - 2)
    return b"".join(conllu(f"{start} up/1/{label}").encode() for label in ["obj"] * right + ["dep"] * wrong)


@pytest.fixture
def rank(run, write, tmp_path):
    def rank(files, *options):
        for name, content in files.items():
            write(f"corpora/{name}.conllu", content)
        return run("rank", tmp_path / "corpora", "--measure", "LCM", *options)

    return rank


def test_the_papers_tables(run):
    out = run("rank", CORPORA, "--measure", "LCM", "--table", "corpora", "--table", "scores").out
    assert [" ".join(line.split()) for line in out.splitlines() if not line.startswith("-")] == [
        "Corpora (convention: conll06)",
        "Corpus Sentences Words Mean length Scoring words Left out Systems",
        "notices 10 65 6.50 55 0 3",
        "stories 10 98 9.80 87 0 2",
        "",
        "LCM, averaged over the corpora that each system has (convention: conll06)",
        "System notices stories Average Corpora Rank Against LAS",
        "erratic 80.00 70.00 75.00 2 1 ↑1",
        "steady 30.00 30.00 30.00 2 2 ↓1",
        "baseline 0.00 - 0.00 1 3",
        "Average 36.67 50.00 35.00",
    ]


def test_equal_systems_share_a_rank_and_do_not_differ(rank):
    files = {"a/gold": sentences(2, 9), "a/x": sentences(2, 3, 6), "a/y": sentences(2, 3, 6)}
    result = rank(files, "--json").json()["measures"]["LCM"]
    assert [system["rank"] for system in result["systems"].values()] == [1, 1]
    assert result["tests"][0]["average"] == {"difference": 0, "p": 1, "p_adjusted": 1}


def test_the_interval_is_the_binomial_one(rank):
    result = rank({"a/gold": sentences(2, 400), "a/x": sentences(2, 200, 200)}, "--json").json()
    margin = 1.96 * (0.5 * 0.5 / 400) ** 0.5
    interval = result["measures"]["LCM"]["systems"]["x"]["average"]["interval"]
    assert interval == pytest.approx([0.5 - margin, 0.5 + margin], abs=0.005)


@pytest.mark.parametrize("measure", ["LCM", "LAS"])
def test_p_is_the_sign_tests_and_only_shared_corpora_count(rank, measure):
    files = {"a/gold": sentences(2, 50), "a/x": sentences(2, 25, 25), "a/y": sentences(2, 21, 29)}
    files |= {"b/gold": sentences(2, 9), "b/x": sentences(2, 9)}
    [test] = rank(files, "--json", "--measure", measure).json()["measures"][measure]["tests"]
    assert test["average"] == test["corpora"]["a"]
    assert test["average"]["p"] == pytest.approx(2 / 2**4, abs=0.01)  # Four sentences differ, all one way.


def test_p_is_adjusted_for_every_pair_of_systems(rank):
    files = {
        f"a/{name}": sentences(2, right, 20 - right)
        for name, right in {"gold": 20, "x": 19, "y": 13, "z": 8}.items()
    }
    xy, xz, yz = (test["average"] for test in rank(files, "--json").json()["measures"]["LCM"]["tests"])
    assert xz["p"] < xy["p"] < 0.05 < xy["p_adjusted"]
    assert [xz["p_adjusted"], xy["p_adjusted"]] == pytest.approx([3 * xz["p"], 2 * xy["p"]])
    assert yz["p_adjusted"] == max(yz["p"], xy["p_adjusted"])
    assert f"{xy['p_adjusted']:.4f}" in rank(files, "--table", "adjusted").out
    assert "that takes --samples 60" in rank(files, "--samples", "50").err


def test_the_seed_decides_the_samples(run):
    first, again, other = (run("rank", CORPORA, "--samples", 200, "--seed", seed).out for seed in (1, 1, 2))
    assert first == again != other


def test_matching_lengths_removes_a_gap_that_length_alone_makes(rank):
    """In both corpora the system gets every short sentence and no long one."""
    files = {
        "short/gold": sentences(2, 6) + sentences(9, 2),
        "short/x": sentences(2, 6) + sentences(9, 0, 2),
        "long/gold": sentences(2, 2) + sentences(9, 6) + sentences(30, 2),
        "long/x": sentences(2, 2) + sentences(9, 0, 6) + sentences(30, 0, 2),
    }
    result = rank(files, "--json").json()
    corpora = result["measures"]["LCM"]["systems"]["x"]["corpora"]
    assert (corpora["short"]["score"], corpora["long"]["score"]) == (0.75, 0.2)
    assert [corpus["length_matched"] for corpus in corpora.values()] == pytest.approx([0.5, 0.5])
    assert result["length_matching"] == {"sentences": 4, "mean_length": 5.5}


def test_corpora_with_nothing_in_common_still_give_tables(rank):
    files = {
        "a/gold": sentences(2, 1),
        "a/x": sentences(2, 1),
        "b/gold": sentences(3, 1),
        "b/y": sentences(3, 1),
    }
    result = rank(files | {"c/gold": "*/0/root", "c/z": "*/0/root"})
    assert result.status == 0 and "the corpora share no length" in result.out


def test_a_file_that_fails_is_reported_and_the_rest_is_ranked(rank):
    result = rank({"a/gold": sentences(2, 2), "a/x": sentences(2, 2), "a/y": b"oops"}, "--json")
    assert result.status == 1 and "y.conllu, line 1" in result.err
    assert list(result.json()["measures"]["LCM"]["systems"]) == ["x"]


def test_one_corpus_needs_no_folder_above_it_and_skipped_files_are_named(run, write):
    write("a/gold.conll", "Go/0/root")
    write("a/x.conll", "Go/0/dep")
    result = run("rank", write("a/x.conllu", "Go/0/root").parent, "--json")
    assert result.json()["measures"]["LCM"]["systems"]["x"]["corpora"]["a"]["score"] == 1
    assert "skipped" in result.err and "x.conll:" in result.err


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"a/x": "Go/0/root"}, [], "there is no gold file"),
        ({"x": "Go/0/root"}, [], "expected a folder for each corpus"),
        ({"a/gold": b"oops", "a/x": "Go/0/root"}, [], "no system could be scored"),
        ({}, [], "No such file"),
        ({}, ["--measure", "MLAS"], "MLAS needs --convention ud"),
        ({}, ["--samples", "0"], "--samples lies between"),
    ],
)
def test_bad_usage(rank, files, options, cause):
    result = rank(files, *options)
    assert (result.status, result.out) == (2, "") and cause in result.err


def test_names_stay_text_in_tables_and_plots(rank, tmp_path):
    corpus, system = "<script>", "=$x_^$"
    files = {f"{corpus}/{name}": sentences(2, 2) for name in ("gold", system, "_y")}
    rows = list(csv.reader(rank(files, "--format", "csv", "--table", "scores").out.splitlines()))
    assert rows[1][:2] == [f"'{system}", "100.00"]
    assert r"=\$x\_\textasciicircum{}\$" in rank(files, "--format", "latex").out

    rank(files, "--plots", tmp_path / "plots", "--plot-format", "svg")
    for name in ("lcm-by-mean-length", "lcm-by-length"):
        svg = ElementTree.parse(tmp_path / "plots" / f"{name}.svg")
        assert {corpus, system, "_y"} <= {text.text for text in svg.findall(".//{*}text")}
