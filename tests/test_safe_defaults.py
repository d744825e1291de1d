"""Nothing leaves the machine, and a packaged pipeline says what it holds."""

import os
import subprocess
import sys

import pytest
import spacy
from spacy.cli.package import package

SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")
# Each variable counts as it stands when its library is imported. The run ends there, before any is loaded.
SCRIPT = """
import os, sys

class Watch:
    def find_spec(self, name, path, target=None):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), os.environ.get("HF_HUB_DISABLE_TELEMETRY"))
            print("huggingface_hub" in sys.modules, flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watch())
import spacy
spacy.blank("en").add_pipe("neural_discourse_parser")
"""


@pytest.mark.parametrize("setting", [None, "0"])
def test_telemetry_is_off_before_its_library_is_imported_unless_the_user_chose(setting):
    environment = {name: value for name, value in os.environ.items() if name not in SWITCHES}
    environment |= dict.fromkeys(SWITCHES, setting) if setting else {}
    result = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True)
    assert result.stdout.split() == [setting or "1", setting or "1", "False"], result.stderr


def test_a_package_carries_the_licence_and_the_notice_of_the_weights(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_parser")
    nlp.to_disk(tmp_path / "saved")
    package(tmp_path / "saved", tmp_path, create_sdist=False)
    readme = (tmp_path / "en_pipeline-0.0.0" / "README.md").read_text("utf-8")
    assert "`CC-BY-SA-4.0 AND Apache-2.0`" in readme and "Amir Zeldes" in readme and "`MIT`" not in readme


def test_a_missing_space_puts_no_other_word_into_a_connective():
    nlp = spacy.blank("en")
    nlp.add_pipe("neural_discourse_parser")
    relations = nlp("We met at noon.however, he left.")._.discourse_relations
    assert (relations[0].arg1.text, relations[0].connective.text) == ("We met at noon", "however")
