"""Tags for a pipeline that has no tagger, and a guess at each word's role for one that has no parser.

Each word is labelled on its own from a window, which needs no decoding and so costs very little.
"""

import numpy as np

from ..linear.arrays import Array, Buckets, last_true, next_true
from ..linear.hashing import Atoms, Lookup, templates
from ..linear.weights import LinearWeights
from .spelling import COLUMNS, Names
from .words import Words

TAG_FEATURES = templates("""
    word, suffix, ending shape, shape shape-1 paragraph_start, kind-1 kind+1 shape, word-1, suffix-1, word-2
    suffix+1, word+2, shape+1 ending+1, word kind+1 shape+1, word kind-1, word-1 ending, word+1 ending
""")
ROLE_FEATURES = templates("""
    word, word tag, word-1 tag, word+1 tag, word tag+1, tag-1 tag tag+1, tag-2 tag-1 tag, tag tag+1 tag+2
    tag-3 tag-2 tag, tag next_verb_tag next_verb_distance, tag last_verb_tag last_verb_distance
    tag last_verb, tag opener tag-1, tag opener last_verb_tag
""")

_CLAUSE_OPENERS = Names("CC IN WDT WP WRB TO . , : CCONJ SCONJ")
_DISTANCE = Buckets(1, 2, 3, 4, 6, 9, 15)


def _window(**offsets: tuple[int, ...]) -> str:
    """For a `Lookup`: atoms named like "word-1", "word" and "word+1"."""
    places = ((name, f"{n:+d}" if n else "") for name, steps in offsets.items() for n in steps)
    return ", ".join(f"{name}{offset}={name} own{offset}" for name, offset in places)


_AROUND_TAG = Lookup(
    COLUMNS,
    _window(word=(-2, -1, 0, 1, 2), suffix=(-1, 0, 1), ending=(0, 1), shape=(-1, 0, 1), kind=(-2, -1, 1)),
)
_AROUND_ROLE = Lookup(
    ("word", "tag"),
    _window(word=(-1, 0, 1), tag=(-3, -2, -1, 0, 1, 2, 3))
    + ", last_verb=word last, last_verb_tag=tag last, next_verb_tag=tag next, opener=word opener",
)


def tag_atoms(words: Words) -> Atoms:
    around = _AROUND_TAG(words.lexical, own=np.arange(words.size))
    return Atoms.join(around, {"paragraph_start": words.paragraph_start})


def role_atoms(words: Words, tag: Array) -> Atoms:
    own, is_stop = np.arange(words.size), words.classes.verbs.holds(tag) | words.is_padding
    stops = np.array([is_stop, _CLAUSE_OPENERS.holds(tag) | words.is_padding])
    last, opener = last_true(stops).take(own - 1, axis=1)
    following = next_true(is_stop).take(own + 1, mode="clip")
    return Atoms.join(
        _AROUND_ROLE(np.array([words.word, tag]), own=own, last=last, next=following, opener=opener),
        {"last_verb_distance": _DISTANCE(own - last), "next_verb_distance": _DISTANCE(following - own)},
    )


def best_labels(weights: LinearWeights, atoms: Atoms, words: Words) -> Array:
    """The hash of each position's best label."""
    return weights.label_hashes.take(weights.levels(atoms).argmax(axis=1)) * words.is_token
