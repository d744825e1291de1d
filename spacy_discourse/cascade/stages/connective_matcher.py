"""Connective candidates, by dictionary (the paper's section 3, step 1).

Reads the words. Writes `doc._.discourse_candidates`. Candidates may overlap, like "so" and "so that".
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import spacy

from ...core.records import GAP
from ...core.senses import at_level
from ...lang import lexicon
from ...lang.en.conll16_connectives import ENGLISH_CONNECTIVES
from ..dictionary import Traits, dictionary, spellings
from ..draft import Draft, Ranges
from ..linear.arrays import Array, columns
from ..model import Model
from ..syntax.spelling import normal_form
from ..syntax.words import Words

# A longer signal in a corpus is no fixed phrase.
_LONGEST_LEARNED = 6
# The lexicon limits senses where at least this share of a corpus's senses are of its inventory.
_SAME_INVENTORY = 0.8


def as_spans(connectives: Sequence[Ranges]) -> Array:
    """(4, n): the start and end of each connective's first piece, then of its second, or 0 and 0."""
    return columns([(*pieces[0], *(pieces[-1] if len(pieces) > 1 else (0, 0))) for pieces in connectives], 4)


def as_ranges(spans: Array) -> list[Ranges]:
    return [((a, b), (c, d)) if d else ((a, b),) for a, b, c, d in spans.T.tolist()]


def predict(model: Model, words: Words) -> Array:
    return dictionary(model).match(words)


def learn_entries(model: Model, words: Words, gold: Sequence[Draft], language: str) -> dict[str, list[str]]:
    """The model's or the language's connectives, those of the corpus, and modified forms of both."""
    entries = dict(model.tables.get("dictionary") or _listed(language, model.settings.features))
    explicit = {entry for entry, stored in entries.items() if "AltLex" not in Traits.read(stored).signal}
    explicit = {entry for entry in explicit if entries[entry]}
    senses = [at_level(sense, 3) for draft in gold if draft.connective for sense in draft.senses]
    if sum(sense in lexicon.SENSES.values() for sense in senses) < _SAME_INVENTORY * len(senses):
        entries = {entry: stored[:3] for entry, stored in entries.items()}
    for draft in gold:
        if 0 < len(draft.connective) <= 2 and all(b - a <= _LONGEST_LEARNED for a, b in draft.connective):
            entry = GAP.join(" ".join(map(normal_form, words.text(*piece))) for piece in draft.connective)
            if entry.count(GAP) == len(draft.connective) - 1 and all(map(str.strip, entry.split(GAP))):
                stored = entries.setdefault(entry, [])
                if limit := Traits.read(stored).senses:  # A corpus may use it in further senses.
                    entries[entry] = stored + [sense for sense in draft.senses if sense not in limit]
                explicit.update([entry] if draft.type == "Explicit" else [])
    return dict(sorted((entries | _modified(entries, explicit)).items()))


@cache
def _listed(language: str, features: str) -> dict[str, list[str]]:
    if features == "paper":
        return ENGLISH_CONNECTIVES if language == "en" else {}
    entries = lexicon.load(language)
    tokenizer = spacy.blank(language).tokenizer if entries else str.split
    return {
        spelling: Traits(e.families[0], e.senses[0], e.type + "?" * e.is_ambiguous, e.senses).stored()
        for phrase, e in entries.items()
        for spelling in spellings(phrase, tokenizer)
    }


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
            if is_likely and not entries.get(f"{modifier} {head}"):
                modified[f"{modifier} {head}"] = entries[head]
    return modified
