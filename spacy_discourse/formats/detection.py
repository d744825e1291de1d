"""Telling a corpus's format from its content, and finding the corpora in a folder."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import DiscourseError, file_error
from . import conll16, disrpt, docbin, gum, pdtb
from .lines import numbered_lines
from .losses import Losses

# Lines that say nothing of the format: blank ones, and most comments.
_SILENT = re.compile(r"\s*\Z|#(?! newdoc)")
# Tried in turn on the first other line.
_FIRST_LINES = {
    "jsonl": re.compile(r'\s*\{.*"relations"\s*:'),
    "conll16": re.compile(r'\s*\{.*"(DocID|Arg1)"\s*:'),
    "disrpt": re.compile(r'\s*"?doc\b.*\bunit1_toks\b'),
    "conllu": re.compile(r"# newdoc|\d+(-\d+|\.\d+)?(\t[^\t]*){9}"),
    "pdtb": re.compile(r"\w[\w ]*(\|[^|]*){20}"),
}
# A damaged file goes to the reader that its name suggests, which can say what is wrong with it.
_SUFFIXES = {
    ".jsonl": "jsonl",
    ".rels": "disrpt",
    ".conllu": "conllu",
    ".tok": "conllu",
    ".pipe": "pdtb",
    ".spacy": "docbin",
}
_KNOWN = "The formats read are JSONL, .spacy, CoNLL-2015/16, PDTB pipes, DISRPT, CoNLL-U and a GUM checkout."
_NOT_DATA = re.compile(
    r"(readme|licen[cs]e|changelog)\b.*|.*\.(md|html|pdf|png)|thumbs\.db|desktop\.ini", re.IGNORECASE
)


def find_sources(path: Path, texts: Path | None = None) -> list[tuple[str, Path]]:
    """Each file or folder to read, with its format."""
    if not path.exists():
        raise file_error(path, "there is no such file or folder")
    if path.is_dir():
        skipped: list[Path] = []
        sources = list(_walk(path, texts, skipped, set()))
        if not sources:
            raise file_error(path, f"this folder holds no corpus. {_KNOWN}")
        unread = Losses()
        unread.add(f"file(s) in no known format, such as {skipped[0]}" if skipped else "", len(skipped))
        unread.warn(f"{path}: skipped")
        return sources
    number, line = (1, "") if _is_docbin(path) else _first_line(path)
    if format := _format_of(path, line, texts) or ("jsonl" if line.lstrip().startswith("{") else None):
        return [(format, path)]
    if not line and conll16.is_folder(texts or path.parent):  # The output of a system that found nothing.
        return [("conll16", path)]
    if not line:
        raise file_error(path, "this file is empty")
    raise file_error(path, f"this is not a corpus file: it starts with {line[:40]!r}. {_KNOWN}", number)


def _walk(
    folder: Path, texts: Path | None, skipped: list[Path], seen: set[Path]
) -> Iterator[tuple[str, Path]]:
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    if gum.is_checkout(folder) or conll16.is_folder(folder):
        yield ("gum" if gum.is_checkout(folder) else "conll16"), folder
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or _belongs_to_another(path):
            continue
        if path.is_dir():
            yield from _walk(path, texts, skipped, seen)
        elif format := _format_of(path, _first_line_if_text(path), texts):
            yield format, path
        elif not _NOT_DATA.fullmatch(path.name):
            skipped.append(path)


def _belongs_to_another(path: Path) -> bool:
    """Raw texts and DISRPT's token files are read with the relations that point into them."""
    if path.is_dir():
        return path.name in ("raw", "__MACOSX")
    if path.suffix in disrpt.TOKEN_SUFFIXES:
        owners = (".rels", ".conllu") if path.suffix == ".tok" else (".rels",)
        return any(path.with_suffix(suffix).is_file() for suffix in owners)
    return any(
        path.with_name(f"{name}.pipe").is_file() for name in {path.name, path.name.removesuffix(".txt")}
    )


def _format_of(path: Path, line: str, texts: Path | None) -> str | None:
    if _is_docbin(path):
        return "docbin"
    if path.name in conll16.PARSES_NAMES:
        return "conll16"
    by_content = (format for format, pattern in _FIRST_LINES.items() if pattern.match(line))
    if format := next(by_content, _SUFFIXES.get(path.suffix)):
        return format
    # A document without relations has an empty pipe file.
    return "pdtb" if (not line or "|" in line) and pdtb.find_raw(path, texts) else None


def _is_docbin(path: Path) -> bool:
    with path.open("rb") as file:
        return docbin.is_docbin(file.read(2))


def _first_line(path: Path) -> tuple[int, str]:
    lines = ((number, line) for number, line in numbered_lines(path) if not _SILENT.match(line))
    return next(lines, (1, ""))


def _first_line_if_text(path: Path) -> str:
    try:
        return _first_line(path)[1]
    except DiscourseError:
        return ""
