"""Making the network follow sentences that the user has set."""

from collections.abc import Mapping
from dataclasses import fields

import numpy as np

from .subwords import GLUED, LOWER, STARTS_PARAGRAPH, TITLE, Subwords

# For a token's first character, whether a sentence starts there. A token that is not in it is left open.
Sentences = Mapping[int, bool]
_STOPS = frozenset(".!?…。！？")


def punctuated(
    text: str, subwords: Subwords, sentences: Sentences, stop_id: int
) -> tuple[Subwords, np.ndarray]:
    """The subwords as if each set sentence had its capital and the full stop before it.

    Also, for each subword, 1 where a sentence must start, 0 where none may, and -1 where that is open.
    """
    given = np.full(len(subwords), -1)
    characters = np.array(list(sentences), dtype=np.int64)
    is_start = np.array(list(sentences.values()), dtype=bool)
    positions = subwords.starts.searchsorted(characters)
    for value in (False, True):  # A start on a space passes to the next word, and wins there.
        given[positions[(is_start == value) & (positions < len(subwords))]] = value
    given[subwords.spacings >= STARTS_PARAGRAPH] = -1
    firsts, content = np.flatnonzero(given == 1), np.flatnonzero(subwords.is_content)
    last_words = content[(content.searchsorted(firsts) - 1).clip(0)]
    gaps = (
        text[subwords.ends[last] : subwords.starts[first]]
        for last, first in zip(last_words, firsts, strict=True)
    )
    bare = firsts[np.array([_STOPS.isdisjoint(gap) for gap in gaps], dtype=bool)]
    columns = {field.name: getattr(subwords, field.name).copy() for field in fields(subwords)}
    columns["cases"][firsts] = np.maximum(columns["cases"][firsts], TITLE * subwords.is_content[firsts])
    nowhere = subwords.ends[bare - 1]
    stop = {
        "ids": stop_id,
        "spacings": GLUED,
        "cases": LOWER,
        "starts": nowhere,
        "ends": nowhere,
        "is_content": 0,
    }
    with_stops = Subwords(**{name: np.insert(column, bare, stop[name]) for name, column in columns.items()})
    return with_stops, np.insert(given, bare, 0)


def follow(starts: np.ndarray, given: np.ndarray) -> None:
    """Overrule the probs that a sentence and a unit start at each subword."""
    starts[given == 0, 0] = 0
    starts[given == 1, :2] = 1
