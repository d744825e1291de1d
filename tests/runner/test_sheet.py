"""The rows of `to_rows`, and of the sheets that `parse` writes."""

import io
import pty
from contextlib import redirect_stdout
from csv import DictReader
from dataclasses import replace

import openpyxl
import pandas
import pytest
import spacy
from markup import document

from spacy_discourse import DiscourseError, Record, read_corpus, to_doc, to_rows, write_corpus
from spacy_discourse.core.senses import ROLES
from spacy_discourse.runner.output import Writer


def rows(*documents, meta=()):
    with redirect_stdout(io.StringIO()) as output:
        Writer("csv", meta).write(documents, None)
    return list(DictReader(io.StringIO(output.getvalue())))


def test_a_row_for_each_relation():
    quoted = document('[1 Ann], [c as] [2 she said "no,\r\nnever"], [1 left].', id="ann")
    quoted.relations = [replace(quoted.relations[0], senses=("A.B", "C.D"), score=0.5)]
    assert rows(quoted, document("Nothing here.")) == [
        {
            "id": "ann",
            "type": "Explicit",
            "sense": "A.B",
            "score": "0.5000",
            "connective": "as",
            "arg1": "Ann … left",
            "arg2": 'she said "no, never"',
            "implicit_connective": "",
            "other_senses": "C.D",
            "connective_spans": "5..7",
            "arg1_spans": "0..3;31..35",
            "arg2_spans": "8..29",
            "attributed_to": "",
            "context": 'Ann, as she said "no, never", left.',
            "section": "",
            "location": "",
        }
        | dict.fromkeys(ROLES, "")
    ]


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_a_formula_stays_text(cell):
    [row] = rows(document(f"[1 {cell}] [c {cell}] [2 \t{cell}]", sense=cell, id=cell))
    assert {row[name] for name in ("id", "sense", "connective", "arg1", "arg2")} == {f"'{cell}"}


RAIN = document("[1 We left] [c because] [2 -5 degrees\nis cold].")


def test_roles_and_chosen_meta_fields_have_columns():
    meta = {"genre": "=news", "year": -300, "tags": ["é"], "type": "letter", "other": 1}
    with pytest.warns(UserWarning, match="no document has the meta field 'genra'"):
        [row] = rows(replace(RAIN, meta=meta), meta=["genre", "year", "tags", "type", "genra"])
    assert [row[name] for name in ("cause", "effect", "goal")] == ["'-5 degrees is cold", "We left", ""]
    assert list(row.items())[12:17] == [
        ("genre", "'=news"),
        ("year", "-300"),
        ("tags", '["é"]'),
        ("meta.type", "letter"),
        ("genra", ""),
    ]
    assert row["type"] == "Explicit"


def test_to_rows_has_the_columns_of_the_csv_and_the_text_as_it_is():
    doc = to_doc(RAIN, spacy.blank("en"))
    table = pandas.DataFrame(
        to_rows(iter([doc, (doc, "b"), (doc, {"id": "c", "year": 1}), RAIN]), meta=["year"])
    )
    assert list(table) == list(rows(replace(RAIN, meta={"year": 1}), meta=["year"])[0])
    assert list(table["id"]) == [0, "b", "c", "doc"] and table["year"].sum() == 1
    assert set(table["cause"]) == {"-5 degrees\nis cold"} and table["goal"].isna().all()
    assert to_rows(doc) == to_rows([doc])


def test_to_rows_refuses_what_has_no_relations():
    with pytest.raises(DiscourseError, match="takes Docs"):
        to_rows("We left.")
    with pytest.raises(DiscourseError, match="Doc 0 was never parsed"):
        to_rows([spacy.blank("en")("We left.")])


def said(text, source, signal, content):
    spans = (
        tuple((text.index(p), text.index(p) + len(p)) for p in part.split("|"))
        for part in (signal, source, content)
    )
    return Record("Attribution", ("Attribution.Positive",), *spans)


REPORT = document("Dr. Lee came. Ann wrote that Bob said [1 it leaked] [c because] [2 it froze]. We left.")
REPORT.relations += [
    said(REPORT.text, "Ann", "wrote", "Bob said it leaked because it froze"),
    said(REPORT.text, "Bob", "said", "it leaked because it froze"),
]


def test_a_row_has_its_innermost_source_and_its_sentence():
    assert [row["attributed_to"] for row in to_rows(REPORT)] == ["Bob", None, "Ann"]
    assert {row["context"] for row in to_rows(REPORT)} == {
        "Ann wrote that Bob said it leaked because it froze."
    }
    assert list(to_rows(REPORT)[0])[-7:] == [
        "prevented",
        "source",
        "content",
        "attributed_to",
        "context",
        "section",
        "location",
    ]


@pytest.mark.parametrize("choice", [{"senses": ["CAUSE"]}, {"types": ["Explicit"]}])
def test_an_attribution_without_a_row_still_names_the_source(capsys, choice):
    Writer("csv", **choice).write([REPORT], None)
    (row,) = DictReader(io.StringIO(capsys.readouterr().out))
    assert row["attributed_to"] == "Bob" and all(row.values()) == ("senses" in choice)


def test_a_users_own_field_keeps_its_name():
    row = to_rows(replace(REPORT, meta={"source": "log"}), meta=["source"])[1]
    assert (row["source"], row["relation.source"]) == ("log", "Ann")


def test_a_sense_that_nothing_has_is_warned_of(parse, write):
    result = parse(write("a.txt", "We left because it rained."), "--senses", "Contingency.Cause,cuase")
    assert len(result.documents[0]["relations"]) == 1 and "no relation has the sense 'cuase'" in result.err


def test_a_terminal_gets_control_characters_spelt_out():
    terminal, ours = pty.openpty()
    with open(terminal, "rb", buffering=0) as shown, open(ours, "w") as stream, redirect_stdout(stream):
        Writer("csv").write([document("[1 It went \x1b[31mred] [c because] [2 it broke]")], None)
        lines = [shown.readline(), shown.readline()]
    assert b"\\x1b[31mred" in lines[1] and b"\x1b" not in lines[1]


@pytest.mark.parametrize("text", ["=1+1", "007", "http://example.org", "<r>x</r>"])
def test_in_excel_text_is_text_and_a_corrected_sheet_reads_back(tmp_path, text):
    parsed = document(f"[1 {text}] [c because] [2 it rained]. It froze.", id=text)
    parsed.relations = [replace(parsed.relations[0], score=0.5)]
    write_corpus([parsed], tmp_path / "a.jsonl", "jsonl")
    Writer("xlsx").write([parsed], tmp_path / "a.xlsx")
    assert read_corpus(tmp_path / "a.xlsx") == [parsed]
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [book.active[cell].data_type for cell in ("A2", "D2", "F2")] == ["s", "n", "s"]
    book.active["C2"] = "contrast"
    book.save(tmp_path / "a.xlsx")
    (record,) = read_corpus(tmp_path / "a.xlsx", texts=tmp_path / "a.jsonl")[0].relations
    assert (record.sense, record.score) == ("Comparison.Contrast", None)
