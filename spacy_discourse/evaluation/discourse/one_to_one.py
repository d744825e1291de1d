"""The shared task's measures, with every relation counted exactly once."""

from collections.abc import Sequence

from ...core.senses import CONLL16_SENSES
from .counts import Confusion, Counts
from .token_relations import (
    ARGUMENT_MEASURES,
    CUTOFF,
    TokenRelation,
    Tokens,
    heaviest,
    same_arguments,
    same_connective,
    shared_tokens,
)


def count_connectives(gold: Sequence[TokenRelation], system: Sequence[TokenRelation]) -> Counts:
    return _count(same_connective(gold, system), system)


def compare(
    gold: Sequence[TokenRelation], system: Sequence[TokenRelation], partial: bool
) -> tuple[dict[str, Counts], Confusion]:
    """The counts for each of ARGUMENT_MEASURES, and the senses."""
    alike = _similar_arguments if partial else same_arguments
    candidates = {name: alike(gold, system, parts) for name, parts in ARGUMENT_MEASURES.items()}
    counts = {name: _count(rows, system) for name, rows in candidates.items()}
    return counts, _confusion(gold, system, candidates["arg1_arg2"])


def _count(candidates: list[list[int]], system: Sequence[TokenRelation]) -> Counts:
    links = heaviest([dict.fromkeys(row, 1) for row in candidates])
    return Counts(len(links), len(candidates), len(system))


def _similar_arguments(
    gold: Sequence[TokenRelation], system: Sequence[TokenRelation], parts: Sequence[str]
) -> list[list[int]]:
    return [
        [i for i in near if all(_token_f1(getattr(item, p), getattr(system[i], p)) >= CUTOFF for p in parts)]
        for item, near in zip(gold, shared_tokens(gold, system, parts[0]), strict=True)
    ]


def _token_f1(gold: Tokens, system: Tokens) -> float:
    one, other = set(gold), set(system)
    return 1.0 if one == other else 2 * len(one & other) / (len(one) + len(other))


def _confusion(
    gold: Sequence[TokenRelation], system: Sequence[TokenRelation], candidates: list[list[int]]
) -> Confusion:
    outweighs_all_wrong = len(gold) + 1
    links = heaviest(
        [
            {index: outweighs_all_wrong if _accepts(item, system[index].sense) else 1 for index in row}
            for item, row in zip(gold, candidates, strict=True)
        ]
    )
    confusion = Confusion()
    for index, item in enumerate(gold):
        found = system[links[index]].sense if index in links else None
        confusion.add(found if found is not None and _accepts(item, found) else item.sense, found)
    for index in set(range(len(system))).difference(links.values()):
        confusion.add(None, system[index].sense)
    return confusion


def _accepts(item: TokenRelation, sense: str) -> bool:
    return any(sense == given or _refines(sense, given) for given in item.senses)


def _refines(sense: str, given: str) -> bool:
    """Annotators may stop at "Comparison". The task's Alternative and Chosen alternative are two classes."""
    return sense.startswith(f"{given}.") and not (sense in CONLL16_SENSES and given in CONLL16_SENSES)
