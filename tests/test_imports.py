"""spaCy imports our factories for every pipeline on the machine, so they must cost next to nothing."""

import json
import subprocess
import sys

import pytest

import spacy_discourse
from spacy_discourse.evaluation.dependency.conventions import DEFAULT_CONVENTION
from spacy_discourse.pipeline.dependency_scorer import make_parser_scorer

# spaCy would import torch before we could, and an import that is caught leaves no trace in sys.modules.
# So the heavy libraries are refused, and every request for one is noted.
SCRIPT = """
import json, sys

class Refusal:
    refused = {"torch", "transformers", "benepar", "matplotlib", "dask", "onnxruntime", "tokenizers"}
    asked = []

    def find_spec(self, name, path, target=None):
        if name in self.refused:
            self.asked.append(name)
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Refusal())
import spacy
Refusal.asked.clear()
import spacy_discourse
found = {"extension": spacy.tokens.Doc.has_extension("discourse_relations")}
nlp = spacy.blank("en")
found["modules"] = [name.partition(".")[2] for name in sys.modules if name.startswith("spacy_discourse.")]
nlp.add_pipe("discourse_parser")
nlp("We left because it rained.")
Refusal.refused -= {"onnxruntime", "tokenizers"}
nlp.add_pipe("neural_discourse_parser")
nlp("We left because it rained.")
found["asked by parsing"] = list(Refusal.asked)
try:
    nlp.add_pipe("discourse_benepar")
except spacy_discourse.DiscourseError:
    found["asked by benepar"] = Refusal.asked
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def found():
    result = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_a_blank_pipeline_imports_only_what_registering_needs(found):
    factories = {f"pipeline.{name}" for name in ("factories", "neural", "benepar", "dependency_scorer")}
    assert set(found["modules"]) - factories == {
        "core",
        "core.errors",
        "core.parts",
        "core.records",
        "core.relation",
        "core.relation_types",
        "core.text",
        "pipeline",
        "pipeline.base",
    }
    assert found["extension"]


def test_parsing_asks_for_no_torch_and_the_check_sees_those_who_ask(found):
    assert (found["asked by parsing"], found["asked by benepar"]) == ([], ["benepar"])


def test_every_public_name_is_there():
    assert all(getattr(spacy_discourse, name).__name__ == name for name in spacy_discourse.__all__)
    assert set(spacy_discourse.__all__) <= set(dir(spacy_discourse))
    assert not hasattr(spacy_discourse, "nothing")


def test_the_scorer_and_the_command_have_one_default_convention():
    assert make_parser_scorer().args[0] == DEFAULT_CONVENTION
