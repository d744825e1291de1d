"""Between token numbers, which many formats use, and character offsets, which we do."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter

from ...core.errors import DiscourseError
from ...core.records import Offsets
from .lines import whole_number

Tokens = Sequence[tuple[int, int]]


def runs(indices: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each unbroken run: 4, 1, 2 gives (1, 2), (4, 4)."""
    found: list[tuple[int, int]] = []
    for index in sorted(set(indices)):
        first = found.pop()[0] if found and found[-1][1] == index - 1 else index
        found.append((first, index))
    return found


def offsets_of(indices: Iterable[int], tokens: Tokens) -> Offsets:
    return tuple((tokens[first][0], tokens[last][1]) for first, last in runs(indices))


def parse_ranges(ranges: str, token_count: int) -> list[int]:
    """The indices in a list like "1-3,7", which counts tokens from 1. "_" is the empty list."""
    indices: list[int] = []
    for part in [] if ranges.strip() in ("_", "") else ranges.split(","):
        start, dash, end = part.strip().partition("-")
        first = whole_number(start, "a token number")
        last = whole_number(end, "a token number") if dash else first
        if not 1 <= first <= last <= token_count:
            raise DiscourseError(f"tokens {part} are not a range within the document's {token_count} tokens")
        indices += range(first - 1, last)
    return indices


def format_ranges(indices: Iterable[int]) -> str:
    ranges = (f"{first + 1}" if first == last else f"{first + 1}-{last + 1}" for first, last in runs(indices))
    return ",".join(ranges) or "_"


def covered(start: int, end: int, tokens: Tokens) -> range:
    """The tokens that these characters touch."""
    return range(bisect_right(tokens, start, key=itemgetter(1)), bisect_left(tokens, end, key=itemgetter(0)))


def indices_of(offsets: Offsets, tokens: Tokens) -> list[int]:
    return sorted({index for start, end in offsets for index in covered(start, end, tokens)})
