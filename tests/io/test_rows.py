"""JSONL, CSV and spreadsheets as input."""

import datetime
import io
import json
import re
import zipfile

import openpyxl
import pytest

from spacy_discourse.io import tables
from spacy_discourse.io.inputs import DocumentStream, find_sources
from spacy_discourse.io.texts import rows, source
from spacy_discourse.io.texts.source import InputOptions


@pytest.fixture
def read(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(name, content, quoting="auto", text="text", id=None):
        errors = []
        sources = find_sources([write(name, content)], errors.append)
        documents = list(DocumentStream(sources, InputOptions(None, None, text, id, quoting), errors.append))
        return [(d.id, d.text, d.meta) for d in documents], [str(error) for error in errors]

    return read


ROWS = [("a", "Cold, wet.", {"by": "Zoë"}), ("b", 'A "no".\nThen rain.', {"by": "Al"})]
COMMAS = 'id,text,by\na,"Cold, wet.",Zoë\nb,"A ""no"".\nThen rain.",Al\n'
SEMICOLONS = 'id;text;by\r\na;Cold, wet.;Zoë\r\nb;"A ""no"".\nThen rain.";Al\r\n'
OBJECTS = [{"id": id, "text": text, **meta} for id, text, meta in ROWS]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in OBJECTS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("f.csv", COMMAS),
        ("f.CSV", COMMAS.encode("utf-8-sig")),
        ("f.csv", "Guest book,,\n\n" + COMMAS + ",,\n\n"),
        ("f.csv", COMMAS.replace("id,text", " ID , Text ")),
        ("f.csv", COMMAS.replace("\nb,", "\nid,text,by\nb,")),
        ("f.csv", SEMICOLONS.encode("cp1252")),
        ("f.csv", "sep=;\r\n" + SEMICOLONS),
        ("f.tsv", SEMICOLONS.replace(";", "\t").encode("utf-16")),
        ("f.jsonl", LINES),
        ("f.jsonl", LINES.replace("\n", "\r\n\r\n").encode("utf-16-le")),
        ("f.json", json.dumps(OBJECTS, indent=2)),
        ("export", LINES),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_rows_read_the_same_however_they_were_saved(read, name, content):
    assert read(name, content) == (ROWS, [])


def test_chosen_fields_leave_the_rest_under_meta(read):
    row = {"key": 7, "body": "Hi.", "id": "other", "tags": ["x"], "text": None}
    documents, _ = read("f.jsonl", json.dumps(row), text="body", id="key")
    assert documents == [("7", "Hi.", {"id": "other", "tags": ["x"], "text": None})]


def test_rows_without_ids_are_numbered(read):
    documents, _ = read("notes.csv", 'text\nCold, wet.\n"Dry," she said.\n')
    assert documents == [("notes-1", "Cold, wet.", {}), ("notes-2", '"Dry," she said.', {})]


def test_our_own_output_keeps_its_meta(read):
    row = {"version": 1, "id": "a", "meta": {"by": "Al"}, "text": "Hi.", "relations": []}
    assert read("f.jsonl", json.dumps(row)) == ([("a", "Hi.", {"by": "Al"})], [])


def test_half_an_emoji_and_nan_become_what_json_can_hold(read):
    documents, _ = read("f.jsonl", '{"text": "Hi \\ud83d \\ud83d\\ude00", "stars": NaN}')
    assert documents == [("f-1", "Hi \ufffd 😀", {"stars": None})]


def test_a_cell_may_be_a_book(read):
    documents, _ = read("f.csv", "id,text\na," + "word " * 100_000)
    assert len(documents[0][1]) == 500_000


@pytest.mark.parametrize(
    ("name", "bad", "cause"),
    [
        ("f.jsonl", b'{"id": "x", "text": "cut o', "not valid JSON"),
        ("f.jsonl", b'{"id": "x", "text": null}', "document x: the field 'text' holds null"),
        ("f.jsonl", b'{"id": "x", "body": "Hi."}', "document x: there is no field 'text'"),
        ("f.jsonl", b'"Hi."', "not a JSON object"),
        ("f.jsonl", b'{"text": "\xe2\x80\x9c\x81"}', "the text is damaged"),
        ("f.csv", b"x,Cold, wet.", "3 cells and the header 2"),
        ("f.csv", b'x,"Cold" and wet', "quoting is broken"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_read(read, name, bad, cause):
    start = b'\n{"text": "One."}\n' if name == "f.jsonl" else b"id,text\n,One.\n"
    end = b'\n{"text": "Two."}\n' if name == "f.jsonl" else b"\n,Two.\n"
    documents, (error,) = read(name, start + bad + end)
    assert documents == [("f-1", "One.", {}), ("f-3", "Two.", {})]
    assert error.startswith(f"{name}, line 3: ") and cause in error


@pytest.mark.parametrize(
    ("name", "content"),
    [("f.csv", "kind,body\ntext,Hi.\ntext,Ho.\n"), ("f.jsonl", '{"kind": 1, "body": "Hi."}\n' * 2000)],
    ids=["csv", "jsonl"],
)
def test_a_misnamed_field_is_one_error_that_shows_the_choices(read, name, content):
    assert read(name, content) == (
        [],
        [f"{name}: there is no field 'text' (found 'kind', 'body'): choose one with --text-field"],
    )


def test_a_misnamed_id_field_is_refused(read):
    documents, (error,) = read("f.csv", COMMAS, id="key")
    assert not documents and "--id-field" in error


def test_two_columns_of_one_name_are_refused(read):
    assert read("f.csv", "text,text\na,b\n") == (
        [],
        ["f.csv, line 1: two columns are named 'text': rename one"],
    )


def test_a_broken_json_array_keeps_its_start_and_is_one_error_at_its_line(read):
    documents, (error,) = read("f.json", '[\n\n{"text": "One."},\n{"text" "Two."}\n]')
    assert documents == [("f-1", "One.", {})] and error.startswith("f.json, line 4: this is not valid JSON")


def test_a_number_too_large_for_a_float_stays_text(read):
    documents, _ = read("f.jsonl", '{"text": "Hi.", "x": [-1e999, 1.5, Infinity]}')
    assert documents == [("f-1", "Hi.", {"x": ["-1e999", 1.5, None]})]


STRAY = 'id\ttext\na\t"Cold.\nb\tWet.\nc\tDry."\nd\tHot.\n'
SPANNED = "Cold.\nb\tWet.\nc\tDry."


@pytest.mark.parametrize(
    ("content", "quoting", "texts", "warning"),
    [
        (STRAY, "auto", ['"Cold.', "Wet.", 'Dry."', "Hot."], "line 2: .* read as rows"),
        (STRAY, "none", ['"Cold.', "Wet.", 'Dry."', "Hot."], None),
        (STRAY, "csv", [SPANNED, "Hot."], None),
        (STRAY.replace("\na", '\nz\t"A ""no""."\na'), "auto", ['A "no".', SPANNED, "Hot."], "as one row"),
        ('text\n"Cold.\nWet."\n', "auto", ["Cold.\nWet."], "as one row"),
        ('id\ttext\na\t"Cold.\nWet."\nb\t"Dry."\n', "auto", ["Cold.\nWet.", "Dry."], None),
        ('id\ttext\na\t"No," I said.\nb\t"Yes."\n', "auto", ['"No," I said.', '"Yes."'], None),
        ('text\tby\n"Cold.\tAl"\n', "auto", ['"Cold.'], None),
    ],
)
def test_quotes_in_a_tab_separated_file_swallow_no_row_in_silence(
    read, recwarn, content, quoting, texts, warning
):
    documents, errors = read("f.tsv", content, quoting)
    assert ([text for _, text, _ in documents], errors) == (texts, [])
    assert [bool(re.search(warning, str(w.message))) for w in recwarn] == ([True] if warning else [])


def test_a_stray_quote_in_a_csv_is_named_and_prose_with_commas_is_not(read, recwarn):
    assert read("f.csv", 'id,text\na,"Dear Al,\nWell, we left.\nYours, Jo"\n')[1] == [] and not recwarn
    with pytest.warns(UserWarning, match="f.csv, line 2: a quote spans 3 lines"):
        read("f.csv", 'id,text\na,"Cold\nb,Wet, and dark.\nc,A nail of 2"\n')


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "f.csv",
            'id,text\na,"' + "word\n" * 500 + '"\n',
            "f.csv, line 2: a cell is over the limit of 1,000",
        ),
        (
            "f.json",
            json.dumps(OBJECTS * 100, indent=1),
            "f.json: a JSON array or object is over the limit of 1,000",
        ),
        ("f.jsonl", "\n" * 2000, "f.jsonl: it is over the limit of 1,000 blank lines"),
    ],
    ids=["cell", "array", "blank lines"],
)
def test_past_a_limit_the_message_names_that_limit(read, monkeypatch, name, content, cause):
    monkeypatch.setattr(tables, "CELL_LIMIT", 1000)
    monkeypatch.setattr(source, "BLANK_LIMIT", 1000)
    monkeypatch.setattr(rows, "JSON_LIMIT", 1000)
    documents, (error,) = read(name, content)
    assert not documents and error.startswith(cause)


def test_tags_in_a_cell_hide_no_connective_and_stay_in_its_text(parse, write):
    text = "The room was clean.<br /><br />However, the bed &amp; the chair were <b>hard</b>."
    (document,) = parse(write("f.jsonl", json.dumps({"text": text}))).documents
    assert document["text"] == text and "However" in [r["connective"]["text"] for r in document["relations"]]


def test_an_excel_workbook_gives_the_rows_of_each_sheet_with_texts(read):
    book = openpyxl.Workbook()
    for row in (
        ["Guest book"],
        [],
        [None, "ID", "Text", "day"],
        [None, 7, "Cold.", datetime.date(2024, 3, 1)],
    ):
        book.active.append(row)
    book.create_sheet("Totals").append(["sum", 1]), book.create_sheet("Empty")
    book.save(data := io.BytesIO())
    with pytest.warns(UserWarning, match="sheets without the column 'text' are not read: 'Totals'"):
        assert read("f.xlsx", data.getvalue()) == ([("7", "Cold.", {"day": "2024-03-01"})], [])


def test_an_opendocument_sheet(read):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ("text", "Cold."))
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<content><table:table table:name="A">{table}</table:table></content>'
        )
    assert read("f.ods", data.getvalue()) == ([("f-1", "Cold.", {})], [])
