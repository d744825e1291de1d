"""Tokens and sentences, for the formats that count in them where we count in characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from operator import itemgetter

import spacy
from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ...core.conversion import first_tokens, retokenized, to_doc
from ...core.document import Document
from ...core.errors import DiscourseError
from ...core.records import PARTS, Offsets
from ...core.text import paragraph_breaks, without_long_runs
from .context import Omissions, whole_number

Tokens = Sequence[tuple[int, int]]


def runs(indices: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each unbroken run: 4, 1, 2 gives (1, 2), (4, 4)."""
    found: list[tuple[int, int]] = []
    for index in sorted(set(indices)):
        first = found.pop()[0] if found and found[-1][1] == index - 1 else index
        found.append((first, index))
    return found


def offsets_of(indices: Iterable[int], tokens: Tokens) -> Offsets:
    return tuple((tokens[first][0], tokens[last][1]) for first, last in runs(indices))


def parse_ranges(ranges: str, token_count: int) -> list[int]:
    """The indices in a list like "1-3,7", which counts tokens from 1. "_" is the empty list."""
    indices: list[int] = []
    for part in [] if ranges.strip() in ("_", "") else ranges.split(","):
        start, dash, end = part.strip().partition("-")
        first = whole_number(start, "a token number")
        last = whole_number(end, "a token number") if dash else first
        if not 1 <= first <= last <= token_count:
            raise DiscourseError(f"tokens {part} are not a range within the document's {token_count} tokens")
        indices += range(first - 1, last)
    return indices


def format_ranges(indices: Iterable[int]) -> str:
    ranges = (f"{first + 1}" if first == last else f"{first + 1}-{last + 1}" for first, last in runs(indices))
    return ",".join(ranges) or "_"


def covered(start: int, end: int, tokens: Tokens) -> range:
    """The tokens that these characters touch."""
    return range(bisect_right(tokens, start, key=itemgetter(1)), bisect_left(tokens, end, key=itemgetter(0)))


def indices_of(offsets: Offsets, tokens: Tokens) -> list[int]:
    return sorted({index for start, end in offsets for index in covered(start, end, tokens)})


@cache
def default_pipeline() -> Language:
    return spacy.blank("en")


def segmented(document: Document, nlp: Language | None = None) -> Document:
    """The Document with its own tokens and sentences, or else with those of `nlp` or of spaCy's rules."""
    if document.tokens is None and nlp is None:
        document = _cut_at_relations(retokenized(document, default_pipeline()))
    if document.sentence_starts:
        return document
    tokens, starts = [], paragraph_breaks(document.text)
    for start, doc in _pieces(document, nlp):
        doc = doc if doc.has_annotation("SENT_START") else Sentencizer()(doc)
        tokens += [(start + token.idx, start + token.idx + len(token)) for token in doc if not token.is_space]
        starts += [start + sentence.start_char for sentence in doc.sents]
    tokens = tokens if nlp and not document.tokens else document.tokens or []
    return replace(document, tokens=tokens, sentence_starts=first_tokens(tokens, starts))


def _pieces(document: Document, nlp: Language | None) -> Iterator[tuple[int, Doc]]:
    """Docs with their first characters. A pipeline reads a paragraph at a time."""
    if nlp is None:
        yield 0, to_doc(Document("", document.text, tokens=document.tokens), default_pipeline())
        return
    for start, end in pairwise([0, *paragraph_breaks(document.text), len(document.text)]):
        doc = nlp.tokenizer(without_long_runs(document.text[start:end]))
        yield start, nlp(doc) if end - start <= nlp.max_length else doc


def sentences(document: Document) -> list[range]:
    """Each sentence's token indices."""
    edges = [*(document.sentence_starts or ()), len(document.tokens or ())]
    return [range(first, end) for first, end in pairwise(edges)]


def words(document: Document) -> list[str]:
    return [document.text[start:end] for start, end in document.tokens or ()]


def arcs_within(
    document: Document, sentence: range, omissions: Omissions
) -> list[tuple[int, int | None, str]]:
    """(word, head, label) for each word, if there are dependencies. A root's head is None."""
    if not (document.heads and document.deps):
        return []
    arcs = [(word, document.heads[word], document.deps[word]) for word in sentence]
    omissions.add("head(s) in another sentence", sum(head not in sentence for _, head, _ in arcs))
    return [(word, head if head in sentence and head != word else None, dep) for word, head, dep in arcs]


def _cut_at_relations(document: Document) -> Document:
    """Tokens of our own making need not blur a relation's edges."""
    spans = (span for record in document.relations for name in PARTS for span in getattr(record, name))
    cuts = sorted({edge for span in spans for edge in span})
    tokens = [
        piece
        for start, end in document.tokens or ()
        for piece in pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
    ]
    return replace(document, tokens=tokens)
