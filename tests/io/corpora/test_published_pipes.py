"""The PDTB Annotator's files and the PDTB-2 table, with the habits and flaws of published corpora."""

import pytest

from spacy_discourse import DiscourseError, Document, Record, read_corpus, write_corpus

REASON = "Contingency.Cause.Reason"
TEXT = "We ran because it hailed."
FOUND = [("Explicit", REASON, "because", "We ran", "it hailed")]


def line(connective="7..14", arg1="0..6", arg2="15..24", width=34, **others):
    columns = {0: "Explicit", 1: connective, 8: REASON, 14: arg1, 20: arg2}
    columns |= {int(name[1:]): value for name, value in others.items()}
    return "|".join(columns.get(index, "") for index in range(width)) + "\n"


@pytest.fixture
def read(save, tmp_path):
    def read(lines, text=TEXT, **options):
        save("ann/01/talk.txt", lines)
        save("raw/01/talk.txt", text)
        return read_corpus(tmp_path, **options)[0]

    return read


@pytest.mark.parametrize(
    ("text", "spans", "words"),
    [
        ("\ufeff" + TEXT, ("8..15", "1..7", "16..25"), FOUND[0][2:]),
        ("\ufeff" + TEXT, ("7..14", "0..6", "15..24"), FOUND[0][2:]),
        (TEXT, ("8..15", "1..7", "16..25"), FOUND[0][2:]),
        ("\ufeff他笑了，因为赢了。", ("5..7", "1..4", "7..9"), ("因为", "他笑了", "赢了")),
        ("\ufeff他笑了，因为赢了。", ("4..6", "0..3", "6..8"), ("因为", "他笑了", "赢了")),
        ("好。\r\n他 笑了 ， 因为 赢了 。", ("10..12", "3..7", "13..15"), ("因为", "他 笑了", "赢了")),
        ("😀 " + TEXT, ("10..17", "3..9", "18..27"), FOUND[0][2:]),
        ("Hi\n" + TEXT, ("11..18", "4..10", "19..28"), FOUND[0][2:]),
        ("Zoe\u0308, Rene\u0301: " + TEXT, ("18..25", "11..17", "26..35"), FOUND[0][2:]),
        ("Hi  \nYo  \n" + TEXT + "  \n", ("13..20", "6..12", "21..30"), FOUND[0][2:]),
        ("Hi  \nYo  \n" + TEXT + "  \n", ("17..24", "10..16", "25..34"), FOUND[0][2:]),
        ("Koşarak geldi.", ("3..7", "8..13", "0..3"), ("arak", "geldi", "Koş")),
    ],
)
def test_however_the_characters_were_counted(read, parts, text, spans, words):
    document = read(line(*spans), text, strict=True)
    assert parts(document)[0][2:] == words
    assert not document.text.startswith("\ufeff")


def test_a_text_that_needs_a_mark_keeps_its_offsets(tmp_path):
    written = Document("a", "\ufeff他笑了", [Record("EntRel", ("EntRel",), (), ((1, 2),), ((2, 4),))])
    write_corpus([written], tmp_path, "pdtb3")
    assert read_corpus(tmp_path) == [written]


@pytest.mark.parametrize(
    ("lines", "note"),
    [
        (line(c8="Comparison.Contrast", c27="Rejected") + line(), r"1 line\(s\) marked Rejected"),
        (line(c2="Ot"), "1 attribution"),
        (line(c13="0..2"), "1 supplement"),
    ],
)
def test_what_is_left_out_is_counted_and_is_no_flaw(read, parts, lines, note):
    with pytest.warns(UserWarning, match=note):
        assert parts(read(lines, strict=True)) == FOUND


@pytest.mark.parametrize(
    ("lines", "text", "place"),
    [
        (line(width=41, c39="DEFAULT"), TEXT, "line 1: .* has 41"),
        (line(width=21), TEXT, "line 1: .* has 21"),
        (line(arg2="15..25"), TEXT[:-1], "line 1: a span ends at character 25"),
        (line() + line(arg2="90..99"), TEXT, "line 2: a span ends at character 99"),
        ("My notes" + "|" * 33 + "\n" + line(), TEXT, "line 1: this is no relation"),
        (line(arg1="0-6") + line(), TEXT, "line 1: an offset should be a whole number"),
    ],
)
def test_a_flaw_is_counted_unless_strict(read, parts, lines, text, place):
    with pytest.warns(UserWarning, match=f"^1 .*the first is .*talk.txt, {place}"):
        assert parts(read(lines, text)) == FOUND
    with pytest.raises(DiscourseError, match=f"talk.txt, {place}") as refusal:
        read(lines, text, strict=True)
    assert str(refusal.value).count(", line") == 1


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (line(), "Hello."),
        (line() + line(arg2="90..99") + line(arg2="80..99"), TEXT),
        (line(), "Something quite different happened."),
        (line("2..4", "1..2", "5..8") * 2, "好 的 ， 我们 明天 再 谈 。"),
    ],
)
def test_files_that_do_not_belong_together(read, lines, text):
    with pytest.raises(DiscourseError, match=r"talk.txt, line \d"):
        read(lines, text)


def test_the_annotators_other_files_are_no_relations(read, save, parts, recwarn):
    save("comment/01/talk.txt", "#A date\nExplicit|7..14|0..6|15..24=really?\n")
    save("ann/adjudication_groups.xml", "<groups/>")
    assert parts(read(line(), strict=True)) == FOUND
    assert not recwarn


def test_a_document_without_its_text_costs_only_itself(read, save):
    save("ann/01/other.txt", line())
    with pytest.warns(UserWarning, match="1 document.* without a raw text.*other.txt"):
        assert read(line()).id == "talk"


def test_a_documents_name_is_no_split(save, tmp_path):
    for name in ("story_boat", "story_train"):
        save(f"gold/{name}", line())
        save(f"raw/{name}", TEXT)
    with pytest.raises(DiscourseError, match="no document is in the split 'train'"):
        read_corpus(tmp_path, split="train")


TABLE = (
    "Relation,Section,FileNumber,Connective_SpanList,Connective_RawText,Conn1,ConnHeadSemClass1,"
    "Arg1_SpanList,Arg1_RawText,Arg2_SpanList,Arg2_RawText,FullRawText\n"
    f"Explicit,22,3,15..22,because,,{REASON},8..14,We ran,23..32,it hailed,{TEXT}\n"
    'Implicit,22,3,,,so,Contingency.Cause.Result,8..32,We ran because it hailed,34..36;43..46,We hid,"?"\n'
)


@pytest.mark.parametrize("delimiter", [",", "\t", ", "])
def test_the_pdtb2_table(save, tmp_path, parts, delimiter):
    table = save("pdtb2.csv", TABLE.replace(",", delimiter).replace("Arg1_", "ARG1_"))
    with pytest.warns(UserWarning, match="1 text.* rebuilt"):
        (rebuilt,) = read_corpus(table, split="dev")
    raw = f".START\n\n{TEXT} We, too, hid."
    (whole,) = read_corpus(table, texts=save("wsj/22/wsj_2203", raw).parent.parent)
    assert (whole.id, whole.text, whole.relations[1].implicit_connective) == ("wsj_2203", raw, "so")
    assert parts(rebuilt) == parts(whole)
    assert [found[2:] for found in parts(whole)] == [FOUND[0][2:], ("", TEXT[:-1], "We … hid")]
