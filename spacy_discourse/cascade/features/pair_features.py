"""Features of a pair of spans that no connective joins."""

import numpy as np

from ...core.relation_types import ATTRIBUTION
from ..draft import Draft, sentences_of
from ..linear.arrays import Array, running_total
from ..linear.hashing import Atoms, combine, templates
from ..model import Model
from ..settings import CascadeSettings
from ..syntax.grammar import lookup
from ..syntax.spelling import Names
from ..syntax.view import View
from .atoms import (
    COUNT,
    LENGTH,
    RATE,
    argument_atoms,
    bag,
    chattiness,
    clusters,
    pairs,
    shared_stems,
    topic_words,
)

BETWEEN, WITHIN = "between_sentences", "within_sentence"

# Lin et al. (2014), Pitler et al. (2009), Rutherford and Xue (2014).
_COMMON = templates("""
    bias, first1, last1, first2, last2, first1 first2, last1 last2, first2 second2, first2 second2 third2
    first1 second1, modal1, modal2, modal1 modal2, polarity1 polarity2, negation1 negation2, tense1 tense2
    number1 number2, rule1, rule2, head_stem1, head_stem2
""")
_PAPER_ONLY = templates("rules1*, rules2*, shared_rules*, word_pairs*, cluster_pairs*")
_MORE = templates("""
    new_paragraph, new_paragraph stop1, new_paragraph stop1 stop2, new_paragraph stop1 first1
    new_paragraph stop1 first2, new_paragraph length1, new_paragraph length2, new_paragraph length1 length2
    new_paragraph place_before place_after, new_paragraph chattiness, new_paragraph formality
    new_paragraph stop1 next_stop, new_paragraph stop1 chattiness, new_paragraph head_tag1 head_tag2
    new_paragraph first_tags2, first_tags1, subject_kind2, subject_kind1 subject_kind2, subject2
    same_subject subject_kind2, same_first, same_head, overlap, overlap length2, time1 time2
    head_kind1 head_kind2, head1, head2, links1 links2, connective2, connective1, new_paragraph linked_over
    new_paragraph sure2, sure1, sure3, in_quotes1 in_quotes2, next_first, tense2 subject_kind2 time2
    stems1*, stems2*, words2*, function_words1*, function_words2*, tags1*, tags2*
    past_nearby, past_nearby tense1 tense2, names1 names2, plurals1 plurals2, adjectives1, adjectives2
    finites1 finites2, finite1, finite2, frame1, frame2, frame1 frame2, longer, place_before longer
    given_subject subject_class2, subject_kind1, subject1, subject1 subject2, first_kind2 second_tag2
    first0, stop0, tense0 tense1 tense2, tense2 tense3, length3
""")
_WITHIN = templates("""
    bias, cue, cue strength, cue gap, cue is_first, cue head_label2, cue head_tag2 head_label2, cue second2
    cue first_tags2, cue last1, cue last_tag1, cue parent_word, cue parent_tag head_label2, cue head_stem2
    cue previous_head, cue previous_tag head_tag2, cue has_connective, cue connective2
    cue tense2 subject_kind2, cue tense1 tense2, cue length2, cue is_last, cue stop2 is_first
    gap first_tags2, gap tense1 tense2 has_connective, gap head_label2 strength, head_stem2, previous_head
    cue previous_first, cue subject_kind1 subject_kind2, cue rule2, cue chattiness, cue gap strength
    # What comes just before, which tells "wants to see" from "left to see"
    cue stem-1, cue suffix-1, cue tag-2 tag-1, cue word-2 tag-1, cue label-1 verb_label, cue gap opener
    cue last_stem, cue last_stem tag-1, cue last_stem after_last, cue last_distance tag-1, cue last_frame
    before*
    cue last_verb_tag before_last last_distance, cue last_label verb_label, gap last_label verb_label
    # The clause that starts here
    cue verb_stem, verb_stem, cue verb_frame, cue after_verb, cue gap rest, gap first1, gap first2
    gap length1, gap subject_ahead verb_behind verb_ahead finite_ahead, gap polarity1 negation1 negation2
""")
_AROUND_ANCHOR = lookup("""
    stem-1=stem first-1, suffix-1=suffix first-1, tag-1=tag first-1, label-1=label first-1, tag-2=tag first-2
    word-2=word first-2, verb_stem=stem verb, verb_label=label verb, verb_frame=frame verb
    last_stem=stem last, last_verb_tag=tag last, last_label=label last, last_frame=frame last
    after_verb=tag verb+1, before_last=kind last-1, after_last=tag last+1
""")
_OF_GAP = ("opener", "subject_ahead", "verb_behind", "verb_ahead")
_COUNTED_TAGS = Names("VBD"), Names("NNP NNPS"), Names("NNS"), Names("JJ JJR JJS")
_COUNT_NAMES = tuple(
    name + number for name in ("names", "plurals", "adjectives", "finites") for number in "12"
)
_NEARBY = 100


def features(name: str, settings: CascadeSettings) -> tuple[str, ...]:
    if name == WITHIN:
        return _WITHIN
    return _COMMON + (_PAPER_ONLY if settings.features == "paper" else _MORE)


def between_atoms(model: Model, view: View, spans: Array, related: list[Draft]) -> Atoms:
    words, sentences = view.words, view.sentences
    start1, end1, start2, end2 = spans
    atoms = _common_atoms(view, spans)
    one, two = topic_words(view, start1, end1), topic_words(view, start2, end2)
    if model.settings.features == "paper":
        return Atoms.join(atoms, **_bags(model, view, spans, one[:8], two[:8]))
    first, second = sentences.of.take(start1), sentences.of.take(start2)
    paragraph = words.paragraph.take(sentences.edges, mode="clip")
    # What the relations with a connective say about each sentence.
    explicit = [draft for draft in related if draft.connective and draft.type != ATTRIBUTION]
    source, target = sentences_of(view, explicit)
    links, connective = np.zeros((2, sentences.count + 1), dtype=np.int64)
    links[target[source == target]] = 1
    links[target[source < target]] = 2
    anchors = np.array([draft.anchor for draft in explicit], dtype=np.int64)
    opening = anchors[anchors - sentences.first_word.take(target) < 3]
    connective[sentences.of.take(opening)] = words.word.take(opening)
    is_source = np.zeros(sentences.count + 1, dtype=bool)
    is_source[source[source < target]] = True
    sure = (view.sentence_probs.take(sentences.first_word) * 5).astype(np.int64)
    following_end = words.last_word.take(sentences.edges.take(second + 2, mode="clip") - 1) + 1
    paragraph_start = sentences.edges.take(paragraph.searchsorted(paragraph.take(first)))
    more = {
        "new_paragraph": paragraph.take(first) != paragraph.take(second),
        "place_before": COUNT(first - paragraph.searchsorted(paragraph.take(first))),
        "place_after": COUNT(paragraph[:-1].searchsorted(paragraph.take(second), side="right") - second - 1),
        "formality": RATE(view.rate_nearby(("number", "article"), start2) // 2),
        "next_first": words.word.take(sentences.first_word.take(second + 1)),
        "next_stop": words.mark.take(following_end, mode="clip") * sentences.is_text.take(second + 1),
        "same_subject": atoms["subject1"] == atoms["subject2"],
        "same_first": (atoms["first1"] == atoms["first2"]) * (1 + (atoms["second1"] == atoms["second2"])),
        "same_head": atoms["head1"] == atoms["head2"],
        "overlap": COUNT(shared_stems(view, one, two)),
        "links1": links.take(first),
        "links2": links.take(second),
        "connective1": connective.take(first),
        "connective2": connective.take(second),
        "linked_over": is_source.take(first),
        "sure1": sure.take(first),
        "sure2": sure.take(second),
        "sure3": sure.take(second + 1),
        "in_quotes1": view.open_brackets.take(words.last_word.take(end1 - 1))
        != view.open_brackets.take(paragraph_start),
        "in_quotes2": view.open_brackets.take(words.next_word.take(start2))
        != view.open_brackets.take(paragraph_start),
    }
    stems1, stems2 = words.stem.take(one[:8]), words.stem.take(two[:8])
    more["given_subject"] = (words.stem.take(one) == atoms["subject_stem2"]).any(axis=0)
    more["longer"] = np.sign(atoms["length2"].astype(np.int64) - atoms["length1"])
    words2 = bag(words.word, start2, end2, 8)
    return Atoms.join(atoms, more, *_style_atoms(view, spans), stems1=stems1, stems2=stems2, words2=words2)


def _style_atoms(view: View, spans: Array) -> list[Atoms]:
    """What kinds of words each argument has, and the sentences around them. These tell the genre."""
    words, grammar, tag, sentences = view.words, view.grammar, view.tree.tag, view.sentences
    starts, ends, count = spans[::2].ravel(), spans[1::2].ravel(), spans.shape[1]
    totals = running_total(np.array([*(names.holds(tag) for names in _COUNTED_TAGS), grammar.finite.holds]))
    counts = COUNT(totals[1:].take(ends, axis=1) - totals[1:].take(starts, axis=1)).reshape(-1, count)
    low = np.maximum(spans[2] - _NEARBY, grammar.padding.last.take(spans[2]))
    high = np.minimum(spans[2] + _NEARBY, grammar.padding.next.take(spans[2]))
    before, after = sentences.of.take(spans[0]) - 1, sentences.of.take(spans[2]) + 1
    (start0, end0), (start3, end3) = sentences.edges.take(
        [[before, before + 1], [after, after + 1]], mode="clip"
    )
    is_text = sentences.is_text.take([before, after])
    tense0, tense3 = (
        tag.take(grammar.finite.first_in(np.array([start0, start3]), np.array([end0, end3]))) * is_text
    )
    around = {
        "past_nearby": COUNT(100 * (totals[0].take(high) - totals[0].take(low)) // (high - low)),
        "first0": words.word.take(sentences.first_word.take(before)),
        "stop0": words.mark.take(end0 - 1),
        "tense0": tense0,
        "tense3": tense3,
        "length3": LENGTH(end3 - start3) * is_text[1],
    }
    positions = np.append((words.is_token & (words.stem == 0)).nonzero()[0], words.size)
    function_words = words.word.take(
        bag(positions, positions.searchsorted(starts), positions.searchsorted(ends), 12)
    )
    bags = {}
    for name, both in (
        ("function_words", _as_set(function_words)),
        ("tags", _as_set(bag(tag, starts, ends, 20))),
    ):
        bags[f"{name}1"], bags[f"{name}2"] = both[:, :count], both[:, count:]
    return [Atoms(_COUNT_NAMES, counts), Atoms.join(around, **bags)]


def _as_set(members: Array) -> Array:
    """A bag without repeats."""
    members = np.sort(members, axis=0)
    members[1:] *= members[1:] != members[:-1]
    return members


def within_atoms(model: Model, view: View, spans: Array, related: list[Draft]) -> Atoms:
    words, tree, units = view.words, view.tree, view.units
    start1, _, start2, end2 = spans
    atoms = _common_atoms(view, spans)
    first, unit = words.next_word.take(start2), units.of.take(start2)
    is_first, grammar, sentence = start1 > start2, view.grammar, view.sentences.of.take(start2)
    last, end = grammar.verb.last.take(first - 1), view.sentences.edges.take(sentence + 1)
    last *= last >= view.sentences.edges.take(sentence)
    previous = view.head_of_unit.take(unit - 1) * ~is_first
    parent = tree.head.take(view.head_of(start2, end2))
    connective = np.zeros(units.count, dtype=np.uint32)
    anchors = np.array([draft.anchor for draft in related if draft.connective], dtype=np.int64)
    connective[units.of.take(anchors)] = words.word.take(anchors)
    more = {
        "cue": np.where(words.stem.take(first) == 0, atoms["first2"], atoms["first_tag2"]),
        "strength": view.strength.take(first),
        "gap": view.gap_before.take(unit) * ~is_first,
        "is_first": is_first,
        "is_last": view.sentences.of.take(end2) != view.sentences.of.take(start2),
        "parent_word": words.word.take(parent),
        "parent_tag": tree.tag.take(parent),
        "previous_head": words.word.take(previous),
        "previous_tag": tree.tag.take(previous),
        "previous_first": words.word.take(units.first_word.take(unit - 1) * ~is_first),
        "connective2": connective.take(unit),
        "has_connective": connective.take(unit) != 0,
        "last_distance": COUNT((first - last) * (last > 0)),
        "rest": LENGTH(end - first),
        "finite_ahead": grammar.finite.any_in(first, end),
    }
    return Atoms.join(
        atoms,
        more,
        _AROUND_ANCHOR(grammar.layers, first=first, verb=grammar.verb.first_in(first, end), last=last),
        view.gap_atoms.only(_OF_GAP).select(view.gaps.number.take(first)),
        before=pairs(more["cue"][None], bag(words.word, first - 4, first, 4)),
    )


def _common_atoms(view: View, spans: Array) -> Atoms:
    more = {"bias": np.zeros_like(spans[0]), "chattiness": chattiness(view, spans[2])}
    return Atoms.join(argument_atoms(view, spans), more)


def _bags(model: Model, view: View, spans: Array, one: Array, two: Array) -> dict[str, Array]:
    """Production or dependency rules, and pairs of content words and of their clusters."""
    tree = view.tree
    phrases = np.flatnonzero(tree.right > tree.left)
    rules = np.append(combine(tree.rule[phrases], tree.label[phrases]), np.uint32(0))
    rules1, rules2 = (bag(rules, start, end, 12) for start, end in np.split(phrases.searchsorted(spans), 2))
    words1, words2 = view.words.word.take(one), view.words.word.take(two)
    return {
        "rules1": rules1,
        "rules2": rules2,
        "shared_rules": rules1 * (rules1[:, None] == rules2[None]).any(axis=1),
        "word_pairs": pairs(words1, words2),
        "cluster_pairs": pairs(clusters(model, words1), clusters(model, words2)),
    }
