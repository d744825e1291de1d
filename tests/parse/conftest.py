import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from spacy_discourse.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
FROZEN = Path(__file__).parents[1] / "version1" / "pipeline"


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def documents(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def ids(self):
        return [document["id"] for document in self.documents]


@pytest.fixture(scope="session")
def frozen():
    """Gives the folder of tiny weights that are never trained again."""
    return lambda neural=False: str(FROZEN / ("neural_discourse_parser" if neural else "discourse_parser"))


@pytest.fixture
def parse(capsys, tmp_path, monkeypatch, frozen):
    """Runs `parse` in a scratch folder. Its defaults are blank:en, frozen weights and JSONL."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, format="jsonl", with_model=True):
        options = ["--pipeline", "blank:en", *(["--format", format] if format else [])]
        options += ["--model", frozen("--neural" in arguments)] if with_model else []
        status = main(["parse", *options, *map(str, arguments)])
        return Result(status, *capsys.readouterr())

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
