"""From files or spaCy Examples to scores."""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...core.errors import DiscourseError, file_error
from .comparison import Comparison
from .conll import read_conll
from .conventions import DEFAULT_CONVENTION, Convention, get_convention, without_subtype
from .scores import Scores
from .shared_task import shared_task_tallies
from .treebank import ROOT, Treebank

if TYPE_CHECKING:
    from spacy.training import Example

_DOC_BIN_START = b"x\x9c"  # zlib's header.


def score_files(
    gold: str | PathLike[str],
    system: str | PathLike[str],
    *,
    convention: str = DEFAULT_CONVENTION,
    ignore_case: bool = False,
    encoding: str | None = None,
) -> Scores:
    """Score a CoNLL-X, CoNLL-U or `.spacy` file against a gold one.

    convention: conll06, conll07, ud or spacy, for the scorer whose rules are followed.
    ignore_case: let the label ROOT match root.
    encoding: of both files, if it is not UTF-8.
    Returns each measure, as a fraction, under its name.

    >>> folder = Path("examples/dependency/stories")
    >>> score_files(folder / "gold.conllu", folder / "erratic.conllu")["LCM"]
    0.7
    """
    rules = get_convention(convention, ignore_case)
    return score(compare(read_treebank(Path(gold), encoding), read_treebank(Path(system), encoding), rules))


def score_examples(
    examples: Iterable["Example"], *, convention: str = DEFAULT_CONVENTION, ignore_case: bool = False
) -> Scores | None:
    """Score predicted Docs against their references, or give None if no reference has a parse.

    A pipeline makes its own tokens, so these are aligned under every convention.
    The arguments and the result are otherwise those of `score_files`.

    >>> from spacy.tokens import Doc
    >>> from spacy.training import Example
    >>> from spacy.vocab import Vocab
    >>> doc = Doc(Vocab(), words=["We", "left"], heads=[1, 1], deps=["nsubj", "ROOT"])
    >>> score_examples([Example(doc, doc)])["LAS"]
    1.0
    """
    from .docs import from_docs

    rules = get_convention(convention, ignore_case)
    if rules.alignment == "identical":
        rules = replace(rules, alignment="ud")
    examples = list(examples)
    gold = _caseless(from_docs((example.reference for example in examples), "the reference Docs"))
    if not (gold.labels.test(bool) & gold.visible).any():
        return None
    system = _caseless(from_docs((example.predicted for example in examples), "the predicted Docs"))
    if not system.visible.any():
        raise DiscourseError("the predicted Docs have no words, but the reference Docs do")
    return score(compare(gold, system, rules))


def read_treebank(path: Path, encoding: str | None = None) -> Treebank:
    try:
        with path.open("rb") as file:
            is_doc_bin = path.suffix == ".spacy" or file.peek(2).startswith(_DOC_BIN_START)
            if is_doc_bin:
                from .docs import read_doc_bin  # It loads spaCy.

                treebank = read_doc_bin(file.read(), path)
            else:
                treebank = read_conll(file, path, encoding)
    except OSError as error:
        raise file_error(path, error.strerror or str(error)) from error
    if not treebank.visible.any():
        raise file_error(path, "there are no words in this file")
    treebank = _composed(treebank)
    warn_about_trees(treebank)
    return treebank


def compare(gold: Treebank, system: Treebank, convention: Convention) -> Comparison:
    comparison = Comparison(gold, system, convention)
    warn_about_labels(comparison)
    return comparison


def score(comparison: Comparison) -> Scores:
    gold, tallies = comparison.gold, comparison.attachment_tallies()
    if comparison.convention.name == "ud":
        tallies |= shared_task_tallies(comparison)
    lengths, scoring = gold.per_sentence(gold.visible), gold.per_sentence(comparison.gold_scoring)
    return Scores(comparison.convention, lengths, scoring, tallies)


def _composed(treebank: Treebank) -> Treebank:
    """In NFC, as CoNLL-U demands, so that words that look the same are the same."""
    compose = partial(unicodedata.normalize, "NFC")
    multiwords = replace(treebank.multiwords, forms=treebank.multiwords.forms.map(compose))
    forms, lemmas = treebank.forms.map(compose), treebank.lemmas.map(compose)
    return replace(treebank, forms=forms, lemmas=lemmas, multiwords=multiwords)


def _caseless(treebank: Treebank) -> Treebank:
    """The two Docs of an Example may differ in case."""
    return replace(treebank, forms=treebank.forms.map(str.casefold))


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
