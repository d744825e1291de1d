"""Paragraphs, and a clean form of a text that maps back to the text as given."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from .errors import DiscourseError
from .records import Offsets

PARAGRAPH_MODES = ("auto", "blank-lines", "lines")
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
STRAIGHT_QUOTES = str.maketrans("‘’‚‛“”„‟", "''''\"\"\"\"")

_LINE_BREAK = re.compile("\r\n|[\n\r\v\x85\u2028]")
_GAP_WITH_BREAK = re.compile(f"[\n\r\v\f\x85\u2028\u2029][\\s{INVISIBLE}]*")
_UNCLEAN_GAP = re.compile(f"[\\s{INVISIBLE}]{{2,}}|[^\\S ]|[{INVISIBLE}]|\\A | \\Z")
_SENTENCE_END = re.compile(r"""[.!?:…。！？]["'”’)\]]*\Z""")
_LIST_MARKER = re.compile(r"(?:[-*+•◦▪]|\d{1,2}[.)])\s")
_HEADING = re.compile(r"#{1,6}\s")
_DROP_INVISIBLE = dict.fromkeys(map(ord, INVISIBLE))
_WIDEST_WRAP = 132


def check_paragraph_mode(mode: str) -> None:
    if mode not in PARAGRAPH_MODES:
        raise DiscourseError(f"paragraphs is one of {', '.join(PARAGRAPH_MODES)}: got {mode!r}")


def paragraph_breaks(text: str, mode: str = "auto") -> list[int]:
    """The first character of every paragraph but the first.

    A blank line always ends a paragraph. With "lines" every line break does. "auto" takes "lines"
    for a text that has no blank line and is not hard-wrapped. In any other text it also ends one
    before each item of a list, and after a Markdown heading.
    """
    check_paragraph_mode(mode)
    gaps = [gap for gap in _GAP_WITH_BREAK.finditer(text) if gap.end() < len(text)]
    if gaps and not text[: gaps[0].start()].translate(_DROP_INVISIBLE).strip():
        del gaps[0]
    blank = [gap for gap in gaps if len(_LINE_BREAK.findall(gap[0])) != 1]
    if mode == "lines" or (mode == "auto" and gaps and not blank and not _is_hard_wrapped(text)):
        return [gap.end() for gap in gaps]
    breaks = [gap.end() for gap in blank]
    if mode == "auto" and len(blank) < len(gaps):
        return sorted({*breaks, *_layout_breaks(text, [0, *(gap.end() for gap in gaps)], breaks)})
    return breaks


def _layout_breaks(text: str, lines: list[int], paragraphs: list[int]) -> list[int]:
    """One marker in a paragraph is no list: wrapping can put a dash or a number at the start of a line."""
    items = [(bisect_right(paragraphs, line), line) for line in lines if _LIST_MARKER.match(text, line)]
    counts = Counter(paragraph for paragraph, _ in items)
    after_headings = [following for line, following in pairwise(lines) if _HEADING.match(text, line)]
    return after_headings + [line for paragraph, line in items if line and counts[paragraph] > 1]


def _is_hard_wrapped(text: str) -> bool:
    """Wrapped lines fill one width, and mostly end in the middle of a sentence."""
    lines = [
        line
        for line in (" ".join(raw.translate(_DROP_INVISIBLE).split()) for raw in text.splitlines())
        if line
    ]
    breaks = [(line, following) for line, following in pairwise(lines) if not _SENTENCE_END.search(line)]
    if 2 * len(breaks) < len(lines) - 1 or not breaks:
        return False
    if 2 * sum(following[0].islower() for _, following in breaks) > len(breaks) and not lines[0][0].islower():
        return True
    width = max(map(len, lines))
    filled = median(len(line) + 1 + len(following.split()[0]) for line, following in breaks)
    return width <= _WIDEST_WRAP and filled >= 0.9 * width


@dataclass(frozen=True)
class CleanText:
    """A text with single spaces, a blank line between paragraphs, straight quotes and nothing invisible."""

    text: str
    # From `starts[i]` in the clean text on, the original is `shifts[i]` characters ahead.
    starts: list[int]
    shifts: list[int]

    def to_original(self, offsets: Offsets) -> Offsets:
        return tuple((self._original(start), self._original(end - 1) + 1) for start, end in offsets)

    def _original(self, index: int) -> int:
        return index + self.shifts[bisect_right(self.starts, index) - 1]


def clean(text: str, paragraphs: str = "auto") -> CleanText:
    breaks = set(paragraph_breaks(text, paragraphs))
    pieces, starts, shifts = [], [0], [0]
    read = written = 0
    for gap in _UNCLEAN_GAP.finditer(text):
        if gap.start() == 0 or gap.end() == len(text) or not gap[0].strip(INVISIBLE):
            spacing = ""
        else:
            spacing = "\n\n" if gap.end() in breaks else " "
        pieces += [text[read : gap.start()], spacing]
        written += gap.start() - read + len(spacing)
        read = gap.end()
        if read - written != shifts[-1]:
            starts.append(written)
            shifts.append(read - written)
    pieces.append(text[read:])
    return CleanText("".join(pieces).translate(STRAIGHT_QUOTES), starts, shifts)
