"""What the pipeline gets to see of a text. That form has the text's length, so offsets stay as they are."""

import html
import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import Any

from ...core.document import Document
from ...core.records import Offsets, Record
from ...core.text import HIDDEN

# `text.clean` ends a paragraph at it.
BLOCK_GAP = "\u2029"
# The HTML elements that stand apart from the text around them. Any other lies inside a line.
BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre
    section summary table tbody td textarea tfoot th thead tr ul xmp""".split()  # noqa: SIM905
)
LONGEST_HEADING = 300

_BLOCK_GAPS = re.compile(f"{BLOCK_GAP}+")
_TAG_NAME = re.compile(r"</?(\w*)")
_INLINE_TAGS = "a|b|br|em|font|i|img|s|small|span|strong|sub|sup|u"
# Only what is surely markup: "a <b and c> d" has no attribute's equals sign.
_STRAY_MARKUP = re.compile(
    rf"</?(?:{_INLINE_TAGS}|{'|'.join(sorted(BLOCK_TAGS))})(?:\s+[\w:-]+\s*=[^<>]*)?\s*/?>|&#?\w{{1,31}};",
    re.I,
)


@dataclass
class MarkedUp(Document):
    """A document of which only some is prose."""

    # The text, with HIDDEN for the markup in a paragraph and BLOCK_GAP for all between paragraphs.
    prose: str = ""
    # Where prose is missing that could not be read, such as a scanned page.
    holes: list[int] = field(default_factory=list)

    def fitted(self, records: list[Record]) -> list[Record]:
        """The relations that reach across no hole, with their parts cut around what is no prose."""
        gaps = [
            gap.span()
            for gap in _BLOCK_GAPS.finditer(self.prose)
            if any(map(str.isalnum, self.text[gap.start() : gap.end()]))
        ]
        return [r.mapped(lambda part: _around(gaps, part)) for r in records if not self._crosses_hole(r)]

    def _crosses_hole(self, record: Record) -> bool:
        spans = record.connective + record.arg1 + record.arg2
        return len({bisect_right(self.holes, at) for start, end in spans for at in (start, end - 1)}) > 1


def _around(gaps: list[tuple[int, int]], offsets: Offsets) -> Offsets:
    spans = []
    for start, end in offsets:
        for gap_start, gap_end in gaps[bisect_left(gaps, (start,)) : bisect_left(gaps, (end,))]:
            spans.append((start, gap_start))
            start = gap_end
        spans.append((start, end))
    return tuple((start, end) for start, end in spans if start < end)


class Paragraphs:
    """Builds the text of a document from its words, with a blank line between paragraphs.

    >>> built = Paragraphs()
    >>> built.add(" We  left. ")
    >>> built.end()
    >>> built.locate("2")
    >>> built.add("It rained.")
    >>> document = built.document("rain")
    >>> document.text, document.locations
    ('We left.\\n\\nIt rained.', [(10, '2')])
    """

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._prose: list[str] = []
        self._length = 0
        self._gap = ""
        self._location: str | None = None
        self._heading = (0, 0)
        self._headings: list[tuple[int, str]] = []
        self._locations: list[tuple[int, str]] = []
        self._holes: list[int] = []

    def add(self, words: str | None, is_code: bool = False) -> None:
        """Add words to the paragraph, with the spaces that a browser would show."""
        if words:
            self.add_verbatim(
                words := re.sub(r"[ \t\r\n\f]{2,}|[\t\r\n\f]", " ", words),
                as_one_word(words) if is_code else None,
            )

    def add_verbatim(self, words: str, prose: str | None = None) -> None:
        """Add words with the line breaks inside them. `prose` is what the pipeline sees in their place."""
        start, end = len(words) - len(words.lstrip()), len(words.rstrip())
        if start:
            self._gap = self._gap or " "
        if start < end:
            gap = self._gap if self._length else ""
            if self._location is not None:
                self._locations.append((self._length + len(gap), self._location))
            self._texts.append(gap + words[start:end])
            self._prose.append(gap + (prose or words)[start:end])
            self._length += len(gap) + end - start
            self._gap, self._location = " " if end < len(words) else "", None

    def break_line(self) -> None:
        self._gap = "\n\n" if "\n" in self._gap else "\n"

    def end(self) -> None:
        """End the paragraph."""
        self._gap = "\n\n"

    def start_heading(self) -> None:
        self.end()
        self._heading = (len(self._texts), self._length + len(self._gap) * bool(self._length))

    def end_heading(self) -> None:
        self.end()
        first, start = self._heading
        if label := " ".join("".join(self._texts[first : first + LONGEST_HEADING]).split()):
            self._headings.append((start, label[:LONGEST_HEADING]))

    def leave_section(self) -> None:
        """What follows, such as footnotes, is not under the last heading."""
        self.end()
        if self._headings:
            self._headings.append((self._length, ""))

    def locate(self, label: str) -> None:
        """Give the next words, and those after them, this page or time."""
        self._location = label

    def hole(self) -> None:
        self.end()
        self._holes.append(self._length)

    def document(self, id: str, meta: dict[str, Any] | None = None) -> MarkedUp:
        return MarkedUp(
            id,
            "".join(self._texts),
            meta=meta or {},
            headings=sorted(label for label in self._headings if label[0] < self._length) or None,
            locations=self._locations or None,
            prose="".join(self._prose),
            holes=self._holes,
        )


def as_one_word(code: str) -> str:
    """Code in a sentence stands for a name, and its `if` is no connective."""
    word = code.strip()
    return code.replace(word, "X"[: len(word)] if len(word) < 2 else f"X{HIDDEN * (len(word) - 2)}x")


def tag_prose(tag: str) -> str:
    """What stands for an HTML tag that stays in the text."""
    name = "".join(_TAG_NAME.findall(tag)[:1]).lower()
    if name in BLOCK_TAGS:
        return BLOCK_GAP * len(tag)
    return ("\n" if name == "br" else "").ljust(len(tag), HIDDEN)


def with_markup_hidden(document: Document) -> Document:
    """Scraped reviews and posts keep tags like `<br />` and entities like `&amp;` in their cells."""

    def hide(found: re.Match[str]) -> str:
        is_tag = found[0].startswith("<")
        return tag_prose(found[0]) if is_tag else html.unescape(found[0]).rjust(len(found[0]), HIDDEN)

    prose = _STRAY_MARKUP.sub(hide, document.text)
    return document if prose == document.text else MarkedUp(**vars(document), prose=prose)
