"""`score` on bare CoNLL-2016 files. Each expected figure is worked out from the rule that the test names."""

import json

import pytest

from spacy_discourse.cli import main

REASON, RESULT, CONTRAST = "Contingency.Cause.Reason", "Contingency.Cause.Result", "Comparison.Contrast"


def relation(arg1=range(10), arg2=range(20, 30), sense=REASON, connective=(), words="", document="a"):
    return {
        "DocID": document,
        "Type": "Explicit" if connective else "Implicit",
        "Sense": [sense] if isinstance(sense, str) else sense,
        "Connective": {"TokenList": list(connective), "RawText": words},
        "Arg1": {"TokenList": list(arg1)},
        "Arg2": {"TokenList": list(arg2)},
    }


def elsewhere(sense=REASON):
    return relation(range(50, 60), range(60, 70), sense)


def addressed(relation, width=5):
    parts = {
        name: relation[name]
        | {"TokenList": [[width * n, width * n + 4, n, 0, n] for n in relation[name]["TokenList"]]}
        for name in ("Connective", "Arg1", "Arg2")
    }
    return relation | parts


@pytest.fixture
def files(tmp_path):
    def write(gold, system):
        for name, relations in {"gold.json": map(addressed, gold), "system.json": system}.items():
            (tmp_path / name).write_text("".join(json.dumps(relation) + "\n" for relation in relations))
        return [str(tmp_path / "gold.json"), str(tmp_path / "system.json")]

    return write


@pytest.fixture
def score(files, capsys):
    def run(gold, system, *flags, measure="parser", group="all"):
        assert main(["score", *files(gold, system), "--json", *flags]) == 0
        return pytest.approx(json.loads(capsys.readouterr().out)[group][measure][:2])

    return run


@pytest.mark.parametrize(("flags", "first"), [([], "connective"), (["--partial"], "concatenated")])
def test_json_has_every_group_and_measure(files, capsys, flags, first):
    main(["score", *files([relation()], [relation(), elsewhere()]), "--json", *flags])
    scores = json.loads(capsys.readouterr().out)
    assert list(scores) == ["all", "explicit", "non_explicit"]
    assert all(set(group) == {first, "arg1", "arg2", "arg1_arg2", "parser"} for group in scores.values())
    assert scores["all"]["parser"] == pytest.approx([1 / 2, 1, 2 / 3])
    assert scores["explicit"]["parser"] == [1, 1, 1]


@pytest.mark.filterwarnings("ignore:the official scorer leaves")
@pytest.mark.parametrize(
    ("gold", "system", "sound", "official"),
    [
        pytest.param([relation()], [], [1, 0], [1, 0], id="nothing found"),
        pytest.param([relation()], [relation(), relation()], [1 / 2, 1], [1, 1], id="duplicate is free"),
        pytest.param([relation()], [relation(), relation(sense=RESULT)], [1 / 2, 1], [1, 0], id="last wins"),
        pytest.param([relation(), relation()], [relation()], [1, 1 / 2], [1, 1], id="one serves two"),
        pytest.param(
            [relation()], [relation(), elsewhere(CONTRAST)], [1 / 2, 1], [2, 2], id="unseen is right"
        ),
        pytest.param(
            [relation(sense=[RESULT, REASON])], [relation()], [1, 1], [1, 1], id="second gold sense"
        ),
        pytest.param([relation()], [relation(sense=[RESULT, REASON])], [0, 0], [1, 0], id="second predicted"),
        pytest.param(
            [relation(), elsewhere("Hypophora")], [relation()], [1, 1 / 2], [1, 1], id="outside the inventory"
        ),
        pytest.param(
            [relation(sense="Causation"), elsewhere("Purpose")],
            [relation(sense="Causation")],
            [1, 1 / 2],
            [1, 1 / 2],
            id="Chinese inventory",
        ),
    ],
)
def test_exact_match_in_both_modes(score, gold, system, sound, official):
    assert score(gold, system) == sound
    assert score(gold, system, "--official") == official


def test_matching_is_the_best_possible_whatever_the_order(score):
    gold = [relation(sense=[REASON, RESULT]), relation()]
    system = [relation(), relation(sense=RESULT)]
    assert score(gold, system) == [1, 1]
    assert score(gold[::-1], system) == [1, 1]


def test_a_finer_sense_satisfies_a_coarse_gold_one_but_not_the_reverse(score):
    assert score([relation(sense="Contingency")], [relation()]) == [1, 1]
    assert score([relation()], [relation(sense="Contingency")]) == [0, 0]
    chosen = relation(sense="Expansion.Alternative.Chosen alternative")
    assert score([relation(sense="Expansion.Alternative")], [chosen]) == [0, 0]


@pytest.mark.parametrize("mode", [[], ["--official"]])
@pytest.mark.parametrize(("level", "right"), [("3", 1), ("2", 2), ("1", 3)])
def test_sense_levels(score, mode, level, right):
    senses = [REASON, RESULT, "Contingency.Condition"]
    gold = [relation([n], sense=sense) for n, sense in enumerate(senses)]
    assert score(gold, [relation([n]) for n in range(3)], "--level", level, *mode) == [right / 3, right / 3]


@pytest.mark.parametrize("mode", [[], ["--official"]])
@pytest.mark.parametrize(
    ("found", "right"), [([10, 11, 12], 1), ([11, 12], 1), ([12], 1), ([10, 11], 0), ([12, 13], 0)]
)
def test_a_connective_holds_the_head_and_nothing_foreign(score, mode, found, right):
    gold = relation(connective=[10, 11, 12], words="three days after")
    assert score([gold], [relation(connective=found)], *mode, measure="connective") == [right, right]


def test_a_relation_of_the_wrong_type_counts_only_among_all(score):
    gold, system = [relation(connective=[15], words="so")], [relation()]
    assert score(gold, system) == [1, 1]
    assert score(gold, system, group="explicit") == [1, 0]
    assert score(gold, system, group="non_explicit") == [0, 1]


@pytest.mark.parametrize(
    ("gold", "system", "measure", "sound", "official"),
    [
        pytest.param(relation(), relation(range(3, 13)), "arg1", 1, 1, id="on the cutoff"),
        pytest.param(relation(), relation(range(4, 14)), "arg1", 0, 0, id="under the cutoff"),
        pytest.param(relation(), relation(range(4, 14)), "concatenated", 1 / 2, 1 / 2, id="pooled"),
        pytest.param(relation(), relation(range(4, 14)), "arg1_arg2", 0, 1, id="half right drops out"),
        pytest.param(relation(), relation(range(4, 14)), "parser", 0, 1, id="aligned on the mean"),
        pytest.param(relation([3]), relation([3]), "arg1", 1, 0, id="one token"),
        pytest.param(relation(sense=[RESULT, REASON]), relation(), "parser", 1, 0, id="second gold sense"),
    ],
)
def test_partial_match_in_both_modes(score, gold, system, measure, sound, official):
    assert score([gold], [system], "--partial", measure=measure) == [sound, sound]
    assert score([gold], [system], "--partial", "--official", measure=measure) == [official, official]


@pytest.mark.parametrize("mode", [[], ["--official"]])
def test_partial_alignment_gives_up_a_perfect_pair_for_two_good_ones(score, mode):
    gold = [relation(range(2, 12)), relation(range(4, 14))]
    system = [relation(range(2, 12)), relation(range(10))]
    assert score(gold, system, "--partial", *mode, measure="arg1") == [1, 1]


@pytest.mark.parametrize("flags", [[], ["--official"], ["--partial"], ["--partial", "--official"]])
def test_odd_spans_are_scored(score, flags):
    odd = [relation([]), relation(range(15, 25)), relation([44, 41, 41, -1])]
    assert score([relation()], [*odd, relation()], *flags, measure="arg1") == [1 / 4, 1]


def test_exact_match_is_on_the_ordered_list(score):
    assert score([relation([1, 2])], [relation([2, 1])], measure="arg1") == [0, 0]


def test_relations_in_an_unknown_document_are_wrong_and_named(files, capsys):
    main(["score", *files([relation()], [relation(document="b")]), "--json"])
    output = capsys.readouterr()
    assert json.loads(output.out)["all"]["arg1"] == [0, 0, 0]
    assert "no relations for 'b'" in output.err


def test_another_tokenization_gets_a_warning(files, capsys):
    main(["score", *files([relation()], [addressed(relation(), width=6)])])
    assert "tokenized differently" in capsys.readouterr().err


def test_official_mode_says_what_it_leaves_out(files, capsys):
    main(["score", *files([relation(), elsewhere("Comparison")], []), "--official"])
    assert "1 of 2 gold relations" in capsys.readouterr().err


def test_printed_form_has_table_8_the_senses_and_their_confusion(files, capsys):
    gold = [relation(), elsewhere(CONTRAST)]
    main(["score", *files(gold, [relation(), elsewhere(REASON), relation([99], sense=CONTRAST)])])
    table_8, senses, confusion = (
        [" ".join(line.split()) for line in table.splitlines()[3:]]
        for table in capsys.readouterr().out.split("\n\n")
    )
    assert len(table_8) == 13
    assert table_8[2:5] == [
        "All Arg1&Arg2 extractor 66.67 100.00 80.00 2 2 3",
        "All Sense 33.33 50.00 40.00 1 2 3",
        "Explicit Connectives 100.00 100.00 100.00 0 0 0",
    ]
    assert senses == [f"{CONTRAST} 0.00 0.00 0.00 0 1 1", f"{REASON} 50.00 100.00 66.67 1 1 2"]
    assert confusion == [f"1 {CONTRAST} 0 1 0", f"2 {REASON} 0 1 0", "none 1 0 0"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_scores_the_same(files, tmp_path, capsys, encoding):
    paths = files([relation()], [])
    (tmp_path / "system.json").write_bytes(f"\r\n{json.dumps(relation())}\r\n\r\n".encode(encoding))
    assert main(["score", *paths, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["all"]["parser"] == [1, 1, 1]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ({"DocID": "a"}, "lacks Type, Sense"),
        (relation() | {"Sense": REASON}, "'Sense' should be a list"),
        (relation() | {"Arg1": [1, 2]}, "'Arg1' should be an object"),
        (relation(["1"]), "'Arg1.TokenList' should hold a whole number"),
        ([], "expected a JSON object"),
    ],
)
def test_a_broken_line_is_named(files, capsys, broken, cause):
    assert main(["score", *files([relation()], [relation(), broken])]) == 2
    output = capsys.readouterr()
    assert "system.json, line 2: " in output.err
    assert cause in output.err
    assert not output.out


def test_help_says_where_the_modes_differ(capsys):
    with pytest.raises(SystemExit):
        main(["score", "--help"])
    assert "Duplicate predictions cost nothing" in capsys.readouterr().out


def test_a_type_is_known_in_any_case(score):
    gold = relation(connective=[15], words="because")
    assert score([gold], [gold | {"Type": " explicit"}], group="explicit") == [1, 1]
