"""From the network's logits for a relation to its type and sense, and to the word that would spell it out."""

import numpy as np

from ..core.best_senses import best_senses
from ..lang.lexicon import Entry
from .labels import Label
from .weights import Weights

_INSERTABLE = ("coordinator", "subordinator", "adverbial")


class SenseChoice:
    def __init__(self, weights: Weights, language: str) -> None:
        self._weights, self._language = weights, language
        self._names = tuple(label.sense for label in weights.labels)
        self._senses = np.array(self._names)
        self.senses: list[str] = sorted(set(self._names))
        self._of_sense = (np.array(self.senses)[:, None] == self._senses).astype(np.float64)
        self._marked = np.array([label.has_connective for label in weights.labels])

    def label_chances(self, logits: np.ndarray, connective: str, entry: Entry | None) -> np.ndarray:
        # The network trusts the context too much. A connective's usual senses pull it back.
        labels, counts = self._weights.label_counts.get(connective, ([], []))
        logits = logits.copy()
        logits[labels] += self._weights.decoding.count_weight * np.log1p(counts)
        if entry and (is_possible := (self._senses[:, None] == entry.senses).any(1) & self._marked).any():
            logits[~is_possible] = -np.inf
        return np.exp(logits - np.logaddexp.reduce(logits))

    def sense_chances(self, chances: np.ndarray, entry: Entry | None) -> dict[str, float]:
        if entry and len(entry.senses) == 1:  # A user's sense may be one that the weights lack.
            return dict.fromkeys(self.senses, 0.0) | {entry.senses[0]: 1.0}
        by_sense = self._of_sense @ chances
        return dict(zip(self.senses, (by_sense / by_sense.sum()).tolist(), strict=True))

    def best(self, chances: np.ndarray, entry: Entry | None) -> tuple[Label, float]:
        """The likeliest label within the likeliest second-level sense, and that sense's probability."""
        if entry and len(entry.senses) == 1:
            return Label(entry.type, entry.senses[0], True), 1.0
        [best], [chance] = best_senses(self._names, chances[None])
        label = self._weights.labels[best]
        return label._replace(type=entry.type) if entry else label, chance

    def inserted(self, logits: np.ndarray | None, label: Label) -> str | None:
        """The likeliest word among those that spelt out this sense in training."""
        if logits is None or label.type != "Implicit":
            return None
        if self._language != self._weights.language and (
            lexicon := self._weights.lexicons.get(self._language)
        ):
            return next(
                (phrase for phrase, entry in lexicon.items() if _spells_out(entry, label.sense)), None
            )
        words = self._weights.inserted
        fitting = [number for number, senses in enumerate(words.values()) if label.sense in senses]
        return list(words)[max(fitting, key=logits.__getitem__)] if fitting else None


def _spells_out(entry: Entry, sense: str) -> bool:
    """In another language the network has no word, and the lexicon's first for the sense stands in."""
    return entry.senses[0] == sense and entry.families[0] in _INSERTABLE
