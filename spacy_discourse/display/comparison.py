"""Which predictions are right, and which gold relation each one is an attempt at."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from ..core.records import Record, shared_characters
from ..core.senses import argument_roles, at_level
from ..evaluation.discourse.texts import Ruler


@dataclass(frozen=True)
class Verdict:
    right: bool = False
    # A gold relation and its prediction share this number.
    pair: int | None = None
    # What the two differ in.
    faults: tuple[str, ...] = ()


def compare(
    text: str, gold: Sequence[Record], predicted: Sequence[Record]
) -> tuple[list[Verdict], list[Verdict]]:
    """The verdicts on gold and on the predictions.

    A prediction is right if it has a gold relation's arguments, level-2 sense and direction. It is paired
    with that one, and a wrong one with the closest missed relation that has something in common with it.
    """
    ruler = Ruler(text)
    gold, predicted = ([record.mapped(ruler.ranges) for record in side] for side in (gold, predicted))
    of_gold, of_predicted = [Verdict()] * len(gold), [Verdict()] * len(predicted)
    pairs = [
        (match, index, _faults(gold[match], predicted[index]))
        for match, index in _near_pairs(gold, predicted)
    ]
    for match, index, faults in sorted(pairs, key=lambda pair: bool(pair[2])):
        if of_gold[match].pair is None and of_predicted[index].pair is None:
            of_gold[match] = of_predicted[index] = Verdict(not faults, match, faults)
    return of_gold, of_predicted


def _near_pairs(gold: Sequence[Record], predicted: Sequence[Record]) -> list[tuple[int, int]]:
    """Indices of a gold relation and a prediction that share a landmark, the closest first."""
    holders = defaultdict(list)
    for index, record in enumerate(gold):
        for landmark in _landmarks(record):
            holders[landmark].append(index)
    pairs = {
        (match, index)
        for index, record in enumerate(predicted)
        for landmark in _landmarks(record)
        for match in holders[landmark]
    }
    return sorted(sorted(pairs), key=lambda pair: _closeness(gold[pair[0]], predicted[pair[1]]), reverse=True)


def _landmarks(record: Record) -> Iterator[Hashable]:
    """One relation's Arg2 is often the next one's Arg1, so arguments cross over only when both do."""
    if record.connective:
        yield "connective starts", record.connective[0][0]
    if record.arg1:
        yield "Arg1", record.arg1
    if record.arg2:
        yield "Arg2 starts", record.arg2[0][0]
    yield frozenset([record.arg1, record.arg2])


def _closeness(gold: Record, predicted: Record) -> tuple[bool, int, int, bool]:
    return (
        shared_characters(gold.connective, predicted.connective) > 0,
        len({gold.arg1, gold.arg2} & {predicted.arg1, predicted.arg2}),
        shared_characters(gold.arg1, predicted.arg1) + shared_characters(gold.arg2, predicted.arg2),
        predicted.sense in gold.senses,
    )


def _faults(gold: Record, predicted: Record) -> tuple[str, ...]:
    """The roles give the direction, so swapped arguments under the mirrored sense say the same thing."""
    sense = predicted.sense or predicted.type
    roles = argument_roles(sense)
    gold_roles = [
        argument_roles(own)
        for own in gold.senses or (gold.type,)
        if at_level(own, 2).lower() == at_level(sense, 2).lower()
    ]
    is_same = any(own == roles or None in (own, roles) for own in gold_roles)
    is_mirrored = roles is not None and roles[::-1] in gold_roles
    if (predicted.arg1, predicted.arg2) == (gold.arg2, gold.arg1) != (gold.arg1, gold.arg2):
        if is_mirrored:
            return ()
        if roles is not None and roles in gold_roles:
            return ("direction",)
    agrees = {
        "direction" if is_mirrored else "sense": is_same,
        "Arg1": predicted.arg1 == gold.arg1,
        "Arg2": predicted.arg2 == gold.arg2,
    }
    return tuple(name for name, same in agrees.items() if not same)
