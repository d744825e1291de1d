"""The texts that the rows of a corrected CSV name."""

import re
from collections import defaultdict
from pathlib import Path

from ...core.document import Document
from ...core.errors import DiscourseError
from .context import Context
from .retyped import readings


class Originals:
    """The texts, read as `parse` read them: `context.texts`, or else files beside the CSV."""

    def __init__(self, path: Path, context: Context, ids: set[str]) -> None:
        from ..texts.inputs import DocumentStream, find_sources  # The batches import the formats.
        from ..texts.reading import InputOptions

        stems = {path.stem, *ids}
        names = (
            [context.texts]
            if context.texts
            else sorted(p for p in path.parent.iterdir() if p.stem in stems and p.is_file())
        )
        self._place = str(context.texts or "the files beside this one")
        self._failures: list[DiscourseError] = []
        is_own = path.samefile
        sources = find_sources([str(n) for n in names if not is_own(n)], self._failures.append, is_own)
        stream = DocumentStream(sources, InputOptions(), self._failures.append)
        self.all = list({(document.id, document.text): document for document in stream}.values())
        self._by_id: defaultdict[str | float | None, list[Document]] = defaultdict(list)
        for document in self.all:
            id = " ".join(document.id.split())
            self._by_id[id].append(document)
            self._by_id[_as_number(id)].append(document)

    def named(self, cell: str) -> Document:
        keys = [*readings(cell), _as_number(cell)]
        found = next((self._by_id[key] for key in keys if key is not None and key in self._by_id), [])
        if len(found) > 1:
            raise DiscourseError(f"{len(found)} texts in {self._place} have the id {cell!r}")
        if not found:
            failure = f" ({self._failures[0]})" if self._failures else ""
            raise DiscourseError(
                f"no text in {self._place} has the id {cell!r}{failure}: "
                "--texts takes what was parsed, or the JSONL that `parse` makes of it"
            )
        return found[0]


def _as_number(id: str) -> float | None:
    """A spreadsheet makes 7 of the id 007, and 1,1 of 1.10."""
    return float(id.replace(",", ".")) if re.fullmatch(r"\d{1,15}([.,]\d+)?", id) else None
