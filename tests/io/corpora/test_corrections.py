"""Our CSV, edited as in a spreadsheet, and read back."""

import csv
import io
import re
from dataclasses import replace

import pytest
from markup import document

from spacy_discourse import DiscourseError, read_corpus, write_corpus
from spacy_discourse.cli import main
from spacy_discourse.runner.output import Writer

MARKED = "Ann said it rained. [1 Łucja’s dog],\r\nwet, [1 left] [c because] [2 -5 degrees is cold]."
MARKED += " It rained, so we left."
ORIGINAL = replace(document(MARKED, id="007"), meta={"genre": "story"})
ORIGINAL.relations = [replace(ORIGINAL.relations[0], score=0.25)]
BEES = document("[1 Bees hum]. [2 They are busy].", "EntRel", "EntRel", id="=bees")


@pytest.fixture
def corrected(tmp_path):
    """Reads the CSV back after `edit` has changed its rows, and `save` has made bytes of them."""
    write_corpus([ORIGINAL, BEES], tmp_path / "parsed.jsonl", "jsonl")
    Writer("csv").write([ORIGINAL, BEES], tmp_path / "sheet.csv")

    def read(edit=lambda rows: rows, save=str.encode, delimiter=",", **cells):
        rows = list(csv.DictReader(io.StringIO((tmp_path / "sheet.csv").read_text("utf-8-sig"))))
        rows[0] |= cells
        rows, saved = edit(rows), io.StringIO()
        sheet = csv.DictWriter(saved, rows[0], delimiter=delimiter)
        sheet.writeheader()
        sheet.writerows(rows)
        (tmp_path / "fixed.csv").write_bytes(save(saved.getvalue()))
        return read_corpus(tmp_path / "fixed.csv", texts=tmp_path / "parsed.jsonl")

    return read


def words(documents, part):
    [record] = documents[0].relations
    return [(start, ORIGINAL.text[start:end]) for start, end in getattr(record, part)]


@pytest.mark.parametrize(
    "how",
    [
        {},
        {
            "delimiter": ";",
            "score": "0,25",
            "id": "7",
            "save": lambda text: f"sep=;\r\n{text}".encode("utf-8-sig"),
        },
        {"delimiter": "\t", "score": "25%", "save": lambda text: text.encode("utf-16")},
        {"save": lambda text: text.encode("cp1252", "replace")},
        {"save": lambda text: f"Checked in May,,\n\n{text.replace('arg1,', ' Arg1 ,')},,,\n".encode()},
        {"save": lambda text: text.replace("'-", "-").replace("'=", "=").encode()},
        {"edit": lambda rows: [dict(reversed(row.items()), notes="fine") for row in rows[::-1] * 2]},
        {"edit": lambda rows: [{k: v for k, v in row.items() if "spans" not in k} for row in rows]},
    ],
)
def test_an_unchanged_sheet_gives_what_was_written_however_it_is_saved(corrected, how):
    assert corrected(**how) == [ORIGINAL, BEES]


@pytest.mark.parametrize(
    ("typed", "sense"),
    [
        ("comparison.contrast ", "Comparison.Contrast"),
        ("Result", "Contingency.Cause.Result"),
        ("Contingency.Cause+Belief.Reason+Belief", "Contingency.Cause+Belief.Reason+Belief"),
        ("Temporal.Asynchronous", "Temporal.Asynchronous"),
        ("Excuse", "Excuse"),
    ],
)
def test_a_changed_sense(corrected, typed, sense):
    assert corrected(sense=typed)[0].relations == [
        replace(ORIGINAL.relations[0], senses=(sense,), score=None)
    ]


def test_the_type_follows_a_sense_that_replaces_entrel(corrected):
    with pytest.warns(UserWarning, match=r"1 type\(s\) changed"):
        [record] = corrected(lambda rows: [rows[0], rows[1] | {"sense": "Reason"}])[1].relations
    assert (record.type, record.sense) == ("Implicit", "Contingency.Cause.Reason")


def test_labels_of_another_inventory_stay_as_they_are(corrected):
    [record] = corrected(sense="Result", other_senses="Elaboration; Joint;Background")[0].relations
    assert record.senses == ("Result", "Elaboration", "Joint", "Background")


def test_a_deleted_row(corrected):
    with pytest.warns(UserWarning, match=r"1 text\(s\) without a row"):
        assert corrected(lambda rows: rows[:1]) == [ORIGINAL, replace(BEES, relations=[])]


@pytest.mark.parametrize(
    ("cells", "part", "expected"),
    [
        ({"arg1": "łucja's  dog, wet, left"}, "arg1", [(20, "Łucja’s dog,\r\nwet, left")]),
        ({"arg1": "dog...wet"}, "arg1", [(28, "dog"), (34, "wet")]),
        ({"arg1": "left"}, "arg1", [(39, "left")]),
        ({"arg2": "'-5 degrees", "arg2_spans": ""}, "arg2", [(52, "-5 degrees")]),
        ({"arg2": "it rained"}, "arg2", [(9, "it rained")]),
        ({"connective": "so", "arg1": "it rained", "arg2": "we left"}, "arg1", [(72, "It rained")]),
    ],
)
def test_a_retyped_argument_is_found_near_the_rest_of_its_relation(corrected, cells, part, expected):
    assert words(corrected(**cells), part) == expected


def test_a_new_row(corrected):
    new = {"id": "007", "sense": "Result", "connective": "so", "arg1": "It rained", "arg2": "we left"}
    _, record = corrected(lambda rows: [*rows, new])[0].relations
    assert (record.type, record.connective, record.arg1, record.score) == (
        "Explicit",
        ((83, 85),),
        ((72, 81),),
        None,
    )


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"arg1": "The cat left"}, "arg1 'The cat left' is not in the text of '007'"),
        ({"arg1": "said it rain"}, "is not in the text"),
        ({"arg2": ""}, "arg2 is empty"),
        ({"connective": ""}, "needs a connective"),
        ({"cause": "it is cold"}, "cause only repeats an argument"),
        ({"sense": "Contingency.Cause.Reson"}, "is it Contingency.Cause.Reason"),
        ({"sense": "Reson"}, "is it Contingency.Cause.Reason"),
        ({"type": "Explict"}, "is it Explicit"),
        ({"id": "8"}, "has the id '8'"),
        ({"score": "25"}, "a score lies between"),
        ({"arg1_spans": "3 May"}, "arg1_spans is like"),
    ],
)
def test_an_error_names_the_row(corrected, cells, message):
    with pytest.raises(DiscourseError, match=rf"fixed\.csv, row 2: .*{message}"):
        corrected(**cells)


def test_words_that_could_be_in_several_places_are_not_guessed_and_all_bad_rows_are_named(corrected):
    new = [{"id": "007", "arg1": "left", "arg2": "it rained"}, {"id": "007"}]
    with pytest.raises(DiscourseError, match=r"row 4: arg1 'left' stands 2 times.*\n.*row 5: "):
        corrected(lambda rows: rows + new)


def test_texts_beside_the_sheet_are_found_and_a_corrected_sense_is_learned(tmp_path, capsys):
    (tmp_path / "rain.txt").write_text("We left because it rained.")
    (tmp_path / "fixed.csv").write_text(
        "id,sense,connective,arg1,arg2\nrain,Excuse,because,We left,it rained\n"
    )
    fixed, gold, model, text = (
        str(tmp_path / name) for name in ("fixed.csv", "gold.jsonl", "model", "rain.txt")
    )
    assert main(["convert", fixed, gold]) == 0
    assert main(["train", gold, "-o", model, "--pipeline", "blank:en"]) == 0
    assert main(["parse", text, "--model", model, "--pipeline", "blank:en", "--format", "csv"]) == 0
    assert "rain,Explicit,Excuse," in capsys.readouterr().out


@pytest.mark.parametrize(
    ("before", "after", "score"),
    [
        ("", "", 0.25),
        ("Cause.Reason", "Cause.Result", None),
        (",Contingency.Cause.Reason", ",Contrast", None),
        (" … left", "", None),
    ],
)
def test_with_only_the_texts_a_score_stays_where_the_roles_show_no_change(tmp_path, before, after, score):
    (tmp_path / "007.txt").write_bytes(ORIGINAL.text.encode())
    Writer("csv").write([ORIGINAL], sheet := tmp_path / "a.csv")
    sheet.write_text(sheet.read_text("utf-8").replace(before, after), "utf-8")
    assert [record.score for record in read_corpus(sheet)[0].relations] == [score]


def test_an_id_that_became_a_date_is_found_by_its_words(tmp_path):
    dated = [replace(ORIGINAL, id="2024-03-01"), replace(BEES, id="2024-03-02")]
    write_corpus(dated, tmp_path / "a.jsonl", "jsonl")
    Writer("csv").write(dated, sheet := tmp_path / "a.csv")
    sheet.write_text(re.sub(r"2024-03-0(\d)", r"3/\1/2024", sheet.read_text("utf-8")), "utf-8")
    assert read_corpus(sheet) == dated


def test_a_missing_column_is_named(corrected):
    with pytest.raises(DiscourseError, match="the sheet has no column arg1"):
        corrected(lambda rows: [{k: v for k, v in row.items() if k != "arg1"} for row in rows])
