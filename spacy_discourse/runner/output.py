"""Where a run's documents go: standard output, one file, or a folder that can be resumed."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from ..core.document import Document
from ..core.errors import DiscourseError, file_error
from ..io.corpora import jsonl
from ..io.files import atomic_path, is_same_file
from ..io.texts.inputs import Source
from .journal import JOURNAL_NAME, START_AFRESH, open_journal
from .run import Run
from .shards import SHARD_PATTERN, Shards
from .writers import WRITERS, Writer, find_writer


@dataclass(frozen=True)
class Output:
    writer: Writer
    # None is standard output.
    path: Path | None = None
    is_folder: bool = False

    @classmethod
    def choose(cls, name: str | None, format: str | None, meta: Sequence[str] = ()) -> "Output":
        """A new name without an extension is a folder. A file's extension gives the default format."""
        if name is None or name == "-":
            writer = find_writer(format or "listing", meta)
            if writer.to_stream is None:
                kind = "folder" if writer.suffix is None else "file or folder"
                raise DiscourseError(f"--format {writer.name} writes to a {kind}: name it with -o")
            return cls(writer)
        path = Path(name)
        is_folder = path.is_dir() if path.exists() else name.endswith(("/", os.sep)) or not path.suffix
        by_suffix = (writer.name for writer in WRITERS.values() if writer.suffix == path.suffix.lower())
        writer = find_writer(format or ("jsonl" if is_folder else next(by_suffix, "jsonl")), meta)
        if writer.suffix is None and path.exists() and not is_folder:
            raise file_error(path, f"this is a file, but --format {writer.name} writes a folder")
        return cls(writer, path, is_folder or writer.suffix is None)

    def is_own(self, path: Path) -> bool:
        """Whether something found in an input folder is what this run writes to, and so no input."""
        if self.path is None:
            return is_same_file(sys.stdout, path)
        return (
            self.is_folder and os.path.exists(path / JOURNAL_NAME) and path.resolve() == self.path.resolve()
        )

    def protect(self, names: Sequence[str], sources: Sequence[Source]) -> None:
        """Refuse to write where the input is, under whatever name."""
        if self.is_folder:
            assert self.path is not None
            folder = self.path.resolve()
            for path in chain(map(Path, set(names) - {"-"}), filter(None, (s.path for s in sources))):
                if Path(os.path.realpath(path)).is_relative_to(folder):
                    raise file_error(self.path, f"the output folder holds the input ({path}): choose another")
        else:
            for source in sources:
                if is_same_file(self.path or sys.stdout, source.path or sys.stdin):
                    raise file_error(str(source), "this is both input and output: choose another output")

    def write(
        self, documents: Iterator[Document], run: Run, settings: Mapping[str, Any], shard_size: int
    ) -> None:
        try:
            if self.path is not None and self.is_folder:
                self._write_folder(self.path, documents, run, settings, shard_size)
            else:
                self._write_stream(run.successes(run.parse(documents)))
        except BrokenPipeError:
            raise
        except OSError as error:
            advice = "; once that is put right, the same command resumes" if self.is_folder else ""
            cause = f"cannot write ({error.strerror or error}){advice}"
            raise file_error(self.path or "standard output", cause) from error

    def _write_stream(self, parsed: Iterator[Document]) -> None:
        first = next(parsed, None)
        if first is None:
            return
        parsed = chain([first], parsed)
        if self.path is None:
            self.writer.to_stdout(parsed)
        elif self.path.exists() and not self.path.is_file() and self.writer.to_stream:
            self.writer.to_path(parsed, self.path)  # A device or a pipe must not be replaced.
        else:
            with atomic_path(self.path) as scratch:
                self.writer.to_path(parsed, scratch)

    def _write_folder(
        self, folder: Path, documents: Iterator[Document], run: Run, settings: Mapping[str, Any], size: int
    ) -> None:
        if not (folder / JOURNAL_NAME).exists() and any(folder.glob(SHARD_PATTERN)):
            raise file_error(folder, f"it holds shards, but no record of their run: {START_AFRESH}")
        folder.mkdir(parents=True, exist_ok=True)
        with open_journal(folder, settings) as journal:
            if self.writer.suffix is not None:
                Shards(folder, self.writer.suffix, self.writer.to_path, journal, size).fill(documents, run)
                return
            # Other tools expect such a corpus in one piece, so its shards are hidden and then joined.
            shards = Shards(folder / ".shards", "", WRITERS["jsonl"].to_path, journal, size)
            shards.folder.mkdir(exist_ok=True)
            shards.fill(documents, run)
            paths = [shards.path(number) for number in sorted(journal.entries)]
            self.writer.to_path(chain.from_iterable(map(jsonl.read, paths)), folder)
            shutil.rmtree(shards.folder)
