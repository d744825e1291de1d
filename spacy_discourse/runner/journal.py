"""What an output folder remembers of its run, so that the same command can resume it.

The journal is a file of JSON lines that only grows. The first has the format version and the settings,
and each of the others a finished shard. A line that a crash cut short is dropped.
"""

import json
import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from io import FileIO
from pathlib import Path
from typing import Any

import portalocker

from ..core.errors import file_error

JOURNAL_NAME = ".resume"
JOURNAL_VERSION = 1
START_AFRESH = "choose another output folder, or delete this one to start afresh"
# The first release did not record all settings. Its folders resume all the same.
_UNCHECKED_IN_OLDER = ("spacy-discourse", "--input-format", "weights")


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
        is_older = "weights" not in before
        if is_older:
            before |= {name: settings[name] for name in _UNCHECKED_IN_OLDER}
        changes = [
            f"{name} was {json.dumps(before.get(name))}, now {json.dumps(settings.get(name))}"
            for name in {**before, **settings}
            if before.get(name) != settings.get(name)
        ]
        if changes and entries:
            raise file_error(
                self.folder, f"it holds a run with other settings ({'; '.join(changes)}): {START_AFRESH}"
            )
        if is_older and entries:
            cause = "an earlier release began this folder, so its shards may come from other weights"
            warnings.warn(f"{self.folder}: {cause}", stacklevel=1)
        return {entry.shard: entry for entry in entries}


@contextmanager
def open_journal(folder: Path, settings: Mapping[str, Any]) -> Iterator[Journal]:
    """The folder's journal, which no other run can open meanwhile."""
    path = folder / JOURNAL_NAME
    with FileIO(os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o666), "r+") as file:
        try:
            portalocker.lock(file, portalocker.LockFlags.EXCLUSIVE | portalocker.LockFlags.NON_BLOCKING)
        except portalocker.AlreadyLocked as error:
            raise file_error(folder, "another run is writing to this folder") from error
        except portalocker.LockException:
            pass  # The file system has no locks.
        try:
            yield Journal(file, path, settings)
        finally:
            with suppress(portalocker.LockException, OSError):
                portalocker.unlock(file)  # Closing is not enough while a forked worker has the file open.
