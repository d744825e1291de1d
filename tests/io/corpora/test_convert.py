"""The `convert` command, and what reading and writing do for every format."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from markup import document

from spacy_discourse import DiscourseError, read_corpus, write_corpus
from spacy_discourse.cli import main
from spacy_discourse.core.relation_types import NON_PDTB_TYPES, PREDICTED_TYPES
from spacy_discourse.io.formats import WRITTEN_FORMATS

EXAMPLES = Path(__file__).parents[3] / "examples" / "corpus"
quiet = pytest.mark.filterwarnings("ignore:.* cannot hold")


def convert(*arguments):
    return main(["convert", *map(str, arguments)])


def test_the_example_corpus():
    train, dev = (read_corpus(EXAMPLES, split=split) for split in ("train", "dev"))
    assert (len(train), len(dev)) == (12, 4)
    assert {record.type for document in dev for record in document.relations} >= set(PREDICTED_TYPES) - set(
        NON_PDTB_TYPES
    )


def test_choosing_documents(tmp_path, capsys):
    assert convert(EXAMPLES, tmp_path / "a.spacy", "--split", "dev", "--exclude-genres", "news,howto") == 0
    assert [d.id for d in read_corpus(tmp_path / "a.spacy")] == ["story_boat", "story_snow"]
    assert "2 document(s), 18 relation(s)" in capsys.readouterr().err


def test_conll16_senses(tmp_path, capsys):
    assert convert(EXAMPLES, tmp_path / "a.jsonl", "--senses", "conll16") == 0
    senses = {record.sense for d in read_corpus(tmp_path / "a.jsonl") for record in d.relations}
    assert "Temporal.Synchrony" in senses and "Temporal.Synchronous" not in senses
    assert "stay as they are: 8 Hypophora" in capsys.readouterr().err


def test_a_pipelines_tokens(annotated, tmp_path, capsys):
    write_corpus([annotated], tmp_path / "a.jsonl", "jsonl")
    assert convert(tmp_path / "a.jsonl", tmp_path / "a.spacy", "--tokenizer", "blank:de") == 0
    (read,) = read_corpus(tmp_path / "a.spacy")
    assert (27, 32) in read.tokens  # German rules leave "won't" whole.
    assert (read.relations, read.constituents, read.tags) == (
        annotated.relations,
        annotated.constituents,
        None,
    )
    assert "cannot keep the tags" in capsys.readouterr().err


def test_output_numbered_by_the_gold_tokens(tmp_path):
    system = document("[1 A well-fed cat] [c so] [2 it slept]")
    gold = replace(system, relations=[], tokens=[(0, 1), (2, 10), (11, 14), (15, 17), (18, 20), (21, 26)])
    write_corpus([system], tmp_path / "system.jsonl", "jsonl")
    write_corpus([gold], tmp_path / "gold", "conll16")
    options = ["--format", "conll16-output", "--tokens-from", tmp_path / "gold"]
    assert convert(tmp_path / "system.jsonl", tmp_path / "output.json", *options) == 0
    assert json.loads((tmp_path / "output.json").read_text())["Connective"] == {"TokenList": [3]}


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["absent", "b.jsonl"], "absent: there is no such file or folder"),
        (["notes.txt", "b.jsonl"], "notes.txt, line 1: this is not a corpus file"),
        (["paper.pdf", "b.jsonl"], "paper.pdf: this is a binary file"),
        (["broken.jsonl", "b", "--format", "conll16"], "broken.jsonl, line 2: this is not valid JSON"),
        (["a.jsonl", "b"], "give --format"),
        (["a.jsonl", "b", "--format", "xml"], "--format is one of listing, jsonl"),
        (["a.jsonl", "a.jsonl"], "would overwrite the input"),
        (["a.jsonl", "notes.txt", "--format", "pdtb"], "the command writes a folder"),
        (["a.jsonl", "b.jsonl", "--split", "dev"], "no document is in the split 'dev'"),
    ],
)
def test_bad_input_leaves_nothing_behind(save, tmp_path, monkeypatch, capsys, arguments, error):
    monkeypatch.chdir(tmp_path)
    line = '{"id": "a", "text": "Hello.", "relations": []}\n'
    files = {"a.jsonl": line, "broken.jsonl": line + "{", "notes.txt": "Hello.", "paper.pdf": "%PDF-1.7"}
    for name, content in files.items():
        save(name, content)
    assert convert(*arguments) == 2
    assert error in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize("format", WRITTEN_FORMATS)
def test_a_failure_midway_leaves_nothing_behind(annotated, tmp_path, format):
    with pytest.raises(DiscourseError, match="document 'cut': a relation's arg1 covers"):
        write_corpus(iter([annotated, replace(annotated, id="cut", text="If")]), tmp_path / "out", format)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("format", "lost"),
    [
        ("conllu", {"constituents": "6 constituent"}),
        ("disrpt", {"constituents": "6 constituent"}),
        ("conll16", {"meta": "2 meta value", "unit_starts": "3 clause unit"}),
        (
            "pdtb3",
            {
                "meta": "2 meta",
                "tokens": "12 token",
                "sentence_starts": "2 sentence",
                "tags": "12 tag",
                "heads": "12 dep",
            }
            | {"deps": "12 dep", "constituents": "6 constituent", "unit_starts": "3 clause unit"},
        ),
    ],
)
def test_every_layer_is_kept_or_counted(annotated, tmp_path, format, lost):
    with pytest.warns(UserWarning, match=f"{format} cannot hold") as caught:
        write_corpus([annotated], tmp_path / "out", format)
    (read,) = read_corpus(tmp_path / "out")
    assert {name for name, layer in vars(annotated).items() if getattr(read, name) != layer} == set(lost)
    assert all(count in str(caught[0].message) for count in lost.values())


def test_spans_that_cut_a_token_are_counted_unless_the_tokens_are_ours(tmp_path):
    suffixed = document("[2 Gel][c ince] [1 gitti]")
    write_corpus([suffixed], tmp_path / "a.conllu", "conllu")
    assert read_corpus(tmp_path / "a.conllu")[0].relations == suffixed.relations
    with pytest.warns(UserWarning, match=r"2 span\(s\) that cut a token"):
        write_corpus([replace(suffixed, tokens=[(0, 7), (8, 13)])], tmp_path / "b.conllu", "conllu")


@quiet
@pytest.mark.parametrize("format", ["conll16", "pdtb2", "pdtb3"])
def test_any_id_stays_inside_the_folder(tmp_path, format):
    ids = ["../up", "a/b.txt", "..", "50%2F", "c.pipe", "notes.md"]
    write_corpus([document("Hello.", id=id) for id in ids], tmp_path / "out", format)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert sorted(d.id for d in read_corpus(tmp_path / "out")) == sorted(ids)
    with pytest.raises(DiscourseError, match="an id of its own"):
        write_corpus([document("Hello.")] * 2, tmp_path / "twice", format)


@quiet
def test_a_folder_of_several_files(save, tmp_path):
    for name, format in (("a.jsonl", "jsonl"), ("more/b", "docbin"), ("more/c", "disrpt"), ("d", "conll16")):
        write_corpus([document("[1 Go] [c and] [2 see].", id=format)], tmp_path / name, format)
    save("README.md", "About")
    save("notes.txt", "To do")
    with pytest.warns(UserWarning, match=r"1 file\(s\) in no known format, such as .*notes.txt"):
        assert [d.id for d in read_corpus(tmp_path)] == ["jsonl", "conll16", "docbin", "disrpt"]
    save("notes.txt", (tmp_path / "a.jsonl").read_text())
    with pytest.raises(DiscourseError, match=r"notes\.txt: document 'jsonl' is in .*a\.jsonl too"):
        read_corpus(tmp_path)


@pytest.mark.parametrize("format", WRITTEN_FORMATS)
def test_only_our_formats_hold_phrasal_and_attribution(tmp_path, format, recwarn):
    ours = document("[1 We left] [c because] [2 it rained].")
    ours.relations += [replace(ours.relations[0], type=kind) for kind in ("Phrasal", "Attribution")]
    write_corpus([ours], tmp_path / "out", format)
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    if format in ("jsonl", "docbin"):
        assert len(read_corpus(tmp_path / "out")[0].relations) == 3 and not recwarn
    else:
        assert b"Explicit" in written and b"phrasal" not in written.lower()
        assert "1 Phrasal relation(s); 1 Attribution relation(s)" in str(recwarn.pop().message)


def test_stored_relations_become_a_page(tmp_path):
    assert convert(EXAMPLES / "dev.jsonl", tmp_path / "page.html") == 0
    assert "Contingency.Cause" in (tmp_path / "page.html").read_text("utf-8")


def test_a_dash_is_standard_output(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["convert", str(EXAMPLES / "dev.jsonl"), "-"]) == 0
    assert "Contingency.Cause" in capsys.readouterr().out and not list(tmp_path.iterdir())
