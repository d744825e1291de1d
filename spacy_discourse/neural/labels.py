"""What the model can say about a relation, besides its arguments."""

from typing import NamedTuple
from unicodedata import normalize

from ..core.records import Offsets, part_text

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
