"""PDTB-style discourse parsing for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.errors import DiscourseError
from .core.parts import Part
from .core.records import Record
from .core.relation import Relation

if TYPE_CHECKING:
    from .analysis.rows import to_rows
    from .core.conversion import from_doc, to_doc
    from .core.document import Document
    from .display.docs import render
    from .io.corpora import read_corpus, write_corpus

# spaCy imports this package for every pipeline on the machine, so the rest waits until it is asked for.
_MODULES = {
    "Document": ".core.document",
    "from_doc": ".core.conversion",
    "read_corpus": ".io.corpora",
    "render": ".display.docs",
    "to_doc": ".core.conversion",
    "to_rows": ".analysis.rows",
    "write_corpus": ".io.corpora",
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
