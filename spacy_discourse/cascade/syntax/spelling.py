"""What the spelling of a word tells, worked out once for each distinct word."""

import struct
import unicodedata
from collections.abc import Mapping, Sequence
from enum import IntFlag
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from ...core.text import INVISIBLE, STRAIGHT_QUOTES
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


class Names:
    """A set of words or labels, to test hashed arrays against."""

    def __init__(self, names: str) -> None:
        self._hashes = np.unique(np.array([hash_text(name) for name in names.split()], dtype=np.uint32))

    def holds(self, hashes: Array) -> Array:
        return (self._hashes[:, None] == hashes).any(axis=0)


def normal_form(text: str) -> str:
    return _plain(text).lower()


def _plain(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN))


class WordClasses:
    """Reads words and labels by one model's word lists, which are laid out as `wordlists.WORD_LISTS`."""

    def __init__(self, lists: Mapping[str, Any]) -> None:
        classes = lists["function_words"] | lists["content_words"]
        self.kinds = {name: number for number, name in enumerate((*classes, "number", "punctuation"), 1)}
        self.finite, self.verbs = Names(lists["finite_tags"]), Names(lists["verb_tags"])
        self.subjects, self.sentence_ends = Names(lists["subject_labels"]), Names(lists["sentence_ends"])
        self._kind_of = {word: self.kinds[name] for name, words in classes.items() for word in words.split()}
        self._function_kinds = len(lists["function_words"])
        self._row = lru_cache(maxsize=100_000)(self._attributes)

    def look_up(self, texts: Sequence[str]) -> Array:
        """(COLUMNS, words) attributes."""
        rows = np.frombuffer(b"".join(map(self._row, texts)), dtype=np.uint32)
        return np.ascontiguousarray(rows.reshape(len(texts), len(COLUMNS)).T)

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
            flags,
        )


def _shape(text: str) -> str:
    """Runs of capitals, other letters and digits as one character each: "McCoy-2" is "XxXx-9"."""
    if text.isalpha() and text[1:].islower():  # Nearly every word.
        return "Xx" if text[0].isupper() else "x"
    classes = ("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isalnum() else c for c in text)
    return "".join(kind for kind, _ in groupby(classes))
