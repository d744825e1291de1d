"""The command line. Each command is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import importlib
import io
import os
import re
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version

from ..core.errors import DiscourseError

PROGRAM = "spacy-discourse"
COMMANDS = {
    "parse": "Find the discourse relations in texts.",
    "train": "Train a parser on a corpus.",
    "evaluate": "Parse a corpus and score the result.",
    "experiment": "Repeat one of the paper's experiments on a corpus.",
    "score": "Score a system's discourse relations against gold ones.",
    "convert": "Convert a corpus to another format, or show it as a page or a sheet.",
    "annotate": "Fill our answers into a DISRPT file.",
    "stats": "Count what a corpus holds, or compare groups of texts.",
    "concordance": "List connectives in their context.",
    "score-deps": "Score dependency parses by tokens and by whole sentences.",
    "rank": "Rank dependency parsers over several corpora.",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, 1 if some of the input failed, or 2 for bad usage or input."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows, a pipe's own encoding is a code page.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with _stopping_tidily(), warnings.catch_warnings():
            args = _parse_arguments(list(sys.argv[1:] if argv is None else argv))
            warnings.showwarning = _show_warning
            return args.run(args) or 0
    except BrokenPipeError:
        # The reader has gone, as `head` does; keep Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except DiscourseError as error:
        print(f"error: {shown(str(error))}", file=sys.stderr)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        print(f"error: {shown(cause)}", file=sys.stderr)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return 2


def shown(message: str) -> str:
    """A message may quote a user's id or file name, whose control characters a terminal would obey."""
    return re.sub("[\0-\b\v-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], message)


@contextmanager
def _stopping_tidily() -> Iterator[None]:
    """`kill` and a closed terminal unwind the command as Ctrl-C does, so no half-written file is left."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    ours = [number for number in numbers if is_main and signal.getsignal(number) is signal.SIG_DFL]
    owner = os.getpid()

    def stop(number: int, _: object) -> None:
        (sys.exit if os.getpid() == owner else os._exit)(128 + number)  # Forked workers inherit this.

    for number in ours:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)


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
    print(f"warning: {shown(str(message))}", file=sys.stderr)
