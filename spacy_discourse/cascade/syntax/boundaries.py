"""Where sentences and clause units begin. Arguments seldom start or end anywhere else.

One classifier looks at every word. The punctuation before a word that begins something goes to
the left, except for opening quotes and brackets.
"""

import numpy as np

from ..linear.arrays import Array, Buckets, last_true, ranges, running_total
from ..linear.hashing import Atoms, combine, templates
from .grammar import Grammar, lookup
from .spelling import Names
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


_AROUND = lookup("""
    glued=glued at, word=word at, word+1=word at+1, shape=shape at, kind=kind at, tag=tag at, tag+1=tag at+1
    tag+2=tag at+2, label=label at, label+1=label at+1, mark=mark at-1, mark-1=mark at-2
    last_word=word last, last_word-1=word last-1, last_shape=shape last, last_kind=kind last
    last_tag=tag last, last_tag-1=tag last-1, last_label=label last
    next_verb=word next_verb, next_verb_tag=tag next_verb, next_verb_label=label next_verb
    last_verb=word last_verb, last_verb_tag=tag last_verb, last_verb_label=label last_verb
    opener=word run_start+1
""")
_IN_TREE = lookup("""
    head_label=label head, head_tag=tag head, opens=label opens, opens_tag=tag opens, opens_rule=rule opens
    opens+1=label following, opens_tag+1=tag following, parent_word=word parent, parent_kind=kind parent
    parent_tag=tag parent, closes=label closes, closes_tag=tag closes, closes_first=word closed_from
""")
_PHRASE_ATOMS = ("phrase", "after_phrase_tag", "phrase_verb_tag", "phrase_subject")


class Gaps:
    """The places where something may start or end: before each word, and after each Doc.

    at      the word after the gap, or the padding
    last    the word before it in its paragraph, or 0; `previous` may be in the paragraph before
    cut     where a segment starts that opens with that word: opening quotes and brackets go with it
    number  for each position, and for the end of the batch: the first gap at or after it
    """

    def __init__(self, words: Words) -> None:
        is_gap = words.is_word | (words.paragraph_start & words.is_padding)
        is_gap[0] = False
        self.at, self.number = is_gap.nonzero()[0], running_total(is_gap)
        self.previous = words.last_word.take(self.at - 1)
        start = words.paragraph_starts.take(words.paragraph.take(self.at))
        self.opens_paragraph = self.previous < start
        self.last = self.previous * ~self.opens_paragraph
        spaced = last_true(~words.glued).take(self.at)
        self.cut = np.where(spaced > self.previous, spaced, self.at)
        np.copyto(self.cut, start, where=self.opens_paragraph)


def boundary_atoms(
    words: Words, gaps: Gaps, tree: HeadTree | None, grammar: Grammar, given: Array, phrases: Array
) -> Atoms:
    """Atoms for each gap.

    `given` marks the words at which a parser starts a sentence, and `phrases` is `Dictionary.listed`.
    """
    at, last = gaps.at, gaps.last
    next_verb, last_verb = grammar.verb.next.take(at), grammar.verb.last.take(last)
    run_start, run_end = grammar.punctuation.last.take(last), grammar.punctuation.next.take(at)
    around = _AROUND(
        grammar.layers, at=at, last=last, next_verb=next_verb, last_verb=last_verb, run_start=run_start
    )
    listed, mark = _phrase_layers(words, grammar, phrases), around["mark"]
    sizes = np.array([next_verb, last, last, run_end]) - np.array([at, last_verb, run_start, at])
    parts = [
        around,
        Atoms(_PHRASE_ATOMS, listed[:-1].take(at, axis=1)),
        Atoms(("next_verb_distance", "last_verb_distance", "run_behind", "run_ahead"), _SIZE(sizes)),
    ]
    others = {
        "ended_phrase": listed[-1].take(last),
        "run_phrase": listed[0].take(run_start + 1),
        "gap": combine(mark, around["mark-1"] * mark.astype(bool), gaps.opens_paragraph),
        "given": given.take(at) | gaps.opens_paragraph,
        "subject_ahead": grammar.subject.any_in(at, next_verb),
        "verb_behind": last_verb > run_start,
        "verb_ahead": next_verb < run_end,
    }
    return Atoms.join(*parts, others, *(_tree_atoms(gaps, tree, grammar) if tree else ()))


def _phrase_layers(words: Words, grammar: Grammar, phrases: Array) -> Array:
    """The rows of `_PHRASE_ATOMS` at the start of each listed phrase, and then its kind at its end."""
    layers = np.zeros((len(_PHRASE_ATOMS) + 1, words.size), dtype=np.uint32)
    if phrases.size:
        start, end, kind = phrases
        if np.count_nonzero(inner := end - start - 1):
            layers[0, ranges(start + 1, inner)[0]] = 1
        verb = grammar.verb.first_in(end, grammar.punctuation.next.take(end))
        layers[:-1, start] = (
            kind,
            grammar.tag.take(end),
            grammar.tag.take(verb),
            grammar.subject.any_in(end, verb),
        )
        layers[-1, end - 1] = kind
    return layers


def _tree_atoms(gaps: Gaps, tree: HeadTree, grammar: Grammar) -> tuple[Atoms, dict[str, Array]]:
    at, last = gaps.at, gaps.last
    opens, closes = tree.opener.take(at), tree.closer.take(last)
    parent, closed_from = tree.head.take(opens), tree.left.take(closes)
    places = {"opens": opens, "closes": closes, "parent": parent, "closed_from": closed_from}
    return _IN_TREE(grammar.layers, head=tree.head.take(at), following=tree.opener.take(at + 1), **places), {
        "opens_size": _SIZE(tree.right.take(opens) - at),
        "parent_side": np.sign(parent - opens),
        "closes_size": _SIZE(last - closed_from),
        "closes_side": np.sign(tree.head.take(closes) - closes),
    }


def word_starts(words: Words, starts: Array) -> Array:
    """Marks on any positions, moved forward to the words that they precede."""
    moved = np.zeros(words.size, dtype=bool)
    moved[words.next_word[starts & words.is_token]] = True
    return moved & words.is_word


def punctuated_sentences(words: Words) -> Array:
    """For corpora that do not mark sentences: the first word after a full stop, unless in lower case."""
    after_stop = np.roll(words.classes.sentence_ends.holds(words.word), 1)
    return word_starts(words, after_stop) & ~Names("x").holds(words.shape)


def with_forced_starts(words: Words, gaps: Gaps, first_words: Array) -> Array:
    """Sentences also start with each paragraph, and wherever one has grown too long."""
    first_words = first_words.copy()
    first_words[gaps.at[gaps.opens_paragraph]] = True
    first_words &= words.is_word
    if words.size < LONGEST_SENTENCE:
        return first_words
    run = np.arange(words.size) - last_true(first_words | words.is_padding)
    return first_words | word_starts(words, run % LONGEST_SENTENCE == 0)
