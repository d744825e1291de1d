"""What the two argument stages share: from the sentences of a relation to its exact words."""

from itertools import compress

from ...core.relation_types import ENTREL
from ..draft import Draft, Ranges, sentences_of
from ..linear.arrays import Array
from ..model import Model, TrainingSet
from ..syntax.view import View
from . import between_sentences, edges, within_sentence, word_locators
from .trimming import Trimmer

Choice = tuple[Ranges, Ranges, float]
_PROBABILITY_OF_PLAIN_ARGUMENTS = 0.2


def refine(model: Model, view: View, drafts: list[Draft], word_models: str) -> None:
    """Set both arguments. `word_models` is "previous" or "nonexplicit": whose word locators to use."""
    if not drafts:
        return
    sentences = sentences_of(view, drafts)
    if model.settings.arguments == "edges":
        choices = edges.choose(model, view, drafts, sentences)
    else:
        choices = _choose_by_place(model, view, drafts, sentences, word_models)
    trimmer = Trimmer(model, view)
    for row, (draft, (arg1, arg2, probability)) in enumerate(zip(drafts, choices, strict=True)):
        trimmer.set_arguments(draft, arg1, arg2)
        if not (draft.arg1 and draft.arg2):
            first, second = sentences[:, row]
            _set_plainly(
                trimmer, draft, *view.sentences.edges[[first, first + 1, second, second + 1]].tolist()
            )
            probability = _PROBABILITY_OF_PLAIN_ARGUMENTS
        draft.weigh(probability)


def _choose_by_place(
    model: Model, view: View, drafts: list[Draft], sentences: Array, word_models: str
) -> list[Choice]:
    """With other models for arguments in one sentence than for those in two."""
    is_within = sentences[0] == sentences[1]
    within, between = list(compress(drafts, is_within)), list(compress(drafts, ~is_within))
    if model.settings.arguments == "units":
        inner = within_sentence.choose(model, view, within) if within else []
        outer = between_sentences.choose(model, view, between, sentences[:, ~is_within]) if between else []
    else:
        inner = _label_within(model, view, within, sentences[1, is_within])
        outer = _label_between(model, view, between, sentences[:, ~is_within], word_models)
    choices = dict(zip(within + between, inner + outer, strict=True))
    return [choices[draft] for draft in drafts]


def train_words(data: TrainingSet, gold: list[Draft], word_models: str) -> None:
    sentences = sentences_of(data.view, gold)
    is_within = sentences[0] == sentences[1]
    between = list(compress(gold, ~is_within))
    for number in (1, 2):
        word_locators.train(
            data, f"words_{word_models}_arg{number}", between, sentences[number - 1, ~is_within]
        )
    if word_models == "previous":
        word_locators.train(
            data, word_locators.SAME_SENTENCE, list(compress(gold, is_within)), sentences[1, is_within]
        )


def train_rankers(data: TrainingSet) -> None:
    """These serve both stages, and learn from all relations."""
    sentences = sentences_of(data.view, data.gold)
    if data.model.settings.arguments == "edges":
        edges.train(data, data.gold, sentences)
        return
    is_within = sentences[0] == sentences[1]
    if is_within.any():
        within_sentence.train(data, list(compress(data.gold, is_within)))
    if not is_within.all():
        between_sentences.train(data, list(compress(data.gold, ~is_within)), sentences[:, ~is_within])


def _set_plainly(trimmer: Trimmer, draft: Draft, start1: int, end1: int, start2: int, end2: int) -> None:
    """Where the models left an argument empty: whole sentences, or the two sides of the anchor."""
    if start1 == start2:
        end1 = start2 = draft.connective[0][0] if draft.connective else end2
    trimmer.set_arguments(draft, ((start1, end1),), ((start2, end2),))


def _label_within(model: Model, view: View, drafts: list[Draft], sentence: Array) -> list[Choice]:
    return [
        (*found, 1.0)
        for found in word_locators.choose(model, view, word_locators.SAME_SENTENCE, drafts, sentence)
    ]


def _label_between(
    model: Model, view: View, drafts: list[Draft], sentences: Array, whose: str
) -> list[Choice]:
    first = word_locators.choose(model, view, f"words_{whose}_arg1", drafts, sentences[0])
    second = word_locators.choose(model, view, f"words_{whose}_arg2", drafts, sentences[1])
    # The paper's rule: an EntRel's arguments are its whole sentences, which it has already.
    return [
        (draft.arg1, draft.arg2, 1.0) if draft.type == ENTREL else (one[0], other[1], 1.0)
        for draft, one, other in zip(drafts, first, second, strict=True)
    ]
