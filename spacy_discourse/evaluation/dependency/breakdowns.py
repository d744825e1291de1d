"""Where a system's errors lie: by sentence length, by label, and in the sentences that it nearly got."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from .comparison import Comparison
from .scores import Scores
from .treebank import ROOT, Treebank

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
