"""The default output of `parse`: a heading and two arguments for each relation."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator
from typing import TextIO

from ..core.document import Document
from ..core.lookup import attributions
from ..core.records import Record, part_text
from ..core.senses import is_denial
from ..core.tables import printable

_WIDEST = 110
_NARROWEST = 40


def write(documents: Iterable[Document], stream: TextIO) -> None:
    """Lines are wrapped on a terminal only, so that a pipe gets each argument on one line."""
    width = max(_NARROWEST, min(_WIDEST, shutil.get_terminal_size().columns)) if stream.isatty() else None
    for index, document in enumerate(documents):
        if index:
            stream.write("\n")
        stream.writelines(f"{line}\n" for line in _lines(document, width))


def _lines(document: Document, width: int | None) -> Iterator[str]:
    count = len(document.relations)
    yield f"== {printable(document.id)}: {count or 'no'} relation{'' if count == 1 else 's'}"
    digits = len(str(count))
    sources = attributions(document.relations)
    for number, (record, attribution) in enumerate(zip(document.relations, sources, strict=True), 1):
        yield ""
        yield f"{number:>{digits}}. {_heading(document.text, record, attribution)}"
        for name, offsets in (("Arg1", record.arg1), ("Arg2", record.arg2)):
            if offsets:
                label = f"{'':{digits + 2}}{name}  "
                yield from _labelled(label, printable(part_text(document.text, offsets)), width)


def _heading(text: str, record: Record, attribution: Record | None) -> str:
    fields = [record.type, " + ".join(sense for sense in record.senses if sense != record.type)]
    if record.connective:
        fields.append(f'"{part_text(text, record.connective)}"')
    if record.implicit_connective:
        fields.append(f"[{record.implicit_connective}]")
    if record.score is not None:
        fields.append(f"({record.score:.2f})")
    if attribution and attribution.arg1:
        stance = "denied by" if is_denial(attribution.sense) else "according to"
        fields.append(f"{stance} {part_text(text, attribution.arg1)}")
    return "  ".join(printable(field) for field in fields if field)


def _labelled(label: str, text: str, width: int | None) -> list[str]:
    if width is None:
        return [label + text]
    indent = " " * len(label)
    return textwrap.wrap(text, width, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False)
