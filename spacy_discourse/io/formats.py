"""The table of formats. A new one is a module in `texts/` or `corpora/`, and an entry here."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..core.document import Document
from ..core.errors import DiscourseError
from .corpora import conll16, conllu, docbin, jsonl, pdtb
from .corpora.context import Context, Omissions
from .corpora.disrpt import files as disrpt
from .files import open_input, suffix_of
from .tables import WORKBOOK_SUFFIXES
from .texts import mail, markdown, pages, pdf, rows, subtitles, word, xml
from .texts.source import Source


@dataclass(frozen=True)
class TextFormat:
    """What `parse` reads. For a bad row, `read` gives an error in its place. For a bad file it raises one."""

    read: Callable[[Source], Iterator[Document | DiscourseError]]
    suffixes: tuple[str, ...] = ()
    # A pattern for the first bytes of a file that has no extension.
    start: bytes | None = None


@dataclass(frozen=True)
class CorpusFormat:
    """What holds relations. Most are written as one file, with the first of the `suffixes`."""

    read: Callable[[Path, Context], Iterator[Document]]
    write: Callable[[Iterable[Document], Path, Omissions], None] | None = None
    suffixes: tuple[str, ...] = ()
    # A pattern for the first line that is neither blank nor a comment.
    first_line: str | None = None
    # A narrower pattern, since prose must never match it, and what such a file is called.
    markup: tuple[str, str] | None = None
    # For a format that is written as a folder, glob patterns of its files. `{name}` is the folder's.
    contents: tuple[str, ...] | None = None
    # The files that are read along with one, given `--texts`.
    companions: Callable[[Path, Path | None], Iterable[Path | None]] = lambda path, texts: ()
    # What it cannot hold, by the names in `corpus._AMOUNTS`.
    lacks: tuple[str, ...] = ()
    # Ours hold every type of relation, and any number of documents of one id.
    is_ours: bool = False
    aliases: tuple[str, ...] = ()


TEXT_FORMATS = {
    "text": TextFormat(lambda source: iter([Document(source.id, source.text())])),
    "jsonl": TextFormat(rows.read_json, (".jsonl", ".ndjson", ".json"), rb'\[?\s*\{\s*"'),
    "csv": TextFormat(rows.read_csv, (".csv", ".tsv")),
    "xlsx": TextFormat(rows.read_workbook, WORKBOOK_SUFFIXES, rb"(?s)PK\x03\x04.*(xl/|opendocument\.spread)"),
    "markdown": TextFormat(markdown.read, (".md", ".markdown", ".mdown", ".rmd", ".qmd")),
    "html": TextFormat(pages.read, (".html", ".htm", ".xhtml"), rb"(?i)<!doctype html|<html[\s>]"),
    "xml": TextFormat(xml.read, (".xml", ".tei", ".nxml"), rb"<\?xml\s|<TEI[\s>]"),
    "docx": TextFormat(word.read, (".docx", ".docm"), rb"PK\x03\x04"),
    "pdf": TextFormat(pdf.read, (".pdf",), rb"%PDF-"),
    "mbox": TextFormat(mail.read_mbox, (".mbox", ".mbx"), mail.MBOX_START),
    "eml": TextFormat(
        mail.read, (".eml",), rb"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*(?:mime-version|message-id):"
    ),
    "srt": TextFormat(subtitles.read, (".srt",), rb"\d+\s+[\d:,]+ --> "),
    "vtt": TextFormat(subtitles.read, (".vtt",), rb"WEBVTT\s"),
}

_BEYOND_CORPORA = (
    *("score(s)", "set(s) of sense probabilities", "inserted word(s) of other types"),
    "heading(s) and location(s)",
)
_BEYOND_CONLL16 = ("meta value(s)", "clause unit(s)", *_BEYOND_CORPORA)
_BEYOND_CONLLU = ("constituent(s)", "NoRel or repeated relation(s)", *_BEYOND_CORPORA)
_SYNTAX = ("token(s)", "sentence(s)", "tag(s)", "dependencies", "constituent(s)")
_PIPES = partial(
    CorpusFormat,
    pdtb.read,
    contents=("gold/*/*", "raw/*/*"),
    companions=lambda path, texts: [pdtb.find_raw(path, texts)],
    lacks=(*_SYNTAX, *_BEYOND_CONLL16, "NoRel or repeated relation(s)"),
)
# First lines are tried in this order.
CORPUS_FORMATS = {
    "jsonl": CorpusFormat(jsonl.read, jsonl.write, (".jsonl",), r'\s*\{.*"relations"\s*:', is_ours=True),
    "docbin": CorpusFormat(docbin.read, docbin.write, (".spacy",), is_ours=True, aliases=("spacy",)),
    "conll16": CorpusFormat(
        conll16.read,
        conll16.write,
        first_line=r'\s*\{.*"(DocID|Arg1)"\s*:',
        markup=(
            r'\{"[^"]*": \{"sentences": \[\{"(dependencies|parsetree|words)"',
            "a CoNLL-2016 parses file",
        ),
        contents=("relations.json", "parses.json", "raw/*"),
        companions=conll16.companions,
        lacks=_BEYOND_CONLL16,
        aliases=("conll15",),
    ),
    "conll16-output": CorpusFormat(
        conll16.read,
        conll16.write_output,
        (".output.json",),
        markup=(r'\s*\{(?=.*"DocID"\s*:).*"Arg1"\s*:', "a CoNLL-2016 relation file"),
        lacks=("text(s)", *_SYNTAX, *_BEYOND_CONLL16, "implicit connective(s)"),
    ),
    "disrpt": CorpusFormat(
        disrpt.read,
        disrpt.write,
        (".rels",),
        disrpt.HEADER,
        (disrpt.HEADER, "a DISRPT .rels file"),
        contents=("{name}.rels", "{name}.conllu", "{name}.tok"),
        companions=lambda path, texts: [disrpt.find_token_file(path, texts)],
        lacks=_BEYOND_CONLLU,
        aliases=("rels",),
    ),
    "conllu": CorpusFormat(
        conllu.read,
        conllu.write,
        (".conllu", ".tok"),
        r"# newdoc|\d+(-\d+|\.\d+)?(\t[^\t]*){9}",
        (r"1(-\d+)?\t[^\t]+(\t[^\t]*){4}\t(\d+|_)(\t[^\t]*){3}\Z", "a CoNLL-U or DISRPT token file"),
        lacks=_BEYOND_CONLLU,
        aliases=("gum",),
    ),
    "pdtb-csv": CorpusFormat(pdtb.read_table, first_line=r"(?i)(?=.*\bRelation\b).*\bArg1_SpanList\b"),
    "pdtb3": _PIPES(
        partial(pdtb.write, layout=pdtb.PDTB3),
        (".pipe",),
        r"\w[\w ]*(\|[^|]*){20}",
        (pdtb.PIPE_LINE, "a PDTB pipe file"),
        aliases=("pdtb", "pipe"),
    ),
    "pdtb2": _PIPES(partial(pdtb.write, layout=pdtb.PDTB2)),
}
WRITTEN_FORMATS = tuple(name for name, format in CORPUS_FORMATS.items() if format.write)

# Lines that say nothing of the format: blank ones, and most comments.
_SILENT = re.compile(r"\s*\Z|#(?! newdoc)")


def format_name(given: str) -> str:
    """The name of a corpus format that can be written, from an alias or another spelling.

    >>> format_name("PDTB-3"), format_name(".spacy")
    ('pdtb3', 'docbin')
    """
    plain = re.sub("[-_.]", "", given.lower())
    for name in WRITTEN_FORMATS:
        if plain in (name.replace("-", ""), *CORPUS_FORMATS[name].aliases):
            return name
    raise DiscourseError(f"the format is one of {', '.join(WRITTEN_FORMATS)}: got {given!r}")


def corpus_kind(head: str) -> str | None:
    """What a text is, if it starts as a corpus's markup and so is no prose.

    >>> corpus_kind("Explicit|9..11" + "|" * 32), corpus_kind("We left.")
    ('a PDTB pipe file', None)
    """
    line = next((line for line in head.splitlines() if line.strip() and not line.startswith("#")), "")
    markups = filter(None, (format.markup for format in CORPUS_FORMATS.values()))
    return next((kind for pattern, kind in markups if re.match(pattern, line)), None)


def format_of_file(path: Path, context: Context) -> str | None:
    """The name of a file's corpus format, told from its content. None if it is no corpus, or no file."""
    if not path.is_file():
        return None
    formats = CORPUS_FORMATS.items()
    # A damaged file goes to the reader that its name suggests, which can say what is wrong with it.
    by_suffix = (name for name, format in formats if suffix_of(path) in format.suffixes)
    try:
        with open_input(path) as stream:
            if docbin.is_docbin(stream.peek()):
                return "docbin"
        _, line = first_line(path, context)
    except DiscourseError:
        return next(by_suffix, None)
    if path.name in conll16.PARSES_NAMES:
        return "conll16"
    by_content = (name for name, format in formats if format.first_line and re.match(format.first_line, line))
    if name := next(by_content, next(by_suffix, None)):
        return name
    # A document without relations has an empty pipe file.
    may_be_pipes = (not line or "|" in line) and suffix_of(path) not in (".csv", ".tsv", *WORKBOOK_SUFFIXES)
    return "pdtb3" if may_be_pipes and pdtb.find_raw(path, context.texts) else None


def first_line(path: Path, context: Context) -> tuple[int, str]:
    """The first line that says something of a file's format, with its number."""
    return next(((number, line) for number, line in context.lines(path) if not _SILENT.match(line)), (1, ""))
