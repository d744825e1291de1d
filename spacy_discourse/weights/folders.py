"""Weights as a folder of plain files, never a pickle, and which folder holds those that a user asks for.

Weights that are installed on their own are a package with a `neural` or `cascade` folder, as this one is.
Its entry point gives their name:

    [project.entry-points."spacy_discourse.weights"]
    multilingual = "spacy_discourse_multilingual"
"""

import json
from collections.abc import Mapping
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly

from ..core.errors import file_error
from ..io.files import atomic_path


class StoredWeights:
    """A subclass says which files are its own, and checks what they hold."""

    FILE_NAMES: ClassVar[tuple[str, ...]]
    schemes: Mapping[str, Any]  # Of each parser's own kind, by name, the default first.

    def to_files(self) -> dict[str, bytes]:
        raise NotImplementedError

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], source: Path | str) -> Self:
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        files = self.to_files()
        with atomic_path(folder) as scratch:
            scratch.mkdir()
            for name, data in files.items():
                (scratch / name).write_bytes(data)
        for name in set(self.FILE_NAMES) - files.keys():
            (folder / name).unlink(missing_ok=True)  # Left by weights that these replace.

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        if not folder.is_dir():
            raise file_error(folder, "there is no such folder of weights")
        paths = [folder / name for name in cls.FILE_NAMES]
        return cls.from_files({path.name: path.read_bytes() for path in paths if path.is_file()}, folder)

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.to_files())

    @classmethod
    def from_bytes(cls, data: bytes, source: str) -> Self:
        try:
            files = dict(srsly.msgpack_loads(data))
        except Exception as error:  # msgpack's errors share no base class.
            raise file_error(source, f"the weights are damaged ({error!r})") from error
        return cls.from_files(files, source)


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
