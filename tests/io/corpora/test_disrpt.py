import pytest

from spacy_discourse import DiscourseError, read_corpus, write_corpus

WORDS = "If it rains , we stay and read . Nobody minds .".split(" ")  # noqa: SIM905
HEADER = "doc unit1_toks unit2_toks unit1_txt unit2_txt s1_toks s2_toks unit1_sent unit2_sent"
HEADER += " dir rel_type orig_label label"
ROWS = [
    ((1, 4), (5, 9), "explicit", "contingency.condition.arg2-as-cond", "contingency.condition"),
    ((5, 6), (7, 9), "explicit", "expansion.conjunction;temporal.synchronous", "temporal.synchronous"),
    ((1, 9), (10, 12), "implicit", "expansion.conjunction", "conjunction"),
]
RELATIONS = [
    ("Explicit", "Contingency.Condition.Arg2-as-cond", "If", "we stay and read .", "it rains ,"),
    ("Explicit", "Expansion.Conjunction", "Temporal.Synchronous", "and", "we stay", "read ."),
    ("Implicit", "Expansion.Conjunction", "", "If it rains , we stay and read .", "Nobody minds ."),
]


def rels(without=None):
    table = [HEADER.split()]
    for *units, kind, original, label in ROWS:
        sentences = [(1, 9) if first < 10 else (10, 12) for first, _ in units]
        row = ["talk"]
        for ranges in units, sentences:
            row += [f"{a}-{b}" for a, b in ranges] + [" ".join(WORDS[a - 1 : b]) for a, b in ranges]
        table.append([*row, "1<2", kind, original, label])
    return "".join(
        "\t".join(c for c, name in zip(row, table[0], strict=True) if name != without) + "\n" for row in table
    )


def tok(begin="Conn=B-conn", outside="Conn=O", newdoc="newdoc id"):
    lines = [
        f"{n} ¦ {word}{' ¦ _' * 7} ¦ {begin if n in (1, 7) else outside}\n" for n, word in enumerate(WORDS, 1)
    ]
    return f"# {newdoc} = talk\n{''.join(lines)}\n"


def test_connective_labels_place_the_connectives_and_arg2(save, parts):
    save("eng_dev.tok", tok())
    (document,) = read_corpus(save("eng_dev.rels", rels()))
    assert (parts(document), document.sentence_starts) == (RELATIONS, None)


def test_the_files_of_2021_and_2023_have_no_types(save, parts):
    save("eng_dev.tok", tok("Seg=B-Conn", "_", "newdoc_id"))
    with pytest.warns(UserWarning, match=r"3 type\(s\) not given"):
        assert parts(read_corpus(save("eng_dev.rels", rels(without="rel_type")))[0]) == RELATIONS


def test_a_folder_of_splits(save, tmp_path):
    for split in ("train", "dev"):
        save(f"eng.pdtb.x_{split}.rels", rels().replace("talk", split))
        save(f"eng.pdtb.x_{split}.tok", tok().replace("talk", split))
    assert [(d.id, len(d.relations)) for d in read_corpus(tmp_path)] == [("dev", 3), ("train", 3)]
    assert [d.id for d in read_corpus(tmp_path, split="train")] == ["train"]


def test_connective_labels_alone(save, parts):
    assert parts(read_corpus(save("a.tok", tok()))[0]) == [
        ("Explicit", "If", "", ""),
        ("Explicit", "and", "", ""),
    ]


def test_rels_alone(save, parts):
    with pytest.warns(UserWarning, match="no .conllu or .tok file"):
        (document,) = read_corpus(save("a.rels", rels()))
    assert (document.text.split(), parts(document)[2]) == (WORDS, RELATIONS[2])


def test_a_systems_label_wins_over_the_original(save):
    save("a.tok", tok())
    path = save("a.rels", rels().replace("\tconjunction", "\tcomparison.contrast"))
    assert read_corpus(path)[0].relations[2].senses == ("Comparison.Contrast",)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("\tdir", "\tarrow", "line 1: the header lacks the tab-separated columns dir"),
        ("\timplicit", "", "line 4: expected 13 columns"),
        ("talk\t5-6", "other\t5-6", "line 3: document 'other' is not in .*a.tok"),
        ("talk\t5-6", "talk\t4-5", "line 3: tokens 4-5 are ', we', not 'we stay'"),
        ("talk\t5-6", "talk\t5-60", "line 3: tokens 5-60 are not a range"),
        ("1<2\timplicit", "<\timplicit", "line 4: dir is 1<2 or 1>2"),
    ],
)
def test_a_broken_or_mismatched_row(save, old, new, error):
    save("a.tok", tok())
    with pytest.raises(DiscourseError, match=f"a.rels, {error}"):
        read_corpus(save("a.rels", rels().replace(old, new)), strict=True)


@pytest.mark.filterwarnings("ignore:disrpt cannot hold")
def test_what_is_written(annotated, tmp_path):
    write_corpus([annotated], tmp_path / "eng", "disrpt")
    header, *rows = (line.split("\t") for line in (tmp_path / "eng/eng.rels").read_text("utf8").splitlines())
    assert len(header) == 15
    assert rows[0][:5] == ["rain", "1-3", "5-6", "If it rains", "we stay"]
    assert rows[0][-4:] == ["1>2", "explicit", "contingency.condition.arg2-as-cond", "contingency.condition"]
    senses = "expansion.conjunction;comparison.concession.arg2-as-denier"
    assert [(row[2], row[4], row[-2]) for row in rows[1:]] == [("8,11", "Zoë <*> mind", senses)]
    (tmp_path / "eng/eng.conllu").unlink()
    (from_tok,) = read_corpus(tmp_path / "eng")
    assert from_tok.relations[0].connective == ((0, 2),)
    assert from_tok.text[slice(*from_tok.relations[0].arg2[0])] == "it rains"
