"""PDTB-style discourse parsing for spaCy."""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .core.errors import DiscourseError
from .core.records import Record

if TYPE_CHECKING:
    from .analysis.rows import to_rows
    from .core.conversion import from_doc, to_doc
    from .core.document import Document
    from .core.parts import Part
    from .core.relation import Relation, copy_relations
    from .display.html import render
    from .io.corpus import read_corpus, write_corpus

# A program gets `doc._.discourse_relations` by importing us. Our own command loads spaCy only if it needs it,
# since that takes longer than `score-deps` does on a million words.
if Path(sys.argv[0]).stem != "spacy-discourse":
    import_module(".core.relation", __name__)

# spaCy imports this package for every pipeline on the machine, so the rest waits until it is asked for.
_MODULES = {
    "Document": ".core.document",
    "Part": ".core.parts",
    "Relation": ".core.relation",
    "copy_relations": ".core.relation",
    "from_doc": ".core.conversion",
    "read_corpus": ".io.corpus",
    "render": ".display.html",
    "to_doc": ".core.conversion",
    "to_rows": ".analysis.rows",
    "write_corpus": ".io.corpus",
}

__all__ = [
    "DiscourseError",
    "Document",
    "Part",
    "Record",
    "Relation",
    "copy_relations",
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
