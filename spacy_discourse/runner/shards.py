"""Parsing into numbered files, each written whole or not at all, so that the same command can resume.

The folder's journal is a file of JSON lines that only grows. The first has the format version and the
settings, and each of the others a finished shard. A line that a crash cut short is dropped.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from importlib.metadata import version
from io import FileIO
from itertools import count, islice
from pathlib import Path
from typing import Any

import portalocker
from spacy.util import get_package_version

from ..core.document import Document
from ..core.errors import DiscourseError, file_error
from ..io.files import atomic_path, locked
from ..weights.folders import find_weights
from .parsing import map_groups, take
from .run import Run
from .workers import Job

SHARD_DOCUMENTS = 1000
SHARD_CHARACTERS = 1_000_000
SHARD_PATTERN = "part-[0-9][0-9][0-9][0-9][0-9][0-9]*"
JOURNAL_NAME = ".resume"
JOURNAL_VERSION = 1
EDITED = "it was changed after it was written: move it out of the folder, or add --force to write it again"
START_AFRESH = "choose another output folder, or delete this one to start afresh"


@dataclass(frozen=True)
class Entry:
    """A finished shard."""

    shard: int
    # How many documents went in, and a digest of them.
    documents: int
    digest: str
    # The size of the shard's file, and why each document that is not in it failed.
    bytes: int
    failures: list[str]
    checksum: str | None = None


class Journal:
    def __init__(self, file: FileIO, path: Path, settings: Mapping[str, Any]) -> None:
        self._file = file
        self._path = path
        self.folder = path.parent
        content = file.readall()
        lines = content.split(b"\n")[:-1]
        self.entries = self._read(lines, settings) if lines else {}
        # A run that finished no shard binds the folder to nothing.
        file.seek(content.rfind(b"\n") + 1 if self.entries else 0)
        file.truncate()
        if not self.entries:
            self._append({"version": JOURNAL_VERSION, "settings": settings})

    def add(self, entry: Entry) -> None:
        self._append(asdict(entry))
        self.entries[entry.shard] = entry

    def _append(self, data: Mapping[str, Any]) -> None:
        line = json.dumps(data).encode() + b"\n"
        while line:
            line = line[self._file.write(line) :]
        os.fsync(self._file.fileno())

    def _read(self, lines: list[bytes], settings: Mapping[str, Any]) -> dict[int, Entry]:
        try:
            header = json.loads(lines[0])
            version = header["version"]
            if version == JOURNAL_VERSION:
                before = dict(header["settings"])
                entries = [Entry(**json.loads(line)) for line in lines[1:]]
        except (ValueError, KeyError, TypeError) as error:
            raise file_error(self._path, f"the resume state is damaged: {START_AFRESH}") from error
        if version != JOURNAL_VERSION:
            raise file_error(
                self._path,
                f"the resume state has format version {version}, and this release of spacy-discourse "
                f"reads version {JOURNAL_VERSION}: upgrade, or {START_AFRESH}",
            )
        changes = [
            f"{name} was {json.dumps(before.get(name))}, now {json.dumps(settings.get(name))}"
            for name in {**before, **settings}
            if before.get(name) != settings.get(name)
        ]
        if changes and entries:
            raise file_error(
                self.folder, f"it holds a run with other settings ({'; '.join(changes)}): {START_AFRESH}"
            )
        return {entry.shard: entry for entry in entries}


@contextmanager
def open_journal(folder: Path, settings: Mapping[str, Any]) -> Iterator[Journal]:
    """The folder's journal, which no other run can open meanwhile."""
    path = folder / JOURNAL_NAME
    with ExitStack() as stack:
        try:
            file = stack.enter_context(locked(path))
        except portalocker.AlreadyLocked as error:
            raise file_error(folder, "another run is writing to this folder") from error
        yield Journal(file, path, settings)


@dataclass
class Shards:
    folder: Path
    suffix: str
    write: Callable[[Iterable[Document], Path], None]
    journal: Journal
    most_documents: int = SHARD_DOCUMENTS
    # Whether a shard that has been changed may be written again.
    force: bool = False

    def path(self, number: int) -> Path:
        return self.folder / f"part-{number:06}{self.suffix}"

    def fill(self, documents: Iterator[Document], run: Run) -> None:
        """Write each shard that is not there yet."""
        self._check_unedited()
        for leftover in self.folder.glob(".*partial"):  # From a run that was killed.
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
        for (number, digest), outcomes in map_groups(self._unfinished(documents, run), run.parse):
            self._save(list(run.successes(outcomes)), number)
            failures = [str(outcome) for outcome in outcomes if isinstance(outcome, DiscourseError)]
            # After a crash before this line, the shard is parsed again and replaces itself.
            path = self.path(number)
            self.journal.add(
                Entry(number, len(outcomes), digest, path.stat().st_size, failures, checksum([path]))
            )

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

    def _check_unedited(self) -> None:
        """Before any work. One that may only be cut short is told when it has been parsed again."""
        for entry in self.journal.entries.values():
            if (path := self.path(entry.shard)).is_file() and not (self.force or self._is_whole(entry)):
                with path.open("rb") as file:
                    size = file.seek(0, os.SEEK_END)
                    file.seek(max(size - 1, 0))
                    if size >= entry.bytes or file.read() == b"\n":
                        raise file_error(path, EDITED)

    def _is_whole(self, entry: Entry) -> bool:
        path = self.path(entry.shard)
        is_as_long = path.is_file() and path.stat().st_size == entry.bytes
        return is_as_long and entry.checksum in (None, checksum([path]))

    def _save(self, documents: Sequence[Document], number: int) -> None:
        path = self.path(number)
        with atomic_path(path) as scratch:
            self.write(documents, scratch)
            is_guarded = number in self.journal.entries and path.is_file() and not self.force
            if is_guarded and not scratch.read_bytes().startswith(path.read_bytes()):
                raise file_error(path, EDITED)
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())


def checksum(files: Iterable[Path]) -> str:
    """A digest of the files' content."""
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def _size(document: Document) -> int:
    return len(document.text) + len(str(document.meta))


def _digest(documents: Iterable[Document]) -> str:
    digest = hashlib.sha256()
    for document in documents:
        digest.update(json.dumps([document.id, document.meta, document.text]).encode())
    return digest.hexdigest()


def settings_of(job: Job, flags: Mapping[str, object]) -> dict[str, object]:
    """What decides a run's output, in a form that two runs can compare.

    The number of processes and threads is no part of it: a run may resume on other hardware.
    """
    return {
        "spacy-discourse": version("spacy-discourse"),
        "--pipeline": _identity(job.pipeline),
        "--neural": job.neural,
        "--model": _identity(job.model),
        "weights": _weights(job),
        "--benepar": _identity(job.benepar),
        **{f"--{name}": value for name, value in job.config.items() if name != "threads"},
        **flags,
    }


def _weights(job: Job) -> str | None:
    """Installed weights change with an upgrade, under the same name."""
    language = job.pipeline.removeprefix("blank:").partition("_")[0]
    return _identity(str(find_weights("neural" if job.neural else "cascade", job.model, language)))


def _identity(name: str | None) -> str | None:
    """A package is known by its version, and a folder by its content, since it may be trained again."""
    if not name:
        return name
    path = Path(name)
    if not path.is_absolute():
        return f"{name} {get_package_version(name) or ''}".strip()
    files = [path] if path.is_file() else sorted(filter(Path.is_file, path.rglob("*")))
    return f"files with the digest {checksum(files)[:16]}"
