"""`annotate`: our answers to DISRPT's connective and relation tasks, in the task's own files."""

import argparse
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..core.errors import file_error
from ..core.records import Record
from ..core.relation_types import GUM_SCHEME
from ..io.corpora.context import Context, Flaws, open_output
from ..io.corpora.disrpt.answers import Parser, with_connectives, with_relation_labels
from ..io.corpora.disrpt.files import YEARS, find_token_file
from ..io.files import atomic_path
from ..io.formats import format_of_file
from ..pipeline.base import RelationPipe
from ..runner.parsing import parse_text
from ..runner.workers import Job
from .corpus_arguments import add_reading_arguments
from .file_arguments import add_force_argument, guard
from .parser_arguments import add_parser_arguments, job_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a .tok or .conllu file for connectives, or a .rels file")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="the file to write")
    add_force_argument(parser.add_argument)
    parser.add_argument(
        "--labels",
        type=int,
        choices=YEARS,
        metavar="YEAR",
        help="write the labels of 2025, 2024, 2023 or 2021 (default: 2025's 17 for relations, and for "
        "connectives the file's own spelling)",
    )
    add_parser_arguments(parser)
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> None:
    context = Context(args.texts, args.encoding, Flaws(args.strict))
    format = format_of_file(args.file, context)
    if format not in ("conllu", "disrpt"):
        cause = "this is not a DISRPT .tok, .conllu or .rels file"
        raise file_error(args.file, cause if args.file.exists() else "there is no such file")
    tokens = find_token_file(args.file, args.texts) if format == "disrpt" else None
    guard(args, args.output)
    load = partial(_load, job_of(args, with_words=False))
    if format == "disrpt":
        if tokens is None:
            print(
                f"note: {args.file} has no .conllu or .tok file, so its rows are all the text",
                file=sys.stderr,
            )
        lines = with_relation_labels(args.file, load, args.labels or YEARS[0], context)
    else:
        lines = with_connectives(args.file, load, args.labels, context)
    text = "\n".join(lines)
    with atomic_path(args.output) as target, open_output(target) as out:
        out.write(text)


def _load(job: Job) -> Parser:
    """The tasks' corpora follow PDTB, so GUM's scheme fits them best, if the weights have it."""
    nlp = job.load()
    parser = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, RelationPipe)][-1]
    if parser.scheme is None and "scheme" not in job.config and GUM_SCHEME in parser.schemes[1:]:
        return _load(replace(job, config=job.config | {"scheme": GUM_SCHEME}))

    def sense_probs(text: str, given: list[Record]) -> list[dict[str, float]]:
        return parser.sense_probs([nlp(text)], [given])[0]

    return Parser(nlp.lang or "xx", partial(parse_text, nlp), sense_probs)
