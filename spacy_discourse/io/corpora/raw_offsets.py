"""How a standoff file counted the characters of its raw text, which it never says."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ...core.records import Offsets

_CLOSING = ",.;:!?)，。、；：！？）”"
# How many ragged edges fewer an unusual way of counting must give, to be more than luck.
_DOUBT = 2


@dataclass(frozen=True)
class Counting:
    """A text, and the places at which its offsets count a character that it lacks."""

    text: str
    extra: Sequence[int] = ()
    doubt: int = 0

    def placed(self, offsets: Offsets) -> Offsets:
        spans = ((a - bisect_left(self.extra, a), b - bisect_left(self.extra, b)) for a, b in offsets)
        return tuple((start, end) for start, end in spans if start < end)

    def ragged_edges(self, offsets: Offsets) -> int:
        """Annotators' spans start and end at the edges of words, in any script."""
        text = self.text
        return sum(
            2
            if end > len(text)
            else (opens_badly(text, start) or cuts_word(text, start))
            + (text[end - 1].isspace() or cuts_word(text, end))
            for start, end in self.placed(offsets)
        )


def countings(saved: str, is_marked: bool) -> Iterator[Counting]:
    """The likeliest first. The PDTB Annotator counts as Java does: a byte order mark, and an emoji twice.

    Git and editors add and remove marks and carriage returns after the annotation was made.
    """
    mark = [(r"\A", 0), ("", 0)] if is_marked else [("", 0), (r"\A", _DOUBT)]
    returns = [("", 0)] if "\r" in saved else [("", 0), ("\n", _DOUBT)]
    wide = [("", 0), ("[\U00010000-\U0010ffff]", 1)]
    for text, *choices in product(earlier_forms(saved), mark, returns, wide):
        found = sorted(at.start() for pattern, _ in choices if pattern for at in re.finditer(pattern, text))
        yield Counting(text, [at + n for n, at in enumerate(found)], sum(doubt for _, doubt in choices))


def earlier_forms(saved: str) -> list[str]:
    """The text as it is, and before it gained padding or carriage returns, or had its accents decomposed."""
    texts = [form for text in (saved, _unpadded(saved)) for form in (text, text.replace("\r\n", "\n"))]
    return list(dict.fromkeys([*texts, *(unicodedata.normalize("NFC", text) for text in texts)]))


def _unpadded(text: str) -> str:
    """Without the spaces that end every line. Those that only some lines have may be the author's."""
    lines = [line.rstrip("\r") for line in text.split("\n")[:-1] if line.strip()]
    width = min((len(line) - len(line.rstrip(" \t")) for line in lines), default=0)
    return re.sub(rf"(?m)[ \t]{{1,{width}}}(?=\r?$)", "", text) if width else text


def cuts_word(text: str, edge: int) -> bool:
    return 0 < edge < len(text) and text[edge - 1].lower().islower() and text[edge].islower()


def opens_badly(text: str, start: int) -> bool:
    return text[start].isspace() or text[start] in _CLOSING
