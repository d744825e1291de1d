"""`--encoding` for the commands that read users' files, and `--force` for those that write."""

import argparse
import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ..io.files import check_output

# The arguments of any command that can name something to read. The first five can name a corpus.
_INPUTS = (
    *("paths", "corpus", "file", "tokens_from", "dev", "folder", "texts", "connectives", "unlabelled"),
    *("pipeline", "model", "benepar", "onward", "teacher", "encoder"),
)


def add_force_argument(add: Callable[..., argparse.Action]) -> None:
    add("--force", action="store_true", help="replace output files that exist; never an input")


def guard(args: argparse.Namespace, output: Path | None, contents: Sequence[str] | None = None) -> None:
    """Every command calls this for each output, before its work starts.

    contents: for a folder, glob patterns of the files that are written in it.
    """
    if output is not None:
        check_output(output, _inputs(args), args.force, contents)


def _inputs(args: argparse.Namespace) -> Iterator[Path]:
    from ..io.corpus import companion_files

    for name in _INPUTS:
        given = getattr(args, name, None)
        values: Iterable[str | Path | None] = given if isinstance(given, list) else [given]
        for path in map(Path, filter(None, values)):
            yield Path("/dev/stdin") if str(path) == "-" else path
            if name in _INPUTS[:5] and hasattr(args, "texts") and path.is_file():
                yield from companion_files(path, args.texts)


def add_encoding_argument(add: Callable[..., argparse.Action]) -> None:
    add(
        "--encoding",
        type=_codec,
        metavar="NAME",
        help="how the input was saved, like cp1250 (default: a guess)",
    )


def _codec(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError) as error:
        raise argparse.ArgumentTypeError(f"{name!r} is no text encoding, like utf-8 or cp1250") from error
    return codecs.lookup(name).name
