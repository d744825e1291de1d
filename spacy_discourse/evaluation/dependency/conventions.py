"""The rules by which the field's scorers choose words and compare labels."""

import unicodedata
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...core.errors import DiscourseError
from .treebank import Column, Treebank

DEFAULT_CONVENTION = "conll06"
MEASURES = ("LAS", "UAS", "LA", "MacroLAS", "MacroUAS", "LCM", "UCM")
CONTENT_MEASURES = ("CLAS", "MLAS", "BLEX")


@dataclass(frozen=True)
class Convention:
    name: str
    # "identical" takes no other words than gold's; the others align them as the tool of that name does.
    alignment: Literal["identical", "ud", "spacy"] = "identical"
    skip_punctuation_forms: bool = False
    skip_labels: frozenset[str] = frozenset()
    cut_subtypes: bool = False
    ignore_case: bool = False
    measures: tuple[str, ...] = MEASURES

    def __str__(self) -> str:
        chosen = self.ignore_case and not CONVENTIONS[self.name].ignore_case
        return f"{self.name}, ignoring case" if chosen else self.name

    def labels(self, treebank: Treebank) -> Column:
        """The labels as they are compared."""
        labels = treebank.labels.map(str.lower) if self.ignore_case else treebank.labels
        return labels.map(without_subtype) if self.cut_subtypes else labels

    def scoring(self, treebank: Treebank) -> np.ndarray:
        """Which words count, whitespace apart."""
        scoring = ~self.labels(treebank).test(self.skip_labels.__contains__)
        return scoring & ~treebank.forms.test(_is_punctuation) if self.skip_punctuation_forms else scoring


CONVENTIONS = {
    convention.name: convention
    for convention in (
        Convention("conll06", skip_punctuation_forms=True),
        Convention("conll07"),
        Convention("ud", "ud", cut_subtypes=True, measures=MEASURES + CONTENT_MEASURES),
        Convention("spacy", "spacy", skip_labels=frozenset({"p", "punct"}), ignore_case=True),
    )
}


def get_convention(name: str, ignore_case: bool = False) -> Convention:
    if name not in CONVENTIONS:
        raise DiscourseError(f"convention is one of {', '.join(CONVENTIONS)}: got {name!r}")
    return replace(CONVENTIONS[name], ignore_case=True) if ignore_case else CONVENTIONS[name]


def without_subtype(label: str) -> str:
    return label.partition(":")[0]


def _is_punctuation(form: str) -> bool:
    return all(unicodedata.category(character).startswith("P") for character in form)
