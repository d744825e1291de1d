"""Training of what the view needs: tags, roles and boundaries.

The stages must learn from the mistakes that these make on new text, so the training view is built
from cross-validated predictions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import mean

import numpy as np

from ...document import Document
from ...linear.arrays import Array, find
from ...linear.hashing import Atoms
from ...linear.learner import Learner
from ...linear.weights import LinearWeights
from ..draft import Draft
from ..model import Model, select
from ..syntax import boundaries, tagger
from ..syntax.reading import Syntax, boundary_chances, predict_tags
from ..syntax.tree import HeadTree
from ..syntax.view import View
from ..syntax.words import Words, plain_label

FOLDS = 3
# With fewer documents than this, a model trained on a part of them says little about the whole.
_FEWEST_DOCUMENTS_TO_FOLD = 9


def folds(words: Words) -> list[Array]:
    """The positions that each fold holds out; no folds for a very small corpus."""
    return [
        words.doc % FOLDS == fold
        for fold in range(FOLDS if len(words.docs) >= _FEWEST_DOCUMENTS_TO_FOLD else 0)
    ]


def train_view(
    model: Model, words: Words, corpus: Sequence[Document], gold: list[Draft], prior: Model | None
) -> View:
    trainer = _CrossValidation(model, words, prior)
    if model.syntax == "none":
        model.tables.setdefault("role_depths", _role_depths(corpus))
        everywhere = np.arange(words.size)
        atoms = tagger.tag_atoms(words)
        tags = _token_labels(words, corpus, lambda document: document.tags)
        tag = np.zeros(words.size, dtype=np.uint32)
        for weights, rows in trainer.fit("tags", tagger.TAG_FEATURES, atoms, everywhere, tags):
            tag[rows] = predict_tags(weights, words)[rows]
        atoms, label = tagger.role_atoms(words, tag), tag.copy()
        roles = _token_labels(
            words, corpus, lambda document: document.deps and [*map(plain_label, document.deps)]
        )
        for weights, rows in trainer.fit("roles", tagger.ROLE_FEATURES, atoms, everywhere, roles):
            label[rows] = (tagger.best_labels(weights, atoms, words) if weights else tag)[rows]
        syntax = Syntax(model, words, tag, label)
    else:
        syntax = Syntax(
            model, words, np.where(words.given_tag != 0, words.given_tag, predict_tags(None, words))
        )
    atoms, at = syntax.boundary_atoms(), np.flatnonzero(words.is_word)
    chances = np.zeros((2, len(at)))
    labels = _boundary_labels(words, corpus, gold)[at].tolist()
    for weights, rows in trainer.fit("boundaries", boundaries.FEATURES, atoms, at, labels):
        chances[:, rows] = boundary_chances(weights, select(atoms, rows))
    return syntax.view(chances)


class _CrossValidation:
    def __init__(self, model: Model, words: Words, prior: Model | None) -> None:
        self._model, self._folds, self._prior = model, folds(words), prior

    def fit(
        self, name: str, templates: tuple[str, ...], atoms: Atoms, positions: Array, labels: Sequence[str]
    ) -> Iterator[tuple[LinearWeights | None, Array]]:
        """Add weights to the model. Yield weights that have not seen some rows, with those rows."""
        prior = self._prior.weights.get(name) if self._prior else None
        learner = Learner(
            epochs=3,
            batch_size=128,
            rate=0.2,
            l2=0.3,
            prune=0.05,
            seed=self._model.settings.seed,
            prior=prior,
        )
        is_labelled = np.array([bool(label) for label in labels], dtype=bool)

        def train(rows: Array) -> LinearWeights | None:
            return (
                learner.classifier(templates, select(atoms, rows), [(labels[row],) for row in rows])
                if len(rows)
                else prior
            )

        weights = train(np.flatnonzero(is_labelled))
        if weights:
            self._model.weights[name] = weights
        if not self._folds:
            yield weights, np.arange(len(labels))
        for held_out in self._folds:
            yield (
                train(np.flatnonzero(is_labelled & ~held_out[positions])) or weights,
                np.flatnonzero(held_out[positions]),
            )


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


def _boundary_labels(words: Words, corpus: Sequence[Document], gold: list[Draft]) -> Array:
    """A corpus without clause units shows them by the edges of its arguments."""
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
    for draft in gold:
        if not corpus[words.doc[draft.anchor]].unit_starts:
            unit[_argument_edges(words, draft)] = True
    sentence = boundaries.word_starts(words, sentence | words.paragraph_start)
    unit = boundaries.word_starts(words, unit)
    return np.where(sentence, boundaries.SENTENCE, np.where(unit, boundaries.UNIT, boundaries.INSIDE))


def _argument_edges(words: Words, draft: Draft) -> list[int]:
    """The words at which the role changes, where the connective counts as part of Arg2."""
    start = min(part[0][0] for part in (draft.arg1, draft.arg2, draft.connective) if part)
    end = max(part[-1][1] for part in (draft.arg1, draft.arg2, draft.connective) if part)
    role = np.zeros(end - start, dtype=np.int64)
    for value, part in ((1, draft.arg1), (2, draft.arg2 + draft.connective[:1])):
        for first, stop in part:
            role[first - start : stop - start] = value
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
