"""The visible tokens of a batch of Docs, laid end to end as arrays."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

import numpy as np
from spacy.attrs import DEP, HEAD, IDX, LENGTH, ORTH, SENT_START, SPACY, TAG
from spacy.tokens import Doc

from ...core.text import clean, paragraph_breaks
from ..linear.arrays import Array, columns, distinct, last_true, next_true, running_total
from ..linear.hashing import hash_text
from .spelling import COLUMNS, Flag, WordClasses

Tokenizer = Callable[[str], Doc]
# Empty positions before and after each Doc, so that a window never reaches into another.
PADDING = 4

_ATTRIBUTES = [ORTH, TAG, DEP, IDX, LENGTH, SPACY, HEAD, SENT_START]
_BLANK, _WORD, _ODD, _CASES = (
    Flag.BLANK.value,
    Flag.WORD.value,
    Flag.ODD.value,
    (Flag.UPPER | Flag.LOWER).value,
)


class Words:
    """Every array has a value for each position, and is 0 in the padding.

    start, end        characters, counted through the batch; Doc `d` begins at `origins[d]`
    doc               the Doc's number in the batch
    word … flags      see `spelling`; they are the rows of `lexical`
    mark              the word, if it is punctuation
    is_token          not padding
    is_word           has a letter or a digit
    glued             no space before it
    paragraph_start   also true where padding starts
    next_word         the first word at or after it, or else the padding
    last_word         the last word at or before it, or else the padding
    words_before      how many; this has one more value, for the end of the batch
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
        self.matches: dict[object, tuple[Array, Array]] = {}  # Each dictionary's: several steps ask.
        tokens = _Tokens(docs, classes, paragraphs)
        if tokenizer and (odd := [n for n in tokens.odd_docs() if _is_bare(docs[n])]):
            tokens = tokens.retokenized(odd, tokenizer)
        self.texts, self.origins = tokens.texts, tokens.origins
        kept, paragraph = tokens.visible()
        self._tokens, self._kept = tokens, kept
        doc = tokens.doc[kept]
        self._positions = np.arange(PADDING, PADDING + len(kept)) + PADDING * doc
        self.size = len(kept) + PADDING * (len(docs) + 1)

        self.lexical = np.zeros((len(COLUMNS), self.size), dtype=np.uint32)
        self.lexical[:, self._positions] = tokens.lexicon.take(tokens.entry[kept], axis=0).T
        self.word, self.suffix, self.ending, self.stem, self.shape, caseless, self.kind, self.flags = (
            self.lexical
        )
        self.is_token, self.is_word = self.word.astype(bool), (self.flags & _WORD).astype(bool)
        self.is_padding = ~self.is_token
        self.mark = self.word * ~self.is_word
        numbers = np.zeros((4, self.size), dtype=np.int64)
        numbers[:, self._positions] = doc, tokens.start[kept], tokens.end[kept], paragraph
        self.doc, self.start, end, paragraph = numbers
        self.end = np.maximum.accumulate(end)
        np.copyto(self.start, self.end, where=self.is_padding)
        self.glued, self.paragraph_start = np.zeros((2, self.size), dtype=bool)
        self.paragraph_start[0] = True
        np.equal(self.start[1:], self.end[:-1], out=self.glued[1:])
        self.glued &= self.is_token
        np.not_equal(paragraph[1:], paragraph[:-1], out=self.paragraph_start[1:])
        self.paragraph = np.add.accumulate(self.paragraph_start, dtype=np.int64) - 1
        self.paragraph_starts = self.paragraph_start.nonzero()[0]
        # Capitals tell nothing in a paragraph that is all in one case.
        cases = np.bitwise_or.reduceat(self.flags, self.paragraph_starts)
        np.copyto(self.shape, caseless, where=(cases & _CASES != _CASES)[self.paragraph])
        is_stop = self.is_word | self.is_padding
        self.next_word, self.last_word = next_true(is_stop), last_true(is_stop)
        self.words_before = running_total(self.is_word)

    @cached_property
    def given_tag(self) -> Array:
        return self._spread(_TAGS.hashes(self.docs, self._tokens.tags[self._kept]))

    @cached_property
    def given_label(self) -> Array:
        return self._spread(_LABELS.hashes(self.docs, self._tokens.labels[self._kept]))

    @cached_property
    def given_head(self) -> Array:
        """A word that hangs on whitespace takes the head above that, or else becomes a root."""
        head, above = np.arange(self.size), self._tokens.heads[self._kept]
        if len(above) == len(self._tokens.heads):
            head[self._positions] = self._positions[above]
            return head
        position = np.full(len(self._tokens.doc), -1)
        position[self._kept] = self._positions
        above = position[np.where(position[above] < 0, self._tokens.heads[above], above)]
        head[self._positions] = np.where(above < 0, self._positions, above)
        return head

    @cached_property
    def given_sentence_start(self) -> Array:
        numbers = np.add.accumulate(self._tokens.sentence_starts == 1, dtype=np.int64)[self._kept]
        numbers[1:] -= numbers[:-1]
        return self._spread(numbers.astype(bool))

    @cached_property
    def is_sentence_start_known(self) -> Array:
        return self._spread(self._tokens.sentence_starts[self._kept].astype(bool))

    @cached_property
    def characters(self) -> tuple[memoryview, memoryview]:
        """Where each position starts and ends in its own Doc."""
        origin = self.origins.take(self.doc)
        return (self.start - origin).data, (self.end - origin).data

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


@lru_cache(maxsize=1024)
def plain_label(label: str) -> str:
    """A dependency label without case and subtype, which differ between parsers of one scheme."""
    return label.lower().partition(":")[0]


class _Inventory:
    """The tags or labels met so far, by spaCy's ids, which are the same in every vocabulary."""

    def __init__(self, spell: Callable[[str], str]) -> None:
        self._spell, self._known = spell, (np.zeros(1, dtype=np.uint64), np.zeros(1, dtype=np.uint32))

    def hashes(self, docs: Sequence[Doc], ids: Array) -> Array:
        known, hashes = self._known
        index = known.searchsorted(ids)
        if np.count_nonzero(is_new := known.take(index, mode="clip") != ids):
            new = np.unique(ids[is_new])
            added = [hash_text(self._spell(name)) for name in _strings(docs, new.tolist())]
            places = known.searchsorted(new)
            self._known = known, hashes = np.insert(known, places, new), np.insert(hashes, places, added)
            index = known.searchsorted(ids)
        return hashes.take(index)


_TAGS, _LABELS = _Inventory(str), _Inventory(plain_label)


class _Tokens:
    """spaCy's tokens, whitespace among them."""

    def __init__(self, docs: Sequence[Doc], classes: WordClasses, paragraphs: str) -> None:
        self._docs, self._classes, self._paragraphs = docs, classes, paragraphs
        counts = [len(doc) for doc in docs]
        table = np.concatenate([doc.to_array(_ATTRIBUTES).reshape(-1, len(_ATTRIBUTES)) for doc in docs]).T
        self.tags, self.labels = table[1], table[2]
        offsets, lengths, spaces, heads, sentence_starts = table[3:].astype(np.int64)
        self.doc = np.arange(len(docs)).repeat(counts)
        self.heads = np.arange(len(heads)) + heads
        self.sentence_starts = sentence_starts  # 1, -1, or 0 where it is unknown.
        known, self.entry = distinct(table[0])
        strings = _strings(docs, known)
        self.lexicon = classes.look_up(strings)
        self._flags = self.lexicon[:, -1].take(self.entry)
        # Many times faster than `doc.text`, which makes an object of every token.
        spellings = np.array(strings + [f"{string} " for string in strings], dtype=object)
        pieces = spellings.take(self.entry + spaces * len(strings)).tolist()
        self.texts = ["".join(pieces[start:end]) for start, end in pairwise(accumulate(counts, initial=0))]
        self.origins = np.array([0, *accumulate(len(text) + 1 for text in self.texts[:-1])])
        self.start = offsets + self.origins[self.doc]
        self.end = self.start + lengths

    def odd_docs(self) -> list[int]:
        return sorted(set(self.doc[(self._flags & _ODD).nonzero()].tolist()))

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
        paragraph = np.array(breaks).searchsorted(self.end)  # From 1.
        has_word = np.zeros(len(breaks) + 1, dtype=bool)
        has_word[paragraph[(self._flags & _WORD).nonzero()]] = True
        kept = (has_word[paragraph] > (self._flags & _BLANK)).nonzero()[0]
        return kept, paragraph[kept]


def _is_bare(doc: Doc) -> bool:
    return not (doc.has_annotation("SENT_START") or doc.has_annotation("TAG"))


def _strings(docs: Sequence[Doc], ids: list[int]) -> list[str]:
    stores = list({id(doc.vocab): doc.vocab.strings for doc in docs}.values())
    if len(stores) == 1:
        return list(map(stores[0].__getitem__, ids))
    return [next(store[key] for store in stores if key in store) for key in ids]  # type: ignore[operator]
