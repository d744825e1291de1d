"""The spaCy project in examples/project, and the example scripts."""

import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
import spacy

from spacy_discourse import read_corpus

SCRIPTS = sorted(path.name for path in (Path(__file__).parents[2] / "examples").glob("*.py"))


@pytest.fixture
def project(examples_folder, tmp_path):
    folder = tmp_path / "my project"
    made = shutil.ignore_patterns("assets", "corpus", "training", "packages", "project.lock")
    return shutil.copytree(examples_folder / "project", folder, ignore=made)


def python(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


def test_from_a_local_corpus_to_a_package(project, examples_folder, tmp_path):
    corpus = shutil.copytree(examples_folder / "corpus", tmp_path / "my corpus")
    variables = ["--vars.corpus", corpus, "--vars.genres", "news,story", "--vars.build", "none"]
    result = python(project, "-m", "spacy", "project", "run", "all", ".", *variables)
    assert result.returncode == 0, result.stdout + result.stderr

    assert {d.meta["genre"] for d in read_corpus(project / "corpus" / "train.spacy")} == {"news", "story"}
    assert json.loads((project / "training" / "metrics.json").read_text())["discourse_f"] > 0.4
    package = project / "packages" / "en_discourse-0.1.0"
    assert "spacy-discourse>=" in (package / "meta.json").read_text()
    nlp = spacy.load(package / "en_discourse" / "en_discourse-0.1.0")
    [relation] = nlp("The match was called off because the pitch was flooded.")._.discourse_relations
    assert relation.connective.text == "because"


def unpack(project):
    return python(project, "scripts/unpack.py", "assets/gum.zip", "assets/gum", "assets/gum")


def test_the_asset_is_unpacked_without_what_training_does_not_read(project):
    (project / "assets").mkdir()
    with ZipFile(project / "assets" / "gum.zip", "w") as archive:
        for name in ("", "splits.md", "dep/a.conllu", "const/a.ptb", "xml/a.xml"):
            archive.writestr(f"gum-72ce5ac/{name}", "")
    assert unpack(project).returncode == 0
    assert sorted(path.name for path in (project / "assets" / "gum").iterdir()) == [
        "const",
        "dep",
        "splits.md",
    ]


def test_a_missing_asset_says_how_to_get_it(project):
    result = unpack(project)
    assert result.returncode == 1
    assert "spacy project assets" in result.stderr and "Traceback" not in result.stderr


def test_a_stage_of_ones_own(examples_folder, capsys):
    runpy.run_path(str(examples_folder / "own_stage.py"))
    printed = capsys.readouterr().out
    assert "Explicit | Cause | " in printed and "Contingency.Cause.Reason | The match" not in printed


@pytest.mark.parametrize("script", SCRIPTS)
def test_every_example_script_has_a_test(script):
    assert any(
        f'"{script}"' in path.read_text("utf-8") for path in Path(__file__).parents[1].rglob("test_*.py")
    )
