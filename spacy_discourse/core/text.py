"""Paragraphs, and a clean form of a text that maps back to the text as given."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from .errors import DiscourseError
from .records import Offsets

PARAGRAPH_MODES = ("auto", "blank-lines", "lines")
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
HIDDEN = "\u200b"  # It stands in for a character that the pipeline should not see.
STRAIGHT_QUOTES = str.maketrans("‘’‚‛“”„‟", "''''\"\"\"\"")

_LINE_BREAK = re.compile("\r\n|[\n\r\v\x85\u2028]")
_GAP_WITH_BREAK = re.compile(f"[\n\r\v\f\x85\u2028\u2029][\\s{INVISIBLE}]*")
_UNCLEAN_GAP = re.compile(f"[\\s{INVISIBLE}]{{2,}}|[^\\S ]|[{INVISIBLE}]|\\A | \\Z")
_SENTENCE_END = re.compile(r"""[.!?:…。！？]["'”’)\]]*\Z""")
# Tokenized corpora have spaces before their punctuation. A short word before a stop may be an abbreviation.
_LINE_STOP = re.compile(r"""[.!?:;,…。！？][\s"'”’“»«)\]]*\Z""")
_INNER_STOP = re.compile(r"""(?:\w{3} ?\.|[!?])["'”’»)\]]* ["'“‘„«(]?(\w)|[。！？](\w)""")
_ABBREVIATIONS = ("[A-Za-z]", "Dr|Mr|Ms|No|St|cf|vs|pp|al", "Mrs|Fig|Art|Sec|Gen|Gov|Sen|Rep", "Prof|Capt")
_SENTENCE_STOP = re.compile(
    "(?:[!?…]|"
    + "".join(rf"(?<!\b(?:{words}))" for words in _ABBREVIATIONS)
    + r"""\.)["'”’»)\]]*\s+|[。！？][”」』）]*"""
)
_LIST_MARKER = re.compile(r"(?:[-*+•◦▪]|\d{1,2}[.)])\s")
_HEADING = re.compile(r"#{1,6}\s")
# "pre-" before "and" is a whole word.
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_][-\u2010\u00ad])[ \t]*[\r\n]+[^\S\r\n]*(?!(?:and|or|und|oder)\b)(\w)")
_RUN_END = 8
_LONG_RUN = re.compile(r"(?:[^\w\s]|_){24,}|(\S{2,4}?)\1{23,}")
# Minified JSON and the like, but not the scripts that are written without spaces.
_LONG_WORD = re.compile(f"[^\\s{HIDDEN}\u0e00-\u19ff\u2e80-\uffff]{{500,}}")
_DROP_INVISIBLE = dict.fromkeys(map(ord, INVISIBLE))
_WIDEST_WRAP = 132
_FEWEST_SENTENCE_LINES = 3


def check_paragraph_mode(mode: str) -> None:
    """Refuse what is not one of PARAGRAPH_MODES."""
    if mode not in PARAGRAPH_MODES:
        raise DiscourseError(f"paragraphs is one of {', '.join(PARAGRAPH_MODES)}: got {mode!r}")


def paragraph_breaks(text: str, mode: str = "auto") -> list[int]:
    """The first character of every paragraph but the first.

    A blank line always ends a paragraph. With "lines" every line break does. "auto" takes "lines"
    for a text that has no blank line, is not hard-wrapped and has not one sentence a line. In any other
    text it also ends one before each item of a list, and after a heading.

    >>> paragraph_breaks("We left.\\n\\nIt rained.")
    [10]
    """
    check_paragraph_mode(mode)
    gaps = [gap for gap in _GAP_WITH_BREAK.finditer(text) if gap.end() < len(text)]
    if gaps and not text[: gaps[0].start()].translate(_DROP_INVISIBLE).strip():
        del gaps[0]
    blank = [gap for gap in gaps if len(_LINE_BREAK.findall(gap[0])) != 1]
    breaks = [gap.end() for gap in (gaps if mode == "lines" else blank)]
    if mode != "auto" or len(blank) == len(gaps):
        return breaks
    starts = [0, *(gap.end() for gap in gaps)]
    lines = [_plain(text[start:end]) for start, end in pairwise([*starts, len(text)])]
    if not blank and not _is_hard_wrapped(text):
        if not _has_a_sentence_a_line(lines):
            return starts[1:]
        # Run on, a heading would become part of the next sentence.
        breaks = [gap.end() for line, gap in zip(lines, gaps, strict=False) if not _LINE_STOP.search(line)]
    return sorted({*breaks, *_layout_breaks(text, starts, [gap.end() for gap in blank])})


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each sentence, by its punctuation. It is for showing a text that has no syntax.

    >>> sentence_spans("Dr. Lee left. It rained.")
    [(0, 13), (14, 24)]
    """
    stops = (
        stop for stop in _SENTENCE_STOP.finditer(text) if not text[stop.end() : stop.end() + 1].islower()
    )
    starts = sorted(
        {len(text) - len(text.lstrip()), *paragraph_breaks(text), *(stop.end() for stop in stops)}
    )
    spans = ((start, start + len(text[start:end].rstrip())) for start, end in pairwise([*starts, len(text)]))
    return [(start, end) for start, end in spans if start < end]


def _plain(line: str) -> str:
    return " ".join(unicodedata.normalize("NFC", line).translate(_DROP_INVISIBLE).split())


def _has_a_sentence_a_line(lines: list[str]) -> bool:
    """Where a line is a paragraph, most of the text is in lines of several sentences."""
    several = sum(
        len(line) for line in lines if any(not (a or b).islower() for a, b in _INNER_STOP.findall(line))
    )
    stopped = sum(bool(_LINE_STOP.search(line)) for line in lines)
    return stopped >= _FEWEST_SENTENCE_LINES and 4 * several < sum(map(len, lines))


def _layout_breaks(text: str, lines: list[int], paragraphs: list[int]) -> list[int]:
    """One marker in a paragraph is no list: wrapping can put a dash or a number at the start of a line."""
    items = [(bisect_right(paragraphs, line), line) for line in lines if _LIST_MARKER.match(text, line)]
    counts = Counter(paragraph for paragraph, _ in items)
    after_headings = [following for line, following in pairwise(lines) if _HEADING.match(text, line)]
    return after_headings + [line for paragraph, line in items if line and counts[paragraph] > 1]


def _is_hard_wrapped(text: str) -> bool:
    """Wrapped lines fill one width, and mostly end in the middle of a sentence."""
    lines = list(filter(None, map(_plain, text.splitlines())))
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
    """In NFC, with single spaces, a blank line between paragraphs, straight quotes and nothing invisible."""

    text: str
    # From `starts[i]` in the clean text on, the original is `shifts[i]` characters ahead.
    starts: list[int]
    shifts: list[int]
    # Where a composed character ends, and how many characters longer the original one is.
    composed: dict[int, int]

    def to_original(self, offsets: Iterable[tuple[int, int]]) -> Offsets:
        """Spans of the clean text, as spans of the text as given."""
        return tuple(
            (self._original(start), self._original(end - 1) + 1 + self.composed.get(end, 0))
            for start, end in offsets
        )

    def from_original(self, offsets: Iterable[tuple[int, int]]) -> Offsets:
        """Spans of the text as given, as spans of the clean text."""
        return tuple((self._cleaned(start), self._cleaned(end)) for start, end in offsets)

    def _original(self, index: int) -> int:
        return index + self.shifts[bisect_right(self.starts, index) - 1]

    def _cleaned(self, index: int) -> int:
        return bisect_left(range(len(self.text)), index, key=self._original)


def clean(text: str, paragraphs: str = "auto") -> CleanText:
    """The text as the parsers read it, with the way back to its own offsets.

    paragraphs: one of PARAGRAPH_MODES, as in `paragraph_breaks`.

    >>> cleaned = clean("We  left be-\\ncause it rained.")
    >>> cleaned.text, cleaned.to_original([(8, 15)])
    ('We left because it rained.', ((9, 18),))
    """
    pieces, starts, shifts, composed = [], [0], [0], {}
    read = written = 0
    for start, end, new in sorted([*_spacings(text, paragraphs), *_compositions(text)]):
        pieces += [text[read:start], new]
        written += start - read + len(new)
        read = end
        if new.strip():
            composed[written] = end - start - len(new)
        if read - written != shifts[-1]:
            starts.append(written)
            shifts.append(read - written)
    pieces.append(text[read:])
    return CleanText("".join(pieces).translate(STRAIGHT_QUOTES), starts, shifts, composed)


def _spacings(text: str, paragraphs: str) -> Iterator[tuple[int, int, str]]:
    breaks = set(paragraph_breaks(text, paragraphs))
    for gap in _UNCLEAN_GAP.finditer(text):
        if gap.start() == 0 or gap.end() == len(text) or not gap[0].strip(INVISIBLE):
            yield *gap.span(), ""
        elif gap.end() in breaks:
            yield *gap.span(), "\n\n"
        elif (hyphen := _hyphen_before_break(text, gap)) is not None:
            yield hyphen, gap.end(), ""
        else:
            yield *gap.span(), " "


def _hyphen_before_break(text: str, gap: re.Match[str]) -> int | None:
    """Where the hyphen is, if the gap is a line break inside a word."""
    after_hyphen = gap.start() + gap[0].startswith("\u00ad")
    broken = _BROKEN_WORD.match(text, after_hyphen)
    return after_hyphen - 1 if broken and broken[1].islower() else None


def _compositions(text: str) -> Iterator[tuple[int, int, str]]:
    """Each letter with its accents, and each Korean syllable, that NFC writes in another way."""
    if unicodedata.is_normalized("NFC", text):
        return
    marks = "".join(char for char in set(text) if unicodedata.category(char).startswith("M"))
    for letter in re.finditer(f"[^\\s{INVISIBLE}][{marks}\u1160-\u11ff]+", text):
        if len(new := unicodedata.normalize("NFC", letter[0])) <= len(letter[0]):
            yield *letter.span(), new


def without_long_runs(text: str) -> str:
    """With HIDDEN inside a run of symbols or an endless word, on which spaCy's tokenizer is quadratic.

    >>> clean(without_long_runs("=" * 1000)).text
    '================'
    """
    return _LONG_WORD.sub(_only_ends, _LONG_RUN.sub(_only_ends, text))


def _only_ends(run: re.Match[str]) -> str:
    return run[0][:_RUN_END] + HIDDEN * (len(run[0]) - 2 * _RUN_END) + run[0][-_RUN_END:]
