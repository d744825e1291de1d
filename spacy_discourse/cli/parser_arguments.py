"""The flags that choose and set up a parser."""

import argparse
import os
from pathlib import Path

from ..core.relation_types import PREDICTED_TYPES
from ..io.connectives import parse_connective, read_connectives
from ..pipeline.loading import choose_pipeline
from ..runner.workers import Job


def add_parser_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("parser").add_argument
    add(
        "--pipeline",
        metavar="NAME",
        help="a spaCy pipeline or its folder (default: en_core_web_sm if it is installed, else blank:en)",
    )
    add("--neural", action="store_true", help="use the neural parser")
    add("--model", metavar="WEIGHTS", help="a folder that `train` wrote, or the name of installed weights")
    add("--benepar", metavar="MODEL", help="use the constituency trees of this benepar model")
    add("--syntax", choices=("auto", "benepar", "dependency", "none"), help="what the cascade reads")
    add("--scheme", metavar="NAME", help="gum: follow GDTB's types and spans, to compare on that corpus")
    add("--threshold", type=float, metavar="SCORE", help="keep relations that score at least this, 0 to 1")
    add(
        "--types",
        action="extend",
        nargs="+",
        metavar="TYPE",
        help=f"keep only these types: {', '.join(PREDICTED_TYPES)}",
    )
    add("--connective", action="append", metavar="PHRASE=SENSE", help="one of your own; may be repeated")
    add("--connectives", type=Path, metavar="FILE", help="your own, as two columns or as a JSON object")


def job_of(args: argparse.Namespace, with_words: bool = True, threads: int | None = None) -> Job:
    """The parser that the flags ask for. `Job.load` gives its pipeline."""
    connectives = read_connectives(args.connectives) if args.connectives else {}
    connectives.update(map(parse_connective, args.connective or ()))
    config = {
        "syntax": args.syntax,
        "scheme": args.scheme,
        "threshold": args.threshold,
        "types": args.types and sorted(names_in(args.types)),
        "connectives": connectives or None,
        "threads": threads if args.neural else None,
    }
    return Job(
        _absolute(choose_pipeline(args.pipeline, args.model, args.neural)),
        args.neural,
        args.model and _absolute(args.model),
        args.benepar and _absolute(args.benepar),
        {name: value for name, value in config.items() if value is not None},
        with_words,
    )


def names_in(values: list[str]) -> list[str]:
    """Each name once, whether spaces or commas separated them."""
    return list(dict.fromkeys(name.strip() for names in values for name in names.split(",")))


def _absolute(name: str) -> str:
    """A Dask worker has a working folder of its own. The name of a package stays as it is."""
    return os.path.abspath(name) if os.path.exists(name) else name
