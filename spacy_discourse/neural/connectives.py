"""Which words are connectives: the network's view, held to the weights' lexicon and to the user's phrases."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..core.records import GAP
from ..core.text import CleanText
from ..lang.lexicon import LOOKING_BACK, Entry, PhraseFinder
from .decoding import CONNECTIVE_REACH, Decoding, connective_key, phrase_key
from .segment import Segment
from .subwords import STARTS_PARAGRAPH, STARTS_TEXT, Subwords

_CLAUSE_MARKS = ",;:.!?)—–"


class Match(NamedTuple):
    """The subwords of a listed phrase."""

    positions: np.ndarray
    entry: Entry

    @property
    def is_users(self) -> bool:
        return not self.entry.families


class Anchor(NamedTuple):
    """Where a relation hangs: a connective's first subword, or that of Arg2's first unit."""

    position: int
    probability: float
    row: int  # In the relater's output.
    connective: np.ndarray = np.empty(0, dtype=np.int64)
    connective_prob: float = 1.0
    entry: Entry | None = None


class Phrases:
    """A lexicon, and a user's phrases, which outrank it."""

    def __init__(self, lexicon: Mapping[str, Entry], own: Mapping[str, Entry]) -> None:
        self._entries = {**lexicon, **own}
        self._by_key = {phrase_key(phrase): entry for phrase, entry in self._entries.items()}
        self._pairs = {phrase: tuple(phrase.split(GAP)) for phrase in own if GAP in phrase}
        self._halves = PhraseFinder({half for halves in self._pairs.values() for half in halves})
        self._finders = [PhraseFinder(phrases) for phrases in (lexicon, own) if phrases]
        self.entries = self._entries.values()
        self.has_lexicon = bool(lexicon)

    def entry(self, key: str) -> Entry | None:
        return self._by_key.get(key) if key else None  # "&" has the empty key, as no connective has.

    def is_users(self, key: str) -> bool:
        return bool((entry := self.entry(key)) and not entry.families)

    def matches(self, cleaned: CleanText, subwords: Subwords) -> list[Match]:
        """In text order. A user's phrase comes after the lexicon's at the same place."""

        def located(finder: PhraseFinder) -> Iterator[tuple[np.ndarray, str]]:
            places = [
                place for place in finder.find(cleaned.text) if "\n" not in cleaned.text[slice(*place[:2])]
            ]
            edges = subwords.starts.searchsorted(cleaned.to_original(place[:2] for place in places))
            for (first, end), (_, _, phrase) in zip(edges.tolist(), places, strict=True):
                if first < end:
                    yield np.arange(first, end), phrase

        found = [
            Match(at, self._entries[phrase]) for finder in self._finders for at, phrase in located(finder)
        ]
        halves = list(located(self._halves)) if self._pairs else []
        for number, (first, opening) in enumerate(halves):
            for second, closing in halves[number + 1 : number + CONNECTIVE_REACH]:
                between = subwords.spacings[first[0] + 1 : second[0] + 1]
                if len(between) >= CONNECTIVE_REACH or (between >= STARTS_PARAGRAPH).any():
                    break
                if (phrase := f"{opening}{GAP}{closing}") in self._pairs:
                    found.append(Match(np.r_[first, second], self._entries[phrase]))
                    break
        return sorted(found, key=lambda match: match.positions[0])


def within(matches: list[Match], part: slice) -> dict[int, Match]:
    """The matches of a part of the text, by their first position in it."""
    first, last = (
        bisect_left(matches, edge, key=lambda m: m.positions[0]) for edge in (part.start, part.stop)
    )
    return {
        int(match.positions[0]) - part.start: match._replace(positions=match.positions - part.start)
        for match in matches[first:last]
        if match.positions[-1] < part.stop
    }


def settle_starts(
    text: str, subwords: Subwords, starts: np.ndarray, matches: Mapping[int, Match], decoding: Decoding
) -> np.ndarray:
    """The first subwords of possible connectives. The probs in `starts` are made to agree with them."""
    is_first = (starts[:, 2] > decoding.connective_threshold) & subwords.starts_word & subwords.is_content
    for first, match in matches.items():
        if match.is_users:
            last = match.positions[-1]
            is_set_off = text[subwords.ends[last] : subwords.ends[last] + 2].strip()[:1] in _CLAUSE_MARKS
            starts[first, 1:] = starts[first, 1] if is_set_off else 1, 1
            if not is_set_off and last + 1 < len(starts):
                starts[last + 1, :2] = 0  # It opens the clause that follows, as "because" does.
        if not match.entry.is_ambiguous and starts[first, 2] > decoding.sure_connective_threshold:
            is_first[first] = True
            starts[match.positions[1:][np.diff(match.positions) == 1], :2] = 0
    return np.flatnonzero(is_first)


def connective_anchors(
    segment: Segment,
    firsts: np.ndarray,
    extents: np.ndarray,
    is_unlistable: np.ndarray,
    matches: Mapping[int, Match],
    phrases: Phrases,
    decoding: Decoding,
) -> Iterator[Anchor]:
    """The connectives, surest first. No word belongs to two.

    is_unlistable: for each of `firsts`, whether its likeliest type is one that no lexicon covers.
    """
    subwords, probs = segment.subwords, segment.encoded.starts[:, 2]
    words, is_free = np.cumsum(subwords.starts_word), subwords.starts_word.copy()
    rank = [_rank(matches.get(first)) + probs[first] for first in firsts.tolist()]
    for row in np.argsort(-np.array(rank), kind="stable").tolist():
        first = int(firsts[row])
        if not is_free[first] and not (first in matches and not subwords.starts_word[first]):
            continue
        later = 1 + np.flatnonzero(is_free[first + 1 : first + extents.shape[1]])
        belongs = extents[row, later]
        taken = first + np.r_[0, later[belongs > 0.5]]
        connective = np.concatenate(
            [np.arange(*words.searchsorted([word, word + 1])) for word in words[taken]]
        )
        sureness = np.maximum(belongs, 1 - belongs).prod()
        entry = phrases.entry(connective_key(segment.text, segment.offsets(connective)))
        match = matches.get(first)
        if is_unlistable[row] and not (match and match.is_users):
            is_free[connective] = False
            yield Anchor(first, probs[first], row, connective, sureness)
            continue
        if match and _outranks(match, connective, entry):
            if not (is_free | ~subwords.starts_word)[match.positions].all():
                continue
            connective, sureness, entry = match.positions, 1.0, match.entry
        looks_back = entry and entry.families and set(entry.families) <= set(LOOKING_BACK)
        if looks_back and subwords.spacings[0] == STARTS_TEXT and segment.unit_at(first) == 0:
            continue  # In a text's first clause, "however" has nothing to look back to.
        if entry or not phrases.has_lexicon or probs[first] > decoding.unlisted_connective_threshold:
            is_free[connective] = False
            yield Anchor(first, probs[first], row, connective, sureness, entry)


def _rank(match: Match | None) -> int:
    """A user's phrase goes first, and then a sure one, so that no word inside it is taken for another."""
    if match is None or match.entry.is_ambiguous:
        return 0
    return 2 if match.is_users else len(match.positions) > 1


def _outranks(match: Match, connective: np.ndarray, entry: Entry | None) -> bool:
    """Whether the listed phrase replaces the words that the network chose."""
    is_longer = len(match.positions) > len(connective) and not match.entry.is_ambiguous
    return match.is_users or entry is None or is_longer
