"""Telling a corpus's format from its content, and finding the corpora in a folder."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...core.errors import DiscourseError, file_error
from . import conll16, corrections, docbin, gum, pdtb
from .context import Context
from .disrpt_rows import TOKEN_SUFFIXES
from .losses import Losses

# Lines that say nothing of the format: blank ones, and most comments.
_SILENT = re.compile(r"\s*\Z|#(?! newdoc)")
# Tried in turn on the first other line.
_FIRST_LINES = {
    "jsonl": re.compile(r'\s*\{.*"relations"\s*:'),
    "conll16": re.compile(r'\s*\{.*"(DocID|Arg1)"\s*:'),
    "disrpt": re.compile(r'\s*"?doc\b.*\bunit1_toks\b'),
    "conllu": re.compile(r"# newdoc|\d+(-\d+|\.\d+)?(\t[^\t]*){9}"),
    "pdtb-csv": re.compile(r"(?=.*\bRelation\b).*\bArg1_SpanList\b", re.IGNORECASE),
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
_KNOWN = "The formats read are JSONL, .spacy, CoNLL-2015/16, PDTB pipes and CSV, DISRPT, CoNLL-U and GUM."
_NOT_DATA = re.compile(
    r"(readme|licen[cs]e|changelog)\b.*|.*\.(md|html|pdf|png)|thumbs\.db|desktop\.ini"
    r"|adjudication_groups\.xml|options\.cfg|mapping_disrpt.*\.json",
    re.IGNORECASE,
)


# Narrower than the first lines above, since prose must never be taken for one of these.
_MARKUP = {
    "a CoNLL-U or DISRPT token file": re.compile(r"1(-\d+)?\t[^\t]+(\t[^\t]*){4}\t(\d+|_)(\t[^\t]*){3}\Z"),
    "a DISRPT .rels file": _FIRST_LINES["disrpt"],
    "a PDTB pipe file": re.compile(r"(Explicit|Implicit|AltLexC?|EntRel|NoRel|Hypophora)(\|[^|]*){20}"),
    "a CoNLL-2016 relation file": re.compile(r'\s*\{(?=.*"DocID"\s*:).*"Arg1"\s*:'),
    "a CoNLL-2016 parses file": re.compile(r'\{"[^"]*": \{"sentences": \[\{"(dependencies|parsetree|words)"'),
}


def corpus_kind(head: str) -> str | None:
    """What a text is, like "a PDTB pipe file", if it starts as a corpus's markup and so is no prose."""
    line = next((line for line in head.splitlines() if line.strip() and not line.startswith("#")), "")
    return next((kind for kind, pattern in _MARKUP.items() if pattern.match(line)), None)


def find_sources(path: Path, context: Context) -> list[tuple[str, Path]]:
    """Each file or folder to read, with its format."""
    texts = context.texts
    if not path.exists():
        raise file_error(path, "there is no such file or folder")
    if path.is_dir():
        skipped: list[Path] = []
        sources = list(_walk(path, context, skipped, set()))
        if not sources:
            raise file_error(path, f"this folder holds no corpus. {_KNOWN}")
        unread = Losses()
        unread.add(f"file(s) in no known format, such as {skipped[0]}" if skipped else "", len(skipped))
        unread.warn(f"{path}: skipped")
        return sources
    number, line = (1, "") if _is_docbin(path) else _first_line(path, context)
    if format := _format_of(path, line, texts) or ("jsonl" if line.lstrip().startswith("{") else None):
        return [(format, path)]
    # Only when named: in a folder, our CSV usually stands beside a fuller copy of the same relations.
    if corrections.has_header(context.text(path)[:20_000]):
        return [("corrections", path)]
    if not line and conll16.is_folder(texts or path.parent):  # The output of a system that found nothing.
        return [("conll16", path)]
    if not line:
        raise file_error(path, "this file is empty")
    raise file_error(path, f"this is not a corpus file: it starts with {line[:40]!r}. {_KNOWN}", number)


def format_of_file(path: Path, context: Context) -> str | None:
    return _format_of(path, _first_line_if_text(path, context), context.texts) if path.is_file() else None


def _walk(folder: Path, context: Context, skipped: list[Path], seen: set[Path]) -> Iterator[tuple[str, Path]]:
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
            yield from _walk(path, context, skipped, seen)
        elif format := format_of_file(path, context):
            yield format, path
        elif not _NOT_DATA.fullmatch(path.name):
            skipped.append(path)


def _belongs_to_another(path: Path) -> bool:
    """Raw texts and DISRPT's token files are read with the relations that point into them."""
    if path.is_dir():
        is_comments = path.name.lower() in ("comment", "comments")  # The PDTB Annotator's, beside its texts.
        has_raw = any(path.with_name(name).is_dir() for name in ("raw", "Raw", "ann", "Ann"))
        return path.name in ("raw", "Raw", "__MACOSX") or (is_comments and has_raw)
    if path.suffix in TOKEN_SUFFIXES:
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


def _first_line(path: Path, context: Context) -> tuple[int, str]:
    lines = ((number, line) for number, line in context.lines(path) if not _SILENT.match(line))
    return next(lines, (1, ""))


def _first_line_if_text(path: Path, context: Context) -> str:
    try:
        return _first_line(path, context)[1]
    except DiscourseError:
        return ""
