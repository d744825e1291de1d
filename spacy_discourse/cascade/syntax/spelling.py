"""What the spelling of a word tells, worked out once for each distinct word."""

import struct
import unicodedata
from collections.abc import Sequence
from enum import IntFlag
from functools import lru_cache
from itertools import groupby

import numpy as np

from ...core.text import INVISIBLE, STRAIGHT_QUOTES
from ...lang.en.wordlists import WordLists
from ..linear.arrays import Array
from ..linear.hashing import hash_text

COLUMNS = ("word", "suffix", "ending", "stem", "shape", "caseless_shape", "kind", "flags")

_PLAIN = STRAIGHT_QUOTES | dict.fromkeys(map(ord, INVISIBLE))
_ROW = struct.Struct(f"={len(COLUMNS)}I")
_LONGEST_CLITIC = 3


class Flag(IntFlag):
    BLANK = 1  # Whitespace or invisible.
    WORD = 2  # Has a letter or a digit.
    UPPER = 4
    LOWER = 8
    ODD = 16  # Has a character that may have misled the tokenizer.
    SYMBOL = 32  # Has no letter, but is part of a word all the same, like "$".
    OPENING = 64  # A bracket.
    CLOSING = 128
    QUOTE = 256
    COMMA = 512
    BREAK = 1024  # A semicolon, a colon or a dash.


_MARKS = {
    Flag.SYMBOL: "$ £ € ¥ % # ° +",
    Flag.OPENING: "( [ {",
    Flag.CLOSING: ") ] }",
    Flag.QUOTE: '"',
    Flag.COMMA: ",",
    Flag.BREAK: "; : -- --- — –",
}
_FLAG_OF_MARK = {mark: flag.value for flag, marks in _MARKS.items() for mark in marks.split()}


class Names:
    """A set of words or labels, to test hashed arrays against."""

    def __init__(self, names: str) -> None:
        self._hashes = np.array([hash_text(name) for name in names.split()], dtype=np.uint32)[:, None]

    def holds(self, hashes: Array) -> Array:
        return np.logical_or.reduce(self._hashes == hashes)


def normal_form(text: str) -> str:
    return _plain(text).lower()


def _plain(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN))


class WordClasses:
    """Reads words and labels by one model's word lists."""

    def __init__(self, lists: WordLists) -> None:
        classes = lists["function_words"] | lists["content_words"]
        self.kinds = {name: number for number, name in enumerate((*classes, "number", "punctuation"), 1)}
        self.finite, self.verbs = Names(lists["finite_tags"]), Names(lists["verb_tags"])
        self.subjects, self.sentence_ends = Names(lists["subject_labels"]), Names(lists["sentence_ends"])
        self._kind_of = {word: self.kinds[name] for name, words in classes.items() for word in words.split()}
        self._function_kinds = len(lists["function_words"])
        self._row = lru_cache(maxsize=100_000)(self._attributes)
        self.numbers = lru_cache(maxsize=None)(self._numbers)

    def _numbers(self, names: tuple[str, ...]) -> Array:
        """(names, 1): these classes, to compare `Words.kind` with."""
        return np.array([[self.kinds[name]] for name in names], dtype=np.uint32)

    def look_up(self, texts: Sequence[str]) -> Array:
        """(words, COLUMNS) attributes."""
        rows = np.frombuffer(b"".join(map(self._row, texts)), dtype=np.uint32)
        return rows.reshape(len(texts), len(COLUMNS))

    def _attributes(self, text: str) -> bytes:
        plain = _plain(text)
        word, shape = plain.lower(), _shape(plain)
        caseless = shape.lower()
        is_word = "x" in caseless or "9" in shape
        unlisted = 0 if "x" in caseless else self.kinds["number" if is_word else "punctuation"]
        kind = self._kind_of.get(word, unlisted)
        is_topical = is_word and not 0 < kind <= self._function_kinds
        is_odd = len(plain) != len(text) or (plain != text and len(text) > _LONGEST_CLITIC)
        flags = (not plain.strip()) + 2 * is_word + 4 * (word != plain) + 8 * ("x" in shape) + 16 * is_odd
        return _ROW.pack(
            hash_text(word),
            hash_text(word[-3:]),
            hash_text(word[-2:]),
            hash_text(word[:5]) if is_topical else 0,
            hash_text(shape),
            hash_text(f"caseless {caseless.replace('xx', 'x')}"),
            kind,
            flags + _FLAG_OF_MARK.get(word, 0),
        )


def _shape(text: str) -> str:
    """Runs of capitals, other letters and digits as one character each: "McCoy-2" is "XxXx-9"."""
    if text.isalpha() and text[1:].islower():  # Nearly every word.
        return "Xx" if text[0].isupper() else "x"
    classes = ("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isalnum() else c for c in text)
    return "".join(kind for kind, _ in groupby(classes))
