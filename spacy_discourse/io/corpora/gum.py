"""A checkout of the GUM corpus: `splits.md`, `dep/NAME.conllu` and `const/NAME.ptb`."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...core.document import Document
from ...core.errors import file_error
from . import conllu
from .context import Context, Omissions, located, numbered_lines
from .tokens import sentences
from .trees import TreeError, parse_trees

NON_COMMERCIAL_GENRES = ("essay", "fiction", "letter", "podcast", "whow")


def is_checkout(folder: Path) -> bool:
    return (folder / "splits.md").is_file() and (folder / "dep").is_dir()


def read(root: Path, context: Context, split: str | None = None) -> Iterator[Document]:
    """The checkout's documents, or those of one split."""
    skipped = Omissions()
    for name, own_split in _names(root, split).items():
        path = root / "dep" / f"{name}.conllu"
        if not path.is_file():
            # Reddit and test2 are distributed apart from the rest, so their absence is no news.
            skipped.add("named in splits.md but not in dep/", "_reddit_" not in name and own_split != "test2")
            continue
        for document in conllu.read(path, context):
            if not document.text.strip("_ \n"):
                skipped.add("distributed without text")
                continue
            if own_split is not None:
                document.meta["split"] = own_split
            if (trees := root / "const" / f"{name}.ptb").is_file() and document.tokens:
                with context.flaws.skipping("document(s) whose trees are dropped", trees):
                    document.constituents = _constituents(document, trees, context)
            yield document
    skipped.warn(f"{root}: documents were skipped")


def _names(root: Path, split: str | None) -> dict[str, str | None]:
    """The wanted documents, each with its split."""
    names: dict[str, str | None] = {}
    heading = ""
    for _, line in numbered_lines(root / "splits.md"):
        if line.startswith("#"):
            heading = line.strip("# \t")
        elif item := re.fullmatch(r"\s*[*-]\s+(\S+)\s*", line):
            names[item[1]] = heading
    if split is None:
        return names | {path.stem: names.get(path.stem) for path in sorted(root.glob("dep/[!.]*.conllu"))}
    if split not in names.values():
        known = ", ".join(map(str, dict.fromkeys(names.values()))) or "none"
        raise file_error(root / "splits.md", f"there is no split {split!r}: it has {known}")
    return {name: own for name, own in names.items() if own == split}


def _constituents(document: Document, path: Path, context: Context) -> list[tuple[int, int, str]]:
    try:
        trees = parse_trees(context.text(path))
    except TreeError as error:
        raise file_error(path, str(error), error.line) from error
    own = sentences(document)
    constituents = []
    for tree, sentence in zip(trees, own, strict=False):
        with located(path, tree.line):
            constituents += tree.constituents((document.tokens or [])[sentence.start : sentence.stop])
    if len(trees) != len(own):
        cause = f"there are {len(trees)} trees, but {document.id} has {len(own)} sentences"
        raise file_error(path, cause, trees[-1].line if trees else 1)
    return constituents
