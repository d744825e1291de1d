"""The errors that a user's input or set-up can cause."""

import importlib
import os
from os import PathLike
from types import ModuleType


class DiscourseError(ValueError):
    """Bad input, config or weights. The message names the cause and is fit to show as it is.

    >>> from spacy_discourse import read_corpus
    >>> try:
    ...     read_corpus("missing.jsonl")
    ... except DiscourseError as error:
    ...     print(str(error).partition(":")[0])
    missing.jsonl
    """


class EmptySplit(DiscourseError):
    """A corpus has no document in the split that was asked for."""


def file_error(path: str | PathLike[str], cause: str, line: int | None = None) -> DiscourseError:
    """An error of the form `path, line 3: cause`."""
    place = f"{path}" if line is None else f"{path}, line {line}"
    return DiscourseError(f"{place}: {cause}")


def one_line(error: BaseException) -> str:
    """Another library's error, short enough to end one of our messages."""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    # transformers and benepar bring huggingface_hub, which reads this when it is imported.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise DiscourseError(
            f"{module} cannot be imported ({error}): install spacy-discourse with its [{extra}] extra"
        ) from error
