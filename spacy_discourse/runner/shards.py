"""Parsing into numbered files, each written whole or not at all, and never twice."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from ..core.document import Document
from ..core.errors import DiscourseError, file_error
from .journal import START_AFRESH, Entry, Journal
from .run import Run
from .streams import map_groups, take

SHARD_DOCUMENTS = 1000
SHARD_CHARACTERS = 1_000_000
SHARD_PATTERN = "part-[0-9][0-9][0-9][0-9][0-9][0-9]*"
# One fixed name, so that the next run replaces what a killed one left.
_SCRATCH = ".partial"


@dataclass
class Shards:
    folder: Path
    suffix: str
    write: Callable[[Iterable[Document], Path], None]
    journal: Journal
    most_documents: int = SHARD_DOCUMENTS

    def path(self, number: int) -> Path:
        return self.folder / f"part-{number:06}{self.suffix}"

    def fill(self, documents: Iterator[Document], run: Run) -> None:
        """Write each shard that is not there yet."""
        for leftover in self.folder.glob(f".{_SCRATCH}.*"):  # From a corpus writer that was killed.
            shutil.rmtree(leftover, ignore_errors=True)
        for (number, digest), outcomes in map_groups(self._unfinished(documents, run), run.parse):
            self._save(list(run.successes(outcomes)), number)
            failures = [str(outcome) for outcome in outcomes if isinstance(outcome, DiscourseError)]
            # After a crash before this line, the shard is parsed again and replaces itself.
            self.journal.add(Entry(number, len(outcomes), digest, self.path(number).stat().st_size, failures))

    def _unfinished(
        self, documents: Iterator[Document], run: Run
    ) -> Iterator[tuple[tuple[int, str], list[Document]]]:
        """The documents of each shard to write. Those of a finished one must be what they were."""
        for number in count():
            entry = self.journal.entries.get(number)
            if entry is None:
                group = take(documents, self.most_documents, SHARD_CHARACTERS, _size)
            else:
                group = list(islice(documents, entry.documents))
            digest = _digest(group)
            if entry is not None and digest != entry.digest:
                near = f"at or after document {group[0].id}" if group else "and is now shorter"
                cause = f"the input has changed since {self.path(number).name} was written, {near}"
                raise file_error(self.journal.folder, f"{cause}: {START_AFRESH}")
            if not group:
                self.path(number).unlink(missing_ok=True)  # A crash kept it out of the journal.
                return
            if entry is not None and self._is_whole(entry):
                run.skip(group, entry.failures)
            else:
                yield (number, digest), group

    def _is_whole(self, entry: Entry) -> bool:
        path = self.path(entry.shard)
        return path.is_file() and path.stat().st_size == entry.bytes

    def _save(self, documents: Sequence[Document], number: int) -> None:
        scratch = self.folder / _SCRATCH
        try:
            self.write(documents, scratch)
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            os.replace(scratch, self.path(number))
        finally:
            scratch.unlink(missing_ok=True)


def _size(document: Document) -> int:
    return len(document.text) + len(str(document.meta))


def _digest(documents: Iterable[Document]) -> str:
    digest = hashlib.sha256()
    for document in documents:
        digest.update(json.dumps([document.id, document.meta, document.text]).encode())
    return digest.hexdigest()
