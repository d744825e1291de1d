import csv
import io
import json
from dataclasses import replace

import pytest
import spacy
from markup import document

from spacy_discourse.cli import main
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
