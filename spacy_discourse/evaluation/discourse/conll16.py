"""The CoNLL-2016 shared task's scores: connectives, arguments and whole relations."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...core.document import Document
from ...core.errors import DiscourseError
from ...core.relation_types import NON_PDTB_TYPES
from ...core.senses import at_level, to_conll16
from . import official as official_rules
from . import one_to_one
from .numbering import number_pair
from .report import GROUPS, DiscourseScores
from .texts import name_some, pair_documents
from .token_relations import CUTOFF, TokenRelation

LEVELS = (1, 2, 3)


def score_documents(
    gold: Sequence[Document],
    system: Sequence[Document],
    *,
    level: int = 3,
    official: bool = False,
    partial: bool = False,
) -> DiscourseScores:
    """Score a system's documents against gold ones of the same texts, however each side is tokenized.

    level: how many levels of a sense are compared.
    official: count as the 2016 scorer does, with its flaws, its senses and punctuation.
    partial: accept arguments with a token F1 of 0.7.
    Returns the task's figures, which leave Phrasal and Attribution out. They print as a table.

    >>> from spacy_discourse import read_corpus
    >>> gold = read_corpus("examples/corpus/dev.jsonl")
    >>> score_documents(gold, gold, level=2).to_json()["all"]["parser"]
    [1.0, 1.0, 1.0]
    """
    pairs = [number_pair(*pair, punctuation=official) for pair in pair_documents(gold, system)]
    gold_relations, system_relations = ([item for pair in pairs for item in pair[side]] for side in (0, 1))
    if official:
        gold_relations, system_relations = in_task_senses(gold_relations), in_task_senses(system_relations)
    scores = score_token_relations(
        gold_relations, system_relations, level=level, official=official, partial=partial
    )
    method = scores.method if official else f"{scores.method}, punctuation ignored"
    left_out = [sum(r.type in NON_PDTB_TYPES for d in side for r in d.relations) for side in (gold, system)]
    if any(left_out):
        method += "; without {} gold and {} predicted {} relations".format(
            *left_out, " or ".join(NON_PDTB_TYPES)
        )
    return replace(scores, method=method)


def score_token_relations(
    gold: Sequence[TokenRelation],
    system: Sequence[TokenRelation],
    *,
    level: int = 3,
    official: bool = False,
    partial: bool = False,
) -> DiscourseScores:
    """As `score_documents`, for relations that are given in token numbers."""
    if level not in LEVELS:
        raise DiscourseError(f"the level of senses is 1, 2 or 3: got {level!r}")
    gold, system = (_with_senses(side, lambda sense: at_level(sense, level)) for side in (gold, system))
    if not gold:
        warnings.warn("the gold data has no relations, so the figures say nothing", stacklevel=2)
    if official:
        _warn_of_skipped(gold, level)
    counts, confusions = {}, {}
    for group in GROUPS:
        sides = _of_group(gold, group), _of_group(system, group)
        arguments, confusions[group] = (
            official_rules.compare(*sides, partial, level)
            if official
            else one_to_one.compare(*sides, partial)
        )
        if partial:
            first = {"concatenated": arguments["arg1"] + arguments["arg2"]}
        else:
            rules = official_rules if official else one_to_one
            first = {"connective": rules.count_connectives(*(_of_group(side, "explicit") for side in sides))}
        counts[group] = {**first, **arguments, "parser": confusions[group].total()}
    match = f"Partial match (token F1 of {CUTOFF})" if partial else "Exact match"
    counting = "as the CoNLL-2016 scorer counts" if official else "one to one"
    return DiscourseScores(counts, confusions, f"{match}, {counting}, senses at level {level}")


def in_task_senses(items: Sequence[TokenRelation]) -> list[TokenRelation]:
    """With the CoNLL-16 sense for each PDTB sense that has one."""
    return _with_senses(items, lambda sense: to_conll16(sense) or sense)


def _with_senses(items: Sequence[TokenRelation], convert: Callable[[str], str]) -> list[TokenRelation]:
    return [replace(item, senses=tuple(map(convert, item.senses))) for item in items]


def _of_group(items: Sequence[TokenRelation], group: str) -> list[TokenRelation]:
    return [item for item in items if group == "all" or item.explicit == (group == "explicit")]


def _warn_of_skipped(gold: Sequence[TokenRelation], level: int) -> None:
    valid = official_rules.inventory(gold, level)
    if skipped := [item.sense for item in gold if item.sense not in valid]:
        warnings.warn(
            f"the official scorer leaves {len(skipped)} of {len(gold)} gold relations out of its sense "
            f"figures, because the task lacks their sense: {name_some(sorted(set(skipped)))}",
            stacklevel=3,
        )
