"""TEI and other XML: the text of its elements, in paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ...core.document import Document
from ...core.errors import file_error, import_extra
from .pages import add_page
from .prose import Paragraphs
from .source import Source

if TYPE_CHECKING:
    from lxml.etree import _Element

_HEADINGS = {"head", "heading", "title"}
# Whatever is inside one of these lies in its line, unless it is a block itself.
_PARAGRAPHS = {
    "p",
    "para",
    "paragraph",
    "ab",
    "u",
    "l",
    "s",
    "item",
    "cell",
    "td",
    "th",
    "li",
    "speaker",
    "head",
}
_BLOCKS = (_PARAGRAPHS - {"l", "s"}) | {"lg", "list", "table", "row", "tr", "sp", "div"}
# The header, running heads, what the author struck out, and descriptions of pictures.
_NO_PROSE_IN_TEI = {"teiHeader", "fw", "del", "figDesc", "facsimile", "standOff", "index", "rdg"}
_NOTES = {"note", "fn", "footnote"}
_HEADER_FIELDS = ("title", "author")


def read(source: Source) -> Iterator[Document]:
    """The file as one document. TEI's title and author become its meta."""
    text, reader = source.markup(), _Reader()
    if re.search(r"(?i)<!doctype html|<html[\s>]", text[:1000]):
        add_page(text, reader.paragraphs, source.name)
        yield reader.paragraphs.document(source.id)
        return
    etree = import_extra("lxml.etree", "documents")
    # Only the file's own entities are resolved: none from another file, or from the network.
    parser = etree.XMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, resolve_entities="internal"
    )
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
        reader.is_tei = _name(root).lower().startswith("tei")
        reader.add(root, is_in_line=False)
        reader.paragraphs.leave_section()
        for note in reader.notes:
            reader.add_content(note, is_in_line=False)
            reader.paragraphs.end()
    except etree.XMLSyntaxError as error:
        raise file_error(source.name, f"this is not well-formed XML ({error.msg})") from error
    except RecursionError as error:
        raise file_error(source.name, "its elements are nested too deeply") from error
    header = {name: root.find(f"{{*}}teiHeader//{{*}}titleStmt/{{*}}{name}") for name in _HEADER_FIELDS}
    meta = {
        name: " ".join("".join(own.itertext()).split()) for name, own in header.items() if own is not None
    }
    yield reader.paragraphs.document(source.id, meta)


@dataclass
class _Reader:
    paragraphs: Paragraphs = field(default_factory=Paragraphs)
    is_tei: bool = False
    # A note inside a sentence would cut it in two, so it waits for the end of the text.
    notes: list["_Element"] = field(default_factory=list)

    def add(self, element: "_Element", is_in_line: bool) -> None:
        name = _name(element)
        if name in _NOTES and is_in_line:
            self.notes.append(element)
        elif self.is_tei and self._add_tei(element, name):
            return
        elif name in _HEADINGS and not is_in_line and not _has_blocks(element):
            self.paragraphs.start_heading()
            self.add_content(element, is_in_line=True)
            self.paragraphs.end_heading()
        elif name in ("br", "lb", "break"):
            self.paragraphs.add(" ")
        elif name in ("l", "s") or (is_in_line and name not in _BLOCKS):
            self.add_content(element, is_in_line=True)
            self.paragraphs.add(" " if name in ("l", "s") else "")
        else:
            self.paragraphs.end()
            self.add_content(element, is_in_line=name in _PARAGRAPHS)
            self.paragraphs.end()

    def add_content(self, element: "_Element", is_in_line: bool) -> None:
        texts = [element.text or "", *(child.tail or "" for child in element)]
        is_in_line = is_in_line or any(map(str.strip, texts))
        for index, child in enumerate(element):
            if child.get("break") == "no":  # A line or a page ends inside a word.
                texts[index : index + 2] = texts[index].rstrip().removesuffix("-"), texts[index + 1].lstrip()
            self.paragraphs.add(texts[index])
            self.add(child, is_in_line)
        self.paragraphs.add(texts[-1])

    def _add_tei(self, element: "_Element", name: str) -> bool:
        """Deal with an element that has a meaning of its own in TEI, and say whether this was one."""
        if name in ("pb", "lb", "cb", "milestone"):
            if name == "pb" and element.get("n"):
                self.paragraphs.locate(element.get("n"))
            self.paragraphs.add("" if element.get("break") == "no" else " ")
        elif name == "gap":
            self.paragraphs.hole()
        elif name in ("choice", "app"):
            edited = (form for form in element if _name(form) in ("corr", "reg", "expan", "lem"))
            for form in [*edited, *element][:1]:
                self.add_content(form, is_in_line=True)
        elif name == "w":  # Words may be tagged with nothing between them.
            before = element.getprevious()
            self.paragraphs.add(
                " " if before is not None and _name(before) == "w" and not before.tail else ""
            )
            self.add_content(element, is_in_line=True)
        else:
            return name in _NO_PROSE_IN_TEI
        return True


def _has_blocks(element: "_Element") -> bool:
    return any(_name(child) in _BLOCKS for child in element)


def _name(element: "_Element") -> str:
    return str(element.tag).rpartition("}")[2]
