"""The paragraphs of a web page, and of a Word file by way of HTML."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from ...core.errors import DiscourseError, import_extra
from ...runner.parsing import one_line
from ...runner.prose import as_one_word

_INLINE = {
    *("a", "abbr", "acronym", "b", "bdi", "bdo", "big", "br", "cite", "code", "data", "del", "dfn", "em"),
    *("font", "i", "img", "ins", "kbd", "label", "mark", "nobr", "picture", "q", "ruby", "s", "samp"),
    *("small", "source", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"),
}
_CODE = {"code", "kbd", "samp", "tt"}
_NO_PROSE = (
    "//title | //script | //style | //template | //noscript | //nav | //*[@role='navigation'] | //pre"
    " | //svg | //math | //iframe | //object | //audio | //video | //canvas | //rt | //rp | //del"
    " | //select | //button | //textarea"
    " | //body//*[@hidden or contains(translate(@style, ' ', ''), 'display:none')]"
    # The marks of footnotes, and the ways back from them.
    " | //sup[a] | //a[starts-with(@href, '#') and string-length(normalize-space()) = 1]"
)
_SENTENCE = re.compile(r"""\S\s+\S+\s+\S+\s.*[.!?](["'”’)]*(\s|\Z))|[。！？]""", re.S)
_WORD_STYLES = "\n".join(
    f"p[style-name^='{name}'] => pre:fresh" for name in ("toc ", "Source Code", "Code", "HTML Preformatted")
)


def page_text(html: str) -> tuple[str, str]:
    """The text, with a blank line between paragraphs, and its `prose` as MarkedUp has it."""
    etree = import_extra("lxml.etree", "documents")
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # Browsers show what follows these tags, and lxml does not.
    root = etree.fromstring(re.sub(r"(?i)</(body|html)\s*>", "", html).encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise DiscourseError(f"the page cannot be read to its end ({fatal[0].message.strip()})")
    if root is None:
        return "", ""
    for element in root.xpath(_NO_PROSE):
        element.clear(keep_tail=True)
        element.tag = "div" if element.tag in ("pre", "nav") else "span"
    paragraphs = list(_paragraphs(etree.iterwalk(root, events=("start", "end"))))
    return "\n\n".join(text for text, _ in paragraphs), "\n\n".join(prose for _, prose in paragraphs)


def _paragraphs(events: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, str]]:
    pieces: list[tuple[str, bool]] = []
    tables = code = 0
    for event, element in events:
        step = 1 if event == "start" else -1
        # Names with a hyphen or a colon are the page's own, or Word's, and stand inside a line.
        if element.tag not in _INLINE and element.tag.isalnum():
            text, prose = _joined(pieces)
            pieces = []
            # A table may hold data or lay out a page, so only its sentences count.
            if text and (not tables or _SENTENCE.search(text[:2000]) or len(text) > 2000):
                yield text, prose
        tables += step * (element.tag == "table")
        code += step * (element.tag in _CODE)
        words = (element.text if event == "start" else element.tail) or ""
        line_break = "\n" if element.tag == "br" and event == "start" else ""
        pieces.append((line_break + re.sub(r"[ \t\r\n\f]+", " ", words), code > 0))


def _joined(pieces: list[tuple[str, bool]]) -> tuple[str, str]:
    """With the spaces that a browser shows."""
    texts, prose = ["\n"], ["\n"]
    for words, is_code in pieces:
        if words := words.lstrip(" ") if texts[-1][-1] in " \n" else words:
            texts.append(words)
            prose.append(
                re.sub(r"\S(?:.*\S)?", lambda code: as_one_word(code[0]), words) if is_code else words
            )
    return "".join(texts).strip(), "".join(prose).strip()


def word_as_html(file: io.BufferedReader, most_bytes: int) -> str:
    mammoth = import_extra("mammoth", "documents")
    archive = file if file.seekable() else io.BytesIO(file.read())
    try:
        parts = zipfile.ZipFile(archive).infolist()
        size = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        if size <= most_bytes:
            return mammoth.convert_to_html(archive, style_map=_WORD_STYLES, convert_image=lambda _: []).value
    except Exception as error:  # mammoth lets through whatever its zip and XML readers raise.
        cause = f"this is no .docx file, or it is damaged or has a password ({one_line(error)})"
        raise DiscourseError(cause) from error
    raise DiscourseError(f"unpacked, it is over the limit of {most_bytes // 10**6} MB: split it")
