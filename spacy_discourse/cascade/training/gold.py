"""A corpus's relations as the cascade sees them, and a count of those that it cannot learn from."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.document import Document
from ..draft import Draft, to_drafts
from ..linear.arrays import Array, ranges
from ..settings import CascadeSettings
from ..syntax.words import Words


@dataclass
class Labelled:
    """The words of a corpus, with its relations."""

    words: Words
    corpus: Sequence[Document]
    gold: list[Draft]

    @cached_property
    def is_decided(self) -> Array:
        """False in `meta["undecided"]`, where the labels say nothing but for the relations that they have."""
        words, decided = self.words, self.words.is_token.copy()
        for number, document in enumerate(self.corpus):
            if spans := document.meta.get("undecided"):
                start, end = words.locate(number, *zip(*spans, strict=True))
                decided[ranges(start, end - start)[0]] = False
        anchors = np.array([draft.anchor for draft in self.gold], dtype=np.int64)
        decided[anchors] = decided[words.next_word[anchors]] = True
        return decided


def gold_drafts(
    words: Words, corpus: Sequence[Document], settings: CascadeSettings, skipped: Counter[str]
) -> list[Draft]:
    """The relations that the cascade can represent. The others are counted in `skipped`."""
    gold = []
    for number, document in enumerate(corpus):
        for draft in to_drafts(words, number, document.relations):
            if draft.type == "AltLexC":  # A construction, not a phrase, but it is found in the same way.
                draft.type = "AltLex"
            if flaw := _flaw(words, draft, settings):
                skipped[flaw] += 1
            else:
                gold.append(draft)
    return gold


def _flaw(words: Words, draft: Draft, settings: CascadeSettings) -> str | None:
    count = words.words_before
    if draft.type == "NoRel" or draft.senses == ("NoRel",):
        return "NoRel marks"
    if draft.type in ("Explicit", "AltLex") and not draft.connective:
        return "relations that lack their connective"
    if not all(any(count[end] > count[start] for start, end in part) for part in (draft.arg1, draft.arg2)):
        return "relations with an empty argument"
    if any(a < d and c < b for a, b in draft.arg1 for c, d in draft.arg2):
        return "relations whose arguments overlap"
    if settings.coverage == "paper" and draft.type not in ("Explicit", "Implicit", "EntRel"):
        return "relations of a type that the paper leaves out"
    return None


def report_skipped(syntax: str, corpus: Sequence[Document], skipped: Counter[str]) -> None:
    total = sum(len(document.relations) for document in corpus)
    outcome = "a stage or more skipped:" if skipped else "none skipped"
    print(f"syntax {syntax}: {total:,} relations, {outcome}", file=sys.stderr)
    for reason, count in skipped.most_common():
        print(f"  {count:6,} {reason}", file=sys.stderr)
