"""A trained model as it is stored: two ONNX graphs, a tokenizer, and a manifest that vouches for them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..errors import file_error
from ..models.finding import MANIFESTS, find_weights
from ..models.folders import StoredWeights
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
            manifest["decoding"] = asdict(self.decoding)
        manifest["sha256"] = _checksum(manifest, self.contents)
        return {**self.contents, MANIFEST: json.dumps(manifest, indent=1).encode() + b"\n"}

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
            Decoding(**manifest["decoding"]) if version > 1 else VERSION_1,
        )


def _checksum(manifest: Mapping[str, Any], contents: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256(json.dumps(manifest, sort_keys=True).encode())
    for name in CONTENTS:
        digest.update(contents[name])
    return digest.hexdigest()
