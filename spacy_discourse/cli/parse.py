"""`spacy-discourse parse`: texts in, relations out."""

import argparse
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import chain

from ..core.errors import DiscourseError
from ..core.text import PARAGRAPH_MODES
from ..io.texts.inputs import DocumentStream, find_sources, with_unique_ids
from ..io.texts.quoting import QUOTINGS
from ..io.texts.reading import INPUT_FORMATS, InputOptions
from ..io.texts.rows import Fields
from ..runner import pools
from ..runner.output import Output
from ..runner.run import Failures, Run, progress_bar
from ..runner.settings import settings_of
from ..runner.shards import SHARD_DOCUMENTS
from ..runner.worker import Job
from ..runner.writers import WRITERS
from .encoding_argument import add_encoding_argument
from .parser_arguments import add_parser_arguments, job_of, names_in

AddArgument = Callable[..., argparse.Action]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files, folders, or - for standard input")
    _add_input_arguments(parser.add_argument_group("input").add_argument)
    add_parser_arguments(parser)
    _add_output_arguments(parser.add_argument_group("output").add_argument)
    add = parser.add_argument_group("large corpora").add_mutually_exclusive_group().add_argument
    add("--n-process", type=int, default=1, metavar="N", help="parse in N processes; -1 for one a core")
    add("--scheduler", metavar="ADDRESS", help="parse on the Dask cluster at this address")


def _add_input_arguments(add: AddArgument) -> None:
    add("--input-format", choices=INPUT_FORMATS, help="default: by each file's extension")
    add_encoding_argument(add)
    add("--text-field", default=Fields.text, metavar="NAME", help="the text in JSONL or CSV (default: text)")
    add("--id-field", metavar="NAME", help="the id in JSONL or CSV (default: id, if there is one)")
    add("--quoting", choices=QUOTINGS, default="auto", help="whether quotes enclose cells or are only text")
    add(
        "--paragraphs",
        choices=PARAGRAPH_MODES,
        default="auto",
        help="what ends a paragraph: blank lines, every line, or a guess for each text (the default)",
    )


def _add_output_arguments(add: AddArgument) -> None:
    add("--format", help=f"{', '.join(WRITERS)} (default: listing; with -o, by its extension, or else jsonl)")
    add(
        "-o",
        "--output",
        metavar="OUT",
        help="a file, or a folder (a name without an extension), in which an interrupted run resumes",
    )
    add("--meta", action="extend", nargs="+", metavar="FIELD", help="in CSV, add these fields of the input")
    add(
        "--shard-size",
        type=int,
        default=SHARD_DOCUMENTS,
        metavar="N",
        help="the most documents in each file of an output folder (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    _check_numbers(args)
    output = Output.choose(args.output, args.format, names_in(args.meta or []))
    failures = Failures()
    sources = find_sources(args.paths, failures, output.is_own)
    output.protect(args.paths, sources)
    options = InputOptions(
        args.input_format, args.encoding, Fields(args.text_field, args.id_field), args.quoting
    )
    stream = DocumentStream(sources, options, failures)
    documents = with_unique_ids(iter(stream), failures) if output.writer.needs_unique_ids else iter(stream)
    first = next(documents, None)  # Bad input is refused before anything slow starts.
    if first is None:
        if not failures.count:
            raise DiscourseError(f"there are no documents in {', '.join(map(str, sources[:3]))}")
        return 2
    job = job_of(args, output.writer.needs_words, 1 if args.n_process != 1 or args.scheduler else None)
    settings = settings_of(job, output.writer, args.paragraphs, args.input_format) if output.is_folder else {}
    with _pool(job, args) as pool, progress_bar(output.path is not None or not sys.stdout.isatty()) as bar:
        run = Run(pool, args.paragraphs, failures, bar, stream.expected_characters)
        output.write(chain([first], documents), run, settings, args.shard_size)
    if output.path is not None or failures.count:
        print(run.summary(), file=sys.stderr)
    return 2 if not run.parsed + run.resumed else 1 if failures.count else 0


def _check_numbers(args: argparse.Namespace) -> None:
    if args.n_process < 1 and args.n_process != -1:
        raise DiscourseError(f"--n-process is 1 or more, or -1 for one a core: got {args.n_process}")
    if args.shard_size < 1:
        raise DiscourseError(f"--shard-size is 1 or more: got {args.shard_size}")


def _pool(job: Job, args: argparse.Namespace) -> AbstractContextManager[pools.Pool]:
    if args.scheduler:
        return pools.cluster(job, args.scheduler)
    count = pools.core_count() if args.n_process == -1 else args.n_process
    return pools.this_process(job) if count == 1 else pools.processes(job, count)
