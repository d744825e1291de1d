"""The connectives that a model knows, and finding them among words."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..core.records import GAP
from ..core.relation_types import EXPLICIT
from .draft import Draft, Ranges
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
OPENS_CLAUSE = combine(*np.array([[hash_text("subordinator")], [hash_text(EXPLICIT)]]))[0]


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


@dataclass(slots=True)
class _Node:
    """Where some words lead in a trie."""

    children: dict[int, "_Node"] = field(default_factory=dict)
    is_entry: bool = False
    kind: int = 0  # Of an entry that the lexicon lists: its family and signal.
    half: int = 0  # Its number, if it is a half of some pair.


class Dictionary:
    """Phrases of lower-case tokens, with their `Traits`."""

    def __init__(self, entries: Mapping[str, Sequence[str]]) -> None:
        traits = [Traits.read(stored) for stored in entries.values()]
        hashes = columns([[hash_text(t) if t else 0 for t in own[:3]] for own in [*traits, Traits()]], 3)
        self._trie = _Node()
        self._pairs: dict[int, list[int]] = defaultdict(list)  # The second halves of each first one.
        kinds = (combine(hashes[0], hashes[2]) * (hashes[2] != 0)).tolist()
        for number, (entry, kind) in enumerate(zip(entries, kinds, strict=False), 1):
            nodes = [self._node(piece) for piece in entry.split(GAP)]
            if len(nodes) == 1:
                nodes[0].is_entry, nodes[0].kind = True, kind
            elif len(nodes) == 2:
                nodes[0].half = nodes[0].half or 2 * number
                nodes[1].half = nodes[1].half or 2 * number + 1
                self._pairs[nodes[0].half].append(nodes[1].half)
        # A quick test that most places fail: a word that is a whole phrase, or two that start one.
        self._is_phrase, self._starts_phrase = np.zeros((2, _QUICK_SLOTS), dtype=bool)
        for word, node in self._trie.children.items():
            self._is_phrase[word % _QUICK_SLOTS] |= node.is_entry or node.half > 0
            self._starts_phrase[[(word - second) % _QUICK_SLOTS for second in node.children]] = True
        keys = np.array(list(map(entry_key, entries)), dtype=np.uint32)
        order = [*keys.argsort().tolist(), len(keys)]
        self._keys, self._traits = np.sort(keys), hashes[:, order].astype(np.uint32)
        self._senses = [traits[number].senses for number in order[:-1]] + [()]
        self.senses = {sense for senses in self._senses for sense in senses}
        self._limits: dict[tuple[str, ...], tuple[tuple[str, ...], Array]] = {}

    def traits(self, keys: Array) -> Array:
        """(3, n): the hashed family, usual sense and signal of connectives, or 0."""
        return self._traits.take(find(self._keys, keys), axis=1)

    def allowed_senses(self, keys: Array, labels: tuple[str, ...]) -> tuple[tuple[str, ...], Array]:
        """The labels and then the dictionary's further senses, and (n, senses): which each one can have."""
        if labels not in self._limits:
            senses = (*labels, *sorted(self.senses - {*labels}))
            rows = {own: [sense in own for sense in senses] for own in set(self._senses)}
            self._limits[labels] = senses, np.array([rows[own] for own in self._senses])
        senses, table = self._limits[labels]
        return senses, table.take(find(self._keys, keys), axis=0)

    def holds(self, words: Iterable[int]) -> bool:
        """Whether these hashed words are an entry, or a half of one."""
        node: _Node | None = self._trie
        for word in words:
            node = node and node.children.get(word)
        return node is not None and (node.is_entry or node.half > 0)

    def match(self, words: Words) -> Array:
        """Every occurrence, as `as_spans` lays them out, in text order."""
        return self._found(words)[0]

    def listed(self, words: Words) -> Array:
        """(3, n): the start, end and kind of the lexicon's phrases of one piece. The longest wins."""
        return self._found(words)[1]

    def _node(self, piece: str) -> _Node:
        node = self._trie
        for word in map(hash_text, piece.split(" ")[:LONGEST_PHRASE]):
            node = node.children.get(word) or node.children.setdefault(word, _Node())
        return node

    def _found(self, words: Words) -> tuple[Array, Array]:
        if self not in words.matches:
            words.matches[self] = self._search(words)
        return words.matches[self]

    def _search(self, words: Words) -> tuple[Array, Array]:
        word, is_stop = words.word.data, words.paragraph_start.tobytes()
        spans, listed, halves, covered = [], [], defaultdict(list), 0
        slots = words.word.astype(np.uint16)
        may_start = self._is_phrase.take(slots[:-1]) | self._starts_phrase.take(slots[:-1] - slots[1:])
        for start in may_start.nonzero()[0].tolist():
            node, end, longest = self._trie.children.get(word[start]), start + 1, None
            while node:
                if node.is_entry:
                    spans.append((start, end, 0, 0))
                    longest = (start, end, node.kind) if node.kind else longest
                if node.half:
                    halves[node.half].append((start, end))
                node = None if is_stop[end] else node.children.get(word[end])
                end += 1
            if longest:
                if start >= covered:
                    listed.append(longest)
                covered = max(covered, longest[1])
        if halves and (pairs := self._paired(words, halves)):
            spans = sorted(spans + pairs)
        return columns(spans, 4), columns(listed, 3)

    def _paired(
        self, words: Words, halves: Mapping[int, list[tuple[int, int]]]
    ) -> list[tuple[int, int, int, int]]:
        """Each first half with the next second half in its sentence."""
        possible = [(halves[a], halves[b]) for a in halves for b in self._pairs.get(a, ()) if b in halves]
        if not possible:
            return []
        stop, pairs = (
            next_true(words.classes.sentence_ends.holds(words.word) | words.paragraph_start).data,
            [],
        )
        for firsts, seconds in possible:
            for start, end in firsts:
                partner = bisect_right(seconds, (end, words.size))
                if partner < len(seconds) and seconds[partner][0] < min(stop[end], end + _PAIR_REACH):
                    pairs.append((start, end, *seconds[partner]))
        return pairs


def dictionary(model: Model) -> Dictionary:
    return model.compiled(Dictionary, model.tables.dictionary)


def spellings(phrase: str, tokenize: Callable[[str], Iterable[object]]) -> list[str]:
    """A phrase as entries of a dictionary. A tokenizer may split it otherwise in another case."""
    cases = (phrase, phrase.capitalize(), phrase.upper())
    halves = ([tokenize(half) for half in text.split(GAP)] for text in cases)
    return sorted({GAP.join(" ".join(normal_form(str(t)) for t in half) for half in pair) for pair in halves})


def phrase_keys(values: Array, start: Array, end: Array) -> Array:
    """One hash for the values of each range."""
    lengths = end - start
    keys = values.take(start) * lengths.astype(bool)
    longer = (lengths > 1).nonzero()[0]
    for step in range(1, LONGEST_PHRASE):
        if not len(longer):
            break
        keys[longer] += values.take(start[longer] + step) * _MULTIPLIERS[step]
        longer = longer[lengths[longer] > step + 1]
    return keys


def connective_keys(words: Words, spans: Array) -> Array:
    keys = phrase_keys(words.word, spans[0], spans[1])
    if np.count_nonzero(spans[3]):
        keys += phrase_keys(words.word, spans[2], spans[3]) * np.uint32(_PAIR_MULTIPLIER)
    return keys


def entry_key(entry: str) -> int:
    """What `connective_keys` gives for an entry's tokens."""
    halves = (_prefix_keys(half.split(" "))[-1] for half in entry.split(GAP))
    return sum(key * _PAIR_MULTIPLIER**n for n, key in enumerate(halves)) % 2**32


def _prefix_keys(tokens: Sequence[str]) -> list[int]:
    keys = [0]
    for token, factor in zip(tokens, _MULTIPLIERS.tolist(), strict=False):
        keys.append((keys[-1] + hash_text(token) * factor) % 2**32)
    return keys[1:]


def learn_arg2_openers(words: Words, gold: Sequence[Draft], entries: Mapping[str, list[str]]) -> list[int]:
    """The first words of the pairs whose first half does: by the corpus, or else if they subordinate."""
    votes = Counter(
        hash_text(entry.split()[0])
        for entry, traits in entries.items()
        if GAP in entry and entries.get(entry.partition(GAP)[0], traits)[:1] == ["subordinator"]
    )
    for draft in gold:
        if len(draft.connective) == 2:
            votes[int(words.word[draft.anchor])] += 1 if draft.arg2[0][0] < draft.connective[1][0] else -1
    return sorted(+votes)


def arg2_half_first(model: Model, words: Words, connective: Ranges) -> Ranges:
    """The half that opens Arg2 is the first in "if … then", and the second in "either … or"."""
    is_reversed = len(connective) == 2 and words.word[connective[0][0]] not in model.tables.arg2_openers
    return connective[::-1] if is_reversed else connective
