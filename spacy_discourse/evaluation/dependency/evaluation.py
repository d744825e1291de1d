"""From files or spaCy Examples to scores."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from spacy.training import Example

from ...core.errors import DiscourseError, file_error
from .comparison import Comparison
from .conll import read_conll
from .conventions import DEFAULT_CONVENTION, Convention, get_convention
from .diagnostics import warn_about_labels, warn_about_trees
from .docs import from_docs, read_doc_bin
from .scores import Scores
from .shared_task import shared_task_tallies
from .treebank import Treebank

_DOC_BIN_START = b"x\x9c"  # zlib's header.


def score_files(
    gold: str | PathLike[str],
    system: str | PathLike[str],
    *,
    convention: str = DEFAULT_CONVENTION,
    ignore_case: bool = False,
    encoding: str | None = None,
) -> Scores:
    """Score a CoNLL-X, CoNLL-U or `.spacy` file against a gold one."""
    rules = get_convention(convention, ignore_case)
    return score(compare(read_treebank(Path(gold), encoding), read_treebank(Path(system), encoding), rules))


def score_examples(
    examples: Iterable[Example], *, convention: str = DEFAULT_CONVENTION, ignore_case: bool = False
) -> Scores | None:
    """Score predicted Docs against their references, or give None if no reference has a parse.

    A pipeline makes its own tokens, so these are aligned under every convention.
    """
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
            treebank = read_doc_bin(file.read(), path) if is_doc_bin else read_conll(file, path, encoding)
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
