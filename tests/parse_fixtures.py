"""Fixtures for running `parse` on files."""

import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from spacy_discourse.cli import main

EXAMPLES = Path(__file__).parents[1] / "examples"


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def documents(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))

    @property
    def ids(self):
        return [document["id"] for document in self.documents]


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs a command in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: Result(main(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture
def parse(command):
    """Runs `parse`. Its defaults are blank:en and JSONL."""

    def run(*arguments, format="jsonl"):
        return command(
            "parse", "--pipeline", "blank:en", *(["--format", format] if format else []), *arguments
        )

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def bakery():
    return (EXAMPLES / "texts" / "bakery.txt").read_text("utf-8")


@pytest.fixture(scope="session")
def reviews():
    """Makes JSONL with a short text a line."""

    def lines(count, start=0):
        texts = (f"Guest {n} left because the room was cold. But the food was good." for n in range(count))
        return "".join(
            json.dumps({"id": f"r{n}", "text": t}) + "\n" for n, t in enumerate(texts) if n >= start
        )

    return lines


@pytest.fixture(scope="session")
def shards():
    """Reads a folder's shards as one text."""
    return lambda folder: "".join(path.read_text("utf-8") for path in sorted(Path(folder).glob("part-*")))
