"""Which group each document is in, and which groups are compared."""

import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import combinations

from ...core.document import Document
from ...core.errors import DiscourseError
from ..frequencies import meta_text

BY_FILE = "file"
_MOST_GROUPS = 100

Groups = dict[str, list[Document]]
Pair = tuple[str, str | None]  # None stands for all the other groups together.


def grouped(corpora: Sequence[tuple[str, Sequence[Document]]], by: Sequence[str]) -> Groups:
    """By "file", by `meta` fields or by both. Files keep their order, and other groups are sorted."""
    documents = [document for _, own in corpora for document in own]
    for field in by:
        if field != BY_FILE and not any(meta_text(document, field) for document in documents):
            fields = listed(sorted({key for document in documents for key in document.meta}))
            known = f"their meta fields are {fields}" if fields else "they have no meta fields"
            raise DiscourseError(f"no document has {field!r}: {known}; --by {BY_FILE} compares the paths")
    groups: Groups = {name: [] for name, _ in corpora} if list(by) == [BY_FILE] else {}
    without = []
    for name, own in corpora:
        for document in own:
            values = [name if field == BY_FILE else meta_text(document, field) for field in by]
            if all(values):
                groups.setdefault(" / ".join(values), []).append(document)
            else:
                without.append(document.id)
    fields = " and ".join(by)
    if without:
        warnings.warn(
            f"left out {len(without)} document(s) without {fields}: {listed(without)}", stacklevel=2
        )
    if not 2 <= len(groups) <= _MOST_GROUPS:
        hint = "; give each group's file or folder as a path of its own" if BY_FILE in by else ""
        raise DiscourseError(
            f"a comparison takes 2 to {_MOST_GROUPS} groups, and {fields} gives {len(groups)} "
            f"({listed(groups)}){hint}"
        )
    return groups if by[0] == BY_FILE else {name: groups[name] for name in sorted(groups, key=_natural)}


def paired(names: Sequence[str], against: str | None = None, every_pair: bool = False) -> list[Pair]:
    """Each group against the given one, against each other one, or else against the rest."""
    if against is not None:
        if against not in names:
            raise DiscourseError(f"no group is named {against!r}: the groups are {listed(names)}")
        return [(name, against) for name in names if name != against]
    return list(combinations(names, 2)) if every_pair or len(names) == 2 else [(name, None) for name in names]


def listed(names: Iterable[str], most: int = 20) -> str:
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def _natural(name: str) -> list[str | float]:
    """So that grade 9 comes before grade 10."""
    return [float(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", name))]
