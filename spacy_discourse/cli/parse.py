"""`spacy-discourse parse`: texts in, relations out."""

import argparse
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from ..core.document import Document
from ..core.errors import DiscourseError, file_error
from ..core.relation_types import ATTRIBUTION
from ..core.text import PARAGRAPH_MODES
from ..io.files import is_same_file
from ..io.formats import TEXT_FORMATS
from ..io.inputs import STDIN, DocumentStream, InputFile, find_sources, with_unique_ids
from ..io.tables import QUOTINGS
from ..io.texts.prose import MarkedUp
from ..io.texts.source import InputOptions
from ..lang.identify import OTHER, guess_language
from ..runner import workers
from ..runner.output import SUFFIXES, Output
from ..runner.parsing import take
from ..runner.run import Run
from ..runner.shards import SHARD_DOCUMENTS, settings_of
from ..weights.folders import find_weights, languages
from . import shown
from .file_arguments import add_encoding_argument, add_force_argument, guard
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
    add("--input-format", choices=TEXT_FORMATS, help="default: by each file's extension")
    add_encoding_argument(add)
    add("--text-field", default="text", metavar="NAME", help="the text of a row (default: text)")
    add("--id-field", metavar="NAME", help="the id of a row (default: id, if there is one)")
    add("--quoting", choices=QUOTINGS, default="auto", help="whether quotes enclose cells or are only text")
    add(
        "--paragraphs",
        choices=PARAGRAPH_MODES,
        default="auto",
        help="what ends a paragraph: blank lines, every line, or a guess for each text (the default)",
    )


def _add_output_arguments(add: AddArgument) -> None:
    add(
        "--format", help=f"{', '.join(SUFFIXES)} (default: listing; with -o, by its extension, or else jsonl)"
    )
    add(
        "-o",
        "--output",
        metavar="OUT",
        help="a file, or a folder (a name without an extension), in which an interrupted run resumes",
    )
    add_force_argument(add)
    add(
        "--senses",
        action="extend",
        nargs="+",
        metavar="SENSE",
        help="keep only these, like Contingency.Cause or cause; a sheet then has no empty column",
    )
    add(
        "--meta",
        action="extend",
        nargs="+",
        metavar="FIELD",
        help="in a sheet, add these fields of the input",
    )
    add(
        "--shard-size",
        type=int,
        default=SHARD_DOCUMENTS,
        metavar="N",
        help="the most documents in each file of an output folder (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    _check_numbers(args)
    output, failures = _choose_output(args), _Failures()
    files = find_sources(args.paths, failures, output.is_own)
    _keep_apart(args.paths, files, output)
    guard(args, output.path, output.replaced())
    options = InputOptions(args.input_format, args.encoding, args.text_field, args.id_field, args.quoting)
    stream = DocumentStream(files, options, failures)
    documents = with_unique_ids(iter(stream), failures) if output.writer.needs_unique_ids else iter(stream)
    first = take(documents, 20, 2000, lambda document: len(document.text))
    if not first:  # Bad input is refused before anything slow starts.
        if not failures.count:
            raise DiscourseError(f"there are no documents in {', '.join(map(str, files[:3]))}")
        return 2
    documents = chain(first, documents)
    if args.pipeline is None and args.model is None:
        language = _choose_language(args, guess_language(" ".join(map(_sample, first))))
        documents = _warning_of_other_languages(documents, language)
    job = _job(args, output)
    settings = settings_of(job, _flags(args, output)) if output.is_folder else {}
    with _pool(job, args) as pool, _progress_bar(output.path is not None or not sys.stdout.isatty()) as bar:
        run = Run(pool, args.paragraphs, failures, partial(_advance, bar, stream))
        output.write(documents, run, settings, args.shard_size)
    if output.path is not None or failures.count:
        print(_summary(run, failures.count), file=sys.stderr)
    return 2 if not run.parsed + run.resumed else 1 if failures.count else 0


@dataclass
class _Failures:
    """Reports each failure as it happens, above the progress bar."""

    count: int = 0

    def __call__(self, error: DiscourseError | str) -> None:
        self.count += 1
        tqdm.write(f"error: {shown(str(error))}", file=sys.stderr)


def _choose_output(args: argparse.Namespace) -> Output:
    output = Output.choose(args.output, args.format, args.force)
    meta, types, senses = (names_in(names or []) for names in (args.meta, args.types, args.senses))
    return replace(output, writer=replace(output.writer.with_meta(meta), types=types, senses=senses))


def _keep_apart(names: Sequence[str], files: Sequence[InputFile], output: Output) -> None:
    """A run would read its own output: that of a folder that holds input, or of the shell's redirection."""
    if output.path is None:
        for file in files:
            if is_same_file(sys.stdout, file.path or sys.stdin):
                raise file_error(str(file), "this is both input and output: choose another output")
    elif output.is_folder and output.path.is_dir():
        folder = output.path.resolve()
        for path in chain(map(Path, set(names) - {STDIN}), filter(None, (file.path for file in files))):
            if Path(os.path.realpath(path)).is_relative_to(folder):
                raise file_error(output.path, f"the output folder holds the input ({path}): choose another")


def _sample(document: Document) -> str:
    return (document.prose if isinstance(document, MarkedUp) else document.text)[:5000].strip()


def _choose_language(args: argparse.Namespace, language: str) -> str:
    """Set the flags for the texts' language if there are weights for it, and return the weights' language."""
    kinds = ["cascade"] * (not args.neural) + ["neural"] * (not (args.syntax or args.benepar))
    for kind in kinds if language != "en" else ():
        if language in languages(kind, find_weights(kind, None, language)):
            args.pipeline, args.neural = f"blank:{language}", kind == "neural"
            print(
                f"note: the text is in {language!r}, so {_flags_for(language, args.neural)} is used",
                file=sys.stderr,
            )
            return language
    return "en"


def _flags_for(language: str, neural: bool = True) -> str:
    return f"--pipeline blank:{language}{' --neural' * neural}"


def _warning_of_other_languages(documents: Iterator[Document], language: str) -> Iterator[Document]:
    """Once for each. Weights that know more than English know the other languages that can be told."""
    known = {language, "en"}
    if language != "en":
        known |= set(languages("neural", find_weights("neural", None, language)))
    for document in documents:
        if (own := guess_language(_sample(document))) not in known:
            known.add(own)
            advice = f"give such texts a run of their own with {_flags_for(own)}"
            if own == OTHER:
                advice = "`spacy-discourse train` makes weights for another language, and --model takes them"
            elif own not in languages("neural", find_weights("neural", None, own)):
                advice = f"run `pip install ./packages/multilingual` in a checkout, and {advice}"
            name = "another language" if own == OTHER else repr(own)
            cause = f"document {document.id} seems to be in {name}, but the weights are for {language!r}"
            warnings.warn(f"{cause}, so its relations will be unreliable: {advice}", stacklevel=1)
        yield document


def _job(args: argparse.Namespace, output: Output) -> workers.Job:
    job = job_of(args, output.writer.needs_words, 1 if args.n_process != 1 or args.scheduler else None)
    if not (args.types and output.writer.is_table):
        return job
    # The writer leaves those rows out, once they have filled `attributed_to`.
    return replace(job, config=job.config | {"types": sorted({*job.config["types"], ATTRIBUTION})})


def _flags(args: argparse.Namespace, output: Output) -> dict[str, object]:
    writer = output.writer
    return {
        "--input-format": args.input_format,
        "--format": writer.name,
        "--meta": list(writer.meta) or None,
        "--types": sorted(writer.types) or None,
        "--senses": sorted(writer.senses) or None,
        "--paragraphs": args.paragraphs,
    }


def _progress_bar(wanted: bool) -> tqdm:
    """A bar that shows only on a terminal, and is cleared at the end."""
    return tqdm(
        desc="Parsing", unit=" characters", unit_scale=True, leave=False, disable=None if wanted else True
    )


def _advance(bar: tqdm, stream: DocumentStream, characters: int) -> None:
    total = stream.expected_characters()
    bar.total = total and max(total, bar.n + characters)
    bar.update(characters)


def _summary(run: Run, failed: int) -> str:
    parts = [f"{run.parsed:,} document{'' if run.parsed == 1 else 's'} parsed"]
    parts += [
        f"{count:,} {what}" for count, what in ((run.resumed, "done already"), (failed, "failed")) if count
    ]
    return ", ".join(parts)


def _check_numbers(args: argparse.Namespace) -> None:
    if args.n_process < 1 and args.n_process != -1:
        raise DiscourseError(f"--n-process is 1 or more, or -1 for one a core: got {args.n_process}")
    if args.shard_size < 1:
        raise DiscourseError(f"--shard-size is 1 or more: got {args.shard_size}")


def _pool(job: workers.Job, args: argparse.Namespace) -> AbstractContextManager[workers.Pool]:
    if args.scheduler:
        return workers.cluster(job, args.scheduler)
    count = workers.core_count() if args.n_process == -1 else args.n_process
    return workers.this_process(job) if count == 1 else workers.processes(job, count)
