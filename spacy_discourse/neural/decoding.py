"""How the network's output becomes relations. Weights are only valid with their own decoding."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Decoding:
    """The defaults are version 1's, whose manifest has none: never change one."""

    window_margin: int = 12  # The subwords that a window reads on each side of those that it answers for.
    # The least probabilities that count.
    least_unit: float = 0.3
    least_connective: float = 0.45
    least_anchor: float = 0.3


VERSION_1 = Decoding()
