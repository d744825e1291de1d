"""Warnings about input that can be scored, but probably not as its owner expects."""

import warnings
from collections import Counter

import numpy as np

from .comparison import Comparison
from .conventions import without_subtype
from .treebank import ROOT, Treebank

# A parser gives these when it has no label to give, whatever its scheme.
_NO_LABEL = ("", "dep")
# Fewer mismatches than both of these may be a parser's plain mistakes.
_SCHEME_REPEATS, _SCHEME_SHARE = 5, 0.1


def warn_about_trees(treebank: Treebank) -> None:
    several_roots = np.flatnonzero(treebank.per_sentence(treebank.heads == ROOT) > 1)
    cycles = np.flatnonzero(treebank.per_sentence(_never_reaches_root(treebank)))
    for fault, sentences in (("several roots", several_roots), ("a cycle", cycles)):
        if len(sentences):
            place = treebank.place(treebank.bounds[sentences[0]])
            others = f", as do {len(sentences) - 1} more" if len(sentences) > 1 else ""
            warnings.warn(f"{place}: this sentence has {fault}{others}; it is scored as it is", stacklevel=2)


def _never_reaches_root(treebank: Treebank) -> np.ndarray:
    ancestors = np.insert(treebank.heads, len(treebank), ROOT)  # So that ROOT, as an index, finds ROOT.
    for _ in range(int(np.diff(treebank.bounds).max(initial=0)).bit_length()):
        ancestors = ancestors[ancestors]
    return ancestors[:-1] != ROOT


def warn_about_labels(comparison: Comparison) -> None:
    """Name the gold labels that the system never gives, and what it gives in their place."""
    gold_labels, labels = comparison.gold_labels, comparison.labels
    in_gold, in_system = ({c.values[code] for code in np.unique(c.codes)} for c in (gold_labels, labels))
    confusions = _confusions(comparison)
    lacking = [(given, wanted) for given, wanted in confusions if wanted not in in_system]
    case = [(given, wanted) for given, wanted in confusions if given.lower() == wanted.lower()]
    subtypes = [pair for pair in confusions if without_subtype(pair[0]) == without_subtype(pair[1])]
    known, explained = {*in_gold, *_NO_LABEL}, {*case, *subtypes}
    scheme = [pair for pair in lacking if pair[0] not in known and pair not in explained]

    def warn(pairs: list[tuple[str, str]], problem: str, remedy: str) -> None:
        examples = ", ".join(f"{given!r} for {wanted!r}" for given, wanted in pairs[:3])
        source = comparison.system.source
        warnings.warn(f"{source}: {problem} ({examples}); they count as wrong{remedy}", stacklevel=3)

    if case:
        warn(
            case, "labels differ from gold in case", " unless you give --ignore-case (ignore_case in Python)"
        )
    if subtypes and any(":" in label for label in in_gold) != any(":" in label for label in in_system):
        warn(subtypes, "only one side has label subtypes", ", except under the ud convention")
    if _is_systematic([confusions[pair] for pair in scheme], int(comparison.judged.sum())):
        warn(scheme, "labels seem to follow another scheme than gold's", "")


def _confusions(comparison: Comparison) -> dict[tuple[str, str], int]:
    """How often each label is given in place of each other one, commonest first."""
    names = comparison.labels.values
    wrong = comparison.judged & ~comparison.label_right
    given, wanted = comparison.labels.codes[wrong], comparison.of_gold(comparison.gold_labels.codes)[wrong]
    counts = Counter(zip(given.tolist(), wanted.tolist(), strict=True))
    return {(names[given], names[wanted]): count for (given, wanted), count in counts.most_common()}


def _is_systematic(counts: list[int], words: int) -> bool:
    return max(counts, default=0) >= _SCHEME_REPEATS or sum(counts) >= max(2, _SCHEME_SHARE * words)
