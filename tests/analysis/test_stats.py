import csv
import io
import json
from dataclasses import replace

import pytest
import spacy
from markup import document

from spacy_discourse.cli import main
from spacy_discourse.core.document import Document
from spacy_discourse.io.corpora.tokens import segmented
from spacy_discourse.io.corpus import write_corpus

CORPUS = [
    "[1 We left] [c because] [2 it rained].",
    "[1 We left.] [c But] [2 Ada stayed.]",
    "[1 We left.] It was late. [c But] [2 Ada stayed.]",
    "[1 We left.] Ada slept. [1 Bo ran.] [c So] [2 it ended.]",
    "Weather\n\n[1 It rained.] [2 We left.]",
]


@pytest.fixture
def stats(tmp_path, capsys):
    def run(corpora, *flags):
        for name, documents in corpora.items():
            write_corpus(documents, tmp_path / f"{name}.jsonl", "jsonl")
        assert main(["stats", *(str(tmp_path / f"{name}.jsonl") for name in corpora), *flags]) == 0
        return capsys.readouterr().out

    return run


def corpus():
    return [document(marked, id=str(number)) for number, marked in enumerate(CORPUS)]


def parsed(marked, id):
    found = document(marked, id=id)
    return replace(found, relations=[replace(record, score=0.5) for record in found.relations])


def test_the_tables_of_the_paper(stats):
    rows = json.loads(stats({"news": corpus()}, "--json"))
    assert {(row["Table"], row["Row"]): row["news"] for row in rows if row["news"]} == {
        ("size", "Documents"): 5,
        ("size", "Paragraphs"): 6,
        ("size", "Sentences"): 13,
        ("size", "Tokens"): 44,
        ("size", "Explicit relations"): 4,
        ("size", "Non-explicit relations"): 1,
        ("arg1_distance", "0"): 1,
        ("arg1_distance", "1"): 1,
        ("arg1_distance", "2"): 1,
        ("arg1_sentences", "1"): 3,
        ("arg1_sentences", "2"): 1,
        ("arg1_sentences", "2, of which discontinuous"): 1,
        ("adjacent_sentences", "With a non-explicit relation"): 1,
        ("adjacent_sentences", "With no relation"): 4,
    }


def test_a_column_for_each_path_or_split(stats):
    by_path = stats({"one": corpus()[:1], "two": corpus()[1:]}, "--format", "csv")
    assert by_path.splitlines()[:2] == ["Table,Row,one,two", "size,Documents,1,4"]
    splits = [replace(d, meta={"split": "dev" if d.id == "0" else "train"}) for d in corpus()]
    lines = stats({"all": splits}).splitlines()
    assert (lines[1].split(), lines[3].split()) == (["Count", "train", "dev"], ["Documents", "4", "1"])


def test_parsed_output_is_counted_per_document_and_per_1000_words(stats):
    documents = [
        parsed("[1 We left] [c because] [2 it rained].", "a"),
        parsed("[c BECAUSE] [2 so], [1 no].", "b"),
    ]
    rows = json.loads(stats({"out": documents}, "--json", "--level", "1"))
    counts = {(row["Document"], row["Label"]): (row["Count"], row["Per 1,000 words"]) for row in rows}
    assert counts["(all documents)", "words"][0] == 8
    assert counts["(all documents)", "because"] == counts["(all documents)", "Contingency"] == (2, 250)
    assert counts["a", "because"] == (1, 200)


def test_ids_stay_text_and_apart(stats):
    documents = [parsed("[c If] [2 so], [c then] [1 no].", "=1+1"), parsed("", "empty")]
    rows = list(csv.reader(io.StringIO(stats({"out": documents}, "--format", "csv"))))
    assert ["'=1+1", "connective", "if … then", "1", "250.00"] in rows
    assert ["empty", "total", "relations", "0", ""] in rows
    both = json.loads(stats({"x": documents, "y": documents}, "--json"))
    assert {"x/empty", "y/empty"} <= {row["Document"] for row in both}


def test_a_corpus_can_be_counted_like_parsed_output(stats):
    rows = json.loads(stats({"news": corpus()}, "--report", "frequencies", "--json"))
    assert next(row["Count"] for row in rows if row["Label"] == "but") == 2


def test_given_tokens_are_kept_when_sentences_are_found():
    tokens = [(0, 9), (10, 12), (13, 18)]
    found = segmented(replace(document("It broke. We left."), tokens=tokens), spacy.blank("en"))
    assert (found.tokens, found.sentence_starts) == (tokens, [0, 1])


def test_the_pipeline_decides_where_sentences_end(stats, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer", config={"punct_chars": [";"]})
    nlp.to_disk(tmp_path / "pipeline")
    corpora = {"news": [document("[1 We left;] [2 it rained;] Ada stayed.")]}
    assert "size,Sentences,1" in stats(corpora, "--format", "csv")
    assert "size,Sentences,3" in stats(corpora, "--format", "csv", "--pipeline", str(tmp_path / "pipeline"))


def essays():
    def essay(id, meta, *relations):
        text = "We left because of fog, Ann said. It froze."
        records = [replace(document(*relation).relations[0], score=score) for *relation, score in relations]
        return Document(id, text, records, meta)

    fog = ("[1 We left] [c because of] [2 fog]", "Contingency.Cause.Reason", "Phrasal", 0.9)
    said = ("[2 We left because of fog], [1 Ann] [c said]", "Attribution.Positive", "Attribution", 0.8)
    froze = ("[1 We left because of fog], Ann said. [2 It froze]", "Expansion.Conjunction", "Implicit", 0.3)
    return [
        essay("a", {"grade": 3.14159265, "words": "many", "author": {"age": 9}}, fog, said, froze),
        essay("b", {"grade": "-0.5", "note": "=1+1"}, froze),
        essay("c", {"grade": -2}),
        Document("d", "…"),
    ]


def test_a_row_for_each_document_with_zeros_and_its_fields(stats):
    flags = ["--per-document", "--kind", "type", "--types", "implicit,AltLex", "--format", "csv"]
    assert stats({"out": essays()}, *flags).splitlines() == [
        "id,grade,meta.words,author.age,note,words,"
        "type_AltLex,type_AltLex_per_1000,type_Implicit,type_Implicit_per_1000",
        "a,3.14159265,many,9,,9,0,0.000000,1,111.111111",
        "b,-0.5,,,'=1+1,9,0,0.000000,1,111.111111",
        "c,-2,,,,9,0,0.000000,0,0.000000",
        "d,,,,,0,0,,0,",
    ]


def test_rows_have_totals_types_and_senses_unless_other_kinds_are_asked_for(stats):
    def counts(*flags):
        row = json.loads(stats({"out": essays()}, "--per-document", "--json", *flags))[0]
        assert row["grade"] == 3.14159265
        return {name: row[name] for name in row if f"{name}_per_1000" in row}

    assert counts("--level", "1", "--min-score", "0.8") == {
        "relations": 2,
        **dict.fromkeys(["type_Attribution", "type_Phrasal", "sense_Attribution", "sense_Contingency"], 1),
    }
    assert counts("--kind", "connective") == {}
    assert counts("--kind", "connective", "--types", "Phrasal") == {"connective_because of": 1}


@pytest.mark.parametrize("flags", [["--types", "Phrasal", "Attribution"], ["--min-score", "0.5"]])
def test_every_report_counts_only_the_chosen_relations(stats, flags):
    def report(*more):
        return json.loads(stats({"x": essays()[:2], "y": essays()[1:3]}, "--json", *more, *flags))

    assert next(row["Count"] for row in report() if row["Label"] == "relations") == 2
    [total] = report("--by", "file", "--kind", "total")["rows"]
    assert (total["count"], total["against_count"]) == (2, 0)
    sizes = {row["Row"]: row["x"] for row in report("--report", "corpus") if "relations" in row["Row"]}
    assert sizes == {
        "Explicit relations": 0,
        "Non-explicit relations": 0,
        "Attribution relations": 1,
        "Phrasal relations": 1,
    }


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--types", "Phrasel"], "there is no type 'Phrasel': the types are Explicit"),
        (["--min-score", "80"], "between 0 and 1"),
        (["--min-score", "nan"], "between 0 and 1"),
        (["--per-document", "--by", "grade"], "takes no --by"),
        (["--kind", "type"], "--per-document"),
    ],
)
def test_bad_usage(flags, cause, tmp_path, capsys):
    write_corpus(essays(), tmp_path / "in.jsonl", "jsonl")
    assert main(["stats", str(tmp_path / "in.jsonl"), *flags]) == 2
    assert cause in capsys.readouterr().err
