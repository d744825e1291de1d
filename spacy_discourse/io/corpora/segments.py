"""Tokens and sentences for the formats that cannot do without them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise

import spacy
from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ...core.conversion import first_tokens, retokenized, to_doc
from ...core.document import Document
from ...core.records import PARTS
from ...core.text import paragraph_breaks
from ...runner.prose import without_long_runs
from .losses import Losses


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


def arcs_within(document: Document, sentence: range, losses: Losses) -> list[tuple[int, int | None, str]]:
    """(word, head, label) for each word, if there are dependencies. A root's head is None."""
    if not (document.heads and document.deps):
        return []
    arcs = [(word, document.heads[word], document.deps[word]) for word in sentence]
    losses.add("head(s) in another sentence", sum(head not in sentence for _, head, _ in arcs))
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
