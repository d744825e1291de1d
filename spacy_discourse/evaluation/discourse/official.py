"""The measures as the CoNLL-2016 scorer counts them. Its flaws are kept on purpose, and marked."""

from collections.abc import Sequence
from statistics import fmean

from ...core.senses import CONLL16_SENSES, at_level
from .counts import Confusion, Counts
from .token_relations import (
    ARGUMENT_MEASURES,
    CUTOFF,
    Links,
    TokenRelation,
    Tokens,
    first_free,
    heaviest,
    same_arguments,
    same_connective,
    shared_tokens,
)

_CHINESE_SENSES = frozenset(
    {"Alternative", "Causation", "Conditional", "Conjunction", "Contrast"}
    | {"EntRel", "Expansion", "Progression", "Purpose", "Temporal"}
)
_WEIGHT_SCALE = 10**12


def inventory(gold: Sequence[TokenRelation], level: int) -> frozenset[str]:
    """The task's senses for the language that most gold senses belong to."""
    english = frozenset(at_level(sense, level) for sense in CONLL16_SENSES)
    chinese = sum(item.sense in _CHINESE_SENSES and item.sense not in english for item in gold)
    return _CHINESE_SENSES if 0 < chinese >= sum(item.sense in english for item in gold) else english


def count_connectives(gold: Sequence[TokenRelation], system: Sequence[TokenRelation]) -> Counts:
    return Counts(len(first_free(same_connective(gold, system))), len(gold), len(system))


def compare(
    gold: Sequence[TokenRelation], system: Sequence[TokenRelation], partial: bool, level: int
) -> tuple[dict[str, Counts], Confusion]:
    """The counts for each of ARGUMENT_MEASURES, and the senses."""
    return (_compare_partly if partial else _compare_exactly)(gold, system, inventory(gold, level))


def _compare_exactly(
    gold: Sequence[TokenRelation], system: Sequence[TokenRelation], valid: frozenset[str]
) -> tuple[dict[str, Counts], Confusion]:
    same = {name: same_arguments(gold, system, parts) for name, parts in ARGUMENT_MEASURES.items()}
    counts = {name: Counts(len(first_free(rows)), len(gold), len(system)) for name, rows in same.items()}
    # Flaw: a prediction outside these senses becomes "no relation", which is free, or even right.
    known = valid & {item.sense for item in gold}
    confusion = Confusion()
    for item, linked in zip(gold, same["arg1_arg2"], strict=True):
        if item.sense in valid:
            # Flaw: the last duplicate wins, the others cost nothing, and it may serve several gold relations.
            found = system[linked[-1]].sense if linked else None
            if found in item.senses:
                confusion.add(found, found)
            else:
                confusion.add(item.sense, found if found in known else None)
    for index in set(range(len(system))).difference(*same["arg1_arg2"]):
        confusion.add(None, system[index].sense if system[index].sense in known else None)
    return counts, confusion


def _compare_partly(
    gold: Sequence[TokenRelation], system: Sequence[TokenRelation], valid: frozenset[str]
) -> tuple[dict[str, Counts], Confusion]:
    links = {name: _align(gold, system, parts) for name, parts in ARGUMENT_MEASURES.items()}
    counts = {}
    for name, parts in ARGUMENT_MEASURES.items():
        # Flaw: a pair that is aligned on its mean, with one argument under the cutoff, leaves every count.
        lost = sum(min(_scores(gold[g], system[s], parts)) < CUTOFF for g, s in links[name].items())
        counts[name] = Counts(len(links[name]) - lost, len(gold) - lost, len(system) - lost)
    relations = links["arg1_arg2"]
    confusion = Confusion()
    for index, item in enumerate(gold):
        if item.sense in valid:  # Flaw: a second gold sense is never consulted.
            confusion.add(item.sense, system[relations[index]].sense if index in relations else None)
    for index in set(range(len(system))).difference(relations.values()):
        confusion.add(None, system[index].sense)
    return counts, confusion


def _align(gold: Sequence[TokenRelation], system: Sequence[TokenRelation], parts: Sequence[str]) -> Links:
    weights = []
    for item, near in zip(gold, shared_tokens(gold, system, parts[0]), strict=True):
        means = {index: fmean(_scores(item, system[index], parts)) for index in near}
        weights.append(
            {index: round(mean * _WEIGHT_SCALE) for index, mean in means.items() if mean >= CUTOFF}
        )
    return heaviest(weights)


def _scores(gold: TokenRelation, system: TokenRelation, parts: Sequence[str]) -> list[float]:
    return [_token_f1(getattr(gold, part), getattr(system, part)) for part in parts]


def _token_f1(gold: Tokens, system: Tokens) -> float:
    """By way of precision and recall, because its rounding decides a pair that lies on the cutoff."""
    # Flaw: this test for overlap fails two arguments that are the same single token.
    if not (gold and system and (gold[0] <= system[0] < gold[-1] or system[0] <= gold[0] < system[-1])):
        return 0.0
    return Counts(len(set(gold) & set(system)), len(set(gold)), len(set(system))).f1
