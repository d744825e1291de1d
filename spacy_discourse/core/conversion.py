"""From a corpus's Document to a spaCy Doc, and back."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from .document import Document
from .relation import get_records, set_records

# The tag of text that a corpus's tokens leave out, such as the ".START" of a Wall Street Journal file.
_OUTSIDE = "_OUTSIDE"


def to_doc(document: Document, vocab_or_nlp: Vocab | Language) -> Doc:
    """A Doc with exactly the Document's text, its relations, and every other layer that it has.

    The Document's own tokens are kept. If it has none, the pipeline's tokenizer makes them.

    vocab_or_nlp: a pipeline, whose components are not run, or only the vocabulary for the Doc.

    >>> to_doc(Document("a", "We left."), spacy.blank("en"))[1]
    left
    """
    if document.tokens is not None:
        vocab = vocab_or_nlp if isinstance(vocab_or_nlp, Vocab) else vocab_or_nlp.vocab
        doc = _annotated_doc(document, document.tokens, vocab)
    elif isinstance(vocab_or_nlp, Vocab):
        doc = _blank_pipeline(vocab_or_nlp).tokenizer(document.text)
    else:
        doc = vocab_or_nlp.tokenizer(document.text)
    set_records(doc, document.relations)
    if document.constituents is not None:
        doc._.discourse_trees = [list(constituent) for constituent in document.constituents]
    if document.unit_starts is not None:
        doc._.discourse_units = list(document.unit_starts)
    return doc


def from_doc(doc: Doc, id: str = "", meta: Mapping[str, object] | None = None) -> Document:
    """A Document with the Doc's text and relations, and the layers that the Doc has.

    id, meta: the Document's own, since a Doc has neither.

    >>> from_doc(spacy.blank("en")("We left."), "a").tokens
    [(0, 2), (3, 7), (7, 8)]
    """
    words = [token for token in doc if _is_word(token)]
    document = Document(id, doc.text, get_records(doc) or [], dict(meta or {}), tokens=_word_offsets(doc))
    if words and doc.has_annotation("SENT_START"):
        starts = [token.idx for token in doc if token.is_sent_start]
        document.sentence_starts = first_tokens(_word_offsets(doc), starts)
    if words and doc.has_annotation("TAG"):
        document.tags = [word.tag_ for word in words]
    if words and doc.has_annotation("DEP"):
        document.heads = _word_heads(doc)
        document.deps = [word.dep_ for word in words]
    if doc._.discourse_trees is not None:
        document.constituents = [(start, end, label) for start, end, label in doc._.discourse_trees]
    if doc._.discourse_units is not None:
        document.unit_starts = list(doc._.discourse_units)
    return document


def retokenized(document: Document, nlp: Language) -> Document:
    """The Document with the pipeline's tokens. Sentences stay; tags and dependencies cannot.

    >>> retokenized(Document("a", "can't", tokens=[(0, 5)]), spacy.blank("en")).tokens
    [(0, 2), (2, 5)]
    """
    tokens = _word_offsets(nlp.tokenizer(document.text))
    sentences = None
    if document.tokens and document.sentence_starts:
        sentences = first_tokens(tokens, [document.tokens[index][0] for index in document.sentence_starts])
    return replace(document, tokens=tokens, sentence_starts=sentences, tags=None, heads=None, deps=None)


@lru_cache(maxsize=1)
def _blank_pipeline(vocab: Vocab) -> Language:
    return spacy.blank(vocab.lang or "xx", vocab=vocab)


def _is_word(token: Token) -> bool:
    return not token.text.isspace() and token.tag_ != _OUTSIDE


def _word_offsets(doc: Doc) -> list[tuple[int, int]]:
    return [(token.idx, token.idx + len(token)) for token in doc if _is_word(token)]


def first_tokens(tokens: Sequence[tuple[int, int]], characters: Sequence[int]) -> list[int]:
    """The first token, and the one at or after each character.

    >>> first_tokens([(0, 2), (3, 8), (9, 11)], [9])
    [0, 2]
    """
    starts = [start for start, _ in tokens]
    return sorted({0, *(bisect_left(starts, character) for character in characters)} - {len(tokens)})


def _word_heads(doc: Doc) -> list[int]:
    """Heads among the words alone: a word under a whitespace token takes the next word above it."""
    index = {token.i: n for n, token in enumerate(token for token in doc if _is_word(token))}
    heads = []
    for position, own in index.items():
        above = (index[token.i] for token in doc[position].ancestors if token.i in index)
        heads.append(next(above, own))
    return heads


def _annotated_doc(document: Document, tokens: Sequence[tuple[int, int]], vocab: Vocab) -> Doc:
    words, spaces, positions = _words_and_spaces(document.text, tokens)
    layers: dict[str, Any] = {}

    def spread(values: Sequence[Any], for_whitespace: Sequence[Any]) -> list[Any]:
        result = list(for_whitespace)
        for position, value in zip(positions, values, strict=True):
            result[position] = value
        return result

    if document.tags:
        layers["tags"] = spread(document.tags, ["_SP" if word.isspace() else _OUTSIDE for word in words])
    if document.heads and document.deps:
        # Whitespace hangs on the word before it, and at the start of the text on the word after it.
        neighbours = [
            position - 1 if position > positions[0] else positions[0] for position in range(len(words))
        ]
        layers["heads"] = spread([positions[head] for head in document.heads], neighbours)
        layers["deps"] = spread([dep or "dep" for dep in document.deps], ["dep"] * len(words))
    elif document.sentence_starts:
        starts = {0, *(positions[index] for index in document.sentence_starts if index)}
        layers["sent_starts"] = [position in starts for position in range(len(words))]
    return Doc(vocab, words=words, spaces=spaces, **layers)


def _words_and_spaces(
    text: str, tokens: Sequence[tuple[int, int]]
) -> tuple[list[str], list[bool], list[int]]:
    """spaCy's words and spaces, with what lies between tokens as words too; and where each token went."""
    words: list[str] = []
    spaces: list[bool] = []
    positions, read = [], 0

    def add_gap(gap: str) -> None:
        for piece in re.findall(r"\s+|\S+", gap) if gap else ():
            words.append(piece)
            spaces.append(False)

    for start, end in tokens:
        add_gap(text[read:start])
        positions.append(len(words))
        words.append(text[start:end])
        spaces.append(text[end : end + 1] == " ")
        read = end + spaces[-1]
    add_gap(text[read:])
    return words, spaces, positions
