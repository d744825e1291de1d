"""The factories of the cascade and of its stages.

spaCy imports this file for every pipeline on the machine, so the components are imported only when made.
"""

from collections.abc import Callable

from spacy.language import Language
from spacy.pipeline import Pipe

from .base import PARSER_CONFIG, SCORE_WEIGHTS

_CONFIG = {"model": None, "syntax": "auto", "paragraphs": "auto", "connectives": None}
_RELATIONS = ["doc._.discourse_relations", "doc._.discourse_data"]
_CANDIDATES = ["doc._.discourse_candidates"]


@Language.factory(
    "discourse_parser",
    default_config=_CONFIG | PARSER_CONFIG,
    assigns=_RELATIONS,
    default_score_weights=SCORE_WEIGHTS,
)
def make_discourse_parser(
    nlp: Language,
    name: str,
    model: str | None,
    syntax: str,
    paragraphs: str,
    threshold: float,
    types: list[str] | None,
    connectives: dict[str, str] | None,
    spans_key: str | None,
) -> Pipe:
    from .parser import DiscourseParser

    return DiscourseParser(
        nlp,
        name,
        model,
        syntax,
        paragraphs,
        threshold=threshold,
        types=types,
        connectives=connectives,
        spans_key=spans_key,
    )


@Language.factory("discourse_connective_matcher", default_config=_CONFIG, assigns=_CANDIDATES)
def make_connective_matcher(
    nlp: Language,
    name: str,
    model: str | None,
    syntax: str,
    paragraphs: str,
    connectives: dict[str, str] | None,
) -> Pipe:
    from .stages import ConnectiveMatcher

    return ConnectiveMatcher(nlp, name, model, syntax, paragraphs, connectives=connectives)


@Language.factory(
    "discourse_connective_classifier", default_config=_CONFIG, requires=_CANDIDATES, assigns=_RELATIONS
)
def make_connective_classifier(
    nlp: Language,
    name: str,
    model: str | None,
    syntax: str,
    paragraphs: str,
    connectives: dict[str, str] | None,
) -> Pipe:
    from .stages import ConnectiveClassifier

    return ConnectiveClassifier(nlp, name, model, syntax, paragraphs, connectives=connectives)


def _stage_factory(stage: str) -> Callable[..., Pipe]:
    def make_stage(
        nlp: Language,
        name: str,
        model: str | None,
        syntax: str,
        paragraphs: str,
        connectives: dict[str, str] | None,
    ) -> Pipe:
        from .stages import RelationStage

        return RelationStage(stage, nlp, name, model, syntax, paragraphs, connectives=connectives)

    return Language.factory(
        f"discourse_{stage}",
        default_config=_CONFIG,
        requires=_RELATIONS[:1],
        assigns=_RELATIONS,
        func=make_stage,
    )


make_arg1_locator = _stage_factory("arg1_locator")
make_explicit_arguments = _stage_factory("explicit_arguments")
make_explicit_sense = _stage_factory("explicit_sense")
make_nonexplicit_sense = _stage_factory("nonexplicit_sense")
make_nonexplicit_arguments = _stage_factory("nonexplicit_arguments")
