"""The flaws of a real corpus: each is mended or skipped, and counted. Under `strict` it is an error."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...core.errors import DiscourseError, file_error


class _Refused(DiscourseError):
    """A flaw under `strict`. It names its place already."""


class Flaws:
    """Counts under descriptions that read well after a number, like "row(s) skipped"."""

    def __init__(self, strict: bool = False) -> None:
        self._strict = strict
        self._found: defaultdict[str, list[DiscourseError]] = defaultdict(list)
        self._tried: Counter[tuple[str, Path]] = Counter()
        self._skipped: defaultdict[tuple[str, Path], list[DiscourseError]] = defaultdict(list)

    def add(self, what: str, path: Path, cause: str, line: int | None = None) -> None:
        self._count(what, file_error(path, cause, line))

    @contextmanager
    def skipping(self, what: str, path: Path, line: int | None = None) -> Iterator[None]:
        """An error in the block costs only that row or document. Without a `line`, it names its own place."""
        self._tried[what, path] += 1
        try:
            yield
        except _Refused:
            raise
        except DiscourseError as error:
            placed = error if line is None else file_error(path, str(error), line)
            self._count(what, placed)
            self._skipped[what, path].append(placed)

    def report(self) -> None:
        """Warn of each kind. Where most of a file or all of a corpus was skipped, something else is wrong."""
        for (what, path), errors in self._skipped.items():
            tried = self._tried[what, path]
            if len(errors) > max(1, tried / 2):
                raise DiscourseError(
                    f"{errors[0]} ({len(errors):,} of {tried:,} in this file are unreadable)"
                )
        for what, errors in self._found.items():
            if len(errors) == sum(count for (kind, _), count in self._tried.items() if kind == what):
                raise errors[0]
        for what, errors in self._found.items():
            warnings.warn(f"{len(errors):,} {what}; the first is {errors[0]}", stacklevel=3)

    def _count(self, what: str, error: DiscourseError) -> None:
        if self._strict:
            raise _Refused(str(error))
        self._found[what].append(error)
