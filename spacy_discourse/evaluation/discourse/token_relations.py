"""A relation in token numbers, as the shared task scores it, and the ways in which two can be alike."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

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


# From the index of a gold relation to the index of the system's.
Links = dict[int, int]


def first_free(candidates: Iterable[Iterable[int]]) -> Links:
    """Give each row in turn the first of its columns that no earlier row has taken."""
    owners: dict[int, int] = {}
    for row, columns in enumerate(candidates):
        column = next((column for column in columns if column not in owners), None)
        if column is not None:
            owners[column] = row
    return {row: column for column, row in owners.items()}


def heaviest(weights: Sequence[Mapping[int, int]]) -> Links:
    """The matching with the largest sum of `weights[row][column]`, which are positive."""
    cells = [(row, column, weight) for row, own in enumerate(weights) for column, weight in own.items()]
    if not cells:
        return {}
    rows, columns, values = np.array(cells).T
    # scipy solves a dense table, so each group of rows that compete gets its own.
    nodes = len(weights) + columns.max() + 1
    _, groups = connected_components(
        coo_array((values, (rows, len(weights) + columns)), shape=(nodes, nodes))
    )
    order = np.argsort(groups[rows], kind="stable")
    links: Links = {}
    for group in np.split(order, np.flatnonzero(np.diff(groups[rows[order]])) + 1):
        (own_rows, at_row), (own_columns, at_column) = (
            np.unique(side[group], return_inverse=True) for side in (rows, columns)
        )
        table = np.zeros((len(own_rows), len(own_columns)))
        table[at_row, at_column] = values[group]
        for row, column in zip(*linear_sum_assignment(table, maximize=True), strict=True):
            if table[row, column]:
                links[int(own_rows[row])] = int(own_columns[column])
    return links
