"""Tags for a pipeline that has no tagger, and a guess at each word's role for one that has no parser.

Each word is labelled on its own from a window, which needs no decoding and so costs very little.
"""

import numpy as np

from ..linear.arrays import Array, Buckets, last_true, next_true
from ..linear.hashing import Atoms, hash_text, templates
from ..linear.weights import LinearWeights
from .spelling import Names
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


def tag_atoms(words: Words) -> Atoms:
    return {
        "paragraph_start": words.paragraph_start,
        **window("word", words.word, -2, -1, 0, 1, 2),
        **window("suffix", words.suffix, -1, 0, 1),
        **window("ending", words.ending, 0, 1),
        **window("shape", words.shape, -1, 0, 1),
        **window("kind", words.kind, -2, -1, 1),
    }


def role_atoms(words: Words, tag: Array) -> Atoms:
    own, is_stop = np.arange(words.size), words.classes.verbs.holds(tag) | ~words.is_token
    last_verb, next_verb = shifted(last_true(is_stop), -1), shifted(next_true(is_stop), 1)
    opener = shifted(last_true(_CLAUSE_OPENERS.holds(tag) | ~words.is_token), -1)
    return {
        **window("word", words.word, -1, 0, 1),
        **window("tag", tag, -3, -2, -1, 0, 1, 2, 3),
        "last_verb": words.word.take(last_verb),
        "last_verb_tag": tag.take(last_verb),
        "last_verb_distance": _DISTANCE(own - last_verb),
        "next_verb_tag": tag.take(next_verb),
        "next_verb_distance": _DISTANCE(next_verb - own),
        "opener": words.word.take(opener),
    }


def best_labels(weights: LinearWeights, atoms: Atoms, words: Words) -> Array:
    """The hash of each position's best label."""
    hashes = np.array([hash_text(label) for label in weights.labels], dtype=np.uint32)
    return hashes.take(weights.best(atoms)) * words.is_token


def window(name: str, values: Array, *offsets: int) -> dict[str, Array]:
    """Atoms named like "word-1", "word" and "word+1"."""
    return {f"{name}{offset:+d}" if offset else name: shifted(values, offset) for offset in offsets}


def shifted(values: Array, offset: int) -> Array:
    """`values[i + offset]` at each `i`. What wraps around lands in the padding."""
    return np.concatenate([values[offset:], values[:offset]]) if offset else values
