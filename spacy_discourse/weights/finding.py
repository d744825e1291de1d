"""Which folder holds the weights that a user asks for.

Weights that are installed on their own are a package with a `neural` or `cascade` folder, as this one is.
Its entry point gives their name:

    [project.entry-points."spacy_discourse.weights"]
    multilingual = "spacy_discourse_multilingual"
"""

import json
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path

ENTRY_POINTS = "spacy_discourse.weights"
BUNDLED_NAME = "english"
MANIFESTS = {"cascade": "meta.json", "neural": "neural.json"}


def find_weights(kind: str, model: str | None = None, language: str = "en") -> Path:
    """The folder that `model` is or names. Without one: weights that know the language, else the bundled."""
    if model is not None:
        folder = Path(model)
        return folder if (folder / MANIFESTS[kind]).is_file() else installed(kind).get(model, folder)
    bundled = Path(__file__).parent / kind
    if language == "en":
        return bundled
    known = {folder: languages(kind, folder) for folder in installed(kind).values()}
    # Weights of many languages are a better guess for a further one than the English ones are.
    fitting = [folder for folder in known if language in known[folder]]
    return next(iter(fitting or [folder for folder in known if len(known[folder]) > 1]), bundled)


def installed(kind: str) -> dict[str, Path]:
    packages = {BUNDLED_NAME: __package__} | dict(
        sorted((point.name, point.module) for point in entry_points(group=ENTRY_POINTS))
    )
    folders = {name: Path(str(files(package)), kind) for name, package in packages.items()}
    return {name: folder for name, folder in folders.items() if folder.is_dir()}


def languages(kind: str, folder: Path) -> list[str]:
    """Those that the weights know, their own first. Damage is reported when the weights are read."""
    try:
        manifest = json.loads((folder / MANIFESTS[kind]).read_bytes())
        return [manifest["language"], *manifest.get("languages", ())]
    except (OSError, ValueError, KeyError, TypeError):
        return []
