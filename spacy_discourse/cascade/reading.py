"""From Docs to the view: which weights fit a Doc's syntax, and reading that syntax for them."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

import numpy as np
from spacy.attrs import DEP
from spacy.tokens import Doc

from ..core.errors import DiscourseError
from .dictionary import OPENS_CLAUSE, dictionary
from .linear.arrays import Array, find, softmax
from .linear.hashing import Atoms, hash_text
from .linear.weights import LinearWeights
from .model import Model
from .own_connectives import mend_units
from .syntax import boundaries, tagger
from .syntax.benepar import BracketTree, read_trees
from .syntax.conversion import from_ud
from .syntax.grammar import Grammar
from .syntax.tree import HeadTree
from .syntax.view import View
from .syntax.words import Words, plain_label

# The syntax that weights can be trained on. "ud" is a corpus's own dependencies.
SYNTAXES = ("dependency", "ud", "benepar", "none")
SpareTagger = Callable[[], LinearWeights | None]


def read_view(model: Model, words: Words, spare_tagger: SpareTagger = lambda: None) -> View:
    """`spare_tagger` serves Docs that have a parse but no tags."""
    syntax = read_syntax(model, words, spare_tagger)
    view = syntax.view(boundary_probs(model.weights.get("boundaries"), syntax.atoms))
    return mend_units(model, view) if model.has_own_connectives else view


def read_syntax(model: Model, words: Words, spare_tagger: SpareTagger = lambda: None) -> "Syntax":
    if model.syntax == "none":
        tag = predict_tags(model.weights.get("tags"), words)
        role = model.weights.get("roles")
        label = tagger.best_labels(role, tagger.role_atoms(words, tag), words) if role else tag
        return Syntax(model, words, tag, label)
    tag = words.given_tag
    if np.count_nonzero(tag) < np.count_nonzero(words.is_token):
        tag = np.where(tag != 0, tag, predict_tags(spare_tagger(), words))
    return Syntax(model, words, tag)


def predict_tags(weights: LinearWeights | None, words: Words) -> Array:
    """Without a tagger, a word's class or else its ending stands in for its tag."""
    if weights is None:
        return np.where(words.kind != 0, words.kind, words.ending)
    return tagger.best_labels(weights, tagger.tag_atoms(words), words)


def boundary_probs(weights: LinearWeights | None, atoms: Atoms) -> Array:
    """(2, gaps): the probability that a sentence starts at each, and that a sentence or unit does."""
    probs = np.zeros((2, len(atoms)))
    if weights:
        # With a label's scores side by side, numpy need not step through rows of three.
        scores = np.asfortranarray(weights.scores(atoms))
        by_label = dict(zip(weights.labels, softmax(scores).T, strict=True))
        probs[0], probs[1] = by_label.get(boundaries.SENTENCE, 0), 1 - by_label.get(boundaries.INSIDE, 0)
    return probs


class Syntax:
    """A batch with its tree and the atoms of its gaps, before its boundaries are known."""

    def __init__(self, model: Model, words: Words, tag: Array, guessed_label: Array | None = None) -> None:
        self._words, self._phrases = words, dictionary(model).listed(words)
        given = words.given_sentence_start
        if guessed_label is not None:
            depth = _usual_depth(model, guessed_label)
            self._tree = HeadTree(tag, guessed_label, np.arange(words.size), words.is_word, depth)
        elif model.syntax == "benepar":
            constituents = [read_trees(doc) or [] for doc in words.docs]
            self._tree = trees = BracketTree(words, tag, constituents, model.tables.converts_syntax)
            given = trees.sentence_start | (given & ~trees.is_parsed)
        elif model.syntax == "ud" and model.tables.converts_syntax:
            self._tree = from_ud(words, tag)
        else:
            self._tree = HeadTree(tag, words.given_label, words.given_head, words.is_word)
        self._grammar, self.gaps = Grammar(words, self._tree), boundaries.Gaps(words)
        self._given = boundaries.word_starts(words, given)
        # A parser's sentences are evidence to weigh. Those that a user or a tree has set are final.
        self._is_final: Array | bool = model.syntax != "dependency"
        tree, evidence = self._tree, self._given
        if model.syntax == "none":
            self._is_final, evidence = self._given | words.is_sentence_start_known, words.is_padding
        weights = model.weights.get("boundaries")
        reads_tree = "opens" in weights.atom_names if weights else guessed_label is None
        self.atoms = boundaries.boundary_atoms(
            words, self.gaps, tree if reads_tree else None, self._grammar, evidence, self._phrases
        )

    def view(self, gap_probs: Array) -> View:
        words, probs = self._words, np.zeros((2, self._words.size))
        probs[:, self.gaps.at] = gap_probs
        opening = words.next_word.take(self._phrases[0][self._phrases[2] == OPENS_CLAUSE])
        probs[1][opening] = np.maximum(probs[1][opening], 0.5)
        probs *= words.is_word
        first_words = np.where(self._is_final, self._given, probs[0] >= 0.5)
        return View(words, self._tree, self._grammar, self.gaps, self.atoms, first_words, probs[0], probs[1])


def _usual_depth(model: Model, label: Array) -> Array:
    """With no tree, a word lies as deep as words of its role did in the training corpus."""
    roles, depths = model.compiled(_depth_arrays, model.tables.role_depths)
    return depths.take(find(roles, label))


def _depth_arrays(table: dict[str, int]) -> tuple[Array, Array]:
    rows = sorted((hash_text(role), depth) for role, depth in table.items())
    return np.array([row[0] for row in rows], dtype=np.uint32), np.array([*(row[1] for row in rows), 0])


SYNTAX_OPTIONS = ("auto", "benepar", "dependency", "none")
# With fewer known labels than this, a parse is in another scheme and would only mislead.
_LEAST_KNOWN = 0.6
_MISSING = {
    "benepar": (
        "constituency trees, but the Doc has none. Add benepar before the parser: "
        'nlp.add_pipe("discourse_benepar", config={"model": "benepar_en3"})'
    ),
    "dependency": (
        "a dependency parse, but the Doc has none. Use a pipeline with a parser, "
        'like spacy.load("en_core_web_sm")'
    ),
}


def check_syntax_option(option: str) -> None:
    if option not in SYNTAX_OPTIONS:
        raise DiscourseError(f"syntax is one of {', '.join(SYNTAX_OPTIONS)}: got {option!r}")


def choose_syntax(
    doc: Doc, option: str, labels: Mapping[str, Collection[str]], use_trees: bool = True
) -> str:
    """`labels` has each syntax that there are weights for, with the dependency labels that they know."""
    if option == "benepar" and read_trees(doc) is None:
        raise DiscourseError(f'syntax="benepar" needs {_MISSING["benepar"]}')
    if option == "dependency" and not doc.has_annotation("DEP"):
        raise DiscourseError(f'syntax="dependency" needs {_MISSING["dependency"]}')
    schemes = [syntax for syntax in ("dependency", "ud") if syntax in labels]
    if option != "auto" and not (schemes if option == "dependency" else option in labels):
        raise DiscourseError(f'syntax="{option}" has no weights in this model, only {", ".join(labels)}')
    if option in ("auto", "benepar") and "benepar" in labels and use_trees and read_trees(doc):
        return "benepar"
    if option != "none" and schemes and doc.has_annotation("DEP"):
        shares = _known_shares(doc, [labels[scheme] for scheme in schemes])
        if max(shares) >= _LEAST_KNOWN or option == "dependency" or "none" not in labels:
            return schemes[shares.index(max(shares))]
    if "none" in labels:
        return "none"
    if "benepar" in labels and read_trees(doc) is not None:
        return "benepar"
    raise DiscourseError(f"these weights were trained on {_MISSING['dependency' if schemes else 'benepar']}")


def _known_shares(doc: Doc, inventories: list[Collection[str]]) -> list[float]:
    ids = doc.to_array(DEP).tolist()
    if ids and all(plain_label(doc.vocab.strings[key]) in inventories[0] for key in set(ids)):
        return [1.0]  # No other can have more.
    counts = Counter(ids)
    named = [(plain_label(doc.vocab.strings[key]), count) for key, count in counts.items()]
    return [sum(count for name, count in named if name in known) / max(len(doc), 1) for known in inventories]
