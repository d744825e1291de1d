"""Pairing gold and system documents, and positions that the two copies of a text share."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, starmap, takewhile
from operator import eq

from ...core.document import Document
from ...core.errors import DiscourseError
from ...core.records import Offsets, merged
from ...core.text import INVISIBLE, STRAIGHT_QUOTES


def is_visible(character: str) -> bool:
    return not character.isspace() and character not in INVISIBLE


class Ruler:
    """Numbers the characters of a text that count, so that spacing shifts no position."""

    def __init__(self, text: str, counts: Callable[[str], bool] = str.isalnum) -> None:
        self._before = list(accumulate(map(counts, text), initial=0))

    def __getitem__(self, offset: int) -> int:
        return self._before[min(max(offset, 0), len(self._before) - 1)]

    def ranges(self, offsets: Offsets) -> Offsets:
        """The numbers that a part covers, as ranges in order that do not touch: equal cover, equal ranges."""
        return merged((self[start], self[end]) for start, end in offsets)


def pair_documents(gold: Sequence[Document], system: Sequence[Document]) -> list[tuple[Document, Document]]:
    """Each gold document with the system's of the same id. One document a side is a pair whatever its id.

    Both sides must have the same documents, with the same text apart from spacing and the shape of quotes.
    """
    if len(gold) == len(system) == 1:
        pairs = [(gold[0], system[0])]
    else:
        _check_ids([document.id for document in gold], [document.id for document in system])
        by_id = {document.id: document for document in system}
        pairs = [(document, by_id[document.id]) for document in gold]
    for pair in pairs:
        _check_text(*pair)
    return pairs


def name_some(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:3])) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def _check_ids(gold: list[str], system: list[str]) -> None:
    sides = {"the gold data": Counter(gold), "the system output": Counter(system)}
    for side, ids in sides.items():
        if repeated := [name for name, count in ids.items() if count > 1]:
            raise DiscourseError(f"{side} has several documents with the id {name_some(repeated)}")
    lacks = [
        f"{side} lacks {name_some(missing)}"
        for side, ids in sides.items()
        if (missing := [name for name in gold + system if name not in ids])
    ]
    if lacks:
        raise DiscourseError(f"the documents differ: {', and '.join(lacks)}")


def _check_text(gold: Document, system: Document) -> None:
    if gold.text == system.text:
        return
    visible = ["".join(filter(is_visible, side.text)).translate(STRAIGHT_QUOTES) for side in (gold, system)]
    if visible[0] != visible[1]:
        shared = sum(takewhile(bool, starmap(eq, zip(*visible, strict=False))))
        raise DiscourseError(
            f"document {gold.id!r} has different texts: the gold data {_excerpt(gold.text, shared)}, "
            f"and the system output {_excerpt(system.text, shared)}"
        )


def _excerpt(text: str, visible_before: int) -> str:
    offsets = [offset for offset, character in enumerate(text) if is_visible(character)]
    if visible_before == len(offsets):
        return "ends there"
    start = offsets[visible_before]
    line = text.count("\n", 0, start) + 1
    return f"has {text[start : start + 20]!r} in line {line} of its text (character {start})"
