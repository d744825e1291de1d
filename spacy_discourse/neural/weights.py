"""A trained model as it is stored: two ONNX graphs, a tokenizer, and a manifest that vouches for them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..core.errors import file_error
from ..lang.lexicon import Entry
from ..weights.finding import MANIFESTS, find_weights
from ..weights.folders import StoredWeights
from .calibration import Calibration
from .decoding import VERSION_1, Decoding
from .labels import Label, LabelCounts

BUNDLED = find_weights("neural")
FORMAT_VERSION = 2
MANIFEST = MANIFESTS["neural"]
READER, RELATER, TOKENIZER = CONTENTS = ("reader.onnx", "relater.onnx", "tokenizer.json")


@dataclass(frozen=True)
class Weights(StoredWeights):
    FILE_NAMES = (MANIFEST, *CONTENTS)

    contents: Mapping[str, bytes]
    labels: list[Label]
    label_counts: LabelCounts
    window: int
    language: str
    calibration: Calibration
    training: Mapping[str, Any]  # How the weights were made, for people to read.
    version: int = 1
    decoding: Decoding = VERSION_1
    # For each language that the weights know, the connectives that they were trained with.
    lexicons: Mapping[str, Mapping[str, Entry]] = field(default_factory=dict)
    # Each word that the network can insert, in its order, with the senses that it spells out.
    inserted: Mapping[str, list[str]] = field(default_factory=dict)
    languages: tuple[str, ...] = ()  # Those that they were tested on, besides their own.

    def __setstate__(self, state: dict[str, Any]) -> None:
        Weights.__init__(self, **state)  # An older pickle lacks the last fields.

    def to_files(self) -> dict[str, bytes]:
        manifest = {
            "version": self.version,
            "language": self.language,
            "training": self.training,
            "window": self.window,
            "calibration": self.calibration._asdict(),
            "labels": self.labels,
            "label_counts": self.label_counts,
        }
        if self.version > 1:
            manifest |= {
                "decoding": asdict(self.decoding),
                "languages": self.languages,
                "inserted": list(self.inserted.items()),
                "lexicons": {name: list(lexicon.items()) for name, lexicon in self.lexicons.items()},
            }
        manifest["sha256"] = _checksum(manifest, self.contents)
        return {**self.contents, MANIFEST: json.dumps(manifest, ensure_ascii=False).encode() + b"\n"}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], source: Path | str) -> "Weights":
        if not files:
            raise file_error(
                source, "there are no neural weights here: `train --neural` writes a folder of them"
            )
        try:
            manifest = json.loads(files[MANIFEST])
            version = manifest["version"]
        except (KeyError, TypeError, ValueError) as error:
            raise file_error(source, f"the weights are damaged: {MANIFEST} cannot be read") from error
        if version not in range(1, FORMAT_VERSION + 1):
            raise file_error(
                source,
                f"the weights have format version {version}, and this release reads up to "
                f"{FORMAT_VERSION}: they come from a newer release of spacy-discourse",
            )
        if missing := [name for name in CONTENTS if name not in files]:
            raise file_error(source, f"the weights are damaged: {missing[0]} is missing")
        contents = {name: files[name] for name in CONTENTS}
        if manifest.pop("sha256", None) != _checksum(manifest, contents):
            raise file_error(source, "the weights are damaged: they do not match their checksum")
        return cls(
            contents,
            [Label(*label) for label in manifest["labels"]],
            {key: (labels, counts) for key, (labels, counts) in manifest["label_counts"].items()},
            manifest["window"],
            manifest["language"],
            Calibration(**manifest["calibration"]),
            manifest["training"],
            version,
            **(_added_in_version_2(manifest) if version > 1 else {}),
        )


def _added_in_version_2(manifest: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "decoding": Decoding(**manifest["decoding"]),
        "lexicons": {
            language: {
                phrase: Entry(tuple(families), type, tuple(senses), is_ambiguous)
                for phrase, (families, type, senses, is_ambiguous) in entries
            }
            for language, entries in manifest["lexicons"].items()
        },
        "inserted": dict(manifest["inserted"]),
        "languages": tuple(manifest["languages"]),
    }


def _checksum(manifest: Mapping[str, Any], contents: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256(json.dumps(manifest, sort_keys=True).encode())
    for name in CONTENTS:
        digest.update(contents[name])
    return digest.hexdigest()
