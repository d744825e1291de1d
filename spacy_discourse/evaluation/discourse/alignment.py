"""One-to-one matching of gold relations with a system's."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush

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
    """The matching with the largest sum of `weights[row][column]`, which are positive.

    The Hungarian method on a sparse graph: each row joins by its cheapest augmenting path.
    """
    # A row stays unmatched by taking a column of its own, numbered below zero, at no cost.
    costs = [{c: -weight for c, weight in row.items()} | {~index: 0} for index, row in enumerate(weights)]
    links: Links = {}
    owners: dict[int, int] = {}
    prices: dict[int, int] = {}
    for row in range(len(costs)):
        column, reached_from = _cheapest_path(row, costs, owners, prices)
        while True:
            mover = reached_from[column]
            vacated = links.get(mover)
            links[mover], owners[column] = column, mover
            if vacated is None:
                break
            column = vacated
    return {row: column for row, column in links.items() if column >= 0}


def _cheapest_path(
    row: int, costs: list[dict[int, int]], owners: dict[int, int], prices: dict[int, int]
) -> tuple[int, dict[int, int]]:
    """Dijkstra's search for a free column. It raises `prices` to keep later steps from being negative."""
    queue: list[tuple[int, bool, int, int]] = []
    distances: dict[int, int] = {}
    reached_from: dict[int, int] = {}
    offset = 0
    while True:
        for column, cost in costs[row].items():
            if column not in distances:
                heappush(queue, (offset + cost + prices.get(column, 0), column in owners, column, row))
        distance, taken, column, source = heappop(queue)
        while column in distances:
            distance, taken, column, source = heappop(queue)
        distances[column], reached_from[column] = distance, source
        if not taken:
            break
        row = owners[column]
        offset = distance - costs[row][column] - prices.get(column, 0)
    for passed, nearer in distances.items():
        prices[passed] = prices.get(passed, 0) + distance - nearer
    return column, reached_from
