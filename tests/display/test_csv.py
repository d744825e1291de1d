import io
from csv import DictReader
from dataclasses import replace

import pytest
from markup import document

from spacy_discourse.display import csv


def rows(*documents):
    output = io.StringIO()
    csv.write(documents, output)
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
        }
    ]


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_a_formula_stays_text(cell):
    [row] = rows(document(f"[1 {cell}] [c {cell}] [2 \t{cell}]", sense=cell, id=cell))
    assert {row[name] for name in ("id", "sense", "connective", "arg1", "arg2")} == {f"'{cell}"}
