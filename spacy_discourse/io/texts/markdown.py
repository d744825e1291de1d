"""Markdown keeps its text. markdown-it tells which of it is prose."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from ...core.errors import import_extra
from ...runner.prose import BLOCK_GAP, HIDDEN, as_one_word

_LINE_END = re.compile(r"\r\n?|\n")
_LINK_TARGET = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])?")
_NO_PROSE = re.compile(r"<(?:script|style|pre|table|svg|math|!--)", re.IGNORECASE)


def markdown_prose(text: str) -> str:
    """The `prose` of a MarkedUp document."""
    text = text.replace("\0", "\ufffd")  # As markdown-it does.
    line_starts = [0, *(found.end() for found in _LINE_END.finditer(text)), len(text)]
    prose, read = [], 0
    for (first, last), tokens in _paragraphs(text):
        filler = BLOCK_GAP
        for start, shown in _words(text, tokens, line_starts[first], line_starts[last]):
            between = text[read:start]
            prose += [re.sub(r"\S", HIDDEN, between) if filler == HIDDEN else filler * len(between), shown]
            filler, read = HIDDEN, start + len(shown)
    return "".join(prose).ljust(len(text), BLOCK_GAP)


@cache
def _parser() -> Any:
    parser = import_extra("markdown_it", "documents").MarkdownIt("commonmark")
    parser.use(import_extra("mdit_py_plugins.front_matter", "documents").front_matter_plugin)
    # Joining would respell escapes and entities, and the text could not be found again.
    return parser.enable(["table", "strikethrough"]).disable("text_join")


def _paragraphs(text: str) -> Iterator[tuple[list[int], list[Any]]]:
    """The lines and inline tokens of each paragraph and heading."""
    in_table = False
    for token in _parser().parse(text):
        if token.tag == "table":
            in_table = token.nesting > 0
        elif token.type == "inline" and not in_table:
            yield token.map, token.children
        elif token.type == "html_block" and not _NO_PROSE.search(token.content):
            yield token.map, _parser().parseInline(token.content)[0].children


def _words(text: str, tokens: Sequence[Any], at: int, end: int) -> Iterator[tuple[int, str]]:
    """Where each piece of prose starts, and what the pipeline sees. Tokens do not know their place."""
    for token in tokens:
        if token.type == "image" or (token.type == "link_close" and token.markup != "autolink"):
            at = target.end() if (target := _LINK_TARGET.search(text, at, end)) else at
        elif token.type == "code_inline":
            if code := re.compile(f"{token.markup}.+?(?<!`){token.markup}(?!`)", re.S).search(text, at, end):
                yield code.start(), as_one_word(code[0])
                at = code.end()
        elif token.type in ("text", "text_special", "html_inline"):
            source = token.markup if token.type == "text_special" else token.content.rpartition("\n")[2]
            if source and (start := text.find(source, at, end)) >= 0:
                at = start + len(source)
                if token.type != "html_inline":
                    yield start, token.content.rjust(len(source), HIDDEN)
