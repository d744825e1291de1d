"""No command replaces an input, nor any other file without --force."""

import gzip
import os
import stat
from pathlib import Path

import pytest

from spacy_discourse import read_corpus
from spacy_discourse.io.files import atomic_path

TEXT = "The match was called off because the pitch was flooded."
BLANK = "--pipeline blank:en"


@pytest.fixture
def files(command, write):
    """Makes a text and its relations in several formats, and gives the content of every file."""
    write("texts/a.txt", TEXT), write("mine.csv", "what with,Contingency.Cause\n")
    command(*f"parse texts -o parsed {BLANK}".split())
    command("convert", "parsed", "task", "--format", "disrpt")
    command("convert", "parsed", "a.csv")
    command("convert", "parsed", "a.jsonl")
    Path("texts/link.txt").symlink_to(Path(write("linked.txt", TEXT)).absolute())
    return lambda: {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "parse texts -o linked.txt",
        "parse texts --connectives mine.csv -o mine.csv",
        "concordance a.csv --texts texts -o texts/a.txt",
        "concordance parsed -o parsed/part-000000.jsonl",
        "evaluate a.csv --texts a.jsonl --html a.jsonl",
        "convert a.csv a.jsonl",
        "convert task/task.rels task/task.conllu",
        "convert task task --format disrpt",
        "annotate task/task.rels -o task/task.conllu",
    ],
)
def test_an_input_is_not_replaced_even_by_force(command, files, line):
    before = files()
    result = command(*line.split(), "--force")
    assert result.status == 2 and "would overwrite the input" in result.err and files() == before


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (f"parse texts {BLANK} -o old.csv", "old.csv"),
        (f"parse texts {BLANK} --format conll16 -o old", "old/relations.json"),
        ("convert parsed old.html", "old.html"),
        ("convert parsed old --format disrpt", "old/old.rels"),
        ("concordance parsed -o old.xlsx", "old.xlsx"),
        (f"evaluate parsed {BLANK} -o old.jsonl", "old.jsonl"),
        (f"evaluate parsed {BLANK} --html old.html", "old.html"),
        (f"annotate task/task.tok {BLANK} -o old.tok", "old.tok"),
        (f"train parsed {BLANK} -o old", "old/meta.json"),
        ("stats parsed a.jsonl --by file --min-count 1 --plot old.svg", "old.svg"),
    ],
)
def test_another_file_is_replaced_only_by_force_and_keeps_its_mode(command, files, write, line, name):
    old = Path(write(name, "Mine."))
    old.chmod(0o600)
    before = files()
    result = command(*line.split())
    assert result.status == 2 and result.err.startswith(f"error: {name}: this file exists: add --force")
    old.chmod(0o444)
    assert "read-only" in command(*line.split(), "--force").err and files() == before
    old.chmod(0o600)
    assert command(*line.split(), "--force").status == 0
    assert old.read_bytes() != b"Mine." and stat.S_IMODE(old.stat().st_mode) == 0o600


def test_a_folder_with_other_files_and_a_device_need_no_flag(parse, write):
    write("out/notes.txt", "Mine.")
    assert parse(write("a.txt", TEXT), "-o", "out", format="conll16").status == 0
    assert parse("a.txt", "-o", os.devnull).status == 0 and Path(os.devnull).is_char_device()


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.xlsx", b"PK"),
        ("a.tsv", b"\xef\xbb\xbfid\t"),
        ("a.csv.gz", b"\xef\xbb\xbfid,"),
        ("a.jsonl.gz", b"{"),
        ("a.spacy.gz", b"x"),
    ],
)
def test_the_extension_gives_what_it_names_and_that_reads_back(parse, write, name, start):
    assert parse(write("rain.txt", TEXT), "-o", name, format=None).status == 0
    data = Path(name).read_bytes()
    assert (gzip.decompress(data) if name.endswith(".gz") else data).startswith(start)
    assert [record.connective for record in read_corpus(name)[0].relations] == [((25, 32),)]


@pytest.mark.parametrize("name", ["a.pdf", "a.ods", "a.jsonl.bz2"])
def test_an_extension_that_is_not_written_is_refused(parse, write, name):
    result = parse(write("rain.txt", TEXT), "-o", name, format=None)
    assert result.status == 2 and "no format that is written" in result.err and not Path(name).exists()


def test_what_a_killed_run_left_is_removed_and_a_running_ones_is_not(tmp_path, write):
    write(".a.txt.abcd1234.partial/a.txt", "Half")
    with atomic_path(tmp_path / "a.txt") as running:
        running.write_text("First.")
        with atomic_path(tmp_path / "a.txt") as other:
            other.write_text("Second.")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["First."]
