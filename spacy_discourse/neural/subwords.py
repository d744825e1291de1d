"""A text as the encoder reads it, and the windows that it is read through."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ..core.text import CleanText, clean

# A subword's shape tells the encoder what its tokenizer throws away: spacing and case.
INSIDE_WORD, GLUED, AFTER_SPACE, STARTS_PARAGRAPH, STARTS_TEXT = range(5)
LOWER, TITLE, UPPER = range(3)
SPACINGS, CASES = 5, 3


@dataclass(frozen=True)
class Subwords:
    """Parallel arrays with one value a subword. `starts` and `ends` are characters of the text as given."""

    ids: np.ndarray
    spacings: np.ndarray
    cases: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    is_content: np.ndarray  # Has a letter or a digit.

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, part: slice) -> "Subwords":
        return Subwords(*(getattr(self, field.name)[part] for field in fields(self)))

    @property
    def starts_word(self) -> np.ndarray:
        return self.spacings != INSIDE_WORD

    def inputs(self) -> np.ndarray:
        """The encoder's input, of shape (subwords, 3)."""
        return np.stack([self.ids, self.spacings, self.cases], axis=1)

    def covered(self, offsets: Iterable[Sequence[int]]) -> np.ndarray:
        """The subwords that start within some characters."""
        ranges = [range(*self.starts.searchsorted(span)) for span in offsets]
        return np.array([position for positions in ranges for position in positions], dtype=np.int64)

    def unit_starts(self, is_boundary: np.ndarray) -> np.ndarray:
        """Where clause units start. Paragraphs always start one, and punctuation alone is never one."""
        is_start = (is_boundary & self.starts_word) | (self.spacings >= STARTS_PARAGRAPH)
        is_start[0] = True
        starts = np.flatnonzero(is_start)
        return np.r_[0, starts[np.logical_or.reduceat(self.is_content, starts)][1:]]


def load_tokenizer(description: str) -> Tokenizer:
    tokenizer = Tokenizer.from_str(description)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a text is only text.
    return tokenizer


def split_subwords(tokenizer: Tokenizer, text: str, paragraphs: str = "auto") -> Subwords:
    return split_clean(tokenizer, clean(text, paragraphs))


def split_clean(tokenizer: Tokenizer, cleaned: CleanText) -> Subwords:
    text = cleaned.text
    encoding = tokenizer.encode(text.replace("\n", " "), add_special_tokens=False)
    rows: list[tuple[int, ...]] = []
    spans: list[tuple[int, int]] = []
    last_word = None
    for id, word, (start, end) in zip(encoding.ids, encoding.word_ids, encoding.offsets, strict=True):
        piece = text[start:end].lstrip()
        if not piece:
            continue
        start = end - len(piece)
        spacing = _spacing(text, spans[-1][1], start, word == last_word) if spans else STARTS_TEXT
        rows.append((id, spacing, _case(piece), piece.isalnum() or any(map(str.isalnum, piece))))
        spans.append((start, end))
        last_word = word
    ids, spacings, cases, is_content = np.array(rows, dtype=np.int64).reshape(-1, 4).T
    starts, ends = np.array(cleaned.to_original(tuple(spans)), dtype=np.int64).reshape(-1, 2).T
    return Subwords(ids, spacings, cases, starts, ends, is_content.astype(bool))


def _spacing(text: str, previous_end: int, start: int, in_same_word: bool) -> int:
    if gap := text[previous_end:start]:
        return STARTS_PARAGRAPH if "\n" in gap else AFTER_SPACE
    splits_character = start < previous_end
    if splits_character or (in_same_word and text[start - 1 : start + 1].isalnum()):
        return INSIDE_WORD
    return GLUED


def _case(piece: str) -> int:
    if not piece[0].isupper():
        return LOWER
    return UPPER if len(piece) > 1 and piece.isupper() else TITLE


class Tile(NamedTuple):
    whole: slice  # What is read, as positions in the sequence.
    kept: slice  # What this window answers for, as positions in the window.


def windows(length: int, size: int, margin: int = 0) -> Iterator[Tile]:
    """The fewest windows, all of one width of at most `size`, whose kept parts tile a sequence.

    A kept position has at least `margin` neighbours on each side, except at the ends of the sequence.
    """
    inner = length - 2 * margin
    count = max(1, -(-inner // (size - 2 * margin)))
    width = -(-inner // count) + 2 * margin
    starts = [index * (length - width) // max(1, count - 1) for index in range(count)]
    cuts = [0, *(start + margin for start in starts[1:]), length]
    for start, first, last in zip(starts, cuts, cuts[1:], strict=False):
        yield Tile(slice(start, start + width), slice(first - start, last - start))
