"""A relation in token numbers, as the shared task scores it, and the ways in which two can be alike."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

CUTOFF = 0.7
ARGUMENT_MEASURES = {"arg1": ("arg1",), "arg2": ("arg2",), "arg1_arg2": ("arg1", "arg2")}
NO_SENSE = "(no sense)"

Tokens = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class TokenRelation:
    """`head` is the share of the connective that a system must find. `senses` is never empty."""

    document: str
    explicit: bool
    senses: tuple[str, ...]
    connective: Tokens
    head: Tokens
    arg1: Tokens
    arg2: Tokens

    @property
    def sense(self) -> str:
        return self.senses[0]


def same_arguments(
    gold: Sequence[TokenRelation], system: Sequence[TokenRelation], parts: Sequence[str]
) -> list[list[int]]:
    """For each gold relation, the system's that have its document and its token list in each of `parts`."""
    return _sharing_a_key(gold, system, lambda item: [tuple(getattr(item, part) for part in parts)])


def shared_tokens(
    gold: Sequence[TokenRelation], system: Sequence[TokenRelation], part: str
) -> list[list[int]]:
    """For each gold relation, the system's that share a token of `part` with it, or are empty as it is."""
    return _sharing_a_key(gold, system, lambda item: getattr(item, part) or [None])


def same_connective(gold: Sequence[TokenRelation], system: Sequence[TokenRelation]) -> list[list[int]]:
    """For each gold relation, the system's whose connective holds its head and nothing outside it."""
    return [
        [index for index in near if set(item.head) <= set(system[index].connective) <= set(item.connective)]
        for item, near in zip(gold, shared_tokens(gold, system, "connective"), strict=True)
    ]


def _sharing_a_key(
    gold: Sequence[TokenRelation],
    system: Sequence[TokenRelation],
    keys: Callable[[TokenRelation], Iterable[object]],
) -> list[list[int]]:
    holders = defaultdict(list)
    for index, item in enumerate(system):
        for key in keys(item):
            holders[item.document, key].append(index)
    return [sorted({index for key in keys(item) for index in holders[item.document, key]}) for item in gold]
