"""A folder of weights: `meta.json`, and a `.npz` of plain arrays for each kind of syntax. Never pickle.

The files of a further scheme have its name before theirs, as in `gum.none.npz`.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from functools import lru_cache
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import DiscourseError, file_error
from ..core.relation_types import DEFAULT_SCHEME, GUM_SCHEME, chosen_scheme
from ..weights.folders import MANIFESTS, StoredWeights, find_weights
from .linear.arrays import Array
from .linear.weights import LinearWeights
from .model import FEATURE_VERSION, Model, Tables
from .reading import SYNTAXES
from .settings import CascadeSettings

FORMAT = "spacy-discourse cascade"
FORMAT_VERSION = 1
META = MANIFESTS["cascade"]
BUNDLED = find_weights("cascade")

_WORDS_OF_VERSION1 = 130_000  # About as much as its bundled weights saw.
_DAMAGE = (KeyError, TypeError, ValueError, AttributeError, OSError, EOFError, zipfile.BadZipFile, zlib.error)


class Scheme:
    """The models of one scheme, by syntax. Each is unpacked when a Doc first needs it."""

    def __init__(
        self,
        name: str,
        entries: Mapping[str, Any],
        files: Mapping[str, bytes],
        prefix: str,
        source: Path | str,
    ) -> None:
        self.entries = {syntax: entries[syntax] for syntax in SYNTAXES if syntax in entries}
        self.name, self.syntaxes = name, list(self.entries)
        self.labels = {syntax: set(entry["labels"]) for syntax, entry in self.entries.items()}
        self.types = {type for entry in self.entries.values() for type in entry["types"]}
        self._names = {s: f"{prefix}{entry.get('same_as', s)}.npz" for s, entry in self.entries.items()}
        self._source, self._models = source, dict[str, Model]()
        for syntax, file in self._names.items():
            if file not in files or zlib.crc32(files[file]) != self.entries[syntax]["crc32"]:
                cause = "its checksum is wrong" if file in files else "the file is missing"
                raise file_error(Path(source, file), f"the weights are damaged: {cause}")
        self.files = {file: files[file] for file in self._names.values()}

    def model(self, syntax: str) -> Model:
        if syntax not in self._models:
            try:
                model = _unpack(self.files[self._names[syntax]])
            except _DAMAGE as error:
                path = Path(self._source, self._names[syntax])
                raise file_error(path, f"the weights are damaged ({error!r})") from error
            if model.syntax != syntax:
                tables = replace(model.tables, labels=sorted(self.labels[syntax]), converts_syntax=True)
                model = replace(model, syntax=syntax, tables=tables)
            self._models[syntax] = model
        return self._models[syntax]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_models": {}}  # A worker process unpacks its own.


class CascadeWeights(StoredWeights):
    """The files of a folder, checked when read.

    `schemes` has the models of each scheme by its name, the usual one first.
    """

    FILE_NAMES = (
        META,
        *(f"{prefix}{syntax}.npz" for prefix in ("", f"{GUM_SCHEME}.") for syntax in SYNTAXES),
    )

    def __init__(self, files: Mapping[str, bytes], source: Path | str) -> None:
        self._meta = meta = _checked_meta(files, source)
        try:
            self.language: str = meta["language"]
            first = meta.get("scheme", DEFAULT_SCHEME)
            self.schemes = {first: Scheme(first, meta["syntax"], files, "", source)}
            for name, entries in meta.get("schemes", {}).items():
                self.schemes[name] = Scheme(name, entries, files, f"{name}.", source)
        except DiscourseError:
            raise
        except _DAMAGE as error:
            raise file_error(Path(source, META), f"the weights are damaged ({error!r})") from error
        self._files = {META: files[META]}
        for scheme in self.schemes.values():
            self._files |= scheme.files

    @classmethod
    def from_models(
        cls, models: Iterable[Model], language: str, scheme: str = DEFAULT_SCHEME
    ) -> "CascadeWeights":
        files, entries = {}, {}
        for model in models:
            files[f"{model.syntax}.npz"] = data = _pack(model)
            described = {"labels": model.tables.labels, "types": model.tables.types}
            entries[model.syntax] = {
                "crc32": zlib.crc32(data),
                **described,
                "settings": asdict(model.settings),
            }
        versions = {"format": FORMAT, "format_version": FORMAT_VERSION, "feature_version": FEATURE_VERSION}
        return cls._with_meta(files, {**versions, "language": language, "scheme": scheme, "syntax": entries})

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], source: Path | str) -> "CascadeWeights":
        return cls(files, source)

    def to_files(self) -> dict[str, bytes]:
        return self._files

    def scheme(self, name: str | None = None) -> Scheme:
        """The scheme of this name, or the usual one."""
        return self.schemes[chosen_scheme(name, list(self.schemes))]

    def with_converted(self, syntax: str, labels: Iterable[str] = ()) -> "CascadeWeights":
        """Also for "ud" or "benepar", which is converted for the dependency model. `labels` are UD's."""
        entries = self._meta["syntax"]
        entry = entries["dependency"] | {"same_as": "dependency", "labels": sorted(labels)}
        return self._with_meta(self._files, self._meta | {"syntax": entries | {syntax: entry}})

    def with_gum_scheme(self, other: "CascadeWeights") -> "CascadeWeights":
        """Also with the usual scheme of the other weights, under the name "gum"."""
        scheme = other.scheme()
        files = {f"{GUM_SCHEME}.{name}": data for name, data in scheme.files.items()}
        return self._with_meta(self._files | files, self._meta | {"schemes": {GUM_SCHEME: scheme.entries}})

    @classmethod
    def _with_meta(cls, files: Mapping[str, bytes], meta: Mapping[str, Any]) -> "CascadeWeights":
        return cls({**files, META: f"{json.dumps(meta, indent=1)}\n".encode()}, "the trained model")


@lru_cache(maxsize=1)
def bundled() -> CascadeWeights:
    return CascadeWeights.from_folder(BUNDLED)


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
        "tables": asdict(model.tables),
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
    return Model(
        header["syntax"], CascadeSettings(**header["settings"]), weights, _upgraded(header["tables"])
    )


def _upgraded(stored: dict[str, Any]) -> Tables:
    """Today's tables from those of any feature version. Fields that were added since have defaults."""
    if "word_lists" not in stored:  # Version 1 stored neither these nor the size of its training text.
        stored["word_lists"] = json.loads(
            package_files("spacy_discourse.lang.en").joinpath("wordlists_version1.json").read_bytes()
        )
    stored.setdefault("words_seen", _WORDS_OF_VERSION1)
    if "least unmarked score" in (thresholds := stored.get("thresholds", {})):
        thresholds["implicit_threshold"] = thresholds.pop("least unmarked score")
    return Tables(**stored)


def _weights(name: str, entry: Mapping[str, Any], arrays: Mapping[str, Array]) -> LinearWeights:
    slots, values = arrays[f"{name}.gaps"].cumsum(dtype=np.uint32), arrays[f"{name}.values"].T
    if values.shape != (len(slots), len(entry["labels"])) or slots.max(initial=0) >> entry["bits"]:
        raise ValueError(f"the arrays of {name} do not fit together")
    templates, labels = tuple(entry["templates"]), tuple(entry["labels"])
    return LinearWeights(
        templates, labels, entry["bits"], slots, values, entry["scale"], arrays.get(f"{name}.transitions")
    )
