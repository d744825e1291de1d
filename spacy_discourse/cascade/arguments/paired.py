"""Which half of a paired connective opens Arg2: the first in "if … then", the second in "either … or"."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ...core.records import GAP
from ..draft import Draft, Ranges
from ..linear.hashing import hash_text
from ..model import Model
from ..syntax.words import Words


def learn_arg2_openers(words: Words, gold: Sequence[Draft], entries: Mapping[str, list[str]]) -> list[int]:
    """The first words of the pairs whose first half does: by the corpus, or else if they subordinate."""
    votes = Counter(
        hash_text(entry.split()[0])
        for entry, traits in entries.items()
        if GAP in entry and entries.get(entry.partition(GAP)[0], traits)[:1] == ["subordinator"]
    )
    for draft in gold:
        if len(draft.connective) == 2:
            votes[int(words.word[draft.anchor])] += 1 if draft.arg2[0][0] < draft.connective[1][0] else -1
    return sorted(+votes)


def arg2_half_first(model: Model, words: Words, connective: Ranges) -> Ranges:
    is_reversed = len(connective) == 2 and words.word[connective[0][0]] not in model.tables["arg2_openers"]
    return connective[::-1] if is_reversed else connective
