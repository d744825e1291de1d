"""A folder of weights: `meta.json`, and a `.npz` of plain arrays for each kind of syntax. Never pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import file_error
from ..weights.finding import MANIFESTS, find_weights
from ..weights.folders import StoredWeights
from .linear.arrays import Array
from .linear.weights import LinearWeights
from .model import FEATURE_VERSION, Model
from .settings import CascadeSettings
from .syntax.reading import SYNTAXES

FORMAT = "spacy-discourse cascade"
FORMAT_VERSION = 1
META = MANIFESTS["cascade"]
BUNDLED = find_weights("cascade")

_DAMAGE = (KeyError, TypeError, ValueError, AttributeError, OSError, EOFError, zipfile.BadZipFile, zlib.error)


class Bundle(StoredWeights):
    """The files of a folder, checked when read. A model is unpacked when a Doc first needs it."""

    FILE_NAMES = (META, *(f"{syntax}.npz" for syntax in SYNTAXES))

    def __init__(self, files: Mapping[str, bytes], source: Path | str) -> None:
        self._source = source
        meta = _checked_meta(files, source)
        try:
            self.language: str = meta["language"]
            entries = {syntax: meta["syntax"][syntax] for syntax in SYNTAXES if syntax in meta["syntax"]}
            self.labels = {syntax: set(entry["labels"]) for syntax, entry in entries.items()}
            self.types = {type for entry in entries.values() for type in entry["types"]}
            sums = {f"{syntax}.npz": entry["crc32"] for syntax, entry in entries.items()}
        except _DAMAGE as error:
            raise file_error(Path(source, META), f"the weights are damaged ({error!r})") from error
        for name, crc in sums.items():
            if name not in files or zlib.crc32(files[name]) != crc:
                cause = "its checksum is wrong" if name in files else "the file is missing"
                raise file_error(Path(source, name), f"the weights are damaged: {cause}")
        self._files = {name: files[name] for name in (META, *sums)}

    @classmethod
    def from_models(cls, models: Iterable[Model], language: str) -> "Bundle":
        files, entries = {}, {}
        for model in models:
            files[f"{model.syntax}.npz"] = data = _pack(model)
            described = {name: model.tables[name] for name in ("labels", "types")}
            entries[model.syntax] = {
                "crc32": zlib.crc32(data),
                **described,
                "settings": asdict(model.settings),
            }
        versions = {"format": FORMAT, "format_version": FORMAT_VERSION, "feature_version": FEATURE_VERSION}
        meta = json.dumps({**versions, "language": language, "syntax": entries}, indent=1)
        return cls({**files, META: f"{meta}\n".encode()}, "the trained model")

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], source: Path | str) -> "Bundle":
        return cls(files, source)

    def to_files(self) -> dict[str, bytes]:
        return self._files

    @property
    def syntaxes(self) -> list[str]:
        return list(self.labels)

    def model(self, syntax: str) -> Model:
        try:
            return _unpack(self._files[f"{syntax}.npz"])
        except _DAMAGE as error:
            raise file_error(
                Path(self._source, f"{syntax}.npz"), f"the weights are damaged ({error!r})"
            ) from error


@lru_cache(maxsize=1)
def bundled() -> Bundle:
    return Bundle.from_folder(BUNDLED)


def _checked_meta(files: Mapping[str, bytes], source: Path | str) -> dict[str, Any]:
    if META not in files:
        raise file_error(
            source, f"these are not the cascade's weights, or they are damaged: {META} is missing"
        )
    try:
        meta = dict(json.loads(files[META]))
    except _DAMAGE as error:
        raise file_error(Path(source, META), f"the weights are damaged: {error}") from error
    if meta.get("format") != FORMAT:
        raise file_error(
            source, "these are not the cascade's weights (a neural model? a whole spaCy pipeline?)"
        )
    for name, supported in (("format_version", FORMAT_VERSION), ("feature_version", FEATURE_VERSION)):
        if meta.get(name) not in range(1, supported + 1):
            cause = f"the weights have {name} {meta.get(name)!r}, and this release reads up to {supported}"
            raise file_error(source, f"{cause}: they come from a newer spacy-discourse, or are damaged")
    return meta


def _pack(model: Model) -> bytes:
    arrays: dict[str, Any] = {}
    described = {}
    for name, weights in sorted(model.weights.items()):
        described[name] = {key: getattr(weights, key) for key in ("templates", "labels", "bits", "scale")}
        # Gaps between slots, and one label's weights side by side, compress far better.
        arrays[f"{name}.gaps"] = np.diff(weights.slots, prepend=np.uint32(0))
        arrays[f"{name}.values"] = np.ascontiguousarray(weights.values.T)
        if weights.transitions is not None:
            arrays[f"{name}.transitions"] = weights.transitions
    header = {
        "syntax": model.syntax,
        "settings": asdict(model.settings),
        "tables": model.tables,
        "weights": described,
    }
    buffer = io.BytesIO()
    np.savez_compressed(buffer, header=np.frombuffer(json.dumps(header).encode(), dtype=np.uint8), **arrays)
    return buffer.getvalue()


@lru_cache(maxsize=8)  # Stage components of one pipeline share their models.
def _unpack(data: bytes) -> Model:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        header = json.loads(arrays["header"].tobytes())
        weights = {name: _weights(name, entry, arrays) for name, entry in header["weights"].items()}
    return Model(header["syntax"], CascadeSettings(**header["settings"]), weights, header["tables"])


def _weights(name: str, entry: Mapping[str, Any], arrays: Mapping[str, Array]) -> LinearWeights:
    slots, values = arrays[f"{name}.gaps"].cumsum(dtype=np.uint32), arrays[f"{name}.values"].T
    if values.shape != (len(slots), len(entry["labels"])) or slots.max(initial=0) >> entry["bits"]:
        raise ValueError(f"the arrays of {name} do not fit together")
    templates, labels = tuple(entry["templates"]), tuple(entry["labels"])
    return LinearWeights(
        templates, labels, entry["bits"], slots, values, entry["scale"], arrays.get(f"{name}.transitions")
    )
