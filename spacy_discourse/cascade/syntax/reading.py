"""From words to the view, with the syntax that a model was trained on."""

from collections.abc import Callable

import numpy as np

from ..dictionary import OPENS_CLAUSE, dictionary
from ..linear.arrays import Array, find, softmax
from ..linear.hashing import Atoms, hash_text
from ..linear.weights import LinearWeights
from ..model import Model
from ..own_connectives import mend_units
from . import boundaries, tagger
from .benepar import read_trees
from .brackets import BracketTree
from .grammar import Grammar
from .tree import HeadTree
from .view import View
from .words import Words

# The syntax that weights can be trained on. "ud" is a corpus's own dependencies.
SYNTAXES = ("dependency", "ud", "benepar", "none")


def read_view(
    model: Model, words: Words, spare_tagger: Callable[[], LinearWeights | None] = lambda: None
) -> View:
    """`spare_tagger` serves Docs that have a parse but no tags."""
    syntax = read_syntax(model, words, spare_tagger)
    view = syntax.view(boundary_chances(model.weights.get("boundaries"), syntax.boundary_atoms()))
    return mend_units(model, view) if model.has_own_connectives else view


def read_syntax(
    model: Model, words: Words, spare_tagger: Callable[[], LinearWeights | None] = lambda: None
) -> "Syntax":
    if model.syntax == "none":
        tag = predict_tags(model.weights.get("tags"), words)
        role = model.weights.get("roles")
        label = tagger.best_labels(role, tagger.role_atoms(words, tag), words) if role else tag
        return Syntax(model, words, tag, label)
    tag = words.given_tag
    if not tag[words.is_token].all():
        tag = np.where(tag != 0, tag, predict_tags(spare_tagger(), words))
    return Syntax(model, words, tag)


def predict_tags(weights: LinearWeights | None, words: Words) -> Array:
    """Without a tagger, a word's class or else its ending stands in for its tag."""
    if weights is None:
        return np.where(words.kind != 0, words.kind, words.ending)
    return tagger.best_labels(weights, tagger.tag_atoms(words), words)


def boundary_chances(weights: LinearWeights | None, atoms: Atoms) -> Array:
    """(2, words): the chance that a sentence starts at each word, and that a sentence or unit does."""
    chances = np.zeros((2, len(atoms["word"])))
    if weights:
        by_label = dict(zip(weights.labels, softmax(weights.scores(atoms)).T, strict=True))
        chances[0], chances[1] = by_label.get(boundaries.SENTENCE, 0), 1 - by_label.get(boundaries.INSIDE, 0)
    return chances


class Syntax:
    """A batch with its tree, before its boundaries are known."""

    def __init__(self, model: Model, words: Words, tag: Array, guessed_label: Array | None = None) -> None:
        self._words, self._phrases = words, dictionary(model).listed(words)
        given = words.given_sentence_start
        self.tree: HeadTree
        if guessed_label is not None:
            self.tree = HeadTree(
                tag, guessed_label, np.arange(words.size), words.is_word, _usual_depth(model, guessed_label)
            )
        elif model.syntax == "benepar":
            self.tree = trees = BracketTree(words, tag, [read_trees(doc) or [] for doc in words.docs])
            given = trees.sentence_start | (given & ~trees.is_parsed)
        else:
            self.tree = HeadTree(tag, words.given_label, words.given_head, words.is_word)
        self._grammar = Grammar(words, self.tree)
        self._given = boundaries.word_starts(words, given)
        # A parser's sentences are evidence to weigh. Those that a user or a tree has set are final.
        self._is_final = np.full(words.size, model.syntax != "dependency")
        if model.syntax == "none":
            self._is_final = self._given | ~words.is_sentence_start_unknown
        self._evidence = self._given & (model.syntax != "none")

    def boundary_atoms(self) -> Atoms:
        return boundaries.boundary_atoms(self._words, self.tree, self._grammar, self._evidence, self._phrases)

    def view(self, word_chances: Array) -> View:
        chances = np.zeros((2, self._words.size))
        chances[:, self._words.is_word] = word_chances
        start, _, kind = self._phrases
        opening = self._words.next_word.take(start[kind == OPENS_CLAUSE])
        chances[1, opening] = np.maximum(chances[1, opening], 0.5) * self._words.is_word.take(opening)
        first_words = np.where(self._is_final, self._given, chances[0] >= 0.5)
        return View(self._words, self.tree, self._grammar, first_words, chances[0], chances[1])


def _usual_depth(model: Model, label: Array) -> Array:
    """With no tree, a word lies as deep as words of its role did in the training corpus."""
    roles, depths = model.compiled(_depth_arrays, model.tables["role_depths"])
    return depths.take(find(roles, label))


def _depth_arrays(table: dict[str, int]) -> tuple[Array, Array]:
    rows = sorted((hash_text(role), depth) for role, depth in table.items())
    return np.array([row[0] for row in rows], dtype=np.uint32), np.array([*(row[1] for row in rows), 0])
