"""PDTB-style discourse parsing for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import DiscourseError
from .parts import Part
from .records import Record
from .relation import Relation

if TYPE_CHECKING:
    from .conversion import from_doc, to_doc
    from .display.docs import render
    from .display.flat import to_rows
    from .document import Document
    from .formats import read_corpus, write_corpus

# spaCy imports this package for every pipeline on the machine, so the rest waits until it is asked for.
_MODULES = {
    "Document": ".document",
    "from_doc": ".conversion",
    "read_corpus": ".formats",
    "render": ".display.docs",
    "to_doc": ".conversion",
    "to_rows": ".display.flat",
    "write_corpus": ".formats",
}

__all__ = [
    "DiscourseError",
    "Document",
    "Part",
    "Record",
    "Relation",
    "from_doc",
    "read_corpus",
    "render",
    "to_doc",
    "to_rows",
    "write_corpus",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
