"""Atoms that several stages use: about a connective, and about a stretch of text."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..dictionary import connective_keys, dictionary, phrase_keys
from ..draft import Ranges, as_spans
from ..linear.arrays import Array, Buckets, find
from ..linear.hashing import Atoms, combine, templates
from ..model import Model
from ..own_connectives import OWN, stand_ins
from ..syntax.grammar import MARKS, lookup
from ..syntax.view import QUOTES, View

COUNT = Buckets(1, 2, 3, 4, 6, 9)
LENGTH = Buckets(1, 2, 3, 5, 8, 12, 18, 28, 45)
RATE = Buckets(1, 2, 4, 6, 9, 13)
_TOPIC_WORDS = 12

_AROUND_CONNECTIVE = lookup("""
    first_word=word start, first_stem=stem start, first_tag=tag start, last_tag=tag end-1, shape=shape start
    prev=word start-1, prev_tag=tag start-1, prev_kind=kind start-1, prev2=word start-2, prev2_tag=tag start-2
    next=word end, next_tag=tag end, next_kind=kind end, next_mark=mark end, next_ending=suffix end
    next_label=label end, next2=word end+1, next2_tag=tag end+1, next2_label=label end+1
    mark_before=mark start-1, second_prev=word second-1, second_prev_tag=tag second-1
    label=label node, parent_label=parent_label node, frame=frame node
    head_word=word head, head_tag=tag head
    opens=label following, opens_tag=tag following, opens_word=word following, opens_frame=frame following
    opens_paragraph=paragraph_start sentence_start, sentence_first=word sentence_first
    stop=mark sentence_end-1, unit_first=word unit_first, unit_label=label unit_head, unit_tag=tag unit_head
    next_verb=word next_verb, next_verb_tag=tag next_verb, next_verb_label=label next_verb
    last_verb=word last_verb, last_verb_tag=tag last_verb, verb_in_run=tag run_verb, run_mark=word run_end
    lead=word lead, lead_tag=tag lead, lead_kind=kind lead, lead_label=label lead
    last_subject=word subject, last_subject_kind=kind subject, last_subject_tag=tag subject
""")
_COUNTS = templates("""
    words_before, words_after, place_in_unit, units_before, units_after, unit_length, next_verb_distance
    subject_distance
""")
_FINDS = templates("subject_ahead, verb_before, verb_after, unit_verb, finite_before, finite_after, negated")

_IN_SPAN = lookup("""
    first=word first, second=word second, third=word third, first_tag=tag first, second_tag=tag first+1
    first_kind=kind first, last=word last, last_tag=tag last, stop=word stop
    head=word head, head_stem=stem head, head_tag=tag head, head_label=label head, head_kind=kind head
    rule=rule head, frame=frame head, tense=tag finite, finite=word finite, modal=word modal
    subject=word subject, subject_class=kind subject, subject_tag=tag subject, subject_stem=stem subject
""")
_FINITE, _SUBJECT, _MODAL, _NEGATION = map(MARKS.index, ("finite", "subject", "modal", "negation"))


def connective_atoms(model: Model, view: View, spans: Array) -> Atoms:
    """For connectives laid out as `as_spans` does."""
    words, tree, grammar, units = view.words, view.tree, view.grammar, view.units
    start, end, second, _ = spans
    key = connective_keys(words, spans)
    family, usual_sense, signal = dictionary(model).traits(key)
    if model.has_own_connectives:
        key = np.where((signal == OWN) & (family == 0), stand_ins(view, spans), key)
        family, usual_sense, _ = dictionary(model).traits(key)
    sentence, unit, last = view.sentences.of.take(start), units.of.take(start), end - 1
    sentence_start, sentence_end = (
        view.sentences.edges.take(sentence),
        view.sentences.edges[1:].take(sentence),
    )
    unit_start, unit_end = units.edges.take(unit), units.edges[1:].take(unit)
    node = np.where(tree.depth.take(start) <= tree.depth.take(last), start, last)
    head, next_word, previous = tree.head.take(node), words.next_word.take(end), start - 1
    verb, run_end = grammar.verb.next.take(end), grammar.punctuation.next.take(end)
    next_verb = verb * (verb < sentence_end)
    # The lead is the word before the auxiliaries and adverbs of a signal like "may have led to".
    behind = np.array([marks.last.take(previous) for marks in (grammar.verb, grammar.subject, grammar.lead)])
    last_verb, subject, lead = behind * (behind >= sentence_start)
    around = _AROUND_CONNECTIVE(
        grammar.layers,
        start=start,
        end=end,
        second=second,
        node=node,
        head=head,
        following=tree.opener.take(next_word),
        sentence_start=sentence_start,
        sentence_first=view.sentences.first_word.take(sentence),
        sentence_end=sentence_end,
        unit_first=units.first_word.take(unit),
        unit_head=view.head_of_unit.take(unit),
        next_verb=next_verb,
        last_verb=last_verb,
        run_verb=verb * (verb < run_end),
        run_end=run_end,
        lead=lead,
        subject=subject,
    )
    edges = np.array([sentence_start, start, end, sentence_end, unit_start])
    before, quotes = words.words_before.take(edges), view.totals[QUOTES].take(edges)
    first_unit, last_unit = view.sentence_units.take(sentence), view.sentence_units[1:].take(sentence) - 1
    far = [
        before[1],
        before[3],
        before[1],
        unit,
        last_unit,
        unit_end,
        next_verb,
        start * subject.astype(bool),
    ]
    near = [before[0], before[2], before[4], first_unit, unit, end, start, subject]
    finite = grammar.finite.next
    found = [grammar.subject.next.take(end), grammar.verb.next.take(sentence_start), verb, verb]
    found += [finite.take(sentence_start), finite.take(end), grammar.next[_NEGATION].take(behind[2] + 1)]
    limits = [next_verb, start, sentence_end, unit_end, start, sentence_end, start]
    return Atoms.join(
        around,
        Atoms(_COUNTS, COUNT(np.array(far) - np.array(near))),
        Atoms(_FINDS, np.array(found) < np.array(limits)),
        Atoms(("quotes_before", "quotes_after"), np.minimum(quotes[1:4:2] - quotes[0:4:2], 2)),
        {
            "conn": key,
            "conn_tags": phrase_keys(tree.tag, start, end),
            "family": family,
            "usual_sense": usual_sense,
            "signal": signal,
            "sort": combine(family, signal),
            "is_phrase": last > start,
            "prev_mark": np.where(before[1] == before[0], 1, around["mark_before"]),
            "node": node,
            "head_side": np.sign(head - node),
            "strength": view.strength.take(start),
            "next_strength": view.strength.take(next_word),
        },
    )


def signal_atoms(model: Model, view: View, signals: Sequence[Ranges]) -> Atoms:
    """`connective_atoms`, from those that the classifier has left in the view if they are all there."""
    if view.connectives and all(map(view.connectives[0].__contains__, signals)):
        columns, atoms = view.connectives
        return atoms.select(np.array([columns[signal] for signal in signals]))
    return connective_atoms(model, view, as_spans(signals))


def chattiness(view: View, positions: Array) -> Array:
    """Tells talk from prose by how common "I", "you" and fillers are nearby."""
    return RATE(view.rate_nearby(("participant", "filler"), positions))


def span_atoms(view: View, start: Array, end: Array) -> Atoms:
    """About arguments or sentences."""
    words = view.words
    first, last = words.next_word.take(start), words.last_word.take(end - 1)
    following = np.concatenate([view.grammar.next.take(start, axis=1), [first + 1, first + 2, last + 1]])
    is_inside = following < end
    inside = following * is_inside
    negation, number, time, positive, negative = is_inside[_NEGATION : len(MARKS)]
    atoms = _IN_SPAN(
        view.grammar.layers,
        first=first,
        second=inside[-3],
        third=inside[-2],
        last=last,
        stop=inside[-1],
        head=view.head_of(start, end),
        finite=inside[_FINITE],
        subject=inside[_SUBJECT],
        modal=inside[_MODAL],
    )
    return Atoms.join(
        atoms,
        {
            "first_tags": combine(atoms["first_tag"], atoms["second_tag"]),
            "subject_kind": combine(atoms["subject_class"], atoms["subject_tag"]),
            "length": LENGTH(words.words_before.take(end) - words.words_before.take(start)),
            "negation": negation,
            "number": number,
            "time": time,
            "polarity": positive + 2 * negative,
        },
    )


def argument_atoms(view: View, spans: Array) -> Atoms:
    """`span_atoms` for both arguments, named with 1 and 2. `spans` is (start1, end1, start2, end2)."""
    both = span_atoms(view, spans[::2].ravel(), spans[1::2].ravel())
    return Atoms(_numbered(both.names), both.matrix.reshape(2 * len(both.names), spans.shape[1]))


@cache
def _numbered(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name + number for name in names for number in "12")


def bag(values: Array, start: Array, end: Array, size: int) -> Array:
    """(size, n): the first values of each range."""
    positions = start + np.arange(size)[:, None]
    return values.take(positions, mode="clip") * (positions < end)


def topic_words(view: View, start: Array, end: Array, size: int = _TOPIC_WORDS) -> Array:
    """(size, n): the positions of the first content words of each range, or 0."""
    positions = view.content_words
    return bag(positions, positions.searchsorted(start), positions.searchsorted(end), size)


def shared_stems(view: View, one: Array, other: Array) -> Array:
    """How many of one's `topic_words` are among the other's."""
    one, other = view.words.stem.take(one), view.words.stem.take(other)
    return ((one[:, None] == other[None]).any(axis=1) & (one != 0)).sum(axis=0)


def pairs(one: Array, other: Array) -> Array:
    """The bag of all pairs from two bags."""
    both = combine(one[:, None], other[None]) * np.logical_and(one[:, None], other[None])
    return both.reshape(len(one) * len(other), one.shape[1])


def clusters(model: Model, hashes: Array) -> Array:
    known, numbers = model.compiled(_cluster_arrays, model.tables.clusters)
    return numbers.take(find(known, hashes))


def _cluster_arrays(table: list[list[int]]) -> tuple[Array, Array]:
    return np.array(table[0], dtype=np.uint32), np.array([*table[1], 0], dtype=np.uint32)
