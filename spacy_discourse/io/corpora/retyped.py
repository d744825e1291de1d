"""Finding words that someone typed in the text that they come from."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property

from ...core.errors import DiscourseError
from ...core.records import Offsets, part_text

_PLAIN = dict.fromkeys('‘’‚‛“”„‟«»"`´', "'") | dict.fromkeys("‐‑‒–—―−", "-")


@cache
def _fold_character(character: str) -> str:
    if character.isspace() or unicodedata.category(character) in ("Cc", "Cf"):
        return ""
    return _PLAIN.get(character) or unicodedata.normalize("NFKD", character).casefold()


def fold(text: str) -> str:
    """The same for any case, spacing, quotes and dashes, and for "…" and "...": typing changes them all."""
    return "".join(map(_fold_character, text))


def readings(cell: str) -> list[str]:
    """A cell as it stands, and without the apostrophe that keeps a spreadsheet from running it."""
    return [cell[1:], cell] if re.match(r"'[=+\-@]", cell) else [cell]


def says(cell: str, words: str) -> bool:
    """Whether the cell still holds these words. A code page makes "?" of the letters that it lacks."""
    if any(fold(reading) == fold(words) for reading in readings(cell)):
        return True
    shown = re.escape("".join(readings(cell)[0].split()))
    return "?" in cell and bool(
        re.fullmatch(re.sub(r"(\\\?)+", r"[?\\x80-\\U0010ffff]+", shown), "".join(words.split()))
    )


class Text:
    def __init__(self, text: str) -> None:
        self.text = text

    def holds(self, cell: str, offsets: Offsets) -> bool:
        return (
            bool(offsets) and offsets[-1][1] <= len(self.text) and says(cell, part_text(self.text, offsets))
        )

    def places(self, cell: str) -> list[Offsets]:
        """Everywhere that the cell's words stand. "…" marks a gap, unless the text has it too."""
        for typed in map(fold, readings(cell)):
            for pieces in ([typed], [piece for piece in re.split(r"\.{3}(?!\.)", typed) if piece]):
                if typed and pieces and (found := self._places(pieces)):
                    return found
        return []

    def _places(self, pieces: list[str]) -> list[Offsets]:
        tightest = {}
        for first in self._find(pieces[0], 0):
            chain = [first]
            for piece in pieces[1:]:
                if following := next(self._find(piece, chain[-1][1]), None):
                    chain.append(following)
            if len(chain) < len(pieces):
                break
            tightest[chain[-1]] = tuple(map(self._in_text, chain))
        return list(tightest.values())

    def _find(self, piece: str, start: int) -> Iterator[tuple[int, int]]:
        folded, _ = self._folded
        while (start := folded.find(piece, start)) >= 0:
            if not any(map(self._cuts_word, self._in_text((start, start + len(piece))))):
                yield start, start + len(piece)
            start += 1

    def _in_text(self, place: tuple[int, int]) -> tuple[int, int]:
        _, origins = self._folded
        return origins[place[0]], origins[place[1] - 1] + 1

    def _cuts_word(self, at: int) -> bool:
        """Scripts without case may have no spaces either, so any place in them will do."""
        around = self.text[max(at - 1, 0) : at + 1]
        return len(around) == 2 and all(
            c.lower().islower() or c.isdigit() or unicodedata.combining(c) for c in around
        )

    @cached_property
    def _folded(self) -> tuple[str, list[int]]:
        pieces = list(map(_fold_character, self.text))
        return "".join(pieces), [origin for origin, piece in enumerate(pieces) for _ in piece]


def nearest(places: list[Offsets], before: Offsets, others: Offsets) -> Offsets:
    """The place that overlaps the part's former one, else that closest to the relation's other parts."""

    def gap(place: Offsets, anchors: Offsets) -> int:
        return min((max(a - end, start - b) for start, end in place for a, b in anchors), default=0)

    def rank(place: Offsets) -> tuple[bool, bool, int]:
        return gap(place, before) >= 0, gap(place, others) < 0, gap(place, others or before)

    best, *rest = sorted(places, key=rank)
    if rest and rank(rest[0]) == rank(best):
        raise DiscourseError(f"stands {len(places)} times in the text: type more of it, or give its spans")
    return best
