"""Which predictions are right, and which gold relation each one is an attempt at."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

from ..records import Record
from ..scoring.summary import FULL, normalize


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

    A right prediction is paired with the relation it matches. A wrong one is paired with a missed
    relation whose connective, or failing that whose Arg2, starts at the same word.
    """
    gold, predicted = normalize(text, gold), normalize(text, predicted)
    of_gold, of_predicted = [Verdict()] * len(gold), [Verdict()] * len(predicted)
    for index, match in enumerate(FULL.match(gold, predicted)):
        if match is not None:
            of_gold[match] = of_predicted[index] = Verdict(True, pair=match)
    for part in ("connective", "arg2"):
        missed: dict[int, deque[int]] = defaultdict(deque)
        for index, start in _unpaired_starts(gold, of_gold, part):
            missed[start].append(index)
        for index, start in _unpaired_starts(predicted, of_predicted, part):
            if missed[start]:
                match = missed[start].popleft()
                of_gold[match] = of_predicted[index] = Verdict(
                    False, match, _faults(gold[match], predicted[index])
                )
    return of_gold, of_predicted


def _faults(gold: Record, predicted: Record) -> tuple[str, ...]:
    agrees = {
        "sense": predicted.sense in gold.senses,
        "Arg1": predicted.arg1 == gold.arg1,
        "Arg2": predicted.arg2 == gold.arg2,
    }
    return tuple(name for name, same in agrees.items() if not same)


def _unpaired_starts(
    records: Sequence[Record], verdicts: Sequence[Verdict], part: str
) -> list[tuple[int, int]]:
    return [
        (index, offsets[0][0])
        for index, record in enumerate(records)
        if verdicts[index].pair is None and (offsets := getattr(record, part))
    ]
