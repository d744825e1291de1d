"""Sentence-level dependency scores in `nlp.evaluate` and `spacy train`."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.pipeline.dep_parser import parser_score
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

_CONVENTION = "conll06"  # As in dependency.conventions, which registering need not import.


class DependencyScorer(Pipe):
    """Adds `dep_macro_las`, `dep_lcm` and their relatives to the pipeline's scores. It sets nothing on a Doc.

    convention: conll06, conll07, ud or spacy, for the scorer whose rules are followed.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> scorer = nlp.add_pipe("dependency_scorer", config={"convention": "ud"})
    >>> from spacy.training import Example
    >>> doc = Doc(nlp.vocab, words=["We", "left"], heads=[1, 1], deps=["nsubj", "ROOT"])
    >>> scorer.score([Example(doc, doc)])["dep_lcm"]
    1.0
    """

    def __init__(self, name: str, convention: str, ignore_case: bool) -> None:
        _measures(convention)  # A typo should stop the pipeline now, not at its first evaluation.
        self.name = name
        self.convention = convention
        self.ignore_case = ignore_case

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return _sentence_scores(examples, self.convention, self.ignore_case)


@Language.factory(
    "dependency_scorer",
    default_config={"convention": _CONVENTION, "ignore_case": False},
    # Shown in the training log, but with no say in the choice of the best model until they are given one.
    default_score_weights={"dep_macro_las": 0.0, "dep_lcm": 0.0},
)
def make_dependency_scorer(nlp: Language, name: str, convention: str, ignore_case: bool) -> DependencyScorer:
    return DependencyScorer(name, convention, ignore_case)


@registry.scorers("spacy_discourse.parser_scorer.v1")
def make_parser_scorer(
    convention: str = _CONVENTION, ignore_case: bool = False
) -> Callable[..., dict[str, Any]]:
    """A scorer for spaCy's `parser`: its own scores, and those of `dependency_scorer`."""
    _measures(convention)
    return partial(_parser_scores, convention, ignore_case)


def _parser_scores(
    convention: str, ignore_case: bool, /, examples: Iterable[Example], **kwargs: Any
) -> dict[str, Any]:
    examples = list(examples)
    return parser_score(examples, **kwargs) | _sentence_scores(examples, convention, ignore_case)


def _sentence_scores(examples: Iterable[Example], convention: str, ignore_case: bool) -> dict[str, Any]:
    from ..evaluation.dependency.evaluation import score_examples

    scores = score_examples(examples, convention=convention, ignore_case=ignore_case)
    return {
        _key(measure, convention): None if scores is None else scores[measure]
        for measure in _measures(convention)
    }


def _measures(convention: str) -> Iterable[str]:
    from ..evaluation.dependency.conventions import get_convention

    return get_convention(convention).measures


def _key(measure: str, convention: str) -> str:
    if measure in ("LAS", "UAS"):  # dep_las and dep_uas are spaCy's.
        return f"dep_{convention}_{measure.lower()}"
    return f"dep_{measure.lower().replace('macro', 'macro_')}"
