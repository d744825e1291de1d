"""What the model can say about a relation, besides its arguments."""

from typing import NamedTuple

# A connective's last word starts fewer than this many subwords after its first.
CONNECTIVE_REACH = 40


class Label(NamedTuple):
    type: str
    sense: str
    has_connective: bool
