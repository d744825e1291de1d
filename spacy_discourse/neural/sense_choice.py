"""From the network's logits for a relation to its type and sense, and to the word that would spell it out."""

import numpy as np

from ..core.probabilities import best_senses
from ..core.relation_types import IMPLICIT, NON_PDTB_TYPES
from ..lang.lexicon import Entry
from .decoding import Label
from .weights import Scheme, Weights


class SenseChoice:
    def __init__(self, weights: Weights, scheme: Scheme, language: str) -> None:
        self._weights, self._scheme, self._language = weights, scheme, language
        self._is_foreign = ~np.isin(np.arange(len(weights.labels)), scheme.labels)
        self._names = tuple(label.sense for label in weights.labels)
        self._senses = np.array(self._names)
        self.senses: list[str] = sorted({self._names[number] for number in scheme.labels})
        self._of_sense = (np.array(self.senses)[:, None] == self._senses).astype(np.float64)
        self._is_unlistable = np.array([label.type in NON_PDTB_TYPES for label in weights.labels])
        self._marked = np.array([label.has_connective for label in weights.labels])

    def label_probs(self, logits: np.ndarray, connective: str, entry: Entry | None) -> np.ndarray:
        # The network trusts the context too much. A connective's usual senses pull it back.
        labels, counts = self._scheme.label_counts.get(connective, ([], []))
        logits = logits.copy()
        logits[labels] += self._scheme.decoding.count_weight * np.log1p(counts)
        logits[self._is_foreign] = -np.inf
        if entry:
            is_possible = (self._senses[:, None] == entry.senses).any(1) & self._marked & ~self._is_foreign
            if is_possible.any():
                logits[~is_possible] = -np.inf
        return np.exp(logits - np.logaddexp.reduce(logits))

    def sense_probs(self, probs: np.ndarray, entry: Entry | None) -> dict[str, float]:
        if entry and len(entry.senses) == 1:  # A user's sense may be one that the weights lack.
            return dict.fromkeys(self.senses, 0.0) | {entry.senses[0]: 1.0}
        by_sense = self._of_sense @ probs
        return dict(zip(self.senses, (by_sense / by_sense.sum()).tolist(), strict=True))

    def best(self, probs: np.ndarray, entry: Entry | None) -> tuple[Label, float]:
        """The likeliest label within the likeliest second-level sense, and that sense's probability."""
        if entry and len(entry.senses) == 1:
            return Label(entry.type, entry.senses[0], True), 1.0
        [best], [probability] = best_senses(self._names, probs[None])
        label = self._weights.labels[best]
        return label._replace(type=entry.type) if entry else label, probability

    def is_unlistable(self, logits: np.ndarray) -> np.ndarray:
        """For each row of (anchors, labels), whether Phrasal and Attribution are the likelier types."""
        logits = np.where(self._is_foreign, -np.inf, logits)
        probs = np.exp(logits - logits.max(axis=1, keepdims=True))
        return probs[:, self._is_unlistable].sum(axis=1) > probs.sum(axis=1) / 2

    def inserted(self, logits: np.ndarray, label: Label) -> str | None:
        """The likeliest word among those that spelt out this sense in training."""
        if label.type != IMPLICIT:
            return None
        if self._language in self._weights.inserted_by_language:
            return self._weights.inserted_by_language[self._language].get(label.sense)
        words = self._weights.inserted
        fitting = [number for number, senses in enumerate(words.values()) if label.sense in senses]
        return list(words)[max(fitting, key=logits.__getitem__)] if fitting else None
