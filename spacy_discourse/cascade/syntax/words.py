"""The visible tokens of a batch of Docs, laid end to end as arrays."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from spacy.attrs import DEP, HEAD, IDX, LENGTH, ORTH, SENT_START, SPACY, TAG
from spacy.tokens import Doc

from ...core.text import clean, paragraph_breaks
from ..linear.arrays import Array, columns, first_rows, last_true, next_true, running_total
from ..linear.hashing import hash_text
from .spelling import COLUMNS, Flag, WordClasses

Tokenizer = Callable[[str], Doc]
# Empty positions before and after each Doc, so that a window never reaches into another.
PADDING = 4

_ATTRIBUTES = (ORTH, TAG, DEP, IDX, LENGTH, SPACY, HEAD, SENT_START)


class Words:
    """Every array has a value for each position, and is 0 in the padding.

    start, end        characters, counted through the batch; Doc `d` begins at `origins[d]`
    doc               the Doc's number in the batch
    word … kind       see `spelling`
    is_token          not padding
    is_word           has a letter or a digit
    glued             no space before it
    paragraph_start   also true where padding starts
    given_*           the pipeline's tags, labels, heads and sentence starts
    """

    def __init__(
        self,
        docs: Sequence[Doc],
        classes: WordClasses,
        paragraphs: str = "auto",
        tokenizer: Tokenizer | None = None,
    ):
        """With a tokenizer, a bare Doc that odd characters have split wrongly is read from its clean text."""
        self.docs, self.classes = docs, classes
        self.matches: dict[object, Array] = {}  # Each dictionary's, which several steps ask for.
        tokens = _Tokens(docs, classes, paragraphs)
        if tokenizer and (odd := [n for n in tokens.odd_docs() if _is_bare(docs[n])]):
            tokens = tokens.retokenized(odd, tokenizer)
        self.texts, self.origins = tokens.texts, tokens.origins
        kept, paragraph = tokens.visible()
        self._tokens, self._kept = tokens, kept
        self._positions = np.arange(len(kept)) + PADDING * (tokens.doc[kept] + 1)
        self.size = len(kept) + PADDING * (len(docs) + 1)

        lexical = np.zeros((len(COLUMNS), self.size), dtype=np.uint32)
        lexical[:, self._positions] = tokens.lexicon.take(tokens.entry[kept], axis=1)
        self.word, self.suffix, self.ending, self.stem, shape, self.caseless_shape, self.kind, flags = lexical
        self.is_token = self.word != 0
        self.is_word = flags & Flag.WORD.value != 0
        self.doc = self._spread(tokens.doc[kept])
        self.end = np.maximum.accumulate(self._spread(tokens.end[kept]))
        self.start = np.where(self.is_token, self._spread(tokens.start[kept]), self.end)
        self.glued = np.append(False, self.start[1:] == self.end[:-1]) & self.is_token
        numbers = self._spread(paragraph + 1)
        self.paragraph_start = np.append(True, numbers[1:] != numbers[:-1])
        self.paragraph = self.paragraph_start.cumsum() - 1
        # Capitals tell nothing in a paragraph that is all in one case.
        cases = np.bitwise_or.reduceat(flags, np.flatnonzero(self.paragraph_start))
        both = (Flag.UPPER | Flag.LOWER).value
        self.shape = np.where((cases & both == both)[self.paragraph], shape, self.caseless_shape)

    @cached_property
    def given_tag(self) -> Array:
        return self._spread(self._hash_labels(self._tokens.tags[self._kept], str))

    @cached_property
    def given_label(self) -> Array:
        return self._spread(self._hash_labels(self._tokens.labels[self._kept], plain_label))

    @cached_property
    def given_head(self) -> Array:
        """A word that hangs on whitespace takes the head above that, or else becomes a root."""
        position = np.full(len(self._tokens.doc), -1)
        position[self._kept] = self._positions
        above = self._tokens.heads[self._kept]
        above = position[np.where(position[above] < 0, self._tokens.heads[above], above)]
        head = np.arange(self.size)
        head[self._positions] = np.where(above < 0, self._positions, above)
        return head

    @cached_property
    def given_sentence_start(self) -> Array:
        numbers = self._spread((self._tokens.sentence_starts == 1).cumsum()[self._kept])
        return np.append(False, numbers[1:] > numbers[:-1])

    @cached_property
    def is_sentence_start_unknown(self) -> Array:
        return self._spread(self._tokens.sentence_starts[self._kept] == 0)

    @cached_property
    def words_before(self) -> Array:
        return running_total(self.is_word)

    @cached_property
    def next_word(self) -> Array:
        """The first word at or after each position, or else the padding."""
        return next_true(self.is_word | ~self.is_token)

    @cached_property
    def last_word(self) -> Array:
        """The last word at or before each position, or else the padding."""
        return last_true(self.is_word | ~self.is_token)

    def text(self, start: int, end: int) -> list[str]:
        """The texts of a range of positions."""
        origin, text = self.origins[self.doc[start]], self.texts[self.doc[start]]
        return [text[self.start[i] - origin : self.end[i] - origin] for i in range(start, end)]

    def locate(self, doc: int, starts: Sequence[int], ends: Sequence[int]) -> tuple[Array, Array]:
        """The positions that overlap each range of a Doc's characters. Whitespace gives an empty one."""
        origin = self.origins[doc]
        first = self.end.searchsorted(np.array(starts, dtype=np.int64) + origin, side="right")
        stop = self.end.searchsorted(np.array(ends, dtype=np.int64) + origin, side="left")
        inside = self.start.take(stop, mode="clip") < np.array(ends, dtype=np.int64) + origin
        last_end = self._token_ends.take(stop + inside, mode="clip")
        return first, np.maximum(first, last_end)

    @cached_property
    def _token_ends(self) -> Array:
        """For each position, the end of the last token before it."""
        return np.append(0, last_true(self.is_token) + 1)

    def _spread(self, values: Array) -> Array:
        spread = np.zeros(self.size, dtype=values.dtype)
        spread[self._positions] = values
        return spread

    def _hash_labels(self, ids: Array, spell: Callable[[str], str]) -> Array:
        distinct, inverse = np.unique(ids, return_inverse=True)
        names = _strings(self.docs, distinct)
        return np.array([hash_text(spell(name)) if name else 0 for name in names], dtype=np.uint32)[inverse]


def plain_label(label: str) -> str:
    """A dependency label without case and subtype, which differ between parsers of one scheme."""
    return label.lower().partition(":")[0]


class _Tokens:
    """spaCy's tokens, whitespace among them."""

    def __init__(self, docs: Sequence[Doc], classes: WordClasses, paragraphs: str) -> None:
        self._docs, self._classes, self._paragraphs = docs, classes, paragraphs
        counts = np.array([len(doc) for doc in docs])
        table = np.concatenate([doc.to_array([*_ATTRIBUTES]).reshape(-1, len(_ATTRIBUTES)) for doc in docs]).T
        self.tags, self.labels = table[1:3]
        offsets, lengths, spaces, heads, sentence_starts = table[3:].astype(np.int64)
        self.doc = np.repeat(np.arange(len(docs)), counts)
        self.heads = np.arange(len(heads)) + heads
        self.sentence_starts = sentence_starts  # 1, -1, or 0 where it is unknown.
        distinct, self.entry = np.unique(table[0], return_inverse=True)
        strings = _strings(docs, distinct)
        self.lexicon = classes.look_up(strings)
        self._flags = self.lexicon[-1].take(self.entry)
        # Many times faster than `doc.text`, which makes an object of every token.
        pieces = np.array(strings + [f"{string} " for string in strings], dtype=object)
        pieces = pieces.take(self.entry + spaces * len(strings))
        self.texts = ["".join(part.tolist()) for part in np.split(pieces, counts.cumsum()[:-1])]
        self.origins = first_rows(np.array([len(text) + 1 for text in self.texts]))
        self.start = offsets + self.origins[self.doc]
        self.end = self.start + lengths

    def odd_docs(self) -> list[int]:
        return sorted(set(self.doc[self._flags & Flag.ODD.value != 0].tolist()))

    def retokenized(self, numbers: Sequence[int], tokenizer: Tokenizer) -> "_Tokens":
        cleaned = {number: clean(self.texts[number], self._paragraphs) for number in numbers}
        docs = [tokenizer(cleaned[n].text) if n in cleaned else doc for n, doc in enumerate(self._docs)]
        tokens = _Tokens(docs, self._classes, self._paragraphs)
        start, end = (edge - tokens.origins[tokens.doc] for edge in (tokens.start, tokens.end))
        for number, text in cleaned.items():
            rows = slice(*tokens.doc.searchsorted([number, number + 1]))
            spans = zip(start[rows].tolist(), end[rows].tolist(), strict=True)
            start[rows], end[rows] = columns(text.to_original(spans), 2)
        tokens.texts, tokens.origins = self.texts, self.origins
        tokens.start, tokens.end = start + self.origins[tokens.doc], end + self.origins[tokens.doc]
        return tokens

    def visible(self) -> tuple[Array, Array]:
        """The tokens to keep, and their paragraphs. A paragraph without a word, like "* * *", is left out."""
        breaks = [
            origin + start
            for origin, text in zip(self.origins.tolist(), self.texts, strict=True)
            for start in (0, *paragraph_breaks(text, self._paragraphs))
        ]
        paragraph = np.searchsorted(breaks, self.end - 1, side="right") - 1
        has_word = np.zeros(len(breaks), dtype=bool)
        has_word[paragraph[self._flags & Flag.WORD.value != 0]] = True
        kept = np.flatnonzero(has_word[paragraph] & (self._flags & Flag.BLANK.value == 0))
        return kept, paragraph[kept]


def _is_bare(doc: Doc) -> bool:
    return not (doc.has_annotation("SENT_START") or doc.has_annotation("TAG"))


def _strings(docs: Sequence[Doc], ids: Array) -> list[str]:
    stores = list({id(doc.vocab): doc.vocab.strings for doc in docs}.values())
    if len(stores) == 1:
        return list(map(stores[0].__getitem__, ids.tolist()))
    return [next(store[key] for store in stores if key in store) for key in ids.tolist()]
