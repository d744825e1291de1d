import io
from csv import DictReader
from dataclasses import replace

import pandas
import pytest
import spacy
from markup import document

from spacy_discourse import DiscourseError, to_doc, to_rows
from spacy_discourse.core.roles import ROLES
from spacy_discourse.display import csv


def rows(*documents, meta=()):
    output = io.StringIO()
    csv.write(documents, output, meta)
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
