"""Writing a corpus: all of it or none, with a count of what the format cannot hold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ..files import atomic_path
from . import conll16, conllu, disrpt, docbin, jsonl, pdtb
from .checks import check
from .losses import Losses
from .relations import distinct

# How much a Document has of each thing that some format lacks.
_AMOUNTS: dict[str, Callable[[Document], int]] = {
    "text(s)": lambda d: 1,
    "meta value(s)": lambda d: len(d.meta),
    "token(s)": lambda d: len(d.tokens or ()),
    "sentence(s)": lambda d: len(d.sentence_starts or ()),
    "tag(s)": lambda d: len(d.tags or ()),
    "dependencies": lambda d: len(d.heads or ()),
    "constituent(s)": lambda d: len(d.constituents or ()),
    "clause unit(s)": lambda d: len(d.unit_starts or ()),
    "score(s)": lambda d: sum(r.score is not None for r in d.relations),
    "set(s) of sense probabilities": lambda d: sum(r.probabilities is not None for r in d.relations),
    "implicit connective(s)": lambda d: sum(
        r.type == "Implicit" for r in d.relations if r.implicit_connective
    ),
    "inserted word(s) of other types": lambda d: sum(
        r.type != "Implicit" for r in d.relations if r.implicit_connective
    ),
    "NoRel or repeated relation(s)": lambda d: len(d.relations) - len(distinct(d.relations)),
}
_BEYOND_CORPORA = ("score(s)", "set(s) of sense probabilities", "inserted word(s) of other types")
_BEYOND_CONLL16 = ("meta value(s)", "clause unit(s)", *_BEYOND_CORPORA)
_BEYOND_CONLLU = ("constituent(s)", "NoRel or repeated relation(s)", *_BEYOND_CORPORA)
_SYNTAX = ("token(s)", "sentence(s)", "tag(s)", "dependencies", "constituent(s)")
_BEYOND_PIPES = (*_SYNTAX, *_BEYOND_CONLL16, "NoRel or repeated relation(s)")
_BEYOND_OUTPUT = ("text(s)", *_SYNTAX, *_BEYOND_CONLL16, "implicit connective(s)")


@dataclass(frozen=True)
class Format:
    write: Callable[[Iterable[Document], Path, Losses], None]
    lacks: tuple[str, ...] = ()
    is_folder: bool = False
    needs_unique_ids: bool = True


FORMATS = {
    "jsonl": Format(jsonl.write, needs_unique_ids=False),
    "docbin": Format(docbin.write, needs_unique_ids=False),
    "conllu": Format(conllu.write, _BEYOND_CONLLU),
    "conll16": Format(conll16.write, _BEYOND_CONLL16, is_folder=True),
    "conll16-output": Format(conll16.write_output, _BEYOND_OUTPUT),
    "pdtb3": Format(partial(pdtb.write, layout=pdtb.PDTB3), _BEYOND_PIPES, is_folder=True),
    "pdtb2": Format(partial(pdtb.write, layout=pdtb.PDTB2), _BEYOND_PIPES, is_folder=True),
    "disrpt": Format(disrpt.write, _BEYOND_CONLLU, is_folder=True),
}
_ALIASES = {
    "spacy": "docbin",
    "pdtb": "pdtb3",
    "pipe": "pdtb3",
    "conll15": "conll16",
    "rels": "disrpt",
    "gum": "conllu",
}


def format_name(given: str) -> str:
    """A format's own name, from an alias or another spelling: "PDTB-3", ".spacy"."""
    names = {name.replace("-", ""): name for name in FORMATS} | _ALIASES
    name = names.get(given.lower().replace("-", "").replace("_", "").lstrip("."))
    if name is None:
        raise DiscourseError(f"the format is one of {', '.join(FORMATS)}: got {given!r}")
    return name


def write_corpus(documents: Iterable[Document], path: str | PathLike[str], format: str) -> None:
    """Write a file (jsonl, docbin, conllu, conll16-output) or a folder (conll16, pdtb3, pdtb2, disrpt).

    Documents are taken one at a time. If anything fails, `path` stays as it was. What the format cannot
    hold is counted in a warning.
    """
    path, name, losses = Path(path), format_name(format), Losses()
    chosen = FORMATS[name]
    if path.exists() and not (path.is_dir() if chosen.is_folder else path.is_file()):
        kind = "folder" if chosen.is_folder else "file"
        raise file_error(path, f"{name} is written as a {kind}, and this is not one")
    with atomic_path(path) as target:
        try:
            chosen.write(_checked(documents, chosen, losses), target, losses)
        except UnicodeEncodeError as error:
            raise file_error(path, f"a document's meta is not valid Unicode: {error.reason}") from error
        _refuse_to_mix(target, path)
    losses.warn(f"{name} cannot hold")


def _checked(documents: Iterable[Document], format: Format, losses: Losses) -> Iterator[Document]:
    ids: set[str] = set()
    for document in documents:
        try:
            check(document)
        except DiscourseError as error:
            raise DiscourseError(f"document {document.id!r}: {error}") from error
        if format.needs_unique_ids:
            if not document.id.strip() or document.id in ids:
                raise DiscourseError(
                    f"this format needs an id of its own for each document: got {document.id!r}"
                )
            ids.add(document.id)
        for what in format.lacks:
            losses.add(what, _AMOUNTS[what](document))
        yield document


def _refuse_to_mix(written: Path, existing: Path) -> None:
    """Pipe files left by an earlier corpus would be read as part of this one."""
    for old in existing.glob("gold/*/[!.]*") if (written / "gold").is_dir() else ():
        if not (written / old.relative_to(existing)).exists():
            raise file_error(
                existing, f"this folder holds another corpus, with {old.name}: choose a new folder"
            )
