"""Atoms that several stages use: about a connective, and about a stretch of text."""

import numpy as np

from ..dictionary import connective_keys, dictionary, phrase_keys
from ..linear.arrays import Array, Buckets, find
from ..linear.hashing import combine
from ..model import Model
from ..own_connectives import OWN, stand_ins
from ..syntax.view import View

COUNT = Buckets(1, 2, 3, 4, 6, 9)
LENGTH = Buckets(1, 2, 3, 5, 8, 12, 18, 28, 45)
RATE = Buckets(1, 2, 4, 6, 9, 13)
_TOPIC_WORDS = 12


def connective_atoms(model: Model, view: View, spans: Array) -> dict[str, Array]:
    """For connectives laid out as `as_spans` does."""
    words, tree, grammar = view.words, view.tree, view.grammar
    start, end = spans[:2]
    word, tag, label = words.word, tree.tag, tree.label
    key = connective_keys(words, spans)
    family, usual_sense, signal = dictionary(model).traits(key)
    if model.has_own_connectives:
        key = np.where((signal == OWN) & (family == 0), stand_ins(view, spans), key)
        family, usual_sense, _ = dictionary(model).traits(key)
    sentence, unit = view.sentences.of.take(start), view.units.of.take(start)
    sentence_start, sentence_end = (
        view.sentences.edges.take(sentence),
        view.sentences.edges.take(sentence + 1),
    )
    node = np.where(tree.depth.take(start) <= tree.depth.take(end - 1), start, end - 1)
    head = tree.head.take(node)
    following = tree.opener.take(words.next_word.take(end))
    next_verb, last_verb = grammar.verb.first_in(end, sentence_end), grammar.verb.last.take(start - 1)
    last_verb *= last_verb >= sentence_start
    unit_head = view.head_of_units(unit, unit + 1)
    before = words.words_before
    return {
        "conn": key,
        "conn_tags": phrase_keys(tag, start, end),
        "family": family,
        "usual_sense": usual_sense,
        "signal": signal,
        "sort": combine(family, signal),
        "is_phrase": end - start > 1,
        "first_tag": tag.take(start),
        "last_tag": tag.take(end - 1),
        "shape": words.shape.take(start),
        "prev": word.take(start - 1),
        "prev2": word.take(start - 2),
        "next": word.take(end),
        "next2": word.take(end + 1),
        "prev_tag": tag.take(start - 1),
        "prev2_tag": tag.take(start - 2),
        "next_tag": tag.take(end),
        "next2_tag": tag.take(end + 1),
        "node": node,
        "label": label.take(node),
        "parent_label": tree.parent_label.take(node),
        "head_word": word.take(head),
        "head_tag": tag.take(head),
        "head_side": np.sign(head - node),
        "opens": label.take(following),
        "opens_tag": tag.take(following),
        "strength": view.strength.take(start),
        "next_strength": view.strength.take(words.next_word.take(end)),
        "words_before": COUNT(before.take(start) - before.take(sentence_start)),
        "words_after": COUNT(before.take(sentence_end) - before.take(end)),
        "place_in_unit": COUNT(before.take(start) - before.take(view.units.edges.take(unit))),
        "units_before": COUNT(unit - view.sentence_units.take(sentence)),
        "units_after": COUNT(view.sentence_units.take(sentence + 1) - unit - 1),
        "opens_paragraph": words.paragraph_start.take(sentence_start),
        "unit_first": word.take(view.units.first_word.take(unit)),
        "unit_label": label.take(unit_head),
        "unit_tag": tag.take(unit_head),
        "next_verb": word.take(next_verb),
        "next_verb_tag": tag.take(next_verb),
        "next_verb_distance": COUNT((next_verb - start) * (next_verb > 0)),
        "last_verb_tag": tag.take(last_verb),
        "subject_ahead": grammar.subject.any_in(end, next_verb),
        "last_verb": word.take(last_verb),
        "chattiness": chattiness(view, start),
    }


def chattiness(view: View, positions: Array) -> Array:
    """Tells talk from prose by how common "I", "you" and fillers are nearby."""
    return RATE(view.rate_nearby(("participant", "filler"), positions))


def span_atoms(view: View, start: Array, end: Array, suffix: str) -> dict[str, Array]:
    """About an argument or a sentence. Every name ends in `suffix`."""
    words, tree, grammar = view.words, view.tree, view.grammar
    word = words.word
    first, last = words.next_word.take(start), words.last_word.take(end - 1)
    head, subject = view.head_of(start, end), grammar.subject.first_in(start, end)
    atoms = {
        "first": word.take(first),
        "second": word.take(first + 1, mode="clip") * (first + 1 < end),
        "third": word.take(first + 2, mode="clip") * (first + 2 < end),
        "first_tag": tree.tag.take(first),
        "first_tags": combine(tree.tag.take(first), tree.tag.take(first + 1)),
        "last": word.take(last),
        "last_tag": tree.tag.take(last),
        "stop": word.take(last + 1, mode="clip") * (last + 1 < end),
        "length": LENGTH(words.words_before.take(end) - words.words_before.take(start)),
        "head": word.take(head),
        "head_stem": words.stem.take(head),
        "head_tag": tree.tag.take(head),
        "head_label": tree.label.take(head),
        "head_kind": words.kind.take(head),
        "rule": tree.rule.take(head),
        "tense": tree.tag.take(grammar.finite.first_in(start, end)),
        "subject": word.take(subject),
        "subject_kind": combine(words.kind.take(subject), tree.tag.take(subject)),
        "modal": word.take(grammar.kind("modal").first_in(start, end)),
        "negation": grammar.kind("negation").any_in(start, end),
        "number": grammar.kind("number").any_in(start, end),
        "time": grammar.kind("time").any_in(start, end),
        "polarity": grammar.kind("positive").any_in(start, end)
        + 2 * grammar.kind("negative").any_in(start, end),
    }
    return {name + suffix: atom for name, atom in atoms.items()}


def bag(values: Array, start: Array, end: Array, size: int) -> Array:
    """(size, n): the first values of each range."""
    positions = start + np.arange(size)[:, None]
    return values.take(positions, mode="clip") * (positions < end)


def topic_words(view: View, start: Array, end: Array, size: int = _TOPIC_WORDS) -> Array:
    """(size, n): the positions of the first content words of each range, or 0."""
    positions = np.flatnonzero(view.words.stem)
    return bag(np.append(positions, 0), positions.searchsorted(start), positions.searchsorted(end), size)


def shared_stems(view: View, one: Array, other: Array) -> Array:
    """How many of one's `topic_words` are among the other's."""
    one, other = view.words.stem.take(one), view.words.stem.take(other)
    return ((one[:, None] == other[None]).any(axis=1) & (one != 0)).sum(axis=0)


def pairs(one: Array, other: Array) -> Array:
    """The bag of all pairs from two bags."""
    both = combine(one[:, None], other[None]) * ((one != 0)[:, None] & (other != 0)[None])
    return both.reshape(len(one) * len(other), one.shape[1])


def clusters(model: Model, hashes: Array) -> Array:
    known, numbers = model.compiled(_cluster_arrays, model.tables["clusters"])
    return numbers.take(find(known, hashes))


def _cluster_arrays(table: list[list[int]]) -> tuple[Array, Array]:
    return np.array(table[0], dtype=np.uint32), np.array([*table[1], 0], dtype=np.uint32)
