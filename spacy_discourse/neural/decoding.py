"""The network's labels, and how its output becomes relations. Weights are valid only with their own."""

from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from ..core.records import Offsets, part_text


@dataclass(frozen=True)
class Decoding:
    """Weights store every field. The defaults, for a user's own weights, were chosen on GUM's dev split."""

    window_margin: int = 8  # The subwords that a window reads on each side of those that it answers for.
    # On the network's probabilities.
    unit_threshold: float = 0.3
    connective_threshold: float = 0.65
    anchor_threshold: float = 0.3
    sure_connective_threshold: float = 0.02  # One that the weights' lexicon says is always a connective.
    unlisted_connective_threshold: float = 0.9  # One that their lexicon lacks.
    # On the calibrated score of a relation without a signal, and of one with.
    implicit_threshold: float = 0.15
    signalled_threshold: float = 0.0
    count_weight: float = 0.4  # How far a connective's senses in training pull at the network's.
    repeats_arguments: bool = False  # May a relation without a connective have another's arguments?
    answers_statements: bool = False  # May a Hypophora's Arg1 end without a question mark?
    fuses_layer_norm: bool = False  # Fusing is slower, and rounds differently.
    exact_weight: float | None = None  # That of `safest_roles`, or None for the likeliest arguments.
    rules: int = 0  # The version of `lang.rules`, or 0 to keep to the conventions of the corpus alone.


# A connective's last word starts fewer than this many subwords after its first.
CONNECTIVE_REACH = 40


class Label(NamedTuple):
    type: str
    sense: str
    has_connective: bool


# For each connective's key, the indices of the labels that it had in training, and how often it had each.
LabelCounts = dict[str, tuple[list[int], list[int]]]


def connective_key(text: str, connective: Offsets) -> str:
    return phrase_key(part_text(text, connective))


def phrase_key(phrase: str) -> str:
    """The same for any case, spacing and form of accents."""
    return "".join(filter(str.isalnum, normalize("NFC", phrase).lower()))
