"""`annotate`: our answers to DISRPT's connective and relation tasks, in the task's own files."""

import argparse
import sys
from pathlib import Path

from ..core.errors import file_error
from ..io.corpora.context import Context
from ..io.corpora.detection import format_of_file
from ..io.corpora.disrpt_labels import YEARS
from ..io.corpora.disrpt_rows import find_token_file
from ..io.corpora.flaws import Flaws
from ..io.corpora.lines import open_output
from ..io.files import atomic_path, is_same_file
from ..runner.disrpt_answers import with_connectives, with_relation_labels
from .corpus_arguments import add_reading_arguments
from .parser_arguments import add_parser_arguments, job_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a .tok or .conllu file for connectives, or a .rels file")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="the file to write")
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
    if args.output.is_dir():
        raise file_error(args.output, "this is a folder: name the file to write")
    if any(is_same_file(args.output, source) for source in (args.file, tokens) if source):
        raise file_error(args.output, "writing here would overwrite the input: choose another place")
    load = job_of(args, with_words=False).load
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
