"""Choosing a corpus's documents by split and genre."""

import re
import warnings
from collections.abc import Iterable

from ...core.document import Document
from ...core.errors import DiscourseError
from .pdtb import WSJ_ID

# The CoNLL shared tasks' division of the Wall Street Journal's sections.
_SECTIONS = {"train": "02-21", "dev": "22", "test": "23"}
_SECTION_LIST = re.compile(r"\d\d?(-\d\d?)?(,\d\d?(-\d\d?)?)*")


def split_in_name(name: str) -> str | None:
    """The split that a name like `eng.pdtb.gum_dev.rels` or `train/part.jsonl` shows."""
    words = re.findall("[a-z]+", name.lower())
    return next((word for word in reversed(words) if word in _SECTIONS), None)


def is_in_split(document: Document, split: str, named: str | None) -> bool:
    """By the document's own split, or else its file's (`named`), or else its Wall Street Journal section."""
    wsj = WSJ_ID.fullmatch(document.id)
    own = document.meta.get("split", named)
    sections = split if own is not None else _SECTIONS.get(split, split)
    if own == split or not wsj or not _SECTION_LIST.fullmatch(sections):
        return own == split
    ranges = (part.split("-") for part in sections.split(","))
    return any(int(edges[0]) <= int(wsj[1]) <= int(edges[-1]) for edges in ranges)


def by_genre(
    documents: list[Document], genres: Iterable[str] | None, excluded: Iterable[str] | None
) -> list[Document]:
    wanted, unwanted = _names(genres), _names(excluded)
    known = sorted({str(document.meta["genre"]) for document in documents if "genre" in document.meta})
    available = f"the genres are {', '.join(known)}" if known else "none has a genre"
    if unknown := sorted(wanted - set(known)):
        raise DiscourseError(f"no document has the genre {unknown[0]!r}: {available}")
    if unknown := sorted(unwanted - set(known)):
        warnings.warn(f"no document has the genre {', '.join(unknown)} to exclude: {available}", stacklevel=3)
    kept = (wanted or set(known)) - unwanted
    chosen = [d for d in documents if (str(d.meta["genre"]) in kept if "genre" in d.meta else not wanted)]
    if documents and not chosen:
        raise DiscourseError("the genres that were excluded leave no document")
    return chosen


def _names(given: Iterable[str] | None) -> set[str]:
    """From a list, a string, or either with commas."""
    items = [given] if isinstance(given, str) else given or ()
    return {name.strip() for item in items for name in item.split(",")} - {""}
