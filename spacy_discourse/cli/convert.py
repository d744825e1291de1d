"""`convert`: a corpus in any format to any other."""

import argparse
import sys
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path

from ..core.conversion import retokenized
from ..core.document import Document
from ..core.errors import file_error
from ..core.records import Record
from ..core.relation_types import ALTLEX, ALTLEXC, NON_PDTB_TYPES
from ..core.senses import CONLL16_SENSES, to_conll16
from ..io.corpus import read_corpus
from ..pipeline.loading import load_base
from ..runner.output import SUFFIXES, Output, Writer
from .corpus_arguments import add_corpus_arguments, read_chosen
from .file_arguments import add_force_argument, guard
from .parser_arguments import names_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a file or folder; its format is told from the content")
    parser.add_argument("output", type=Path, help="the file or folder to write, or - for standard output")
    parser.add_argument(
        "--format",
        metavar="FORMAT",
        help=f"{', '.join(SUFFIXES)} (default: by the output's extension)",
    )
    add_force_argument(parser.add_argument)
    parser.add_argument(
        "--meta", action="extend", nargs="+", metavar="FIELD", help="in a sheet, add these fields"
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
    path = None if str(args.output) == "-" else args.output
    writer = (
        Writer.choose(path, args.format) if path else Output.choose(None, args.format).writer
    ).with_meta(names_in(args.meta or []))
    if path:
        guard(args, path, writer.contents(path))
    documents = read_chosen(args.corpus, args)
    if not documents:
        raise file_error(args.corpus, "there are no documents in it")
    if args.senses:
        documents = _with_conll16_senses(documents)
    if args.tokenizer:
        documents = _with_pipeline_tokens(documents, args.tokenizer)
    if args.tokens_from:
        documents = _with_corpus_tokens(documents, args.tokens_from)
    writer.write(documents, path)
    relations = sum(len(document.relations) for document in documents)
    print(f"{args.output}: {len(documents):,} document(s), {relations:,} relation(s)", file=sys.stderr)
    return 0


def _with_conll16_senses(documents: list[Document]) -> list[Document]:
    def mapped(record: Record) -> Record:
        senses = tuple(dict.fromkeys(map(to_conll16, record.senses)))
        return replace(record, type=ALTLEX if record.type == ALTLEXC else record.type, senses=senses)

    documents = [replace(document, relations=list(map(mapped, document.relations))) for document in documents]
    senses = (
        sense
        for document in documents
        for record in document.relations
        if record.type not in NON_PDTB_TYPES
        for sense in record.senses
    )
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
    kept = ("relations", "meta", "headings", "locations")
    return [replace(others[own.id], **{name: getattr(own, name) for name in kept}) for own in documents]
