"""The words that a signal takes in besides its entry in the dictionary.

The dictionary has "caused by", "said" and "later". The signals are "may have been caused by", "did not
say" and "two days later". The stages judge a signal by its entry, which is called its core.
"""

from collections.abc import Mapping, Sequence

from ..core.relation_types import ALTLEX, ATTRIBUTION
from ..lang.lexicon import PREDICATE_FAMILIES
from .dictionary import dictionary
from .draft import Draft, Ranges
from .linear.hashing import hash_text
from .model import Model
from .syntax.view import View
from .syntax.words import Words

_PREDICATES = frozenset(map(hash_text, PREDICATE_FAMILIES))


class Modifiers:
    """The classes of `wordlists.MODIFIERS`, as sets of hashed words."""

    def __init__(self, lists: Mapping[str, str]) -> None:
        def hashed(*names: str) -> frozenset[int]:
            return frozenset(hash_text(word) for name in names for word in lists.get(name, "").split())

        self.verbal, self.hedges = hashed("auxiliaries", "adverbs", "hedges"), hashed("hedges")
        self.pointers, self.causal = hashed("pointers"), hashed("causal")
        self.temporal, self.time_units, self.amounts = (
            hashed("temporal"),
            hashed("time_units"),
            hashed("amounts"),
        )
        self.all = self.verbal | self.pointers | self.time_units | self.amounts


def grow(model: Model, view: View, drafts: Sequence[Draft], families: Sequence[int]) -> None:
    """Widen each draft's core, whose family is given, to the whole signal. They are in text order."""
    if not model.tables.modifiers:
        return
    classes, words = model.compiled(Modifiers, model.tables.modifiers), view.words
    word, kind, number = words.word.data, words.kind.data, words.classes.kinds["number"]
    edges, sentence, taken = view.sentences.edges.data, view.sentences.of.data, 0
    for draft, family in zip(drafts, families, strict=True):
        start, end = draft.connective[0]
        first, limit, taken = start, max(taken, edges[sentence[start]]), end
        if family in _PREDICATES or draft.type == ATTRIBUTION:
            while first > limit and word[first - 1] in classes.verbal:
                first -= 1
            first -= draft.type == ALTLEX and first > limit and word[first - 1] in classes.pointers
        elif word[end - 1] in classes.temporal and end - 1 > limit and word[end - 2] in classes.time_units:
            first = min(first, end - 2)
            while first > limit and (word[first - 1] in classes.amounts or kind[first - 1] == number):
                first -= 1
        elif word[start] in classes.causal:
            while first > limit and word[first - 1] in classes.hedges:
                first -= 1
        draft.connective = ((first, end), *draft.connective[1:])


def cores(model: Model, words: Words, drafts: Sequence[Draft]) -> list[Ranges]:
    """Each signal without the modifiers that keep it from being an entry; whole if that makes none of it."""
    if not model.tables.modifiers:
        return [draft.connective for draft in drafts]
    modifiers, entries = model.compiled(Modifiers, model.tables.modifiers).all, dictionary(model)
    word, kind, number = words.word.data, words.kind.data, words.classes.kinds["number"]

    def core(signal: Ranges) -> Ranges:
        start, end = signal[0]
        for first in range(start, end if end - start > 1 else start):
            if entries.holds(word[first:end]):
                return ((first, end), *signal[1:])
            if word[first] not in modifiers and kind[first] != number:
                break
        return signal

    return [core(draft.connective) for draft in drafts]
