"""Parsed sentences as arrays with one entry for each word."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np

from ...core.errors import DiscourseError

ROOT = -1


@dataclass(frozen=True)
class Column:
    """A string for each word, kept as an index into `values`, so that work on strings is done once each."""

    codes: np.ndarray
    values: list[str]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, word: int | np.integer) -> str:
        return self.values[self.codes[word]]

    @property
    def has_spaces(self) -> bool:
        text = "".join(self.values)
        return text.split(maxsplit=1) != [text]

    def without_spaces(self) -> "Column":
        return self.map(lambda value: "".join(value.split())) if self.has_spaces else self

    def take(self, words: np.ndarray) -> "Column":
        return Column(self.codes[words], self.values)

    def map(self, change: Callable[[str], str]) -> "Column":
        return Column(self.codes, list(map(change, self.values)))

    def test(self, predicate: Callable[[str], object]) -> np.ndarray:
        return np.fromiter(map(bool, map(predicate, self.values)), dtype=bool)[self.codes]

    def numbers(self, measure: Callable[[str], int]) -> np.ndarray:
        return np.fromiter(map(measure, self.values), dtype=np.int32)[self.codes]

    def join(self) -> str:
        values = np.array(self.values, dtype=object)
        parts = np.array_split(self.codes, 16)  # A list of all the strings would outweigh their text.
        return "".join("".join(values[codes].tolist()) for codes in parts)


class Codebook(defaultdict[str, int]):
    """Numbers strings in the order in which they are first looked up."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def encode(self, keys: Iterable[str]) -> np.ndarray:
        """The keys' numbers, in the smallest type that holds them."""
        codes = np.fromiter(map(self.__getitem__, keys), dtype=np.int32)
        return codes.astype(np.min_scalar_type(len(self)))


def unify(first: Column, second: Column) -> tuple[Column, Column]:
    """The same columns, with equal codes exactly where they have equal strings."""
    book = Codebook()
    first_codes, second_codes = (book.encode(column.values)[column.codes] for column in (first, second))
    values = list(book)
    return Column(first_codes, values), Column(second_codes, values)


def _no_indices() -> np.ndarray:
    return np.zeros(0, dtype=np.int32)


@dataclass(frozen=True)
class Multiwords:
    """Tokens such as "del" that stand for several words: those from `starts` up to `ends`."""

    starts: np.ndarray = field(default_factory=_no_indices)
    ends: np.ndarray = field(default_factory=_no_indices)
    forms: Column = field(default_factory=lambda: Column(_no_indices(), []))


@dataclass(frozen=True)
class Treebank:
    """Words are numbered through the whole treebank: so are `heads`, where a root has ROOT."""

    source: str
    unit: str  # What `places` counts: "line" or "document".
    places: np.ndarray
    sentences: np.ndarray  # The number of each word's sentence, from 0.
    forms: Column
    heads: np.ndarray
    labels: Column  # Empty where a word has no annotation.
    lemmas: Column
    upos: Column
    xpos: Column
    features: Column
    multiwords: Multiwords = field(default_factory=Multiwords)
    sentence_ids: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.heads)

    @cached_property
    def visible(self) -> np.ndarray:
        """False for the whitespace tokens that a Doc may hold."""
        return self.forms.test(str.strip)

    @cached_property
    def bounds(self) -> np.ndarray:
        """Sentence `i` runs from word `bounds[i]` up to word `bounds[i + 1]`."""
        return np.concatenate([[0], np.cumsum(np.bincount(self.sentences))])

    @property
    def sentence_count(self) -> int:
        return len(self.bounds) - 1

    def per_sentence(self, chosen: np.ndarray) -> np.ndarray:
        """How many of the chosen words each sentence has."""
        return np.bincount(self.sentences[chosen], minlength=self.sentence_count).astype(np.int32)

    def place(self, word: int | np.integer) -> str:
        return f"{self.source}, {self.unit} {self.places[word]}"

    def error(self, word: int | np.integer, cause: str) -> DiscourseError:
        return DiscourseError(f"{self.place(word)}: {cause}")


def first_true(mask: np.ndarray) -> int | None:
    return int(mask.argmax()) if mask.any() else None
