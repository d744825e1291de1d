"""Where documents go, and in what form: standard output, one file, or a folder that can be resumed."""

import glob
import os
import pickle
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from itertools import chain, compress
from pathlib import Path

from ..analysis.rows import columns, rows_of
from ..core.document import Document
from ..core.errors import DiscourseError, file_error, import_extra
from ..core.records import Record
from ..core.senses import has_sense
from ..display import html, listing
from ..io.corpora import jsonl
from ..io.corpus import write_corpus
from ..io.files import atomic_path, is_same_file, suffix_of
from ..io.formats import CORPUS_FORMATS, TEXT_FORMATS, WRITTEN_FORMATS, format_name
from ..io.tables import TABLE_FORMATS, write_table
from .run import Run
from .shards import JOURNAL_NAME, SHARD_PATTERN, START_AFRESH, Shards, checksum, open_journal

# The formats that need no path.
_STREAMS = {"listing": listing.write, "jsonl": jsonl.write_stream, "html": html.write}
# Each format's extension. None is a folder.
SUFFIXES: dict[str, str | None] = {
    **{"listing": ".txt", "jsonl": ".jsonl", **{name: f".{name}" for name in TABLE_FORMATS}, "html": ".html"},
    **{name: None if (own := CORPUS_FORMATS[name]).contents else own.suffixes[0] for name in WRITTEN_FORMATS},
}
_BY_SUFFIX = {suffix: name for name, suffix in SUFFIXES.items()} | {".htm": "html", ".ndjson": "jsonl"}
# A name like these promises a format that is not written. A .json file has always had JSON lines.
_FOREIGN = {
    *(suffix for own in TEXT_FORMATS.values() for suffix in own.suffixes),
    *(suffix for own in CORPUS_FORMATS.values() for suffix in own.suffixes),
    *(".doc", ".odt", ".parquet", ".zip", ".bz2", ".xz", ".zst", ".png", ".svg", ".yaml", ".db", ".sqlite"),
} - {*_BY_SUFFIX, ".json"}
# In the folder of a corpus that is joined from shards: the checksum of its files as they were written.
_JOINED = ".joined"


@dataclass(frozen=True)
class Writer:
    """A format, with what goes into it."""

    name: str
    # The fields of each document's `meta` that become columns.
    meta: Sequence[str] = ()
    # The relations to write. In a table, an Attribution that they leave out still fills `attributed_to`.
    types: Sequence[str] = ()
    senses: Sequence[str] = ()

    @classmethod
    def choose(cls, path: Path | None, format: str | None, default: str | None = None) -> "Writer":
        """By the format's name or alias, else by the file's extension, else the default.

        >>> Writer.choose(Path("out.tsv.gz"), None).name, Writer.choose(None, "PDTB-3").name
        ('tsv', 'pdtb3')
        """
        suffix = suffix_of(path) if path else ""
        named = _BY_SUFFIX.get(suffix)
        if format is None and (suffix in _FOREIGN or not (named or default)):
            known = ", ".join(filter(None, SUFFIXES.values()))
            raise file_error(
                str(path), f"this name shows no format that is written: end it in {known}, or give --format"
            )
        name = (format or named or default or "").lower()
        try:
            name = name if name in SUFFIXES else format_name(name)
        except DiscourseError as error:
            raise DiscourseError(f"--format is one of {', '.join(SUFFIXES)}: got {format!r}") from error
        if name in TABLE_FORMATS and named in TABLE_FORMATS:
            name = named
        if name == "xlsx":
            import_extra("xlsxwriter", "documents")
        return cls(name)

    def with_meta(self, meta: Sequence[str]) -> "Writer":
        if meta and not self.is_table:
            raise DiscourseError(
                f"--meta adds columns to --format csv or xlsx, but the format is {self.name}"
            )
        return replace(self, meta=meta)

    @property
    def is_table(self) -> bool:
        return self.name in TABLE_FORMATS

    @property
    def needs_path(self) -> bool:
        return self.name not in (*_STREAMS, "csv", "tsv")

    @property
    def needs_words(self) -> bool:
        """Whether the format holds tokens, and with them whatever syntax the pipeline gives."""
        return self.needs_path and not (self.is_table or self.name.startswith("pdtb"))

    @property
    def needs_unique_ids(self) -> bool:
        return self.name in CORPUS_FORMATS and not CORPUS_FORMATS[self.name].is_ours

    def contents(self, folder: Path) -> list[str] | None:
        """Glob patterns of the files, if the format is a folder."""
        patterns = CORPUS_FORMATS[self.name].contents if self.name in CORPUS_FORMATS else None
        return [own.format(name=glob.escape(folder.resolve().name)) for own in patterns] if patterns else None

    def keeps(self, record: Record) -> bool:
        is_wanted_type = not self.types or record.type in self.types
        return is_wanted_type and (not self.senses or has_sense(record.senses, self.senses))

    def write(self, documents: Iterable[Document], path: Path | None, is_shard: bool = False) -> None:
        """To a file, whole or not at all, or else to standard output. Shards all have the same columns."""
        documents = documents if is_shard else self._with_warnings(documents)
        if self.is_table:
            header, rows = columns(self.meta), self._rows(documents)
            if self.senses and not is_shard:
                _write_filled_columns(header, rows, path, self.name)
            else:
                write_table(header, rows, path, self.name)
        elif path is None:
            _STREAMS[self.name](map(self._selected, documents), sys.stdout)
        elif self.name in CORPUS_FORMATS:
            write_corpus(map(self._selected, documents), path, self.name)
        else:
            with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as stream:
                _STREAMS[self.name](map(self._selected, documents), stream)
        sys.stdout.flush()

    def _selected(self, document: Document) -> Document:
        return replace(document, relations=list(filter(self.keeps, document.relations)))

    def _rows(self, documents: Iterable[Document]) -> Iterator[list[object]]:
        for row in (row for document in documents for row in rows_of(document, self.meta, self.keeps)):
            row["score"] = None if row["score"] is None else Decimal(f"{row['score']:.4f}")
            yield [" ".join(cell.split()) if isinstance(cell, str) else cell for cell in row.values()]

    def _with_warnings(self, documents: Iterable[Document]) -> Iterator[Document]:
        """A slip of the pen must not look like a finding."""
        fields, senses = list(self.meta), list(self.senses)
        for document in documents:
            fields = [name for name in fields if name not in document.meta]
            found = {sense for record in document.relations for sense in record.senses} if senses else ()
            senses = [name for name in senses if not has_sense(found, [name])]
            yield document
        for name in fields:
            warnings.warn(f"no document has the meta field {name!r}", stacklevel=2)
        for name in senses:
            warnings.warn(
                f"no relation has the sense {name!r}: a sense is like Contingency.Cause, or cause",
                stacklevel=2,
            )


def _write_filled_columns(
    header: list[str], rows: Iterable[list[object]], path: Path | None, format: str
) -> None:
    """Without the columns that are empty throughout. Until that is known, the rows wait on disk."""
    is_filled, count = [False] * len(header), 0
    with tempfile.TemporaryFile() as waiting:
        for row in rows:
            is_filled = [known or cell not in (None, "") for known, cell in zip(is_filled, row, strict=True)]
            pickle.dump(row, waiting)
            count += 1
        waiting.seek(0)
        kept = (list(compress(pickle.load(waiting), is_filled)) for _ in range(count))
        write_table(list(compress(header, is_filled)) or header, kept, path, format)


@dataclass(frozen=True)
class Output:
    writer: Writer
    # None is standard output.
    path: Path | None = None
    is_folder: bool = False
    force: bool = False

    @classmethod
    def choose(cls, name: str | None, format: str | None, force: bool = False) -> "Output":
        """A new name without an extension is a folder. A file's extension gives the default format."""
        if name is None or name == "-":
            writer = Writer.choose(None, format, "listing")
            if writer.needs_path:
                kind = "file or folder" if SUFFIXES[writer.name] else "folder"
                raise DiscourseError(f"--format {writer.name} writes to a {kind}: name it with -o")
            return cls(writer)
        path = Path(name)
        is_folder = path.is_dir() if path.exists() else name.endswith(("/", os.sep)) or not path.suffix
        writer = Writer.choose(None if is_folder else path, format, "jsonl")
        return cls(writer, path, is_folder or SUFFIXES[writer.name] is None, force)

    def is_own(self, path: Path) -> bool:
        """Whether something found in an input folder is what this run writes to, and so no input."""
        if self.path is None:
            return is_same_file(sys.stdout, path)
        return (
            self.is_folder and os.path.exists(path / JOURNAL_NAME) and path.resolve() == self.path.resolve()
        )

    def replaced(self) -> list[str] | None:
        """For a folder, glob patterns of what a run replaces that is not its own work, as it left it."""
        if self.path is None or not self.is_folder:
            return None
        mark = self.path / _JOINED
        is_own = mark.is_file() and mark.read_text() == self._joined_checksum(self.path)
        return [] if is_own else self.writer.contents(self.path) or []

    def write(
        self, documents: Iterator[Document], run: Run, settings: Mapping[str, object], shard_size: int
    ) -> None:
        try:
            if self.path is not None and self.is_folder:
                self._write_folder(self.path, documents, run, settings, shard_size)
            elif first := next(parsed := run.successes(run.parse(documents)), None):
                self.writer.write(chain([first], parsed), self.path)
        except BrokenPipeError:
            raise
        except OSError as error:
            advice = "; once that is put right, the same command resumes" if self.is_folder else ""
            cause = f"cannot write ({error.strerror or error}){advice}"
            raise file_error(self.path or "standard output", cause) from error

    def _write_folder(
        self, folder: Path, documents: Iterator[Document], run: Run, settings: Mapping[str, object], size: int
    ) -> None:
        if not (folder / JOURNAL_NAME).exists() and any(folder.glob(SHARD_PATTERN)):
            raise file_error(folder, f"it holds shards, but no record of their run: {START_AFRESH}")
        folder.mkdir(parents=True, exist_ok=True)
        with open_journal(folder, settings) as journal:
            if suffix := SUFFIXES[self.writer.name]:
                write = partial(self.writer.write, is_shard=True)
                Shards(folder, suffix, write, journal, size, self.force).fill(documents, run)
                return
            # Other tools expect such a corpus in one piece, so its shards are hidden and then joined.
            shards = Shards(folder / ".shards", "", Writer("jsonl").write, journal, size, force=True)
            shards.folder.mkdir(exist_ok=True)
            shards.fill(documents, run)
            paths = [shards.path(number) for number in sorted(journal.entries)]
            self.writer.write(chain.from_iterable(map(jsonl.read, paths)), folder)
            (folder / _JOINED).write_text(self._joined_checksum(folder))
            shutil.rmtree(shards.folder)

    def _joined_checksum(self, folder: Path) -> str:
        files = (
            file for pattern in self.writer.contents(folder) or () for file in sorted(folder.glob(pattern))
        )
        return checksum(filter(Path.is_file, files))
