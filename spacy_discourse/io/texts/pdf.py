"""A PDF has lines, and no paragraphs: they are told from where the lines stand and from their type."""

import ctypes
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median_low
from typing import TYPE_CHECKING

from ...core.document import Document
from ...core.errors import file_error, import_extra
from . import source as limits
from .prose import Paragraphs
from .source import Source

if TYPE_CHECKING:
    from pypdfium2 import PdfPage, PdfTextPage

# pdfium runs a hyphenated word on, with this character for its hyphen and line break.
_BROKEN = "\x02"
_LINE = re.compile(f"[^\\s{_BROKEN}][^\r\n{_BROKEN}]*{_BROKEN}?")
_PAGE_NUMBER = re.compile(
    r"\W*((page|p\.|seite|página|pagina) ?)?(\d{1,4}|[ivx]{1,6})( ?(of|von|de|/) ?\d+)?\W*", re.I
)
_SENTENCE_END = re.compile(r"""[.!?:。！？]["'”’»)\]]*\d{0,2}\Z""")
_BULLET = re.compile(r"[•◦▪‣●■\uf0b7]")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx", re.I)
_NOTE_MARK = re.compile(r"[\d*†‡§¹²³⁴-⁹]")
_DOUBLE_SPACING = 2.6
_SCAN = "it may be a scan: run it through OCR first, as `ocrmypdf` does"


@dataclass(slots=True)
class _Line:
    """Places are in points from the page's lower left corner."""

    text: str
    page: int
    left: float
    right: float
    base: float
    size: float
    is_bold: bool
    margin: float  # The way to the nearer of the page's top and bottom, as a share of its height.
    room: float = 0  # How much farther to the right the lines around it reach.


@dataclass
class _Page:
    lines: list[_Line]
    has_picture: bool


def read(source: Source) -> Iterator[Document]:
    """The file as one document, with the number of each page as a location."""
    pages = _read_pages(source)
    if not any(page.lines for page in pages):
        raise file_error(source.name, f"this PDF has no text, so {_SCAN}")
    layout = _Layout(pages)
    scans = [number for number, page in enumerate(pages, 1) if page.has_picture and not page.lines]
    if not any(page.lines for page in pages):
        raise file_error(source.name, f"this PDF has no text but its page numbers, so {_SCAN}")
    if scans:
        listed = ", ".join(map(str, scans[:10])) + ", …" * (len(scans) > 10)
        source.warn(f"there is a picture but no text on page {listed}, so {_SCAN}")
    document = _built(layout, scans).document(source.id)
    if unknown := document.text.count("\ufffd"):
        source.warn(f"its fonts do not say what {unknown:,} character(s) are, so they are read as \ufffd")
    yield document


def _read_pages(source: Source) -> list[_Page]:
    pdfium = import_extra("pypdfium2", "documents")
    pages, characters = [], 0
    try:
        pdf = pdfium.PdfDocument(source.data())
        try:
            for number, page in enumerate(pdf, 1):
                text = page.get_textpage()
                if (characters := characters + text.count_chars()) > limits.DOCUMENT_LIMIT:
                    cause = f"the text is over the limit of {limits.DOCUMENT_LIMIT:,} characters: split it"
                    raise file_error(source.name, cause)
                pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                pages.append(_Page(list(_lines(page, text, number)), next(pictures, None) is not None))
                page.close()
        finally:
            pdf.close()
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise file_error(
                source.name, "this PDF is locked with a password: save an unlocked copy"
            ) from error
        raise file_error(source.name, f"this is no PDF, or it is damaged ({error})") from error
    return pages


def _lines(page: "PdfPage", text: "PdfTextPage", number: int) -> Iterator[_Line]:
    from pypdfium2 import raw

    # A character at a time, since only then are the positions in the text those of the characters.
    codes = (raw.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
    characters = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    _, bottom, _, top = page.get_bbox()
    matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(200)
    x, y = ctypes.c_double(), ctypes.c_double()

    def style(index: int) -> tuple[float, float, bool]:
        raw.FPDFText_GetCharOrigin(text.raw, index, x, y)
        raw.FPDFText_GetMatrix(text.raw, index, matrix)
        raw.FPDFText_GetFontInfo(text.raw, index, font, len(font), None)
        size = raw.FPDFText_GetFontSize(text.raw, index) * abs(complex(matrix.c, matrix.d))
        return y.value, round(abs(size), 1) or 1, bool(_BOLD.search(font.value))

    for line in _LINE.finditer(characters):
        inked = [at for at in range(*line.span()) if not characters[at].isspace()]
        # Several, as a line may start with a raised mark or a large initial, or have a word in code.
        bases, sizes, bolds = zip(*map(style, inked[:: max(1, len(inked) // 5)]), strict=True)
        left, right = text.get_charbox(inked[0], loose=True)[0], text.get_charbox(inked[-1], loose=True)[2]
        base = median_low(bases)
        margin = min(base - bottom, top - base) / max(top - bottom, 1)
        yield _Line(_legible(line[0]), number, left, right, base, max(sizes[1:] or sizes), all(bolds), margin)


def _legible(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return re.sub("[\0\x01\x03-\x1f\ufffe]", "\ufffd", " ".join(text.split()))


class _Layout:
    """The size and spacing of a PDF's body text, and what they tell of each line."""

    def __init__(self, pages: list[_Page]) -> None:
        self.pages = pages
        styles: Counter[tuple[float, bool]] = Counter()
        for line in (line for page in pages for line in page.lines):
            styles[line.size, line.is_bold] += len(line.text)
        self.size, self.is_bold = styles.most_common(1)[0][0]
        pairs = [pair for page in pages for pair in pairwise(page.lines) if _is_below(*pair)]
        # Lines that end inside a sentence show the spacing inside a paragraph.
        steps = [(a.base - b.base) / b.size for a, b in pairs if a.size == b.size and _runs_on(a, b)]
        self.leading = median_low([step for step in steps if step <= _DOUBLE_SPACING] or [1.3])
        self._drop_furniture()
        for lines in (page.lines for page in pages):
            for index, line in enumerate(lines):
                column = (other for other in lines[max(index - 6, 0) : index + 7] if other.left <= line.right)
                line.room = max((other.right - line.right for other in column), default=0)

    def _drop_furniture(self) -> None:
        """Page numbers, and running heads: lines at a page's edge, apart from its text, that recur."""
        edges = [self._blocks(page.lines, from_top) for page in self.pages for from_top in (True, False)]
        lines = [line for blocks in edges for block in blocks for line in block]
        pages_with = Counter(form for form, _ in {(_form(line), line.page) for line in lines})
        # A short chapter's head is on one page only, but stands where the others do.
        heads = (line for line in lines if self._is_furniture(line, pages_with[_form(line)] > 2))
        places = Counter((round(line.base), line.size) for line in heads)

        def is_furniture(line: _Line) -> bool:
            recurs = pages_with[_form(line)] > 1 or places[round(line.base), line.size] > 2
            return self._is_furniture(line, recurs)

        outer = (
            block for blocks in edges for block in takewhile(lambda own: all(map(is_furniture, own)), blocks)
        )
        dropped = {id(line) for block in outer for line in block}
        for page in self.pages:
            page.lines = [line for line in page.lines if id(line) not in dropped]

    def _blocks(self, lines: list[_Line], from_top: bool) -> list[list[_Line]]:
        """The small groups of lines near one edge of a page, from the outside in."""
        blocks: list[list[_Line]] = []
        for line in sorted(lines, key=lambda line: line.base, reverse=from_top):
            if not blocks or self._are_apart(blocks[-1][-1], line):
                blocks.append([])
            blocks[-1].append(line)
        return list(takewhile(lambda block: len(block) <= 4 and block[-1].margin < 0.2, blocks[:3]))

    def _is_furniture(self, line: _Line, recurs: bool) -> bool:
        if _PAGE_NUMBER.fullmatch(line.text):
            return True
        if not recurs or line.size > 1.1 * self.size:
            return False
        # In the body's own place, a line that recurs is a form's heading or a stock sentence.
        is_in_margin = line.margin < 0.075 or line.size < 0.95 * self.size
        return is_in_margin or not (self.is_heading(line) or _SENTENCE_END.search(line.text))

    def _are_apart(self, one: _Line, other: _Line) -> bool:
        return abs(one.base - other.base) > 1.25 * self.leading * min(one.size, other.size)

    def is_heading(self, line: _Line) -> bool:
        return line.size > 1.1 * self.size or (line.is_bold and not self.is_bold)

    def first_footnote(self, lines: list[_Line]) -> int:
        """The index of the small, marked line under a page's body, or else the number of lines."""
        first = len(lines)
        while first and lines[first - 1].size < 0.92 * self.size:
            first -= 1
        marked = (n for n in range(max(first, 1), len(lines)) if _NOTE_MARK.match(lines[n].text))
        return next((n for n in marked if self._are_apart(lines[n - 1], lines[n])), len(lines))

    def continues(self, line: _Line, following: _Line) -> bool:
        """Whether two lines are of one paragraph."""
        if line.text.endswith(_BROKEN):
            return True
        if abs(line.size - following.size) > 0.1 * line.size or _BULLET.match(following.text):
            return False
        is_below = _is_below(line, following)
        if is_below and self._are_apart(line, following):
            return False
        # Nothing shows the spacing at the end of a page, and only a heading ends there without a stop.
        is_cut = line.page != following.page and not _SENTENCE_END.search(line.text)
        if _runs_on(line, following) or (
            is_cut and not (self.is_heading(line) or self.is_heading(following))
        ):
            return True
        next_word = (len(following.text.split()[0]) + 2) * line.size * 0.6
        # Without a stop, a line must be much shorter to be an item or a heading, and not just ragged.
        is_short = line.room > next_word + (
            0 if _SENTENCE_END.search(line.text) else (line.right - line.left) / 2
        )
        if is_short or self.is_heading(line) != self.is_heading(following):
            return False
        is_indented = is_below and following.left > line.left + 0.8 * line.size
        return not (is_indented and _SENTENCE_END.search(line.text))


def _is_below(line: _Line, following: _Line) -> bool:
    """And not on another page, in another column or in the next cell."""
    return line.page == following.page and line.base - following.base > 0.5 * line.size


def _runs_on(line: _Line, following: _Line) -> bool:
    return following.text[0].islower() and not _SENTENCE_END.search(line.text)


def _form(line: _Line) -> str:
    return re.sub(r"\d+", "0", line.text)


def _paragraphs(layout: _Layout, scans: list[int]) -> Iterator[list[_Line]]:
    """The lines of each paragraph, and none for a hole. Footnotes wait for the paragraph that they cut."""
    own: list[_Line] = []
    waiting: list[list[_Line]] = []
    holes = set(scans)
    for number, page in enumerate(layout.pages, 1):
        if number in holes:
            yield from [*filter(None, [own, *waiting]), []]
            own, waiting = [], []
        body = layout.first_footnote(page.lines)
        for line in page.lines[:body]:
            if own and not layout.continues(own[-1], line):
                yield from [own, *waiting]
                own, waiting = [], []
            own.append(line)
        for index, line in enumerate(page.lines[body:]):
            if not index or _NOTE_MARK.match(line.text):
                waiting.append([])
            waiting[-1].append(line)
    yield from filter(None, [own, *waiting])


def _built(layout: _Layout, scans: list[int]) -> Paragraphs:
    texts = (line.text.lower() for page in layout.pages for line in page.lines)
    compounds = {word for text in texts if "-" in text for word in re.findall(r"\b(?=(\w+-\w+))", text)}
    paragraphs, page = Paragraphs(), 0
    for lines in _paragraphs(layout, scans):
        if not lines:
            paragraphs.hole()
            continue
        is_heading = (
            len(lines) <= 3 and all(map(layout.is_heading, lines)) and not lines[-1].text.endswith(".")
        )
        if is_heading:
            paragraphs.start_heading()
        for line, following in zip(lines, [*lines[1:], None], strict=True):
            if line.page != page:
                paragraphs.locate(str(page := line.page))
            paragraphs.add(_with_line_end(line.text, following.text if following else "", compounds))
        paragraphs.end_heading() if is_heading else paragraphs.end()
    return paragraphs


def _with_line_end(text: str, following: str, compounds: set[str]) -> str:
    """A hyphen at the end of a line goes, unless the PDF has that word with its hyphen elsewhere."""
    if not (len(text) > 1 and text[-1] in f"-\u2010\u00ad{_BROKEN}" and text[-2].isalnum()):
        return f"{text.replace(_BROKEN, '-')} "
    first, second = re.split(r"\W", text[:-1])[-1], re.split(r"\W", following)[0]
    if second in ("and", "or"):
        return f"{text[:-1]}- "
    is_one_word = (
        first[-1].isalpha() and second[:1].islower() and f"{first}-{second}".lower() not in compounds
    )
    return text[:-1] if is_one_word else f"{text[:-1]}-"
