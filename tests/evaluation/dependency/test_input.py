import random

import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from treebanks import conllu, doc

from spacy_discourse import DiscourseError
from spacy_discourse.evaluation.dependency import score_files
from spacy_discourse.evaluation.dependency.conventions import CONVENTIONS

GOLD = "Voy/0/root 2-3:al a/4/case el/4/det café/1/obl ./1/punct | Ven/0/root ya/1/advmod"
SYSTEM = GOLD.replace("obl", "advmod")
CLEAN = conllu(SYSTEM)
EMPTY_NODE = "2.1\tir\t_\t_\t_\t_\t_\t_\t1:conj\t_\n"
USUAL = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"


def plus(names, parse=SYSTEM):
    """The parse as CoNLL-U Plus with those columns."""
    rows = (dict(zip(USUAL.split(), line.split("\t"), strict=False)) for line in conllu(parse).splitlines())
    lines = ("\t".join(row.get(name, "#") for name in names.split()) if row["ID"] else "" for row in rows)
    return "\n".join([f"# global.columns = {names}", *lines, ""])


SAME_FILES = {
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "BOM of a joined file": CLEAN.replace("1\tVen", "\ufeff1\tVen").encode(),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("é", "e\u0301").encode(),
    "doubled blank lines": ("\n" + CLEAN.replace("\n\n", "\n\n \n")).encode(),
    "no final blank line": CLEAN.rstrip().encode(),
    "comments": f"# newdoc\n\n# sent_id = a\n{CLEAN}# sent_id = none\n".encode(),
    "empty node in a multiword token": CLEAN.replace("3\tel", EMPTY_NODE + "3\tel").encode(),
    "spaces for tabs": CLEAN.replace("\t", "  ").encode(),
    "trailing tabs": CLEAN.replace("\n", "\t\n").encode(),
    "eight columns": CLEAN.replace("\t_\t_\n", "\n").encode(),
    "one empty MISC": CLEAN.replace("\t_\n", "\t\n", 1).encode(),
    "every MISC empty, CRLF": CLEAN.replace("\t_\n", "\t\r\n").encode(),
    "most DEPS and MISC empty": CLEAN.replace("\t_\t_\n", "\t\t\n", 6).encode(),
    "empty MISC and a stray tab": CLEAN.replace("\t_\n", "\t\t\n").encode(),
    "a further column": plus(f"{USUAL} MY:TAG").encode(),
    "few columns in another order": plus("DEPREL MY:TAG HEAD ID FORM LEMMA").encode(),
    "joined files with other columns": (
        plus(f"{USUAL} A:B", SYSTEM.split("|")[0]) + plus("FORM LEMMA HEAD DEPREL", SYSTEM.split("|")[1])
    ).encode(),
    "a comment that outlived its columns": f"# global.columns = {USUAL} MY:TAG\n{CLEAN}".encode(),
}


@pytest.mark.parametrize("convention", ["conll06", "ud"])
@pytest.mark.parametrize("variant", SAME_FILES)
def test_is_scored_as_the_clean_file(scores, variant, convention):
    clean = scores(GOLD, SYSTEM, "--convention", convention)
    assert clean["LCM"] == 1 / 2
    assert scores(GOLD, SAME_FILES[variant], "--convention", convention) == clean


def test_a_word_in_the_first_column_is_no_comment(scores):
    parse = "Tag/0/root #/1/obj"
    assert scores(parse, plus("FORM HEAD DEPREL", parse).encode(), "--convention", "ud")["LAS"] == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (plus("ID FORM DEPREL"), "line 1: global.columns has no HEAD columns"),
        (plus("ID FORM HEAD HEAD DEPREL"), "line 1: global.columns has 2 HEAD columns"),
        (
            plus("ID FORM HEAD DEPREL").replace("\tdet", ""),
            "line 5: expected 4 tab-separated columns as line 1",
        ),
    ],
)
def test_columns_that_cannot_be_scored(score_deps, content, message):
    assert message in score_deps(GOLD, content.encode()).err


@pytest.mark.parametrize("convention", ["ud", "spacy"])
@pytest.mark.parametrize("space", [" ", "\u00a0"])
def test_a_space_written_as_an_underscore_is_named_on_either_side(score_deps, scores, convention, space):
    joined = conllu("Visit/0/root Ha_Noi/1/obj").encode()
    spaced = joined.replace(b"Ha_Noi", f"Ha{space}Noi".encode())
    for gold, system, culprit in ((spaced, joined, "system"), (joined, spaced, "gold")):
        error = score_deps(gold, system, "--convention", convention).err
        assert f"{culprit}.conllu, line 2: a space was written as `_`" in error
        assert scores(gold, system)["LAS"] == 1
    unspaced = joined.replace(b"Ha_Noi", b"HaNoi")
    assert "the texts differ" in score_deps(unspaced, joined, "--convention", convention).err


def test_the_encoding_can_be_named(score_deps):
    parse = conllu("Idź/0/root już/1/advmod")
    result = score_deps(
        parse.encode("utf-8-sig"), parse.encode("iso8859-2"), "--encoding", "latin2", "--json"
    )
    assert (result.json()["system"]["LAS"], result.err) == (1, "")
    assert (
        "system.conllu, line 1: the text is damaged"
        in score_deps(parse.encode(), parse.encode("cp1250"), "--encoding", "utf-8").err
    )


def test_a_long_file_keeps_its_sentences_and_line_numbers(score_deps, scores):
    gold, system = (conllu(parse).encode() * 3000 for parse in (GOLD, SYSTEM))
    assert scores(gold, system)["counts"]["LCM"] == {"right": 3000, "gold": 6000}
    for ending in (b"\r", b"\r\r\n"):
        assert scores(gold, (b"#\n" + system).replace(b"\n", ending))["LCM"] == 1 / 2
    assert "line 30001:" in score_deps(gold, system + b"oops\n").err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "root\t_\t_",
            "root",
            "line 1: expected 10 tab-separated columns of CoNLL-U or CoNLL-X, but found 8",
        ),
        ("4\tcafé", "x\tcafé", "line 5: ID is like 3, 3-4 or 3.1, but here it is 'x'"),
        ("4\tcafé", "7\tcafé", "line 5: expected ID 4, not 7"),
        ("\n\n", "\n", "line 7: expected ID 6, not 1: a blank line must end each sentence"),
        ("café", "", "line 5: word 4 has an empty FORM"),
        ("punct", "", "line 6: word 5 has an empty DEPREL"),
        ("4\tdet", "_\tdet", "line 4: HEAD is a word's ID or 0, but here it is '_'"),
        ("4\tdet", "6\tdet", "line 4: HEAD 6 is outside the sentence"),
        ("2-3", "2-6", "line 2: the multiword token 2-6 is not followed by its own words"),
        ("2-3", "3-4", "line 2: the multiword token 3-4 is not followed by its own words"),
    ],
)
def test_a_broken_line_is_named(score_deps, tmp_path, old, new, message):
    result = score_deps(GOLD, CLEAN.replace(old, new, 1).encode())
    assert (result.status, result.out) == (2, "")
    assert result.err == f"error: {tmp_path / 'system.conllu'}, {message}\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no sentences"),
        (b"%PDF-1.7", "binary"),
        (b"x\x9c123", "damaged"),
        (EMPTY_NODE.encode(), "no words"),
    ],
)
def test_a_file_that_is_no_treebank(score_deps, content, cause):
    result = score_deps(GOLD, content)
    assert result.status == 2
    assert "system.conllu" in result.err and cause in result.err


def test_a_missing_file(tmp_path):
    with pytest.raises(DiscourseError, match=r"nowhere\.conllu: No such file"):
        score_files(tmp_path / "nowhere.conllu", tmp_path)


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize(
    ("system", "system_line", "gold_line"),
    [(GOLD.replace("ya", "hoy"), 9, 9), (GOLD.split("|")[0], 6, 8), (GOLD + "| No/0/root", 11, 9)],
)
def test_different_texts_are_an_error_with_both_lines(score_deps, convention, system, system_line, gold_line):
    result = score_deps(GOLD, system, "--convention", convention)
    assert result.status == 2
    assert f"system.conllu, line {system_line}:" in result.err
    assert f"gold.conllu, line {gold_line}" in result.err


def test_other_sentence_splits_point_to_a_convention_that_aligns(score_deps):
    result = score_deps("Go/0/root on/1/prt", "Go/0/root | on/0/root")
    assert result.status == 2
    assert "split differently" in result.err and "Use the ud or spacy convention" in result.err


@pytest.mark.parametrize(
    ("system", "warning", "uas"),
    [
        ("Go/0/root | We/0/nsubj hid/0/root", "line 3: this sentence has several roots", 2 / 3),
        ("Go/0/root | We/2/nsubj hid/1/root", "line 3: this sentence has a cycle", 2 / 3),
        ("Go/1/root | We/2/nsubj hid/2/root", "line 1: this sentence has a cycle, as do 1 more", 1 / 3),
    ],
)
@pytest.mark.parametrize("convention", ["conll06", "ud"])
def test_a_parse_that_is_no_tree_is_scored_with_a_warning(score_deps, system, warning, uas, convention):
    result = score_deps("Go/0/root | We/2/nsubj hid/0/root", system, "--json", "--convention", convention)
    assert warning in result.err
    assert result.json()["system"]["UAS"] == uas


def test_a_deep_tree_is_no_cycle(score_deps):
    chain = " ".join(f"on/{position}/dep" for position in range(2049))
    assert score_deps(chain, chain).err == ""


def test_upper_case_root_is_wrong_until_case_is_ignored(score_deps):
    system = GOLD.replace("root", "ROOT")
    strict, lenient = score_deps(GOLD, system, "--json"), score_deps(GOLD, system, "--json", "--ignore-case")
    assert strict.json()["system"]["LCM"] == 0
    assert "'ROOT' for 'root'" in strict.err and "--ignore-case" in strict.err
    assert (lenient.json()["system"]["LCM"], lenient.err) == (1, "")


def test_another_scheme_is_named_but_a_mistake_is_not(score_deps):
    other = GOLD.replace("case", "prep").replace("obl", "pobj")
    assert "another scheme than gold's ('prep' for 'case', 'pobj' for 'obl')" in score_deps(GOLD, other).err
    assert score_deps(GOLD, GOLD.replace("obl", "obj")).err == ""


def test_missing_subtypes_are_named(score_deps):
    assert "('obl' for 'obl:arg')" in score_deps(GOLD.replace("obl", "obl:arg"), GOLD).err


def doc_bin(*parses):
    return DocBin(docs=[doc(Vocab(), parse) for parse in parses]).to_bytes()


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_a_spacy_file_is_scored_as_conll_and_its_whitespace_is_skipped(scores, convention):
    gold = "We/2/nsubj hid/0/root | Go/0/root on/1/prt"
    expected = scores(gold, "We/2/obj hid/0/root | Go/0/root on/1/prt", "--convention", convention)
    system = doc_bin("We/3/obj ¶/1/dep hid/0/root", "Go/0/root on/1/prt")
    assert scores(gold, system, "--convention", convention) == expected


def test_in_a_spacy_file_a_wrong_split_is_a_wrong_arc(scores):
    assert scores("Go/0/root on/1/prt", doc_bin("Go/0/root | on/0/root"))["UAS"] == 1 / 2


def test_errors_in_a_spacy_file(score_deps):
    assert (
        "document 2: the word 'in'"
        in score_deps("Go/0/root | on/0/root", doc_bin("Go/0/root", "in/0/root")).err
    )
    unparsed = DocBin(docs=[Doc(Vocab(), ["Go"])]).to_bytes()
    assert "has a dependency parse" in score_deps("Go/0/root", unparsed).err


def mutate(data, rng):
    pieces = [
        b"",
        b"\t",
        b"\n",
        b"\n\n",
        b" ",
        b"0",
        b"1",
        b"-",
        b".",
        b"#",
        b"_",
        b"9" * 30,
        b"\xff",
        b"\xc2\xb2",
    ]
    for _ in range(rng.randint(1, 3)):
        separator = rng.choice([b"\n", b"\t"])
        parts = data.split(separator)
        parts[rng.randrange(len(parts))] = rng.choice(rng.choice([parts, pieces]))
        start = rng.randrange(len(data) + 1)
        spliced = data[:start] + rng.choice(pieces) + data[start + rng.choice([0, 1, 1, 20]) :]
        data = rng.choice([separator.join(parts), spliced])
    return data


@pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("convention", CONVENTIONS)
def test_a_mutated_file_gives_a_result_or_our_own_error(write, convention):
    rng, outcomes = random.Random(convention), set()
    clean = write("clean.conllu", GOLD)
    for _ in range(300):
        mutant = write(
            "mutant.conllu", mutate(rng.choice([CLEAN.encode()] * 9 + [doc_bin("Go/0/root")]), rng)
        )
        try:
            scores = score_files(
                *rng.choice([(clean, mutant), (mutant, clean), (mutant, mutant)]), convention=convention
            )
        except DiscourseError as error:
            assert "mutant.conllu" in str(error) and "\n" not in str(error)
            outcomes.add("error")
        else:
            assert all(0 <= scores[measure] <= 1 for measure in scores.convention.measures)
            outcomes.add("result")
    assert outcomes == {"error", "result"}
