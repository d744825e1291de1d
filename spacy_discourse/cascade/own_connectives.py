"""A user's own connectives, which the weights have never seen.

Each occurrence is read as a common connective of its kind would be in its place.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..core.errors import DiscourseError
from ..core.records import GAP
from ..lang.en.wordlists import STAND_INS
from ..lang.lexicon import user_entries
from .dictionary import LONGEST_PHRASE, Traits, connective_keys, dictionary, entry_key, spellings
from .linear.arrays import Array, ranges
from .linear.hashing import hash_text
from .model import Model
from .syntax.view import View
from .syntax.words import Tokenizer

_SIGNAL = "own"
OWN = hash_text(_SIGNAL)
_KINDS = ("adverbial", "opener", "subordinator", "preposition", "pair")
ADVERBIAL, OPENER, SUBORDINATOR, PREPOSITION, PAIR = range(len(_KINDS))
_STAND_INS = np.array([entry_key(STAND_INS[kind]) for kind in _KINDS], dtype=np.uint32)


def with_connectives(model: Model, connectives: Mapping[str, str], tokenizer: Tokenizer | None) -> Model:
    return _extended(model, tuple(connectives.items()), tokenizer) if connectives else model


@lru_cache(maxsize=8)
def _extended(model: Model, connectives: tuple[tuple[str, str], ...], tokenizer: Tokenizer | None) -> Model:
    entries, openers = dict(model.tables.dictionary), list(model.tables.arg2_openers)
    for phrase, entry in user_entries(dict(connectives)).items():
        for spelling in spellings(phrase, tokenizer or str.split):
            if spelling.count(" ") >= LONGEST_PHRASE:
                raise DiscourseError(f"a connective has at most {LONGEST_PHRASE} tokens: got {phrase!r}")
            known = Traits.read(entries.get(spelling, ()))
            # A word like "since" is still judged in its context.
            is_judged = (
                known.signal.endswith("?") if known.signal else spelling.isalpha() and spelling in entries
            )
            traits = known._replace(signal=known.signal if is_judged else _SIGNAL, senses=entry.senses)
            entries[spelling] = traits.stored()
            if GAP in spelling and "Condition" in entry.senses[0]:
                openers.append(hash_text(spelling.split()[0]))
    tables = replace(model.tables, dictionary=entries, arg2_openers=openers)
    return replace(model, tables=tables, has_own_connectives=True, _compiled={})


def stand_ins(view: View, spans: Array) -> Array:
    """The key of a common connective for each occurrence."""
    return _STAND_INS[kinds(view, spans)]


def subordinates(model: Model, view: View, spans: Array) -> Array:
    """Which are new phrases that have both their arguments in their own sentence."""
    family, _, signal = dictionary(model).traits(connective_keys(view.words, spans))
    return (signal == OWN) & (family == 0) & (kinds(view, spans) >= SUBORDINATOR)


def kinds(view: View, spans: Array) -> Array:
    """The grammar of each occurrence, from its first and last words and from its place."""
    words, sentences, grammar, classes = view.words, view.sentences, view.grammar, view.words.classes.kinds
    start, end = spans[:2]
    sentence = sentences.of.take(start)
    opening, stop = sentences.first_word.take(sentence), sentences.edges.take(sentence + 1)
    is_first, mark = start <= opening, grammar.punctuation.next.take(end)
    is_set_off = (mark == end) & ~words.glued.take(end + 1)
    is_last = words.next_word.take(end) >= stop
    is_continued = (mark < stop) & (words.kind.take(mark + 1, mode="clip") != classes["coordinator"])
    first, last = words.kind.take(start), words.kind.take(end - 1)
    points_back = np.isin(first, [classes["demonstrative"], classes["question"]]) & (end - start > 1)
    takes_clause = np.isin(last, [classes[name] for name in ("subordinator", "question", "demonstrative")])
    has_two_clauses = is_continued & (takes_clause | grammar.verb.any_in(mark, stop))
    is_inside_clause = ~takes_clause & ~grammar.subject.any_in(end, grammar.verb.next.take(end))
    rules = (
        (spans[3] > 0, PAIR),
        (is_last | (is_set_off & (is_first | ~takes_clause | ~words.is_word.take(start - 1))), ADVERBIAL),
        (points_back | (is_first & ~has_two_clauses), OPENER),
        (last == classes["preposition"], PREPOSITION),
        (is_first & ~takes_clause & ~grammar.verb.any_in(end, mark), ADVERBIAL),
        (~is_first & is_inside_clause & ~grammar.verb.any_in(opening, start), ADVERBIAL),
    )
    return np.select([holds for holds, _ in rules], [kind for _, kind in rules], SUBORDINATOR)


def mend_units(model: Model, view: View) -> View:
    """No clause starts inside an own phrase, and one starts with it unless it is an adverbial."""
    spans = dictionary(model).match(view.words)
    spans = spans[:, dictionary(model).traits(connective_keys(view.words, spans))[2] == OWN]
    opens = kinds(view, spans) != ADVERBIAL
    inside, _ = ranges(spans[0] + 1, spans[1] - spans[0] - ~opens)
    first_words, probs = view.first_words.copy(), view.unit_probs.copy()
    first_words[ranges(spans[0] + 1, spans[1] - spans[0] - 1)[0]] = False
    probs[inside] = 0
    for start in (spans[0, opens], spans[2, spans[3] > 0]):
        probs[view.words.next_word.take(start)] = 1
    # The clause of a fronted one may end at the next comma.
    fronted = spans[:, opens & view.first_words.take(spans[0])]
    following = view.words.next_word.take(view.grammar.punctuation.next.take(fronted[1]))
    probs[following] = np.maximum(probs[following], 0.5) * view.words.is_word.take(following)
    return View(
        view.words,
        view.tree,
        view.grammar,
        view.gaps,
        view.gap_atoms,
        first_words,
        view.sentence_probs,
        probs,
    )
