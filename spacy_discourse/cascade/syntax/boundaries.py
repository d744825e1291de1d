"""Where sentences and clause units begin. Arguments are made of whole units.

One classifier looks at every word. The punctuation before a word that begins something goes to
the left, except for opening quotes and brackets.
"""

import numpy as np

from ..linear.arrays import Array, Buckets, last_true, ranges
from ..linear.hashing import Atoms, combine, templates
from .grammar import Grammar
from .spelling import Names
from .tagger import shifted
from .tree import HeadTree
from .words import Words

INSIDE, UNIT, SENTENCE = "inside", "unit", "sentence"
# Longer sentences are cut, which bounds the work for each connective.
LONGEST_SENTENCE = 250

FEATURES = templates("""
    # The words around the gap
    gap, word, gap word, gap tag, last_word gap, word word+1, last_word word, gap shape last_shape glued
    last_word tag, word tag+1 tag+2, last_tag gap tag, last_tag tag tag+1, gap tag tag+1 tag+2
    last_tag-1 last_tag tag, gap given shape, given word, given gap last_tag, gap last_kind kind
    gap word shape, last_word-1 last_word, gap label last_label
    # The nearest verbs and punctuation
    word next_verb_tag next_verb_distance, gap tag next_verb_tag next_verb_distance subject_ahead
    word last_verb_tag next_verb_tag subject_ahead, gap last_verb last_verb_distance
    gap tag verb_behind verb_ahead, word verb_behind verb_ahead, word next_verb_label subject_ahead
    gap tag next_verb_label last_verb_label, gap run_ahead run_behind given
""")
# The phrases that begin and end at the gap. Without a parse there are none.
TREE_FEATURES = templates("""
    opens opens_tag, opens opens_tag word, opens opens_tag gap opens_size
    opens opens_tag parent_tag parent_side, opens parent_word, opens closes gap
    closes closes_tag closes_size gap, closes closes_tag closes_side closes_first, word opens+1 opens_tag+1
    tag opens opens+1 opens_tag+1, opens opens_rule, word label head_label head_tag, opens parent_kind word
    closes closes_tag tag opens
""")

# So that a rare connective divides a sentence as its kin do.
LEXICON_FEATURES = templates("""
    phrase gap, phrase after_phrase_tag, phrase phrase_verb_tag phrase_subject verb_behind
    phrase last_tag after_phrase_tag, ended_phrase gap, run_phrase gap verb_behind, run_phrase gap tag
""")

_SIZE = Buckets(1, 2, 3, 4, 6, 9, 15)


def boundary_atoms(
    words: Words, tree: HeadTree, grammar: Grammar, given: Array, phrases: tuple[Array, Array, Array]
) -> Atoms:
    """Atoms for the gap before each word.

    `given` marks the sentence starts that the parser found, and `Dictionary.listed` gives `phrases`.
    """
    at = np.flatnonzero(words.is_word)
    last = words.last_word.take(at - 1)
    last = np.where(words.paragraph.take(last) == words.paragraph.take(at), last, 0)
    word, tag, label = words.word, tree.tag, tree.label
    punctuation = word * ~words.is_word
    before = punctuation.take(at - 1)
    next_verb, last_verb = grammar.verb.next.take(at), grammar.verb.last.take(last)
    run_start, run_end = grammar.punctuation.last.take(last), grammar.punctuation.next.take(at)
    opens, following, closes = tree.opener.take(at), tree.opener.take(at + 1), tree.closer.take(last)
    parent, head = tree.head.take(opens), tree.head.take(at)
    starts_before = given.cumsum()
    start, end, kind = phrases
    phrase, ended, after_tag, verb_tag, subject = np.zeros((5, words.size), dtype=np.uint32)
    phrase[ranges(start, end - start)[0]] = 1
    verb = grammar.verb.first_in(end, grammar.punctuation.next.take(end))
    phrase[start], ended[end - 1], after_tag[start] = kind, kind, tag.take(end)
    verb_tag[start], subject[start] = tag.take(verb), grammar.subject.any_in(end, verb)
    return {
        "phrase": phrase.take(at),
        "ended_phrase": ended.take(last),
        "run_phrase": phrase.take(run_start + 1),
        "after_phrase_tag": after_tag.take(at),
        "phrase_verb_tag": verb_tag.take(at),
        "phrase_subject": subject.take(at),
        "gap": combine(before, punctuation.take(at - 2) * (before != 0), last == 0),
        "glued": words.glued.take(at),
        "given": (starts_before.take(at) > starts_before.take(last)) | (last == 0),
        "word": word.take(at),
        "word+1": word.take(at + 1),
        "shape": words.shape.take(at),
        "kind": words.kind.take(at),
        "tag": tag.take(at),
        "tag+1": tag.take(at + 1),
        "tag+2": tag.take(at + 2),
        "label": label.take(at),
        "label+1": label.take(at + 1),
        "last_word": word.take(last),
        "last_word-1": word.take(last - 1),
        "last_shape": words.shape.take(last),
        "last_kind": words.kind.take(last),
        "last_tag": tag.take(last),
        "last_tag-1": tag.take(last - 1),
        "last_label": label.take(last),
        "next_verb": word.take(next_verb),
        "next_verb_tag": tag.take(next_verb),
        "next_verb_label": label.take(next_verb),
        "next_verb_distance": _SIZE(next_verb - at),
        "last_verb": word.take(last_verb),
        "last_verb_tag": tag.take(last_verb),
        "last_verb_label": label.take(last_verb),
        "last_verb_distance": _SIZE(last - last_verb),
        "subject_ahead": grammar.subject.any_in(at, next_verb),
        "verb_behind": last_verb > run_start,
        "verb_ahead": next_verb < run_end,
        "opener": word.take(run_start + 1),
        "run_behind": _SIZE(last - run_start),
        "run_ahead": _SIZE(run_end - at),
        "head_label": label.take(head),
        "head_tag": tag.take(head),
        "opens": label.take(opens),
        "opens_tag": tag.take(opens),
        "opens_rule": tree.rule.take(opens),
        "opens_size": _SIZE(tree.right.take(opens) - at),
        "opens+1": label.take(following),
        "opens_tag+1": tag.take(following),
        "parent_word": word.take(parent),
        "parent_kind": words.kind.take(parent),
        "parent_tag": tag.take(parent),
        "parent_side": np.sign(parent - opens),
        "closes": label.take(closes),
        "closes_tag": tag.take(closes),
        "closes_size": _SIZE(last - tree.left.take(closes)),
        "closes_side": np.sign(tree.head.take(closes) - closes),
        "closes_first": word.take(tree.left.take(closes)),
    }


def word_starts(words: Words, starts: Array) -> Array:
    """Marks on any positions, moved forward to the words that they precede."""
    moved = np.zeros(words.size, dtype=bool)
    moved[words.next_word[starts & words.is_token]] = True
    return moved & words.is_word


def punctuated_sentences(words: Words) -> Array:
    """For corpora that do not mark sentences: the first word after a full stop, unless in lower case."""
    return word_starts(words, shifted(words.classes.sentence_ends.holds(words.word), -1)) & ~Names("x").holds(
        words.shape
    )


def with_forced_starts(words: Words, first_words: Array) -> Array:
    """Sentences also start with each paragraph, and wherever one has grown too long."""
    first_words = first_words | word_starts(words, words.paragraph_start)
    run = np.arange(words.size) - last_true(first_words | ~words.is_token)
    return first_words | word_starts(words, run % LONGEST_SENTENCE == 0)


def segment_starts(words: Words, first_words: Array) -> Array:
    """The positions at which segments start, padding too, and then the end of the batch."""
    at = np.flatnonzero(first_words)
    opens_paragraph = words.paragraph.take(words.last_word.take(at - 1)) != words.paragraph.take(at)
    spaced = last_true(~words.glued).take(at)
    starts = words.paragraph_start.copy()
    starts[np.where(spaced > words.last_word.take(at - 1), spaced, at)[~opens_paragraph]] = True
    return np.append(np.flatnonzero(starts), words.size)
