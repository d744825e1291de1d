"""DISRPT's labels. For relations they are 17 in 2025, and the level-2 senses in the years before."""

import re

from ...core.senses import at_level

YEARS = (2025, 2024, 2023, 2021)
CONNECTIVE_LABEL = re.compile(r"Conn=.*|Seg=[BI]-Conn", re.IGNORECASE)
OLD_CONNECTIVE_LABELS = {"Conn=B-conn": "Seg=B-Conn", "Conn=I-conn": "Seg=I-Conn"}  # Until 2023.
# Each label's senses in the PDTB-style corpora, after the task's mapping_disrpt25.json.
_SENSES_2025 = {
    "alternation": "expansion.disjunction, expansion.alternative, alternative",
    "attribution": "",
    "causal": "contingency.cause, contingency.negative-cause, causation",
    "comment": "",
    "concession": "comparison, comparison.concession, comparison.degree, comparison.pragmatic concession",
    "condition": "contingency, contingency.condition, contingency.negative-condition, conditional, "
    "contingency.pragmatic condition",
    "conjunction": "expansion.conjunction, expansion.list, conjunction",
    "contrast": "comparison.contrast, comparison.pragmatic contrast, expansion.correction, "
    "expansion.exception, expansion.substitution, contrast",
    "elaboration": "expansion, expansion.genexpansion, expansion.instantiation, expansion.level-of-detail",
    "explanation": "contingency.cause+belief, contingency.cause+speechact, contingency.pragmatic cause",
    "frame": "",
    "mode": "comparison.similarity, expansion.manner",
    "organization": "expansion.progression, progression, interrupted",
    "purpose": "contingency.purpose, contingency.goal, purpose",
    "query": "hypophora",
    "reformulation": "expansion.equivalence, expansion.restatement, repetition",
    "temporal": "temporal, temporal.asynchronous, temporal.synchronous, temporal.synchrony",
}
_LABELS_2025 = {
    sense: label for label, senses in _SENSES_2025.items() for sense in senses.split(", ") if sense
}


def label_of(sense: str, year: int = 2025) -> str | None:
    """None for a sense that the task has no label for, like EntRel."""
    second_level = ".".join(sense.split(".")[:2])
    if year == 2025:
        return _LABELS_2025.get(second_level.lower()) or _LABELS_2025.get(at_level(sense, 2).lower())
    if sense in ("EntRel", "NoRel"):
        return None
    return second_level.lower() if year == 2024 else second_level


def labelled_sense(senses: tuple[str, ...], label: str) -> str | None:
    """The one of a row's senses that its label stands for. None shows that the label is a system's answer."""
    label = label.lower()
    for sense in senses:
        # Some files cut "Expansion.Level-of-detail" at its hyphen.
        if label == label_of(sense) or any(
            own.lower().startswith(label) for own in (sense, at_level(sense, 3))
        ):
            return sense
    # Of another inventory's senses we cannot tell the labels.
    is_open = "." not in label and not all(map(label_of, senses))
    is_foreign = is_open or not (label in _SENSES_2025 or label_of(label))
    return senses[0] if senses and is_foreign else None
