"""A checkout of the GUM corpus: `splits.md`, `dep/NAME.conllu` and `const/NAME.ptb`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ..document import Document
from ..errors import file_error
from ..files import read_text
from . import conllu
from .lines import located, numbered_lines
from .trees import TreeError, parse_trees

NON_COMMERCIAL_GENRES = ("essay", "fiction", "letter", "podcast", "whow")


def read(root: Path, split: str | None = None) -> Iterator[Document]:
    splits = _read_splits(root / "splits.md")
    if split is not None and split not in splits:
        raise file_error(root, f"there is no split {split!r}, only {', '.join(splits)}")
    for name in [split] if split else splits:
        for stem in splits[name]:
            path = root / "dep" / f"{stem}.conllu"
            if "reddit" in stem or (name == "test2" and not path.exists()):
                continue
            for document in conllu.read(path):
                document.meta["split"] = name
                _add_trees(document, root / "const" / f"{stem}.ptb")
                yield document


def _read_splits(path: Path) -> dict[str, list[str]]:
    splits: dict[str, list[str]] = {}
    heading = ""
    for _, line in numbered_lines(path):
        if line.startswith("#"):
            heading = line.strip("# ")
        elif item := re.fullmatch(r"\s*[*-]\s+(\S+)\s*", line):
            splits.setdefault(heading, []).append(item[1])
    return splits


def _add_trees(document: Document, path: Path) -> None:
    if not path.exists() or not document.tokens or not document.sentence_starts:
        return
    try:
        trees = parse_trees(read_text(path))
    except TreeError as error:
        raise file_error(path, str(error), error.line) from error
    sentences = list(pairwise([*document.sentence_starts, len(document.tokens)]))
    document.constituents = []
    for tree, (first, end) in zip(trees, sentences, strict=True):
        with located(path, tree.line):
            document.constituents += tree.constituents(document.tokens[first:end])
