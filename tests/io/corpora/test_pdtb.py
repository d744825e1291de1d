import pytest
from markup import document

from spacy_discourse import DiscourseError, read_corpus, write_corpus

RAW = ".START \n\nPrices fell because demand, oddly, dried up.\n\nThe mill is in Leeds.\n"


def line(width, columns):
    return "|".join(columns.get(index, "") for index in range(width)) + "\n"


PDTB3 = (
    line(34, {0: "Explicit", 1: "21..28", 7: "because", 8: "Contingency.Cause.Reason",
              9: "Temporal.Synchronous", 14: "9..20", 20: "29..35;44..52"})
    + line(34, {0: "EntRel", 14: "9..52", 20: "55..75"})
    + line(34, {0: "NoRel", 14: "9..20", 20: "55..75"})
)  # fmt: skip
PDTB2 = line(
    48,
    {
        0: "Implicit",
        1: "22",
        2: "01",
        9: "in fact",
        11: "Expansion.Restatement.Specification",
        13: "Expansion.List",
    }
    | {22: "9..20", 24: "Prices fell", 32: "55..75", 34: "The mill is in Leeds"},
)
RELATIONS = [
    (
        "Explicit",
        "Contingency.Cause.Reason",
        "Temporal.Synchronous",
        "because",
        "Prices fell",
        "demand … dried up",
    ),
    ("EntRel", "EntRel", "", "Prices fell because demand, oddly, dried up", "The mill is in Leeds"),
]


@pytest.mark.parametrize("given", ["data", "data/gold", "data/gold/22", "data/gold/22/wsj_2201"])
def test_pdtb3_from_any_level_of_its_folders(save, tmp_path, parts, given):
    save("data/gold/22/wsj_2201", PDTB3)
    save("data/raw/22/wsj_2201", RAW)
    (read,) = read_corpus(tmp_path / given)
    assert (read.id, read.text, parts(read)) == ("wsj_2201", RAW, RELATIONS)


@pytest.mark.parametrize("raw", ["pipes/22/wsj_2201", "pipes/22/wsj_2201.txt", "raw/wsj/22/wsj_2201"])
def test_pdtb2(save, tmp_path, parts, raw):
    save("pipes/22/wsj_2201.pipe", PDTB2)
    save(raw, RAW)
    (read,) = read_corpus(tmp_path)
    assert parts(read) == [
        (
            "Implicit",
            "Expansion.Restatement.Specification",
            "Expansion.List",
            "",
            "Prices fell",
            "The mill is in Leeds",
        )
    ]
    assert read.relations[0].implicit_connective == "in fact"


def test_the_annotation_tools_shorter_lines(save, tmp_path, parts):
    save("ann/talk.txt", PDTB3.replace("|" * 7 + "\n", "\n"))
    save("raw/talk.txt", RAW)
    assert [(read.id, parts(read)) for read in read_corpus(tmp_path)] == [("talk", RELATIONS)]


def test_raw_texts_kept_elsewhere(save, tmp_path):
    pipe = save("pdtb/wsj_2201.pipe", PDTB2)
    save("treebank/22/wsj_2201", RAW)
    with pytest.raises(DiscourseError, match=r"its raw text, wsj_2201, is not .* --texts"):
        read_corpus(pipe)
    assert read_corpus(pipe, texts=tmp_path / "treebank")[0].text == RAW


@pytest.mark.parametrize(
    "raw",
    [RAW.replace("\n", "\r\n").encode(), RAW.encode().replace(b"oddly", b"odd\x8dy"), RAW.encode("utf-16")],
)
def test_offsets_hold_however_the_raw_text_was_saved(save, tmp_path, parts, raw):
    save("gold/a", PDTB3)
    save("raw/a", raw)
    assert parts(read_corpus(tmp_path)[0])[0] == RELATIONS[0]


def test_splits_by_section(save, tmp_path):
    for name in ("wsj_0001", "wsj_0201", "wsj_2101", "wsj_2201", "wsj_2301"):
        save(f"gold/{name[4:6]}/{name}", "")
        save(f"raw/{name[4:6]}/{name}", RAW)
    chosen = {
        split: [d.id[4:6] for d in read_corpus(tmp_path, split=split)]
        for split in ("train", "dev", "00-01,23")
    }
    assert chosen == {"train": ["02", "21"], "dev": ["22"], "00-01,23": ["00", "23"]}


@pytest.mark.parametrize(
    ("pipe", "raw", "error"),
    [
        (
            PDTB3.replace("EntRel|", "EntRel"),
            RAW,
            "line 2: a pipe line has 34 columns .* this one has 33",
        ),
        (
            "Explicit|1..2|3\n",
            RAW,
            "line 1: a pipe line has 34 columns in PDTB-3 and 48 in PDTB-2, but this one has 3",
        ),
        (PDTB3.replace("9..52", "9-52"), RAW, "line 2: an offset should be a whole number: got '9-52'"),
        (PDTB3.replace("9..52", "52..9"), RAW, "line 2: a span is a start and an end"),
        (PDTB3, RAW[:60], "line 2: a span ends at character 75, but .* has only 60"),
        (PDTB3, RAW[7:] + "It has shut.", "line 1: the offsets do not fit"),
        (
            PDTB2,
            RAW.replace("fell", "rose").replace("mill", "shop"),
            "line 1: the offsets do not fit .* 'Prices rose'",
        ),
    ],
)
def test_broken_or_mismatched_files(save, tmp_path, pipe, raw, error):
    save("gold/a", pipe)
    save("raw/a", raw)
    with pytest.raises(DiscourseError, match=f"gold.a, {error}"):
        read_corpus(tmp_path, strict=True)


def test_one_stray_offset_is_reported(save, tmp_path):
    save("gold/a", PDTB3.replace("9..52", "9..51"))
    save("raw/a", RAW)
    with pytest.warns(UserWarning, match=r"1 span\(s\) that cut a word.*a, line 2: characters 9-51"):
        read_corpus(tmp_path)


def test_written_columns(tmp_path):
    written = document("[1 We left] [c because] [2 it rained].", id="wsj_0305")
    write_corpus([written], tmp_path / "3", "pdtb3")
    write_corpus([written], tmp_path / "2", "pdtb2")
    sense = "Contingency.Cause.Reason"
    assert (tmp_path / "3/gold/03/wsj_0305").read_text() == line(
        34, {0: "Explicit", 1: "8..15", 7: "because", 8: sense, 14: "0..7", 20: "16..25", 31: "8..15"}
    )
    assert (tmp_path / "2/gold/03/wsj_0305.pipe").read_text() == line(
        48,
        {0: "Explicit", 1: "03", 2: "05", 3: "8..15", 5: "because", 8: "because", 11: sense}
        | {22: "0..7", 24: "We left", 32: "16..25", 34: "it rained"},
    )


def test_two_corpora_are_not_mixed_in_one_folder(tmp_path):
    write_corpus([document("Hello.", id="old")], tmp_path, "pdtb")
    write_corpus([document("Hello again.", id="old")], tmp_path, "pdtb")
    with pytest.raises(DiscourseError, match="holds another corpus"):
        write_corpus([document("Hello.", id="new")], tmp_path, "pdtb")
    assert [(d.id, d.text) for d in read_corpus(tmp_path)] == [("old", "Hello again.")]
