import json
import shutil
from pathlib import Path

import pytest
import spacy

from spacy_discourse.weights.folders import find_weights

FROZEN = Path(__file__).parent / "cascade" / "version1" / "default"


@pytest.fixture
def iberian(tmp_path, monkeypatch):
    """The folder of an installed distribution's weights, which know Portuguese and Galician."""
    package = f"weights_{tmp_path.name}"
    folder = shutil.copytree(FROZEN, tmp_path / package / "cascade")
    (folder.parent / "__init__.py").touch()
    meta = json.loads((folder / "meta.json").read_text())
    (folder / "meta.json").write_text(json.dumps(meta | {"language": "pt", "languages": ["gl", "en"]}))
    info = tmp_path / "iberian-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: iberian\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[spacy_discourse.weights]\niberian = {package}\n")
    monkeypatch.syspath_prepend(tmp_path)
    return folder


def test_weights_are_found_by_folder_by_name_and_by_language(iberian):
    assert find_weights("cascade", str(FROZEN)) == FROZEN
    assert find_weights("cascade", "iberian") == iberian
    assert [find_weights("cascade", language=language) for language in ("pt", "gl")] == [iberian] * 2
    assert find_weights("neural", "iberian") == Path("iberian")


def test_english_keeps_the_bundled_weights_and_an_unknown_language_gets_multilingual_ones(iberian):
    bundled = find_weights("cascade", "english")
    assert bundled.parent.name == "weights"
    assert [find_weights("cascade", language=language) for language in ("en", "fi")] == [bundled, iberian]
    meta = json.loads((iberian / "meta.json").read_text())
    (iberian / "meta.json").write_text(json.dumps(meta | {"languages": []}))
    assert find_weights("cascade", language="fi") == bundled


def test_a_folder_of_weights_comes_before_a_name(iberian, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("iberian").mkdir()
    assert find_weights("cascade", "iberian") == iberian
    shutil.copytree(FROZEN, "iberian", dirs_exist_ok=True)
    assert find_weights("cascade", "iberian") == Path("iberian")


def test_a_component_takes_the_weights_of_its_language(iberian):
    spacy.blank("pt").add_pipe("discourse_parser").to_disk(iberian.parent / "copy")
    assert (iberian.parent / "copy" / "meta.json").read_bytes() == (iberian / "meta.json").read_bytes()
