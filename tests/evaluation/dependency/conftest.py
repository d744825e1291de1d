import json
from types import SimpleNamespace

import pytest
from treebanks import conllu

from spacy_discourse.cli import main


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    return run


@pytest.fixture
def write(tmp_path):
    """Save an inline parse as CoNLL-U, or bytes as they are."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else conllu(content).encode())
        return path

    return write


@pytest.fixture
def score_deps(run, write):
    def score_deps(gold, system, *options):
        return run("score-deps", write("gold.conllu", gold), write("system.conllu", system), *options)

    return score_deps


@pytest.fixture
def scores(score_deps):
    return lambda *arguments: score_deps(*arguments, "--json").json()["system"]
