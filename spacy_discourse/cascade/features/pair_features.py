"""Features of a pair of spans that no connective joins."""

import numpy as np

from ..arguments.refining import sentences_of
from ..draft import Draft
from ..linear.arrays import Array
from ..linear.hashing import combine, templates
from ..model import Model
from ..settings import CascadeSettings
from ..syntax.view import View
from .atoms import COUNT, RATE, bag, chattiness, clusters, pairs, shared_stems, span_atoms, topic_words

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
    stems1*, stems2*, words2*
""")
_WITHIN = templates("""
    bias, cue, cue strength, cue gap, cue is_first, cue head_label2, cue head_tag2 head_label2, cue second2
    cue first_tags2, cue last1, cue last_tag1, cue parent_word, cue parent_tag head_label2, cue head_stem2
    cue previous_head, cue previous_tag head_tag2, cue has_connective, cue connective2
    cue tense2 subject_kind2, cue tense1 tense2, cue length2, cue is_last, cue stop2 is_first
    gap first_tags2, gap tense1 tense2 has_connective, gap head_label2 strength, head_stem2, previous_head
    cue previous_first, cue subject_kind1 subject_kind2, cue rule2, cue chattiness
""")


def features(name: str, settings: CascadeSettings) -> tuple[str, ...]:
    if name == WITHIN:
        return _WITHIN
    return _COMMON + (_PAPER_ONLY if settings.features == "paper" else _MORE)


def between_atoms(model: Model, view: View, spans: Array, related: list[Draft]) -> dict[str, Array]:
    words, sentences = view.words, view.sentences
    start1, end1, start2, end2 = spans
    atoms = _common_atoms(view, spans)
    one, two = topic_words(view, start1, end1), topic_words(view, start2, end2)
    if model.settings.features == "paper":
        return atoms | _bags(model, view, spans, one[:8], two[:8])
    first, second = sentences.of.take(start1), sentences.of.take(start2)
    paragraph = words.paragraph.take(sentences.edges, mode="clip")
    # What the relations with a connective say about each sentence.
    explicit = [draft for draft in related if draft.connective]
    source, target = sentences_of(view, explicit)
    links, connective = np.zeros((2, sentences.count + 1), dtype=np.int64)
    links[target[source == target]] = 1
    links[target[source < target]] = 2
    anchors = np.array([draft.anchor for draft in explicit], dtype=np.int64)
    opening = anchors[anchors - sentences.first_word.take(target) < 3]
    connective[sentences.of.take(opening)] = words.word.take(opening)
    is_source = np.zeros(sentences.count + 1, dtype=bool)
    is_source[source[source < target]] = True
    sure = (view.sentence_chance.take(sentences.first_word) * 5).astype(np.int64)
    following_end = words.last_word.take(sentences.edges.take(second + 2, mode="clip") - 1) + 1
    paragraph_start = sentences.edges.take(paragraph.searchsorted(paragraph.take(first)))
    return atoms | {
        "new_paragraph": paragraph.take(first) != paragraph.take(second),
        "place_before": COUNT(first - paragraph.searchsorted(paragraph.take(first))),
        "place_after": COUNT(paragraph[:-1].searchsorted(paragraph.take(second), side="right") - second - 1),
        "formality": RATE(view.rate_nearby(("number", "article"), start2) // 2),
        "next_first": words.word.take(sentences.first_word.take(second + 1)),
        "next_stop": (words.word * ~words.is_word).take(following_end, mode="clip")
        * sentences.is_text.take(second + 1),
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
        "stems1": words.stem.take(one[:8]),
        "stems2": words.stem.take(two[:8]),
        "words2": bag(words.word, start2, end2, 8),
    }


def within_atoms(model: Model, view: View, spans: Array, related: list[Draft]) -> dict[str, Array]:
    words, tree, units = view.words, view.tree, view.units
    start1, _, start2, end2 = spans
    atoms = _common_atoms(view, spans)
    first, unit = words.next_word.take(start2), units.of.take(start2)
    is_first = start1 > start2
    previous = view.head_of_units(unit - 1, unit) * ~is_first
    parent = tree.head.take(view.head_of(start2, end2))
    connective = np.zeros(units.count, dtype=np.uint32)
    anchors = np.array([draft.anchor for draft in related if draft.connective], dtype=np.int64)
    connective[units.of.take(anchors)] = words.word.take(anchors)
    return atoms | {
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
    }


def _common_atoms(view: View, spans: Array) -> dict[str, Array]:
    return {
        **span_atoms(view, spans[0], spans[1], "1"),
        **span_atoms(view, spans[2], spans[3], "2"),
        "bias": np.zeros_like(spans[0]),
        "chattiness": chattiness(view, spans[2]),
    }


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
