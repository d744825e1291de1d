"""`parse` as a user calls it: inputs, options, outputs and exit status."""

import csv
import io
import json
import os
import sys
from pathlib import Path

import pytest
import spacy
from spacy.language import Language

from spacy_discourse.cli import main
from spacy_discourse.io.connectives import read_connectives
from spacy_discourse.io.corpus import read_corpus
from spacy_discourse.io.texts import source
from spacy_discourse.pipeline import loading
from spacy_discourse.runner import workers

TEXT = "The match was called off because the pitch was flooded."


@Language.component("fails_on_poison")
def fails_on_poison(doc):
    if "poison" in doc.text:
        raise KeyError("no antidote")
    return doc


def test_the_default_is_a_listing(parse, write):
    result = parse(write("match.txt", TEXT), format=None)
    assert (result.status, result.err) == (0, "")
    for expected in ("match", "Contingency.Cause.Reason", "because", "The match was called off"):
        assert expected in result.out


def test_a_jsonl_line_has_the_documented_shape(parse, write):
    (document,) = parse(write("match.txt", TEXT)).documents
    (relation,) = document.pop("relations")
    assert document == {"version": 1, "id": "match", "meta": {}, "text": TEXT}
    assert 0 <= relation.pop("score") <= 1
    probs = relation.pop("probabilities")
    assert next(iter(probs)) == relation["sense"] and 0.5 < sum(probs.values()) <= 1
    assert relation == {
        "type": "Explicit",
        "sense": "Contingency.Cause.Reason",
        "senses": ["Contingency.Cause.Reason"],
        "implicit_connective": None,
        "connective": {"text": "because", "spans": [[25, 32]]},
        "arg1": {"text": "The match was called off", "spans": [[0, 24]]},
        "arg2": {"text": "the pitch was flooded", "spans": [[33, 54]]},
    }


def test_a_folder_gives_each_visible_file_once_in_order(parse, write, tmp_path):
    for name in ("in/b.txt", "in/a.md", "in/2020/c.txt", "in/2021/c.txt", "in/.hidden", "in/.git/HEAD"):
        write(name, TEXT)
    (tmp_path / "in" / "loop").symlink_to(tmp_path / "in")
    assert parse("in", "in/b.txt").ids == ["2020/c.txt", "2021/c.txt", "a", "b"]


@pytest.mark.parametrize(
    ("data", "options", "id"),
    [
        (TEXT, [], "stdin"),
        (json.dumps({"id": "j", "text": TEXT}), [], "j"),
        (f"id,text\nc,{TEXT}\n", ["--input-format", "csv"], "c"),
        (f"key,body\nk,{TEXT}\n", ["--text-field", "body", "--id-field", "key"], "k"),
    ],
)
def test_standard_input(parse, monkeypatch, data, options, id):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
    (document,) = parse("-", *options).documents
    assert (document["id"], document["text"], len(document["relations"])) == (id, TEXT, 1)


def test_other_fields_come_out_under_meta(parse, write):
    (document,) = parse(write("f.csv", f"stars,text\n4,{TEXT}\n")).documents
    assert document["meta"] == {"stars": "4"}


def test_an_option_names_the_encoding(parse, write, capsys):
    result = parse(write("f.csv", "text\nś ő\n".encode("iso8859-2")), "--encoding", "latin2")
    assert (result.documents[0]["text"], result.err) == ("ś ő", "")
    with pytest.raises(SystemExit):
        parse("f.csv", "--encoding", "hex")
    assert "'hex' is no text encoding" in capsys.readouterr().err


def test_a_file_name_that_is_not_utf8_is_still_an_id(parse, write):
    assert parse(write(os.fsdecode(b"caf\xe9.txt"), TEXT)).ids == ["caf\ufffd"]


def test_bad_files_are_reported_and_the_rest_is_finished(parse, write, monkeypatch):
    monkeypatch.setattr(source, "DOCUMENT_LIMIT", 10**6)
    bad = [write("scan.pdf", b"%PDF-1.4"), "missing.txt", write("huge.txt", "a" * (10**6 + 1))]
    result = parse(write("a.txt", TEXT), *bad, write("z.txt", TEXT))
    assert (result.status, result.ids) == (1, ["a", "z"])
    damaged, *others = result.err.splitlines()
    assert damaged.startswith("error: scan.pdf: this is no PDF, or it is damaged")
    assert others == [
        "error: missing.txt: No such file or directory",
        "error: huge.txt: the text is over the limit of 1,000,000 characters: split it",
        "2 documents parsed, 3 failed",
    ]


@pytest.mark.parametrize("name", ["scan.pdf", "missing.txt", "empty", "empty.jsonl"])
@pytest.mark.parametrize("output", ["out.html", "out"])
def test_bad_input_alone_is_one_line_with_status_2_and_no_output(parse, write, tmp_path, name, output):
    write("scan.pdf", b"%PDF-1.4")
    write("empty.jsonl", "")
    (tmp_path / "empty").mkdir()
    result = parse(name, "-o", output)
    assert result.status == 2 and name in result.err and result.err.count("\n") == 1
    assert not Path(output).exists()


@pytest.mark.parametrize("options", [[], ["--n-process", "2"]])
def test_a_document_that_breaks_the_pipeline_is_reported_by_id_on_every_run(parse, write, shards, options):
    nlp = spacy.blank("en")
    nlp.add_pipe("fails_on_poison")
    nlp.to_disk("pipeline")
    write("f.csv", f"id,text\na,{TEXT}\nb,It is poison.\nc,{TEXT}\n")
    for _ in range(2):
        result = parse("f.csv", "--pipeline", "pipeline", "-o", "out", *options)
        assert result.status == 1
        assert "error: document b: the pipeline failed (KeyError: 'no antidote')" in result.err
        assert [json.loads(line)["id"] for line in shards("out").splitlines()] == ["a", "c"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--pipeline", "no_such_pipeline"], "neither installed nor a folder"),
        (["--pipeline", "."], "cannot be loaded"),
        (["--model", "nowhere"], "nowhere"),
        (["--model", "nowhere", "--n-process", "2"], "nowhere"),
        (["--benepar", "nowhere"], "nowhere"),
        (["--threshold", "30"], "between 0 and 1"),
        (["--types", "Explict"], "Explict"),
        (["--syntax", "benepar"], "benepar"),
        (["--neural", "--syntax", "none"], "reads no syntax"),
        (["--connective", "so"], "a phrase and its sense"),
        (["--meta", "by"], "--format csv"),
        (["--n-process", "0"], "--n-process"),
        (["--format", "xml"], "one of listing, jsonl"),
        (["--format", "conll16"], "-o"),
        (["--format", "pdtb", "-o", "a.txt"], "writes a folder"),
    ],
)
def test_bad_options_are_one_line_with_status_2(parse, write, options, cause):
    result = parse(write("a.txt", TEXT), write("b.txt", TEXT), *options)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err and result.err.count("\n") == 1


def test_threshold_and_types_choose_among_the_relations(parse, write, bakery):
    def relations(*options):
        return parse(write("a.txt", bakery), *options).documents[0]["relations"]

    every = relations()
    middle = sorted(relation["score"] for relation in every)[len(every) // 2]
    assert relations("--threshold", middle) == [r for r in every if r["score"] >= middle] != every
    assert relations("--types", "Explicit", "AltLex") == [
        r for r in every if r["type"] in ("Explicit", "AltLex")
    ]
    assert relations("--types", "Hypophora") == []


OWN = {"what with": "Contingency.Cause.Reason", "e.g., say": "Expansion.Instantiation"}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(OWN),
        "# Mine\nwhat with\tContingency.Cause.Reason\n\ne.g., say = Expansion.Instantiation",
        'Mine,\nPhrase,Sense\nwhat with,Contingency.Cause.Reason\r\n"e.g., say",Expansion.Instantiation\r\n,',
        "sep=;\nwhat with;Contingency.Cause.Reason;\ne.g., say;Expansion.Instantiation;\n".encode("utf-16"),
        "n;sense;connective\n1;Contingency.Cause.Reason;what with\n2;Expansion.Instantiation;e.g., say",
    ],
    ids=["json", "typed", "commas", "semicolons", "named"],
)
def test_a_file_of_connectives_reads_however_it_was_saved(write, tmp_path, content):
    assert read_connectives(tmp_path / write("mine", content)) == OWN


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("so\tContingency.Cause\nthus\n", "mine, line 2: expected a phrase and its sense"),
        ("so,Contingency.Cause\nso,Comparison.Contrast\n", "mine, line 2: 'so' has the sense"),
        ('{"so": 3}', "mine: "),
        ('{"so"\n"x"}', "mine, line 2: this is not valid JSON"),
        ("", "mine: there is no connective"),
    ],
)
def test_a_bad_file_of_connectives_is_named(parse, write, content, cause):
    result = parse(write("a.txt", TEXT), "--connectives", write("mine", content))
    assert result.status == 2 and result.err.startswith(f"error: {cause}")


def test_chosen_fields_become_columns_of_the_csv(parse, write):
    result = parse(write("f.csv", f"by,stars,text\nAl,4,{TEXT}\n"), "--meta", "stars,by", format="csv")
    assert [(row["stars"], row["by"]) for row in csv.DictReader(result.out.splitlines())] == [("4", "Al")]


def test_a_pipeline_with_its_own_parser_keeps_it(parse, write):
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_parser", name="mine", config={"types": ["Implicit"]})
    nlp.to_disk("saved")
    write("a.txt", TEXT)
    assert not parse("a.txt", "--pipeline", "saved").documents[0]["relations"]
    assert parse("a.txt", "--pipeline", "saved", "--types", "Explicit").documents[0]["relations"]
    assert "parser of its own" in parse("a.txt", "--pipeline", "saved", "--neural").err


def test_without_the_default_pipeline_a_note_says_that_blank_is_used(write, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(loading, "_small_pipelines", lambda language: ["en_core_web_absent"])
    assert main(["parse", str(tmp_path / write("a.txt", TEXT))]) == 0
    out, err = capsys.readouterr()
    assert "because" in out and "en_core_web_sm is not installed, so blank:en is used" in err


@pytest.mark.parametrize("options", [[], ["--n-process", "2"]])
def test_another_language_is_warned_of_once(parse, write, reviews, options):
    result = parse(write("f.jsonl", reviews(450)), "--pipeline", "blank:de", *options)
    assert result.status == 0 and result.err.count("warning: ") == 1 and "'de'" in result.err


def test_a_worker_forgets_the_words_that_it_has_seen(monkeypatch):
    monkeypatch.setattr(workers, "KEPT_STRINGS", 0)
    worker = workers.Worker(workers.Job("blank:en"))
    worker.parse(["The first words stay."])
    before = worker.parse([TEXT, " ".join(f"word{n}" for n in range(200))])[0][0]
    assert before.relations and "word7" not in worker.nlp.vocab.strings
    assert worker.parse([TEXT])[0] == [before]


def test_an_extension_chooses_the_format_and_formulas_stay_text(parse, write):
    write("f.csv", f"id,text\n=1+1,{TEXT}\n<script>alert(1)</script>,{TEXT}\n")
    assert parse("f.csv", "-o", "out.csv", format=None).status == 0
    assert parse("f.csv", "-o", "new/out.html", format=None).status == 0
    first, _ = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert (first["id"], first["connective"]) == ("'=1+1", "because")
    page = Path("new/out.html").read_text("utf-8")
    assert "&lt;script&gt;alert(1)" in page and "<script>alert" not in page


def test_any_reader_of_lines_finds_one_for_each_document(parse, write):
    text = "One.\u2028Two.\x85Three."
    (line,) = parse(write("a.txt", text)).out.splitlines()
    assert json.loads(line)["text"] == text


def test_a_repeated_id_is_a_bad_document_where_the_format_needs_unique_ones(parse, write):
    write("f.csv", f"id,text\na,{TEXT}\na,Again.\nb,{TEXT}\n")
    assert parse("f.csv").ids == ["a", "a", "b"]
    result = parse("f.csv", "-o", "out", format="conll16")
    assert result.status == 1 and "error: document a: " in result.err
    assert [(d.id, d.text) for d in read_corpus("out")] == [("a", TEXT), ("b", TEXT)]


@pytest.mark.parametrize(
    ("format", "output"),
    [
        *((format, "out") for format in ("conll16", "pdtb", "pdtb2", "disrpt", "docbin")),
        ("docbin", "out.spacy"),
        (None, "out.conllu"),
    ],
)
def test_corpus_formats_read_back(parse, examples, format, output):
    assert parse(examples / "texts", "-o", output, format=format).status == 0
    expected = {
        d["id"]: [r["connective"]["text"] for r in d["relations"] if r["type"] == "Explicit"]
        for d in parse(examples / "texts").documents
    }
    found = {
        d.id: [" … ".join(d.text[a:b] for a, b in r.connective) for r in d.relations if r.type == "Explicit"]
        for d in read_corpus(output)
    }
    assert found == expected


@pytest.mark.parametrize(
    "arguments",
    [
        ["in/a.txt", "-o", "in/a.txt"],
        ["in/a.txt", "-o", "link.txt"],
        ["in/a.txt", "-o", "hard.txt"],
        ["in", "-o", "in/a.txt"],
        ["in", "-o", "in"],
        ["in/a.txt", "-o", "."],
    ],
)
def test_the_input_is_never_overwritten(parse, write, arguments):
    write("in/a.txt", TEXT)
    Path("link.txt").symlink_to("in/a.txt")
    Path("hard.txt").hardlink_to("in/a.txt")
    result = parse(*arguments)
    assert result.status == 2 and "input" in result.err
    assert [path.read_text() for path in Path("in").iterdir()] == [TEXT]


def test_output_inside_the_input_folder_is_not_read_as_input(parse, write, monkeypatch):
    write("in/a.txt", TEXT)
    assert parse("in", "-o", "in/out").err == "1 document parsed\n"
    assert parse("in", "-o", "in/out").err == "0 documents parsed, 1 done already\n"
    write("more/a.txt", TEXT)
    with Path("more/redirected.txt").open("w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        assert parse("more").status == 0
    assert json.loads(Path("more/redirected.txt").read_text())["id"] == "a"


GERMAN = "Wir blieben zu Hause, weil es regnete."


def test_another_language_gets_its_weights_unless_a_pipeline_is_named(command, write):
    result = command("parse", write("a.txt", GERMAN), "--format", "csv")
    assert "--pipeline blank:de --neural is used" in result.err
    assert [row["cause"] for row in result.rows] == ["es regnete"]
    assert command("parse", "a.txt", "--pipeline", "blank:en").err == ""


def test_a_text_in_another_language_than_the_weights_is_named(command, write):
    names = (
        write("a.txt", f"{TEXT} " * 50),
        write("b.txt", GERMAN),
        write("c.txt", "因为下雨了,所以我们没有去公园。" * 3),
    )
    german, chinese = command("parse", *names).err.splitlines()
    assert "document b seems to be in 'de'" in german and "--pipeline blank:de --neural" in german
    assert "document c seems to be in another language" in chinese
