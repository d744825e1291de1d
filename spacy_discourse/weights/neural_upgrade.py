"""The manifests of older neural weights, brought to today's format. Graphs and results stay the same."""

from typing import Any

from ..core.relation_types import DEFAULT_SCHEME

_VERSION_1_DECODING = {
    "window_margin": 12,
    "least_unit": 0.3,
    "least_connective": 0.45,
    "least_anchor": 0.3,
    "least_sure_connective": 0.45,
    "least_unlisted_connective": 0.45,
    "least_unmarked_score": 0.0,
    "count_weight": 1.0,
    "repeats_arguments": True,
    "answers_statements": True,
    "fuses_layer_norm": True,
}
_INSERTABLE = ("coordinator", "subordinator", "adverbial")


def upgraded(manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest["version"] == 1:
        added = {"decoding": _VERSION_1_DECODING, "lexicons": {}, "inserted": [], "languages": []}
        manifest = manifest | added | {"version": 2}
    return _from_version_2(manifest) if manifest["version"] == 2 else manifest


def _from_version_2(manifest: dict[str, Any]) -> dict[str, Any]:
    decoding = {
        f"{name.removeprefix('least_')}_threshold" if name.startswith("least_") else name: value
        for name, value in manifest["decoding"].items()
    }
    decoding["implicit_threshold"] = decoding.pop("unmarked_score_threshold")
    scheme = {
        "labels": list(range(len(manifest["labels"]))),
        "label_counts": manifest["label_counts"],
        "calibration": manifest["calibration"] | {"by_type": {}},
        "decoding": decoding | {"signalled_threshold": 0.0, "exact_weight": None, "rules": 0},
    }
    # In another language, the lexicon's first word for a sense spelt it out.
    inserted = {
        language: {
            senses[0]: phrase
            for phrase, (families, _, senses, _) in entries[::-1]
            if families[0] in _INSERTABLE
        }
        for language, entries in manifest["lexicons"].items()
        if language != manifest["language"] and entries
    }
    return manifest | {"version": 3, "schemes": [[DEFAULT_SCHEME, scheme]], "inserted_by_language": inserted}
