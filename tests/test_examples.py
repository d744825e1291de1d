"""The example scripts, which use the bundled weights as a reader would."""

import csv
import runpy
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name):
        monkeypatch.setattr(sys, "argv", [name])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_adding_the_parser_to_a_pipeline(run):
    assert "Arg1: Rovers lost  ['Rovers']" in run("add_to_pipeline.py")


def test_causes_and_effects_are_the_right_way_round(run):
    pairs = [(row["cause"], row["effect"]) for row in csv.DictReader(run("causes.py").splitlines())]
    assert ("the pitch was flooded", "The match was called off") in pairs
    assert ("It is older than she is", "it takes a long time to heat") in pairs
