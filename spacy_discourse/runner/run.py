"""One run over a corpus, with its count of what succeeded and what failed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ..core.document import Document
from ..core.errors import DiscourseError
from .parsing import Outcome, parse_documents
from .workers import Pool


@dataclass
class Run:
    pool: Pool
    paragraphs: str
    # These are told of each failure as it happens, and of how many more characters are done.
    report: Callable[[DiscourseError | str], None]
    advance: Callable[[int], None]
    parsed: int = 0
    resumed: int = 0

    def parse(self, documents: Iterable[Document]) -> Iterator[Outcome]:
        return parse_documents(documents, partial(self.pool.parse, advance=self.advance), self.paragraphs)

    def successes(self, outcomes: Iterable[Outcome]) -> Iterator[Document]:
        for outcome in outcomes:
            if isinstance(outcome, DiscourseError):
                self.report(outcome)
            else:
                self.parsed += 1
                yield outcome

    def skip(self, documents: Sequence[Document], failures: Sequence[str]) -> None:
        """Count documents that an earlier run dealt with, and report its failures among them again."""
        self.resumed += len(documents) - len(failures)
        self.advance(sum(len(document.text) for document in documents))
        for failure in failures:
            self.report(failure)
