"""Markdown keeps its text. markdown-it tells which of it is prose."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

import srsly

from ...core.document import Document
from ...core.errors import DiscourseError, file_error, import_extra
from ...core.text import HIDDEN
from .prose import BLOCK_GAP, LONGEST_HEADING, MarkedUp, as_one_word, tag_prose
from .source import Source

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_DEEPEST = 100
_LINE_END = re.compile(r"\r\n?|\n")
_LINK_TARGET = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])?")
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*[\r\n](.{0,100000}?[\r\n])(?:\1|\.\.\.)[ \t]*(?![^\r\n])", re.S
)
_OPENS_BLANK = re.compile(r"\s*---[ \t]*\r?\n[ \t]*\r?\n[^\n]*[.!?][ \t]*\r?\n")
_FORMULA = re.compile(r"^ {0,3}\$\$(?:[^$\n]|\$(?!\$)|\n(?![ \t\r]*\n))*+\$\$[ \t]*\r?$", re.M)
_NO_PROSE_IN_HTML = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|svg|math|pre(?=[^<>]*>\s*<code))\b.*?(?:</\1\s*>|\Z)", re.I | re.S
)
_CELL = re.compile(r"(?:\\.|[^|\r\n])+")


def read(source: Source) -> Iterator[Document]:
    """The file as one document."""
    text = source.text()
    try:
        _parser()
    except DiscourseError as error:  # Without the extra, it is still mostly prose.
        source.warn(f"Markdown is parsed as it stands, code and all, since {error}")
        yield Document(source.id, text)
        return
    shown = _FORMULA.sub(_blank, _without_front_matter(text.replace("\0", "\ufffd")))  # As markdown-it does.
    prose, headings, read = [], [], 0
    for first, last, inline, is_heading in _paragraphs(shown, source.name):
        pieces = list(_words(inline, shown, first, last))
        for index, (start, words) in enumerate(pieces):
            between = text[read:start]
            prose += [re.sub(r"\S", HIDDEN, between) if index else BLOCK_GAP * len(between), words]
            read = start + len(words)
        if is_heading and pieces:
            label = "".join(t.content for t in inline if t.type in ("text", "text_special", "code_inline"))
            headings.append((first, " ".join(label.split())[:LONGEST_HEADING]))
    yield MarkedUp(
        source.id, text, headings=headings or None, prose="".join(prose).ljust(len(text), BLOCK_GAP)
    )


@cache
def _parser() -> "MarkdownIt":
    parser = import_extra("markdown_it", "documents").MarkdownIt("commonmark", {"maxNesting": _DEEPEST})
    # Joining would respell escapes and entities, and the text could not be found again.
    return parser.enable(["table", "strikethrough"]).disable("text_join")


def _without_front_matter(text: str) -> str:
    """Front matter is a mapping. Anything else between two rules is prose."""
    if not (found := _FRONT_MATTER.match(text)):
        return text
    fields = _LINE_END.sub("\n", found[2])
    try:
        is_mapping = isinstance((srsly.yaml_loads if found[1] == "---" else tomllib.loads)(fields), dict)
    except (ValueError, RecursionError):
        is_mapping = False
    # "Note: it rained." under a blank line is a mapping only by accident.
    return _blank(found) + text[found.end() :] if is_mapping and not _OPENS_BLANK.match(text) else text


def _blank(found: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", found[0])


def _paragraphs(text: str, source: str) -> Iterator[tuple[int, int, Sequence["Token"], bool]]:
    """The characters and inline tokens of each paragraph, cell and heading, and whether it is a heading."""
    line_starts = [0, *(found.end() for found in _LINE_END.finditer(text)), len(text)]
    above = ""
    for token in _parser().parse(text):
        first, last = (line_starts[line] for line in token.map or (0, 0))
        if token.level >= _DEEPEST - 1:  # markdown-it would skip the rest in silence.
            raise file_error(source, f"its lists and quotes are nested over {_DEEPEST // 2 - 1} deep")
        if token.type == "tr_open":  # From the line itself, as markdown-it drops cells that have no header.
            for cell in _CELL.finditer(text, first, last):
                yield *cell.span(), _inline(cell[0]), False
        elif token.type == "inline" and above not in ("td_open", "th_open"):
            yield first, last, token.children or [], above == "heading_open"
        elif token.type == "html_block":
            edges = [edge for found in _NO_PROSE_IN_HTML.finditer(text, first, last) for edge in found.span()]
            for start, end in zip([first, *edges[1::2]], [*edges[::2], last], strict=True):
                if text[start:end].strip():
                    yield start, end, _inline(text[start:end]), False
        above = token.type


def _inline(text: str) -> Sequence["Token"]:
    return _parser().parseInline(text)[0].children or []


def _words(tokens: Sequence["Token"], text: str, at: int, end: int) -> Iterator[tuple[int, str]]:
    """Where each piece of prose starts, and what the pipeline sees. Tokens do not know their place."""
    for token in tokens:
        if token.type == "image" or (token.type == "link_close" and token.markup != "autolink"):
            at = target.end() if (target := _LINK_TARGET.search(text, at, end)) else at
        elif token.type == "code_inline":
            if code := re.compile(f"{token.markup}.+?(?<!`){token.markup}(?!`)", re.S).search(text, at, end):
                yield code.start(), as_one_word(code[0])
                at = code.end()
        elif token.type in ("text", "text_special", "html_inline"):
            written = token.markup if token.type == "text_special" else token.content.rpartition("\n")[2]
            if written and (start := text.find(written, at, end)) >= 0:
                at = start + len(written)
                is_tag = token.type == "html_inline"
                yield start, tag_prose(written) if is_tag else token.content.rjust(len(written), HIDDEN)
