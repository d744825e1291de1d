"""The command line. Each command is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version

from ..errors import DiscourseError

PROGRAM = "spacy-discourse"
COMMANDS = {
    "parse": "Find the discourse relations in texts.",
    "train": "Train a parser on a corpus.",
    "evaluate": "Parse a corpus and score the result.",
    "experiment": "Repeat one of the paper's experiments on a corpus.",
    "score": "Score a system's discourse relations against gold ones.",
    "convert": "Convert a corpus to another format.",
    "annotate": "Fill our answers into a DISRPT file.",
    "stats": "Count what a corpus holds, or compare groups of texts.",
    "concordance": "List connectives in their context.",
    "score-deps": "Score dependency parses by tokens and by whole sentences.",
    "rank": "Rank dependency parsers over several corpora.",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, 1 if some of the input failed, or 2 for bad usage or input."""
    args = _parse_arguments(list(sys.argv[1:] if argv is None else argv))
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            return args.run(args) or 0
    except BrokenPipeError:
        # The reader has gone, as `head` does; keep Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except DiscourseError as error:
        print(f"error: {error}", file=sys.stderr)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        print(f"error: {cause}", file=sys.stderr)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return 2


def _parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog=PROGRAM, description="Discourse parsing and scoring for spaCy.")
    parser.add_argument("--version", action="version", version=version(PROGRAM))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:  # Only the chosen command pays for its imports.
            module = importlib.import_module(f".{name.replace('-', '_')}", __name__)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"warning: {message}", file=sys.stderr)
