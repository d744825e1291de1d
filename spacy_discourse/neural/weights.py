"""A trained model as it is stored: two ONNX graphs, a tokenizer, and a manifest that vouches for them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ..core.errors import file_error
from ..lang.lexicon import Entry
from ..weights.folders import MANIFESTS, StoredWeights, find_weights
from ..weights.neural_upgrade import upgraded
from .calibration import UNCALIBRATED, Calibration
from .decoding import Decoding, Label, LabelCounts

BUNDLED = find_weights("neural")
FORMAT_VERSION = 3
MANIFEST = MANIFESTS["neural"]
READER, RELATER, TOKENIZER = CONTENTS = ("reader.onnx", "relater.onnx", "tokenizer.json")


@dataclass(frozen=True)
class Scheme:
    """What the weights know of one corpus's conventions."""

    labels: list[int]  # Those that it has, as indices into the weights'.
    label_counts: LabelCounts
    calibration: Calibration = UNCALIBRATED
    decoding: Decoding = field(default_factory=Decoding)


@dataclass(frozen=True)
class Weights(StoredWeights):
    FILE_NAMES = (MANIFEST, *CONTENTS)

    contents: Mapping[str, bytes]
    labels: list[Label]
    schemes: Mapping[str, Scheme]  # In the order of the network's embeddings, the default first.
    window: int
    language: str
    training: Mapping[str, Any]  # How the weights were made, for people to read.
    # Each word that the network can insert, in its order, with the senses that it spells out.
    inserted: Mapping[str, list[str]]
    languages: tuple[str, ...] = ()  # Those that they were tested on, besides their own.
    # For each language, the connectives that the weights were trained with.
    lexicons: Mapping[str, Mapping[str, Entry]] = field(default_factory=dict)
    # For each further language, the word that usually spells out each sense.
    inserted_by_language: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def with_scheme(self, name: str, **changes: Any) -> "Weights":
        return replace(self, schemes={**self.schemes, name: replace(self.schemes[name], **changes)})

    def to_files(self) -> dict[str, bytes]:
        schemes = {
            name: asdict(own) | {"calibration": own.calibration._asdict()}
            for name, own in self.schemes.items()
        }
        manifest = {
            "version": FORMAT_VERSION,
            "language": self.language,
            "languages": self.languages,
            "training": self.training,
            "window": self.window,
            "labels": self.labels,
            "schemes": list(schemes.items()),
            "inserted": list(self.inserted.items()),
            "inserted_by_language": self.inserted_by_language,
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
        manifest = upgraded(manifest)
        return cls(
            contents,
            [Label(*label) for label in manifest["labels"]],
            {name: _scheme(stored) for name, stored in manifest["schemes"]},
            manifest["window"],
            manifest["language"],
            manifest["training"],
            dict(manifest["inserted"]),
            tuple(manifest["languages"]),
            {language: _lexicon(entries) for language, entries in manifest["lexicons"].items()},
            manifest["inserted_by_language"],
        )


def _scheme(stored: Mapping[str, Any]) -> Scheme:
    counts = {key: (labels, counts) for key, (labels, counts) in stored["label_counts"].items()}
    return Scheme(
        stored["labels"], counts, Calibration(**stored["calibration"]), Decoding(**stored["decoding"])
    )


def _lexicon(entries: list[Any]) -> dict[str, Entry]:
    return {
        phrase: Entry(tuple(families), type, tuple(senses), is_ambiguous)
        for phrase, (families, type, senses, is_ambiguous) in entries
    }


def _checksum(manifest: Mapping[str, Any], contents: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256(json.dumps(manifest, sort_keys=True).encode())
    for name in CONTENTS:
        digest.update(contents[name])
    return digest.hexdigest()
