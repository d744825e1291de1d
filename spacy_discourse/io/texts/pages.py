"""A web page: the paragraphs that a browser shows."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core.document import Document
from ...core.errors import file_error, import_extra
from .prose import BLOCK_TAGS, Paragraphs
from .source import Source

if TYPE_CHECKING:
    from lxml.etree import _Element

_CODE = {"code", "kbd", "samp", "tt", "math"}
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_NO_PROSE = {
    *("title", "script", "style", "template", "noscript", "nav", "svg", "iframe", "object", "audio", "video"),
    *("canvas", "rt", "rp", "del", "select", "datalist", "annotation", "annotation-xml"),
}
_NO_PROSE_ROLES = {"navigation", "doc-noteref", "doc-backlink"}
_CODE_CLASS = re.compile(r"\b(highlight|lang|language|code|sourceCode|prettyprint|brush|literal-block)\b")
_NOTE_MARK = re.compile(r"\s*\[?(\d{1,4}|\w|\W{1,3}|(note|nb) \d+)\]?\s*")
_DEEPEST = 2048  # libxml2's own limit.


def read(source: Source) -> Iterator[Document]:
    """The page as one document."""
    paragraphs = Paragraphs()
    add_page(source.markup(), paragraphs, source.name)
    yield paragraphs.document(source.id)


def add_page(html: str, paragraphs: Paragraphs, source: str) -> None:
    """Add a page's prose to `paragraphs`. `source` names it in an error."""
    etree = import_extra("lxml.etree", "documents")
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # Browsers show what follows these tags, and lxml does not.
    root = etree.fromstring(re.sub(r"(?i)</(body|html)\s*>", "", html).encode(), parser)
    for fatal in parser.error_log.filter_from_fatals():
        cause = fatal.message.strip().split(", use XML")[0].split(", try XML")[0]
        cause = f"its tags are nested over {_DEEPEST:,} deep" if "depth" in cause else cause
        raise file_error(source, f"the page cannot be read to its end ({cause})", fatal.line)
    if root is None:
        return
    walk = etree.iterwalk(root, events=("start", "end"))
    code = verbatim = 0
    for event, element in walk:
        tag, step = element.tag, 1 if event == "start" else -1
        code += step * (tag in _CODE)
        verbatim += step * (tag in ("pre", "textarea", "xmp"))
        if event == "start" and _is_no_prose(element):
            element.text = None
            walk.skip_subtree()
        if tag in _HEADINGS:
            paragraphs.start_heading() if event == "start" else paragraphs.end_heading()
        elif tag in BLOCK_TAGS:
            paragraphs.end()
        elif tag == "br" and event == "start":
            paragraphs.break_line()
        elif tag in ("button", "input", "select"):
            paragraphs.add(" ")
        words = element.text if event == "start" else element.tail
        if verbatim and not code:
            paragraphs.add_verbatim(words or "")
        else:
            paragraphs.add(words, code > 0)


def _is_no_prose(element: "_Element") -> bool:
    tag, parent = element.tag, element.getparent()
    if tag in _NO_PROSE or element.get("role") in _NO_PROSE_ROLES:
        return True
    if tag == "pre":
        classes = f"{element.get('class', '')} {parent.get('class', '')}"
        return bool(_CODE_CLASS.search(classes)) or (len(element) > 0 and _is_all(element, element[0], _CODE))
    if tag == "sup" or (tag == "a" and element.get("href", "").startswith("#")):
        return _is_note_mark(element)
    # Pages hide all of themselves until a script has run.
    is_hidden = element.get("hidden") not in (None, "until-found")
    is_hidden |= "display:none" in element.get("style", "").replace(" ", "")
    return is_hidden and tag not in ("html", "body")


def _is_all(element: "_Element", child: "_Element", tags: set[str]) -> bool:
    return child.tag in tags and not (element.text or "").strip() and not (child.tail or "").strip()


def _is_note_mark(element: "_Element") -> bool:
    """A raised link like "[1]", or the arrow that leads back from a footnote."""
    text = "".join(element.itertext())
    is_raised_link = element.find("a" if element.tag == "sup" else "sup") is not None
    is_arrow = element.tag == "a" and bool(re.fullmatch(r"\s*[↩↑^¶#]\W?\s*", text))
    return is_arrow or (is_raised_link and bool(_NOTE_MARK.fullmatch(text)))
