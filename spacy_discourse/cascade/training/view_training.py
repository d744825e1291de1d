"""Training of what the view needs: tags, roles and boundaries, and the paper's word clusters.

The stages must learn from the mistakes that these make on new text, so the training view is built
from cross-validated predictions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import mean

import numpy as np

from ...core.document import Document
from ..draft import Draft
from ..linear.arrays import Array, find
from ..linear.hashing import Atoms
from ..linear.learner import Learner
from ..linear.weights import LinearWeights
from ..model import Model
from ..reading import Syntax, boundary_probs, predict_tags, read_syntax
from ..syntax import boundaries, tagger
from ..syntax.tree import HeadTree
from ..syntax.view import View
from ..syntax.words import Words, plain_label
from .corpus import Labelled

FOLDS = 3
# From this many tokens on, half of a corpus teaches nearly as much as two thirds.
_LARGE_CORPUS = 250_000
# With fewer documents than this, a model trained on a part of them says little about the whole.
_FEWEST_DOCUMENTS_TO_FOLD = 9
_LEARNER = Learner(epochs=3, batch_size=128, rate=0.2, l2=0.3, prune=0.05)


def folds(words: Words) -> list[Array]:
    """The positions that each fold holds out; no folds for a very small corpus."""
    count = 0 if len(words.docs) < _FEWEST_DOCUMENTS_TO_FOLD else 2 if words.size > _LARGE_CORPUS else FOLDS
    return [words.doc % count == fold for fold in range(count)]


def train_view(model: Model, labelled: Labelled, silver: Labelled | None, prior: Model | None) -> View:
    """Each classifier learns from `silver` first, where that has its labels."""
    words, trainer = labelled.words, _CrossValidation(model, labelled.words, prior)
    if model.syntax == "none":
        syntax = _train_taggers(model, trainer, labelled, silver)
    else:
        syntax = Syntax(
            model, words, np.where(words.given_tag != 0, words.given_tag, predict_tags(None, words))
        )
    features = boundaries.FEATURES + boundaries.TREE_FEATURES * (model.syntax != "none")
    features += boundaries.LEXICON_FEATURES * (model.settings.features == "full")
    if silver:
        rough = read_syntax(model, silver.words)
        trainer.prepare("boundaries", features, rough.atoms, _boundary_labels(silver, rough.gaps.at))
    atoms, at = syntax.atoms, syntax.gaps.at
    probs = np.zeros((2, len(at)))
    for weights, rows in trainer.fit("boundaries", features, atoms, at, _boundary_labels(labelled, at)):
        probs[:, rows] = boundary_probs(weights, atoms.select(rows))
    return syntax.view(probs)


def _train_taggers(
    model: Model, trainer: "_CrossValidation", labelled: Labelled, silver: Labelled | None
) -> Syntax:
    words, corpus = labelled.words, labelled.corpus
    model.tables.role_depths = model.tables.role_depths or _role_depths(
        [*corpus, *(silver.corpus if silver else ())]
    )
    if silver:
        tags = _token_labels(silver.words, silver.corpus, lambda document: document.tags)
        trainer.prepare("tags", tagger.TAG_FEATURES, tagger.tag_atoms(silver.words), tags)
    everywhere, tag = np.arange(words.size), np.zeros(words.size, dtype=np.uint32)
    tags = _token_labels(words, corpus, lambda document: document.tags)
    for weights, rows in trainer.fit("tags", tagger.TAG_FEATURES, tagger.tag_atoms(words), everywhere, tags):
        tag[rows] = predict_tags(weights, words)[rows]
    if silver:
        atoms = tagger.role_atoms(silver.words, predict_tags(model.weights.get("tags"), silver.words))
        trainer.prepare(
            "roles", tagger.ROLE_FEATURES, atoms, _token_labels(silver.words, silver.corpus, _roles)
        )
    atoms, label = tagger.role_atoms(words, tag), tag.copy()
    roles = _token_labels(words, corpus, _roles)
    for weights, rows in trainer.fit("roles", tagger.ROLE_FEATURES, atoms, everywhere, roles):
        label[rows] = (tagger.best_labels(weights, atoms, words) if weights else tag)[rows]
    return Syntax(model, words, tag, label)


class _CrossValidation:
    def __init__(self, model: Model, words: Words, prior: Model | None) -> None:
        self._model, self._folds = model, folds(words)
        # Each with the amount of text that it has learned from.
        self._priors = (
            {name: (w, prior.tables.words_seen) for name, w in prior.weights.items()} if prior else {}
        )

    def prepare(self, name: str, templates: tuple[str, ...], atoms: Atoms, labels: Sequence[str]) -> None:
        """Learn the weights that `fit` starts from."""
        if weights := self._train(name, templates, atoms, labels, np.ones(len(labels), dtype=bool)):
            self._priors[name] = weights, self._priors.get(name, (None, 0))[1] + sum(map(bool, labels))

    def fit(
        self, name: str, templates: tuple[str, ...], atoms: Atoms, positions: Array, labels: Sequence[str]
    ) -> Iterator[tuple[LinearWeights | None, Array]]:
        """Add weights to the model. Yield weights that have not seen some rows, with those rows."""
        weights = self._train(name, templates, atoms, labels, np.ones(len(labels), dtype=bool))
        if weights:
            self._model.weights[name] = weights
        if not (self._folds and any(labels)):
            yield weights, np.arange(len(labels))
            return
        for fold in self._folds:
            held_out = fold[positions]
            yield self._train(name, templates, atoms, labels, ~held_out) or weights, np.flatnonzero(held_out)

    def _train(
        self, name: str, templates: tuple[str, ...], atoms: Atoms, labels: Sequence[str], included: Array
    ) -> LinearWeights | None:
        prior, seen = self._priors.get(name, (None, 0))
        rows = [row for row in np.flatnonzero(included).tolist() if labels[row]]
        if not rows:
            return prior
        learner = replace(_LEARNER, seed=self._model.settings.seed, prior=prior, seniority=seen / len(labels))
        return learner.classifier(templates, atoms.select(np.array(rows)), [(labels[row],) for row in rows])


def _roles(document: Document) -> list[str] | None:
    return document.deps and list(map(plain_label, document.deps))


def _token_labels(
    words: Words, corpus: Sequence[Document], layer: Callable[[Document], list[str] | None]
) -> list[str]:
    """A corpus's label at each position whose token ends where the corpus's does; else empty."""
    labels = [""] * words.size
    for number, document in enumerate(corpus):
        if document.tokens and (values := layer(document)):
            ends = np.array([end for _, end in document.tokens]) + words.origins[number]
            for position, value in zip(find(words.end, ends).tolist(), values, strict=True):
                if position >= 0:
                    labels[position] = value
    return labels


def _boundary_labels(labelled: Labelled, at: Array) -> list[str]:
    """For the gap before each of `at`; empty if unknown. Without clause units, arguments' edges show them."""
    words, corpus = labelled.words, labelled.corpus
    is_known = labelled.is_decided | np.array([bool(document.unit_starts) for document in corpus])[words.doc]
    sentence, unit = np.zeros((2, words.size), dtype=bool)
    guessed = boundaries.punctuated_sentences(words)
    for number, document in enumerate(corpus):
        if document.tokens and document.sentence_starts:
            starts = [document.tokens[index][0] for index in document.sentence_starts]
            sentence[words.locate(number, starts, starts)[0].clip(max=words.size - 1)] = True
        else:
            parsed = words.docs[number].has_annotation("SENT_START", require_complete=True)
            sentence |= (words.given_sentence_start if parsed else guessed) & (words.doc == number)
        if document.unit_starts:
            unit[
                words.locate(number, document.unit_starts, document.unit_starts)[0].clip(max=words.size - 1)
            ] = True
    for draft in labelled.gold:
        is_known[[words.next_word[end] for _, end in draft.connective]] = True
        if not corpus[words.doc[draft.anchor]].unit_starts:
            unit[_argument_edges(words, draft)] = True
        elif not draft.connective:
            unit[draft.anchor] = True
    sentence = boundaries.word_starts(words, sentence | words.paragraph_start)
    unit = boundaries.word_starts(words, unit)
    labels = np.select(
        [sentence, unit, is_known], [boundaries.SENTENCE, boundaries.UNIT, boundaries.INSIDE], ""
    )
    return np.where(words.is_word, labels, "")[at].tolist()


def _argument_edges(words: Words, draft: Draft) -> list[int]:
    """The words at which the role changes, where the connective counts as part of Arg2."""
    start = min(part[0][0] for part in (draft.arg1, draft.arg2, draft.connective) if part)
    end = max(part[-1][1] for part in (draft.arg1, draft.arg2, draft.connective) if part)
    role = np.zeros(end - start, dtype=np.int64)
    for value, part in ((1, draft.arg1), (2, draft.arg2 + draft.connective[:1])):
        for first, stop in part:
            role[first - start : stop - start] = value
    # An unmarked "and" opens the unit that follows it.
    is_conjunction = (role == 0) & (words.kind[start:end] == words.classes.kinds["coordinator"])
    role = np.where(is_conjunction, np.roll(role, -1), role)
    at = np.flatnonzero(words.is_word[start:end])
    return [*(start + at[np.diff(role[at], prepend=-1) != 0]).tolist(), end]


def _role_depths(corpus: Sequence[Document]) -> dict[str, int]:
    """For each dependency label, in quarters, how deep it lies on average. A root's is 0."""
    depths = defaultdict(list)
    for document in corpus:
        if document.heads and document.deps:
            head = np.array(document.heads)
            for label, depth in zip(
                document.deps, HeadTree(head, head, head, head >= 0).depth.tolist(), strict=True
            ):
                depths[plain_label(label)].append(depth)
    return {label: round(4 * mean(seen)) for label, seen in sorted(depths.items())}


_MOST_WORDS, _CONTEXTS, _CLUSTERS, _ROUNDS = 4000, 200, 100, 15


def induce_clusters(words: Words, seed: int) -> tuple[Array, Array]:
    """Word hashes in ascending order, and each one's cluster from 1, by k-means over its neighbours."""
    distinct, counts = np.unique(words.word[words.is_token], return_counts=True)
    common = distinct[np.argsort(-counts, kind="stable")]
    targets, contexts = np.sort(common[:_MOST_WORDS]), np.sort(common[:_CONTEXTS])
    row, column = find(targets, words.word), find(contexts, words.word)
    seen = np.zeros((len(targets) + 1, 2, len(contexts) + 1), dtype=np.float32)  # -1 is the last of each.
    np.add.at(seen[:, 0], (row[1:], column[:-1]), 1)
    np.add.at(seen[:, 1], (row[:-1], column[1:]), 1)
    vectors = _unit_length(np.sqrt(seen[:-1].reshape(len(targets), -1)))
    centres = vectors[np.random.default_rng(seed).permutation(len(targets))[:_CLUSTERS]]
    for _ in range(_ROUNDS):
        nearest = (vectors @ centres.T).argmax(axis=1)
        centres = _unit_length(np.eye(len(centres), dtype=np.float32)[nearest].T @ vectors)
    return targets, nearest + 1


def _unit_length(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
