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
    least_sure_connective: float = 0.45  # One that the weights' lexicon says is always a connective.
    least_unlisted_connective: float = 0.45  # One that their lexicon lacks.
    least_unmarked_score: float = 0.0  # The calibrated score of a relation without a connective.
    count_weight: float = 1.0  # How far a connective's senses in training pull at the network's.
    repeats_arguments: bool = True  # May a relation without a connective have another's arguments?
    answers_statements: bool = True  # May a Hypophora's Arg1 end without a question mark?


VERSION_1 = Decoding()
# What new weights get. Chosen on GUM's dev split.
LATEST = Decoding(
    window_margin=8,
    least_connective=0.65,
    least_sure_connective=0.02,
    least_unlisted_connective=0.9,
    least_unmarked_score=0.15,
    count_weight=0.4,
    repeats_arguments=False,
    answers_statements=False,
)
