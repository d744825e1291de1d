"""`--encoding`, for the commands that read users' files."""

import argparse
import codecs
from collections.abc import Callable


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
