"""What the pipeline gets to see of a text. Each form has the text's length, so offsets stay as they are."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from ..core.document import Document
from ..core.records import Offsets

# `text.clean` drops the first, and ends a paragraph at the second.
HIDDEN = "\u200b"
BLOCK_GAP = "\u2029"

_RUN_END = 8
_LONG_RUN = re.compile(r"(?:[^\w\s]|_){24,}|(\S{2,4}?)\1{23,}")
# Minified JSON and the like, but not the scripts that are written without spaces.
_LONG_WORD = re.compile(f"[^\\s{HIDDEN}\u0e00-\u19ff\u2e80-\uffff]{{500,}}")
_BLOCK_GAPS = re.compile(f"{BLOCK_GAP}+")


@dataclass
class MarkedUp(Document):
    """A document of which only some is prose."""

    # The text, with HIDDEN for the markup in a paragraph and BLOCK_GAP for all between paragraphs.
    prose: str = ""

    def left_out(self) -> list[tuple[int, int]]:
        """The blocks that are no prose, with the space around them."""
        gaps = _BLOCK_GAPS.finditer(self.prose)
        return [gap.span() for gap in gaps if any(map(str.isalnum, self.text[gap.start() : gap.end()]))]


def as_one_word(code: str) -> str:
    """Code in a sentence stands for a name, and its `if` is no connective."""
    return "X" if len(code) == 1 else f"X{HIDDEN * (len(code) - 2)}x"


def without_long_runs(text: str) -> str:
    """Only the ends of a run of symbols or an endless word, on which spaCy's tokenizer is quadratic."""
    return _LONG_WORD.sub(_only_ends, _LONG_RUN.sub(_only_ends, text))


def _only_ends(run: re.Match[str]) -> str:
    return run[0][:_RUN_END] + HIDDEN * (len(run[0]) - 2 * _RUN_END) + run[0][-_RUN_END:]


def around(gaps: list[tuple[int, int]], offsets: Offsets) -> Offsets:
    """The spans, cut where they hold one of the sorted gaps."""
    spans = []
    for start, end in offsets:
        for gap_start, gap_end in gaps[bisect_left(gaps, (start,)) : bisect_left(gaps, (end,))]:
            spans.append((start, gap_start))
            start = gap_end
        spans.append((start, end))
    return tuple(spans)
