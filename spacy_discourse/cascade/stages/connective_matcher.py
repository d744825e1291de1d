"""Connective candidates, by dictionary (the paper's section 3, step 1).

Reads the words. Writes `doc._.discourse_candidates`. Candidates may overlap, like "so" and "so that".
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ...lang.en.conll16_connectives import ENGLISH_CONNECTIVES
from ...linear.arrays import Array, columns, find, next_true
from ...linear.hashing import hash_text
from ...records import GAP
from ..draft import Draft, Ranges
from ..model import Model
from ..syntax.spelling import normal_form
from ..syntax.words import Words

LONGEST_PHRASE = 6
# How far the second half of a pair like "if … then" may be from the first.
_PAIR_REACH = 60
_MULTIPLIERS = np.array([pow(0x9E3779B1, n, 2**32) for n in range(LONGEST_PHRASE)], dtype=np.uint32)
_PAIR_MULTIPLIER = np.uint32(0x85EBCA6B)


def as_spans(connectives: Sequence[Ranges]) -> Array:
    """(4, n): the start and end of each connective's first piece, then of its second, or 0 and 0."""
    return columns([(*pieces[0], *(pieces[-1] if len(pieces) > 1 else (0, 0))) for pieces in connectives], 4)


def as_ranges(spans: Array) -> list[Ranges]:
    return [((a, b), (c, d)) if d else ((a, b),) for a, b, c, d in spans.T.tolist()]


def phrase_keys(values: Array, start: Array, end: Array) -> Array:
    """One hash for the values of each range."""
    steps = np.arange(min(int((end - start).max(initial=0)), LONGEST_PHRASE))[:, None]
    terms = values.take(start + steps, mode="clip") * (steps < end - start) * _MULTIPLIERS[: len(steps), None]
    return terms.sum(axis=0, dtype=np.uint32)


def connective_keys(words: Words, spans: Array) -> Array:
    first, second = phrase_keys(words.word, *spans[:2]), phrase_keys(words.word, *spans[2:])
    return first + second * _PAIR_MULTIPLIER


class Dictionary:
    """Phrases of lower-case tokens, each with a family and a usual sense where those are known."""

    def __init__(self, entries: Mapping[str, Sequence[str]]) -> None:
        phrases = [[piece.split(" ") for piece in entry.split(GAP)] for entry in entries]
        keys = [[_key(piece) for piece in phrase] for phrase in phrases]
        pieces = [piece for phrase in phrases for piece in phrase]
        self._prefixes = _sorted([_key(piece[:n]) for piece in pieces for n in range(1, len(piece) + 1)])
        self._singles = _sorted([key[0] for key in keys if len(key) == 1])
        self._pairs = [key for key in keys if len(key) == 2]
        whole = np.array(
            [sum(k * int(_PAIR_MULTIPLIER) ** n for n, k in enumerate(key)) % 2**32 for key in keys]
        )
        order = np.argsort(whole)
        self._keys = whole[order].astype(np.uint32)
        traits = [[hash_text(trait) for trait in traits] or [0, 0] for traits in entries.values()]
        self._traits = np.append(columns(traits, 2)[:, order], [[0], [0]], axis=1)

    def traits(self, keys: Array) -> Array:
        """(2, n): the family and usual sense of connectives, or 0."""
        return self._traits[:, find(self._keys, keys)]

    def match(self, words: Words) -> Array:
        """Every occurrence, as `as_spans` lays them out, in text order."""
        start, key, found = np.arange(words.size), words.word, []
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


def predict(model: Model, words: Words) -> Array:
    return dictionary(model).match(words)


def fits_dictionary(connective: Ranges) -> bool:
    return len(connective) <= 2 and all(end - start <= LONGEST_PHRASE for start, end in connective)


def learn_entries(words: Words, gold: Sequence[Draft], language: str) -> dict[str, list[str]]:
    """The task's connectives if the language is English, those of the corpus, and modified forms of both."""
    entries = dict(ENGLISH_CONNECTIVES) if language == "en" else {}
    explicit = set(entries)
    for draft in gold:
        if draft.connective and fits_dictionary(draft.connective):
            entry = GAP.join(" ".join(map(normal_form, words.text(*piece))) for piece in draft.connective)
            if entry.count(GAP) == len(draft.connective) - 1 and all(map(str.strip, entry.split(GAP))):
                entries.setdefault(entry, [])
                explicit.update([entry] if draft.type == "Explicit" else [])
    return dict(sorted((entries | _modified(entries, explicit)).items()))


def _modified(entries: Mapping[str, list[str]], explicit: set[str]) -> dict[str, list[str]]:
    """A word that modifies two connectives, as in "even if" and "even when", may modify all their family."""
    heads = defaultdict(list)
    for entry in sorted(explicit):
        modifier, _, head = entry.partition(" ")
        if head in explicit and modifier not in explicit and not entries[entry]:
            heads[modifier].append(head)
    modified = {}
    for modifier, seen in heads.items():
        families = [entries[head][:1] for head in seen]
        for head in explicit:
            family = entries[head][:1]
            is_likely = head in seen or (family and families.count(family) >= 2 and " " not in head)
            if is_likely:
                modified[f"{modifier} {head}"] = entries[head]
    return modified


def _key(tokens: Sequence[str]) -> int:
    return (
        sum(hash_text(token) * int(factor) for token, factor in zip(tokens, _MULTIPLIERS, strict=False))
        % 2**32
    )


def _sorted(keys: Sequence[int]) -> Array:
    return np.unique(np.array(keys, dtype=np.uint32))
