"""`convert`: a corpus in any format to any other."""

import argparse
import sys
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path

from ..core.conversion import retokenized
from ..core.document import Document
from ..core.errors import DiscourseError, file_error
from ..core.records import Record
from ..core.senses import CONLL16_SENSES, to_conll16
from ..io.corpora import read_corpus, write_corpus
from ..io.corpora.writing import FORMATS, format_name
from ..pipeline.loading import load_base
from .corpus_arguments import add_corpus_arguments, read_chosen

_SUFFIXES = (".jsonl", ".spacy", ".conllu")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a file or folder; its format is told from the content")
    parser.add_argument("output", type=Path, help="the file or folder to write")
    parser.add_argument(
        "--format",
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)} (default: by the output's suffix: {', '.join(_SUFFIXES)})",
    )
    parser.add_argument("--senses", choices=["conll16"], help="map senses to the 15 of CoNLL-2016")
    tokens = parser.add_mutually_exclusive_group()
    tokens.add_argument(
        "--tokenizer",
        metavar="PIPELINE",
        help="tokenize as this spaCy pipeline does, like en_core_web_sm or blank:de; the corpus's tags and "
        "dependencies are left out",
    )
    tokens.add_argument(
        "--tokens-from",
        type=Path,
        metavar="CORPUS",
        help="take tokens, sentences and syntax from this corpus of the same texts",
    )
    add_corpus_arguments(parser)


def run(args: argparse.Namespace) -> int:
    format = _output_format(args)
    for source in filter(None, (args.corpus, args.texts, args.tokens_from)):
        _refuse_to_overwrite(source, args.output)
    documents = read_chosen(args.corpus, args)
    if not documents:
        raise file_error(args.corpus, "there are no documents in it")
    if args.senses:
        documents = _with_conll16_senses(documents)
    if args.tokenizer:
        documents = _with_pipeline_tokens(documents, args.tokenizer)
    if args.tokens_from:
        documents = _with_corpus_tokens(documents, args.tokens_from)
    write_corpus(documents, args.output, format)
    relations = sum(len(document.relations) for document in documents)
    print(f"{args.output}: {len(documents):,} document(s), {relations:,} relation(s)", file=sys.stderr)
    return 0


def _output_format(args: argparse.Namespace) -> str:
    if args.format is None and args.output.suffix.lower() not in _SUFFIXES:
        raise DiscourseError(
            f"{args.output} does not show a format: give --format, one of {', '.join(FORMATS)}"
        )
    return format_name(args.format or args.output.suffix)


def _refuse_to_overwrite(source: Path, output: Path) -> None:
    read, written = source.resolve(), output.resolve()
    if output.exists() and (read.is_relative_to(written) or written.is_relative_to(read)):
        raise file_error(output, f"writing here could overwrite the input, {source}: choose another place")


def _with_conll16_senses(documents: list[Document]) -> list[Document]:
    def mapped(record: Record) -> Record:
        senses = tuple(dict.fromkeys(map(to_conll16, record.senses)))
        return replace(record, type="AltLex" if record.type == "AltLexC" else record.type, senses=senses)

    documents = [replace(document, relations=list(map(mapped, document.relations))) for document in documents]
    senses = (sense for document in documents for record in document.relations for sense in record.senses)
    if others := Counter(sense for sense in senses if sense not in CONLL16_SENSES):
        counts = "; ".join(f"{count:,} {sense}" for sense, count in others.most_common())
        warnings.warn(f"senses without a CoNLL-2016 counterpart stay as they are: {counts}", stacklevel=1)
    return documents


def _with_pipeline_tokens(documents: list[Document], pipeline: str) -> list[Document]:
    nlp = load_base(pipeline)
    if parsed := sum(bool(document.tags or document.heads) for document in documents):
        warnings.warn(
            f"new tokens cannot keep the tags and dependencies of {parsed:,} document(s)", stacklevel=1
        )
    return [retokenized(document, nlp) for document in documents]


def _with_corpus_tokens(documents: list[Document], path: Path) -> list[Document]:
    others = {other.id: other for other in read_corpus(path)}
    for document in documents:
        other = others.get(document.id)
        if other is None or other.tokens is None:
            raise file_error(path, f"there are no tokens for document {document.id!r}")
        if other.text != document.text:
            raise file_error(path, f"document {document.id!r} has another text here")
    return [replace(others[own.id], relations=own.relations, meta=own.meta) for own in documents]
