"""Where a document's relations lie among its sentences and paragraphs."""

from bisect import bisect_right
from itertools import product

from .document import Document
from .records import Offsets, Record
from .text import paragraph_breaks

DISTANCES = ("0", "1", "2", "3", "4", "5", "6 or more", "Arg1 follows")


def distance_name(distance: int) -> str:
    return DISTANCES[-1 if distance < 0 else min(distance, 6)]


class SentenceMap:
    """Sentences are numbered from 0. The document has tokens and sentences."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        tokens = document.tokens or []
        self._starts = [tokens[index][0] for index in document.sentence_starts or []]
        breaks = paragraph_breaks(document.text)
        # The paragraph of each sentence.
        self.paragraphs = [bisect_right(breaks, start) for start in self._starts]

    def sentences(self, part: Offsets) -> list[int]:
        """The sentences that a part has more than whitespace of, in order."""
        found: set[int] = set()
        for start, end in part:
            covered = self._text[start:end]
            if covered.strip():
                first, last = end - len(covered.lstrip()), start + len(covered.rstrip()) - 1
                found.update(range(self._sentence_at(first), self._sentence_at(last) + 1))
        return sorted(found)

    def distance(self, record: Record) -> int | None:
        """How many sentences before Arg2 the nearest of Arg1 lies, or None if an argument is empty.

        It is 0 if they share a sentence, and below 0 if Arg1 follows.
        """
        gap = self.nearest_sentences(record)
        return None if gap is None else gap[1] - gap[0]

    def crosses_paragraphs(self, record: Record) -> bool:
        gap = self.nearest_sentences(record)
        return gap is not None and self.paragraphs[gap[0]] != self.paragraphs[gap[1]]

    def nearest_sentences(self, record: Record) -> tuple[int, int] | None:
        """The sentence of Arg1 and the sentence of Arg2 that lie closest together."""
        pairs = product(self.sentences(record.arg1), self.sentences(record.arg2))
        return min(pairs, key=lambda pair: abs(pair[1] - pair[0]), default=None)

    def _sentence_at(self, offset: int) -> int:
        return max(0, bisect_right(self._starts, offset) - 1)
