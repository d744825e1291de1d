"""A Word file. All its text is read, whatever element holds it, but for the kinds that are named here."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ...core.document import Document
from ...core.errors import DiscourseError, file_error, import_extra, one_line
from ..files import check_unpacked_size
from .prose import Paragraphs
from .source import Source

if TYPE_CHECKING:
    from lxml.etree import _Element

XML_LIMIT = 50_000_000

_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes|styles)\.xml")
# Formatting, tracked deletions, and the readings above East Asian words.
_NO_PROSE = {"pPr", "rPr", "sdtPr", "del", "moveFrom", "rt"}
_NO_PROSE_STYLES = ("toc ", "table of figures", "source code", "code")
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "\u2011", "softHyphen": "\u00ad"}


def read(source: Source) -> Iterator[Document]:
    """The file as one document, with its footnotes and endnotes last."""
    parts = _read_parts(source)
    styles = parts.pop("styles", None)
    found = [] if styles is None else styles.iterfind("{*}style")
    reader = _Reader(source, {_attribute(style, "styleId"): style for style in found})
    for name in sorted(parts, key=lambda name: (not name.startswith("document"), name == "endnotes")):
        reader.add(parts[name])
        reader.paragraphs.leave_section()
    yield reader.paragraphs.document(source.id)


def _read_parts(source: Source) -> dict[str, "_Element"]:
    data = source.data()
    try:
        etree = import_extra("lxml.etree", "documents")
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts = {found[1]: part for part in archive.infolist() if (found := _PARTS.fullmatch(part.filename))}
        check_unpacked_size(parts.values(), XML_LIMIT)
        if not any(name.startswith("document") for name in parts):
            raise DiscourseError("this is no .docx file: save it as one, or as text")
        parser = etree.XMLParser(huge_tree=True, remove_comments=True, remove_pis=True)
        return {name: etree.fromstring(archive.read(part), parser) for name, part in parts.items()}
    except DiscourseError as error:
        raise file_error(source.name, str(error)) from error
    except Exception as error:  # Those of zipfile, zlib and lxml share no base class.
        cause = f"this is no .docx file, or it is damaged or has a password ({one_line(error)})"
        raise file_error(source.name, cause) from error


@dataclass
class _Reader:
    source: Source
    styles: dict[str, "_Element"]
    paragraphs: Paragraphs = field(default_factory=Paragraphs)
    # Text boxes are anchored anywhere in a paragraph, so they wait for its end.
    boxes: list["_Element"] = field(default_factory=list)

    def add(self, element: "_Element", style: "_Element | None" = None) -> None:
        """`style` is that of the paragraph around the element."""
        name = element.tag.rpartition("}")[2]
        if name in _NO_PROSE or (name == "r" and self._is_hidden(element, style)):
            return
        if name == "p":
            self._add_paragraph(element)
        elif name == "t":
            self.paragraphs.add(element.text)
        elif name in _CHARACTERS:
            self.paragraphs.add(_CHARACTERS[name])
        elif name in ("br", "cr"):
            is_line = _attribute(element, "type") not in ("page", "column")
            self.paragraphs.break_line() if is_line else self.paragraphs.add(" ")
        elif name == "oMath":
            self.paragraphs.add("".join(text.text or "" for text in element.iter("{*}t")), is_code=True)
        elif name == "txbxContent":
            self.boxes.append(element)
        elif name == "AlternateContent":  # The same content in several forms, of which the last is plainest.
            for form in element[-1:]:
                self.add(form, style)
        elif name == "sym":
            self.paragraphs.add("\ufffd")
            self.source.warn("characters of a symbol font are read as \ufffd")
        elif name == "altChunk":
            self.paragraphs.hole()
            self.source.warn("an embedded document is not read: open the file in Word, and save it again")
        elif name == "relIds":
            self.source.warn("the text in SmartArt diagrams is not read")
        else:
            for child in element:
                self.add(child, style)

    def _add_paragraph(self, paragraph: "_Element") -> None:
        style = self.styles.get(_value(paragraph, "{*}pPr/{*}pStyle") or "")
        name = (_value(style, "{*}name") or _value(paragraph, "{*}pPr/{*}pStyle") or "").lower()
        if name.startswith(_NO_PROSE_STYLES):
            return
        level = _value(paragraph, "{*}pPr/{*}outlineLvl") or _value(style, "{*}pPr/{*}outlineLvl") or "9"
        if is_heading := level != "9" or bool(re.fullmatch(r"heading ?\d|title", name)):
            self.paragraphs.start_heading()
        for child in paragraph:
            self.add(child, style)
        if is_heading:
            self.paragraphs.end_heading()
        elif paragraph.find("{*}pPr/{*}rPr/{*}del") is None:  # A deleted mark joins two paragraphs.
            self.paragraphs.end()
        boxes, self.boxes = self.boxes, []
        for child in (child for box in boxes for child in box):
            self.add(child)

    def _is_hidden(self, run: "_Element", paragraph_style: "_Element | None") -> bool:
        for holder in (run, self.styles.get(_value(run, "{*}rPr/{*}rStyle") or ""), paragraph_style):
            if (setting := _value(holder, "{*}rPr/{*}vanish")) is not None:
                return setting not in ("0", "false", "off")
        return False


def _value(element: "_Element | None", path: str) -> str | None:
    found = None if element is None else element.find(path)
    return None if found is None else _attribute(found, "val")


def _attribute(element: "_Element", name: str) -> str:
    """In whichever of Word's two namespaces the element is."""
    return element.get(element.tag[: element.tag.find("}") + 1] + name, "")
