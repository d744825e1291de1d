"""The formats that `parse` writes."""

import io
import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from ..display import csv, html, listing
from ..document import Document
from ..formats import jsonl, write_corpus


@dataclass(frozen=True)
class Writer:
    name: str
    # None for a corpus that is a folder of files.
    suffix: str | None
    # None for a corpus format, which holds tokens and sentences too, and needs a path.
    to_stream: Callable[[Iterable[Document], TextIO], None] | None = None

    def to_path(self, documents: Iterable[Document], path: Path) -> None:
        if self.to_stream is None:
            write_corpus(documents, path, self.name)
            return
        with path.open("w", encoding="utf-8", newline="\n") as stream:
            self.to_stream(documents, stream)

    def to_stdout(self, documents: Iterable[Document]) -> None:
        assert self.to_stream is not None
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # On Windows, a pipe's own encoding is a code page.
        self.to_stream(documents, sys.stdout)
        sys.stdout.flush()


def _write_jsonl(documents: Iterable[Document], stream: TextIO) -> None:
    stream.writelines(json.dumps(jsonl.to_json(d), ensure_ascii=False) + "\n" for d in documents)


WRITERS = {
    writer.name: writer
    for writer in (
        Writer("listing", ".txt", listing.write),
        Writer("jsonl", ".jsonl", _write_jsonl),
        Writer("csv", ".csv", csv.write),
        Writer("html", ".html", html.write),
        Writer("docbin", ".spacy"),
        Writer("conllu", ".conllu"),
        Writer("conll16", None),
        Writer("pdtb", None),
        Writer("disrpt", None),
    )
}
