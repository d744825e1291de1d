"""The connectives that a model knows, and finding them among words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..core.records import GAP
from .linear.arrays import Array, columns, find, next_true
from .linear.hashing import combine, hash_text
from .model import Model
from .syntax.spelling import normal_form
from .syntax.words import Words

LONGEST_PHRASE = 32
# How far the second half of a pair like "if … then" may be from the first.
_PAIR_REACH = 60
_QUICK_SLOTS = 1 << 16
_MULTIPLIERS = np.array([pow(0x9E3779B1, n, 2**32) for n in range(LONGEST_PHRASE)], dtype=np.uint32)
_PAIR_MULTIPLIER = 0x85EBCA6B
# The kind of phrase that always opens a clause: a subordinator that is never anything else.
OPENS_CLAUSE = combine(*np.array([[hash_text("subordinator")], [hash_text("Explicit")]]))[0]


class Traits(NamedTuple):
    """What is known of a phrase. It is stored as a flat list, which version 1 ended after two."""

    family: str = ""
    usual_sense: str = ""
    signal: str = ""  # Its type in the lexicon, with "?" if it is often no connective.
    senses: tuple[str, ...] = ()  # All that it can have; none for no limit.

    @classmethod
    def read(cls, stored: Sequence[str]) -> "Traits":
        family, usual_sense, signal = [*stored, "", "", ""][:3]
        return cls(family, usual_sense, signal, tuple(stored[3:]))

    def stored(self) -> list[str]:
        return [self.family, self.usual_sense, self.signal, *self.senses] if any(self) else []


class Dictionary:
    """Phrases of lower-case tokens, with their `Traits`."""

    def __init__(self, entries: Mapping[str, Sequence[str]]) -> None:
        pieces = [[piece.split(" ") for piece in entry.split(GAP)] for entry in entries]
        prefixes = [[_prefix_keys(piece) for piece in phrase] for phrase in pieces]
        self._prefixes = _sorted(key for phrase in prefixes for piece in phrase for key in piece)
        # A quick test that most words fail.
        self._may_start = np.bincount(self._prefixes % _QUICK_SLOTS, minlength=_QUICK_SLOTS) > 0
        self._singles = _sorted(phrase[0][-1] for phrase in prefixes if len(phrase) == 1)
        self._pairs = [(phrase[0][-1], phrase[1][-1]) for phrase in prefixes if len(phrase) == 2]
        known = sorted(zip(map(entry_key, entries), map(Traits.read, entries.values()), strict=True))
        self._keys = np.array([key for key, _ in known], dtype=np.uint32)
        self._known = [*(traits for _, traits in known), Traits()]
        self._traits = columns([[hash_text(t) if t else 0 for t in traits[:3]] for traits in self._known], 3)
        self.senses = {sense for traits in self._known for sense in traits.senses}
        self._limits: dict[tuple[str, ...], tuple[tuple[str, ...], Array]] = {}

    def traits(self, keys: Array) -> Array:
        """(3, n): the hashed family, usual sense and signal of connectives, or 0."""
        return self._traits[:, find(self._keys, keys)]

    def limit(self, keys: Array, labels: tuple[str, ...], chances: Array) -> tuple[tuple[str, ...], Array]:
        """The chances among the senses that each connective can have, which may add to the labels."""
        if labels not in self._limits:
            senses = (*labels, *sorted(self.senses - {*labels}))
            self._limits[labels] = senses, np.array([[s in t.senses for s in senses] for t in self._known])
        senses, table = self._limits[labels]
        allowed = table[find(self._keys, keys)]
        chances = np.pad(chances, ((0, 0), (0, len(senses) - len(labels))))
        limited = (chances + 1e-12) * allowed
        total = limited.sum(axis=1, keepdims=True)
        return senses, np.divide(limited, total, out=chances, where=total > 0)

    def match(self, words: Words) -> Array:
        """Every occurrence, as `as_spans` lays them out, in text order."""
        if self not in words.matches:
            words.matches[self] = self._match(words)
        return words.matches[self]

    def _match(self, words: Words) -> Array:
        start = np.flatnonzero(self._may_start.take(words.word % _QUICK_SLOTS))
        key, found = words.word.take(start), []
        for length in range(1, LONGEST_PHRASE + 1):
            alive = find(self._prefixes, key) >= 0
            start, key = start[alive], key[alive]
            found.append(np.array([start, start + length, key]))
            alive = ~words.paragraph_start.take(start + length)
            if length == LONGEST_PHRASE or not alive.any():
                break
            start = start[alive]
            key = key[alive] + words.word.take(start + length) * _MULTIPLIERS[length]
        pieces = np.concatenate(found, axis=1)
        singles = pieces[:2, find(self._singles, pieces[2]) >= 0]
        spans = np.concatenate(
            [np.vstack([singles, np.zeros_like(singles)]), *self._paired(words, pieces)], axis=1
        )
        return spans[:, np.lexsort(spans[::-1])]

    def listed(self, words: Words) -> tuple[Array, Array, Array]:
        """The start, end and kind of the lexicon's phrases of one piece. The longest at a place wins."""
        spans = self.match(words)
        spans = spans[:, spans[3] == 0]
        family, _, signal = self.traits(connective_keys(words, spans))
        start, end, kind = np.array([*spans[:2], combine(family, signal)])[:, signal != 0]
        is_longest = np.append(start[1:] > start[:-1], True)[: len(start)]
        start, end, kind = start[is_longest], end[is_longest], kind[is_longest]
        is_free = start >= np.maximum.accumulate(np.append(0, end))[:-1]
        return start[is_free], end[is_free], kind[is_free]

    def _paired(self, words: Words, pieces: Array) -> list[Array]:
        """Each first half with the next second half in its sentence."""
        present = set(pieces[2].tolist())
        possible = [pair for pair in self._pairs if present.issuperset(pair)]
        if not possible:
            return []
        stop, pairs = next_true(words.classes.sentence_ends.holds(words.word) | words.paragraph_start), []
        for first_key, second_key in possible:
            first, second = pieces[:2, pieces[2] == first_key], pieces[:2, pieces[2] == second_key]
            partner = second.take(second[0].searchsorted(first[1], side="right"), axis=1, mode="clip")
            limit = np.minimum(stop.take(first[1]), first[1] + _PAIR_REACH)
            pairs.append(np.vstack([first, partner])[:, (partner[0] > first[1]) & (partner[0] < limit)])
        return pairs


def dictionary(model: Model) -> Dictionary:
    return model.compiled(Dictionary, model.tables["dictionary"])


def spellings(phrase: str, tokenize: Callable[[str], Iterable[object]]) -> list[str]:
    """A phrase as entries of a dictionary. A tokenizer may split it otherwise in another case."""
    cases = (phrase, phrase.capitalize(), phrase.upper())
    halves = ([tokenize(half) for half in text.split(GAP)] for text in cases)
    return sorted({GAP.join(" ".join(normal_form(str(t)) for t in half) for half in pair) for pair in halves})


def phrase_keys(values: Array, start: Array, end: Array) -> Array:
    """One hash for the values of each range."""
    steps = np.arange(min(int((end - start).max(initial=0)), LONGEST_PHRASE))[:, None]
    terms = values.take(start + steps, mode="clip") * (steps < end - start) * _MULTIPLIERS[: len(steps), None]
    return terms.sum(axis=0, dtype=np.uint32)


def connective_keys(words: Words, spans: Array) -> Array:
    first, second = phrase_keys(words.word, *spans[:2]), phrase_keys(words.word, *spans[2:])
    return first + second * np.uint32(_PAIR_MULTIPLIER)


def entry_key(entry: str) -> int:
    """What `connective_keys` gives for an entry's tokens."""
    halves = (_prefix_keys(half.split(" "))[-1] for half in entry.split(GAP))
    return sum(key * _PAIR_MULTIPLIER**n for n, key in enumerate(halves)) % 2**32


def _prefix_keys(tokens: Sequence[str]) -> list[int]:
    keys = [0]
    for token, factor in zip(tokens, _MULTIPLIERS.tolist(), strict=False):
        keys.append((keys[-1] + hash_text(token) * factor) % 2**32)
    return keys[1:]


def _sorted(keys: Iterable[int]) -> Array:
    return np.unique(np.fromiter(keys, dtype=np.uint32))
