"""Working through streams in order, with little of them in memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

Key = TypeVar("Key")
Item = TypeVar("Item")
Result = TypeVar("Result")


def take(items: Iterator[Item], most_items: int, most_size: int, size: Callable[[Item], int]) -> list[Item]:
    """The next items, until either limit is reached."""
    taken = []
    for item in islice(items, most_items):
        taken.append(item)
        most_size -= size(item)
        if most_size <= 0:
            break
    return taken


def map_groups(
    groups: Iterable[tuple[Key, Sequence[Item]]], process: Callable[[Iterator[Item]], Iterator[Result]]
) -> Iterator[tuple[Key, list[Result]]]:
    """Each group's results, from one run of `process` over the items of all groups.

    `process` gives one result for each item, in order, and may read ahead. No group is empty.
    """
    waiting: deque[tuple[Key, int]] = deque()

    def items() -> Iterator[Item]:
        for key, group in groups:
            waiting.append((key, len(group)))
            yield from group

    results = process(items())
    for first in results:
        key, count = waiting.popleft()
        yield key, [first, *islice(results, count - 1)]
