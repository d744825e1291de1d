import json

import pytest

from spacy_discourse import DiscourseError, read_corpus, write_corpus

RAW = ".START \n\nWe left (early) as rain hit the U.S.\n"
WORDS = [("We", 9, 11), ("left", 12, 16), ("-LRB-", 17, 18), ("early", 18, 23), ("-RRB-", 23, 24),
         ("as", 25, 27), ("rain", 28, 32), ("hit", 33, 36), ("the", 37, 40),
         ("U.S.", 41, 45), (".", 44, 45)]  # fmt: skip
SENTENCE = {
    "words": [
        [w, {"CharacterOffsetBegin": a, "CharacterOffsetEnd": b, "PartOfSpeech": "X"}] for w, a, b in WORDS
    ],
    "dependencies": [
        ["nsubj", "left-2", "We-1"],
        ["root", "ROOT-0", "left-2"],
        ["advcl", "left-2", "hit-8"],
        ["nsubj", "hit-8'", "rain-7"],
        ["dobj", "left-2", "rain-7"],
        ["rcmod", "rain-7", "hit-8"],
    ],
    "parsetree": "( (S (NP (X We)) (VP (X left) (PRN (-LRB- -LRB-) (X early) (-RRB- -RRB-)) "
    "(SBAR (X as) (X rain) (X hit) (X the) (X U.S.))) (. .)) )\n",
}


def gold_part(first, last):
    tokens = [[*WORDS[n][1:], n, 0, n] for n in range(first, last + 1)]
    start, end = tokens[0][0], tokens[-1][1]
    return {"CharacterSpanList": [[start, end]], "RawText": RAW[start:end], "TokenList": tokens}


GOLD = {"DocID": "wsj_2200", "ID": 1, "Type": "Explicit", "Sense": ["Temporal.Synchrony"]}
GOLD |= {"Connective": gold_part(5, 5), "Arg1": gold_part(0, 1), "Arg2": gold_part(6, 7)}
OUTPUT = GOLD | {
    "Connective": {"TokenList": [5]},
    "Arg1": {"TokenList": [3, 0, 1]},
    "Arg2": {"TokenList": []},
}
RELATION = ("Explicit", "Temporal.Synchrony", "as", "We left", "rain hit")


@pytest.fixture
def folder(save):
    save("dev/raw/wsj_2200", RAW)
    save("dev/parses.json", json.dumps({"wsj_2200": {"sentences": [SENTENCE]}}))
    return save("dev/relations.json", json.dumps(GOLD) + "\n").parent


def test_a_folder(folder, parts):
    (document,) = read_corpus(folder)
    assert (document.text, parts(document)) == (RAW, [RELATION])
    assert [RAW[start:end] for start, end in document.tokens[-3:]] == ["the", "U.S", "."]
    assert document.constituents[:4] == [(9, 45, "S"), (9, 11, "NP"), (12, 44, "VP"), (17, 24, "PRN")]
    assert document.heads == [1, 1, 1, 1, 1, 1, 7, 1, 1, 1, 1]
    assert document.deps[:4] == ["nsubj", "root", "punct", "dep"]


def test_the_names_of_2015_and_single_files(folder):
    expected = read_corpus(folder)
    assert read_corpus(folder / "relations.json") == read_corpus(folder / "parses.json") == expected
    (folder / "relations.json").rename(folder / "pdtb-data.json")
    (folder / "parses.json").rename(folder / "pdtb-parses.json")
    assert read_corpus(folder) == read_corpus(folder.parent, split="dev") == expected


def test_without_parses(folder, parts):
    (folder / "parses.json").unlink()
    (document,) = read_corpus(folder)
    assert (document.tokens, parts(document)) == (None, [RELATION])


def test_without_raw_texts(folder):
    (folder / "raw/wsj_2200").unlink()
    with pytest.warns(UserWarning, match="1 text.* rebuilt"):
        assert read_corpus(folder)[0].text.strip() == "We left (early) as rain hit the U.S."


def test_system_output_is_read_against_a_folder(folder, save, parts):
    output = save("run/answers", json.dumps(OUTPUT))
    assert parts(read_corpus(output, texts=folder)[0]) == [(*RELATION[:3], "We left … early", "")]
    assert read_corpus(save("run/nothing", ""), texts=folder)[0].relations == []
    with pytest.raises(DiscourseError, match=r"neither parses\.json nor raw/.*--texts"):
        read_corpus(output)


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"DocID": "wsj_9"}, "document 'wsj_9' is not in .*parses.json"),
        ({"Arg1": None}, "the field 'Arg1' is missing"),
        ({"Sense": "EntRel"}, "the field 'Sense' should be a list"),
        ({"Arg1": {"TokenList": [11]}}, "token 11 is not among the document's 11"),
        (
            {"Arg1": {"TokenList": [[9, 11, 3, 0, 3]]}},
            "token 3 is at characters 9-11, but 18-23 in parses.json",
        ),
        (
            {"Arg1": {"CharacterSpanList": [[9, 99]]}},
            "a relation's arg1 covers characters 9-99, but the text has 46",
        ),
    ],
)
def test_a_broken_relation(folder, save, changes, error):
    save("dev/relations.json", f"{json.dumps(GOLD)}\n{json.dumps(GOLD | changes)}\n")
    with pytest.raises(DiscourseError, match=f"relations.json, line 2: {error}"):
        read_corpus(folder, strict=True)


def test_characters_that_disagree_with_their_words(folder, save):
    save("dev/relations.json", json.dumps(GOLD).replace("[[9, 16]]", "[[9, 11]]"))
    with pytest.warns(UserWarning, match="1 span.* cover other words than those given.*line 1"):
        read_corpus(folder)


def test_the_raw_text_of_another_document(folder, save):
    save("dev/raw/wsj_2200", "Quite another story, and somewhat longer than the first.")
    with pytest.raises(DiscourseError, match=r"parses\.json.*the offsets do not fit .*wsj_2200"):
        read_corpus(folder)


def test_what_is_written_is_what_the_task_gave(folder, tmp_path):
    write_corpus(read_corpus(folder), tmp_path / "again", "conll16")
    assert json.loads((tmp_path / "again/relations.json").read_text()) == GOLD
    (sentence,) = json.loads((tmp_path / "again/parses.json").read_text())["wsj_2200"]["sentences"]
    assert sentence["words"][5][1]["Linkers"] == ["conn_1"]
    assert "(PRN (X -LRB-) (X early) (X -RRB-))" in sentence["parsetree"]
    with pytest.warns(UserWarning, match="cannot hold: 1 text"):
        write_corpus(read_corpus(folder), tmp_path / "output.json", "conll16-output")
    assert json.loads((tmp_path / "output.json").read_text())["Arg2"] == {"TokenList": [6, 7]}
