"""Connective candidates, by dictionary (the paper's section 3, step 1).

Reads the words. Writes `doc._.discourse_candidates`. Candidates may overlap, like "so" and "so that".
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import spacy

from ...core.records import GAP
from ...core.relation_types import ALTLEX, ATTRIBUTION, EXPLICIT, PHRASAL
from ...core.senses import at_level
from ...lang import lexicon
from ...lang.en.conll16_connectives import ENGLISH_CONNECTIVES
from ..dictionary import Dictionary, Traits, connective_keys, dictionary, entry_key, spellings
from ..draft import Draft
from ..linear.arrays import Array
from ..model import Model
from ..syntax.spelling import normal_form
from ..syntax.words import Words

# A longer signal in a corpus is no fixed phrase.
_LONGEST_LEARNED = 6
# The lexicon limits senses where at least this share of a corpus's senses are of its inventory.
_SAME_INVENTORY = 0.8
# A phrase that signals, or has some sense, more seldom than this is a slip of the labels.
_LOWEST_RATE = 0.02


def predict(model: Model, words: Words) -> Array:
    return dictionary(model).match(words)


def learn_entries(model: Model, words: Words, gold: Sequence[Draft], language: str) -> dict[str, list[str]]:
    """The model's or the language's connectives, those of the corpus, and modified forms of both."""
    tables = model.tables
    entries = dict(tables.dictionary or _listed(language, model.settings.features, tables.rules_version > 0))
    explicit = {entry for entry, stored in entries.items() if _is_explicit(stored)}
    senses = [at_level(sense, 3) for draft in gold if draft.connective for sense in draft.senses]
    if sum(sense in lexicon.SENSES.values() for sense in senses) < _SAME_INVENTORY * len(senses):
        entries = {entry: stored[:3] for entry, stored in entries.items()}
    modifiers, learned = (
        {word for names in tables.modifiers.values() for word in names.split()},
        Counter[str](),
    )
    uses = defaultdict(list)
    for draft in sorted(gold, key=lambda draft: sum(end - start for start, end in draft.connective)):
        if entry := _entry(words, draft, entries, modifiers):
            learned.update([entry] if entry in learned or entry not in entries else [])
            stored = entries.setdefault(entry, [])
            uses[entry].append(draft.senses)
            explicit.update([entry] if draft.type == EXPLICIT and not Traits.read(stored).signal else [])
    for entry, own in uses.items():
        if limit := Traits.read(entries[entry]).senses:  # A corpus may use it in further senses.
            counts = Counter(sense for senses in own for sense in senses if sense not in limit)
            entries[entry] = entries[entry] + [
                sense for sense in counts if counts[sense] >= _LOWEST_RATE * len(own)
            ]
    for entry in _too_rare(words, learned):
        del entries[entry]
        explicit.discard(entry)
    # Modifiers that a signal takes in need no entries.
    return dict(sorted((entries if modifiers else entries | _modified(entries, explicit)).items()))


def _is_explicit(stored: list[str]) -> bool:
    return bool(stored) and Traits.read(stored).signal.rstrip("?") not in (ALTLEX, PHRASAL, ATTRIBUTION)


def _entry(words: Words, draft: Draft, entries: Mapping[str, list[str]], modifiers: set[str]) -> str | None:
    """A gold signal's core, as an entry; None if it is no fixed phrase."""
    if not 0 < len(draft.connective) <= 2:
        return None
    first, *second = ([normal_form(word) for word in words.text(*piece)] for piece in draft.connective)
    count = next(
        (n for n, word in enumerate(first) if word not in modifiers and not word.isdigit()), len(first) - 1
    )
    forms = [[first[n:], *second] for n in range(count + 1 if modifiers else 1)]
    spelt = [GAP.join(map(" ".join, form)) for form in forms]
    if known := next((entry for entry in spelt if entry in entries), None):
        return known
    choice = -1 if draft.type in (PHRASAL, ATTRIBUTION) else 0
    entry, is_short = spelt[choice], all(len(piece) <= _LONGEST_LEARNED for piece in forms[choice])
    return (
        entry
        if is_short and entry.count(GAP) == len(second) and all(map(str.strip, entry.split(GAP)))
        else None
    )


def _too_rare(words: Words, learned: Counter[str]) -> list[str]:
    found = Dictionary(dict.fromkeys(learned, ())).match(words)
    counts = Counter(connective_keys(words, found).tolist())
    return [entry for entry, count in learned.items() if count < _LOWEST_RATE * counts[entry_key(entry)]]


@cache
def _listed(language: str, features: str, with_signals: bool) -> dict[str, list[str]]:
    if features == "paper":
        return ENGLISH_CONNECTIVES if language == "en" else {}
    entries = lexicon.load_with_signals(language) if with_signals else lexicon.load(language)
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
