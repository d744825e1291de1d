"""The formats that `parse` writes."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TextIO

from ..core.document import Document
from ..core.errors import DiscourseError
from ..display import csv, html, listing
from ..io.corpora import jsonl, write_corpus
from ..io.corpora.writing import FORMATS, format_name


@dataclass(frozen=True)
class Writer:
    name: str
    # None for a corpus that is a folder of files.
    suffix: str | None
    # None for a corpus format, which needs a path.
    to_stream: Callable[[Iterable[Document], TextIO], None] | None = None
    # The fields of each document's `meta` that become columns.
    meta: Sequence[str] = ()

    @property
    def needs_words(self) -> bool:
        """Whether the format holds tokens, and with them whatever syntax the pipeline gives."""
        return self.to_stream is None and not self.name.startswith("pdtb")

    @property
    def needs_unique_ids(self) -> bool:
        return self.name in FORMATS and FORMATS[self.name].needs_unique_ids

    def to_path(self, documents: Iterable[Document], path: Path) -> None:
        if self.to_stream is None:
            write_corpus(documents, path, self.name)
            return
        with path.open("w", encoding="utf-8", newline="\n") as stream:
            self.to_stream(documents, stream)

    def to_stdout(self, documents: Iterable[Document]) -> None:
        assert self.to_stream is not None
        self.to_stream(documents, sys.stdout)
        sys.stdout.flush()


WRITERS = {
    writer.name: writer
    for writer in (
        Writer("listing", ".txt", listing.write),
        Writer("jsonl", ".jsonl", jsonl.write_stream),
        Writer("csv", ".csv", csv.write),
        Writer("html", ".html", html.write),
        Writer("docbin", ".spacy"),
        Writer("conllu", ".conllu"),
        Writer("conll16-output", ".output.json"),
        *(Writer(name, None) for name, format in FORMATS.items() if format.is_folder),
    )
}


def find_writer(name: str, meta: Sequence[str] = ()) -> Writer:
    """By a format's name, or by any other that `convert` knows it by."""
    try:
        writer = WRITERS.get(name.lower()) or WRITERS[format_name(name)]
    except DiscourseError as error:
        raise DiscourseError(f"--format is one of {', '.join(WRITERS)}: got {name!r}") from error
    if meta and writer.name != "csv":
        raise DiscourseError(f"--meta adds columns to --format csv, but the format is {writer.name}")
    return replace(writer, to_stream=partial(csv.write, meta=meta), meta=meta) if meta else writer
