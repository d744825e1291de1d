"""The counting core: a system's parse beside the gold one, word by word."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from .alignment import UNALIGNED, align
from .conventions import Convention
from .scores import Scores, Tally
from .treebank import ROOT, Column, Treebank, unify


class Comparison:
    """Masks and columns run over the system's words, except those whose name starts with `gold`."""

    def __init__(self, gold: Treebank, system: Treebank, convention: Convention) -> None:
        self.gold, self.system, self.convention = gold, system, convention
        alignment = align(gold, system, convention)
        self.to_gold, self.sentences = alignment.to_gold, alignment.sentences
        self.aligned = self.to_gold != UNALIGNED
        self.gold_labels, self.labels = unify(convention.labels(gold), convention.labels(system))
        self.heads = self._heads_in_gold()

        annotated = gold.labels.test(bool)
        self.gold_counted = annotated & convention.scoring(gold)
        self.gold_scoring = self.gold_counted & gold.visible
        if convention.alignment != "spacy":  # spaCy alone counts a gold whitespace token, as a missed arc.
            self.gold_counted = self.gold_scoring
        self.scoring = convention.scoring(system) & system.visible & (~self.aligned | self.of_gold(annotated))

        self.judged = self.scoring & self.aligned & self.of_gold(self.gold_scoring)
        self.head_right = self.judged & (self.heads == self.of_gold(gold.heads))
        self.label_right = self.judged & (self.labels.codes == self.of_gold(self.gold_labels.codes))
        self.arc_right = self.head_right & self.label_right

    def of_gold(self, values: np.ndarray) -> np.ndarray:
        """For each system word, the value of its gold word. It means nothing where there is none."""
        return values[self.to_gold.clip(min=0)]

    def agree(self, gold: Column, system: Column) -> np.ndarray:
        gold, system = unify(gold, system)
        return self.aligned & (self.of_gold(gold.codes) == system.codes)

    def gold_words(self, chosen: np.ndarray) -> np.ndarray:
        """The gold words that the chosen system words stand for, as a mask."""
        mask = np.zeros(len(self.gold), dtype=bool)
        mask[self.to_gold[chosen & self.aligned]] = True
        return mask

    def tally(self, right: np.ndarray, gold_counted: np.ndarray, counted: np.ndarray) -> Tally:
        return Tally(
            right=self.gold.per_sentence(self.gold_words(right & counted)),
            gold=self.gold.per_sentence(gold_counted),
            system=np.bincount(self.sentences[counted], minlength=self.gold.sentence_count),
        )

    def attachment_tallies(self) -> dict[str, Tally]:
        labels = self.labels.codes
        return {
            "LAS": self.tally(self.arc_right, self.gold_counted, self.distinct(self.heads, labels)),
            "UAS": self.tally(self.head_right, self.gold_counted, self.distinct(self.heads)),
            "LA": self.tally(self.label_right, self.gold_counted, self.distinct(labels)),
        }

    def distinct(self, *claims: np.ndarray) -> np.ndarray:
        """The scoring words, less the pieces of a split gold word that repeat another piece's claim."""
        partners = self.to_gold[self.aligned]
        is_split = np.zeros(len(self.gold), dtype=bool)
        is_split[partners[1:][partners[1:] == partners[:-1]]] = True
        suspects = self.scoring & self.aligned & self.of_gold(is_split)
        for claim in claims:
            suspects &= claim != UNALIGNED
        words = np.flatnonzero(suspects)
        rows = np.column_stack([self.to_gold[words], *(claim[words] for claim in claims)])
        distinct = self.scoring & ~suspects
        distinct[words[np.unique(rows, axis=0, return_index=True)[1]]] = True
        return distinct

    def _heads_in_gold(self) -> np.ndarray:
        heads = np.where(self.system.heads == ROOT, ROOT, self.to_gold[self.system.heads])
        if self.convention.alignment == "spacy":  # To spaCy a root is a word that is its own head.
            heads[self.aligned & (heads == self.to_gold)] = ROOT
        return heads


_SHORTEST = (1, 6, 11, 16, 21, 31, 41)
LENGTH_BINS = (
    *(f"{low}–{above - 1}" for low, above in pairwise(_SHORTEST)),
    f"{_SHORTEST[-1]}+",
)


def by_length(scores: Scores) -> list[dict[str, Any]]:
    """Every measure for each range of gold sentence lengths that has a scored sentence."""
    bins = np.digitize(scores.lengths, _SHORTEST[1:])
    counts = np.bincount(bins[scores.scoring > 0])
    ratios = {measure: scores.ratio(measure) for measure in scores.convention.measures}
    return [
        {"length": LENGTH_BINS[index], "sentences": int(counts[index])}
        | {measure: ratio.value(bins == index) for measure, ratio in ratios.items()}
        for index in np.flatnonzero(counts)
    ]


def by_label(comparison: Comparison) -> list[dict[str, Any]]:
    """Precision, recall and F1 of the labelled arcs, commonest gold label first."""
    gold_labels, labels = comparison.gold_labels, comparison.labels
    chosen = (
        gold_labels.codes[comparison.gold_counted],
        labels.codes[comparison.distinct(comparison.heads, labels.codes)],
        gold_labels.codes[comparison.gold_words(comparison.arc_right)],
    )
    counts = (np.bincount(codes, minlength=len(labels.values)).tolist() for codes in chosen)
    rows = [
        {"label": label, "gold": gold, "system": system, "right": right}
        | {"precision": right / system if system else None, "recall": right / gold if gold else None}
        | {"F1": 2 * right / (gold + system)}
        for label, gold, system, right in zip(labels.values, *counts, strict=True)
        if gold or system
    ]
    return sorted(rows, key=lambda row: (-row["gold"], row["label"]))


def near_misses(comparison: Comparison) -> Iterator[dict[str, Any]]:
    """The gold sentences in which exactly one scoring word has the wrong head or label."""
    gold, system = comparison.gold, comparison.system
    wrong = comparison.gold_scoring & ~comparison.gold_words(comparison.arc_right)
    partners = np.full(len(gold), -1)
    partners[comparison.to_gold[comparison.aligned]] = np.flatnonzero(comparison.aligned)
    for word in np.flatnonzero(wrong & (gold.per_sentence(wrong) == 1)[gold.sentences]):
        sentence = int(gold.sentences[word])
        start, end = gold.bounds[sentence : sentence + 2]
        yield {
            "sentence": gold.sentence_ids.get(sentence, str(sentence + 1)),
            gold.unit: int(gold.places[word]),
            "word": gold.forms[word],
            "gold": _arc(gold, word),
            "system": _arc(system, partners[word]) if partners[word] >= 0 else None,
            "text": " ".join(gold.forms[other] for other in range(start, end) if gold.visible[other]),
        }


def _arc(treebank: Treebank, word: np.integer) -> dict[str, Any]:
    head = treebank.heads[word]
    return {
        "label": treebank.labels[word],
        "head": 0 if head == ROOT else int(head - treebank.bounds[treebank.sentences[head]]) + 1,
        "head_form": None if head == ROOT else treebank.forms[head],
    }
