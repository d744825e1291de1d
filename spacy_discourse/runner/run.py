"""One run over a corpus: its progress bar, and its count of what succeeded and what failed."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from tqdm import tqdm

from ..core.document import Document
from ..core.errors import DiscourseError
from .parsing import Outcome, parse_documents
from .pools import Pool


class Failures:
    """Reports each failure as it happens, above the progress bar."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: DiscourseError | str) -> None:
        self.count += 1
        tqdm.write(f"error: {error}", file=sys.stderr)


class Run:
    def __init__(
        self, pool: Pool, paragraphs: str, failures: Failures, bar: tqdm, total: Callable[[], int | None]
    ) -> None:
        self._pool = pool
        self._paragraphs = paragraphs
        self._failures = failures
        self._bar = bar
        self._total = total
        self.parsed = self.resumed = 0

    def parse(self, documents: Iterable[Document]) -> Iterator[Outcome]:
        return parse_documents(documents, partial(self._pool.parse, advance=self._advance), self._paragraphs)

    def successes(self, outcomes: Iterable[Outcome]) -> Iterator[Document]:
        for outcome in outcomes:
            if isinstance(outcome, DiscourseError):
                self._failures(outcome)
            else:
                self.parsed += 1
                yield outcome

    def skip(self, documents: Sequence[Document], failures: Sequence[str]) -> None:
        """Count documents that an earlier run dealt with, and report its failures among them again."""
        self.resumed += len(documents) - len(failures)
        self._advance(sum(len(document.text) for document in documents))
        for failure in failures:
            self._failures(failure)

    def summary(self) -> str:
        parts = [f"{self.parsed:,} document{'' if self.parsed == 1 else 's'} parsed"]
        if self.resumed:
            parts.append(f"{self.resumed:,} done already")
        if self._failures.count:
            parts.append(f"{self._failures.count:,} failed")
        return ", ".join(parts)

    def _advance(self, characters: int) -> None:
        total = self._total()
        self._bar.total = total and max(total, self._bar.n + characters)
        self._bar.update(characters)


def progress_bar(wanted: bool) -> tqdm:
    """A bar that shows only on a terminal, and is cleared at the end."""
    return tqdm(
        desc="Parsing", unit=" characters", unit_scale=True, leave=False, disable=None if wanted else True
    )
