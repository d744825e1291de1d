"""The factories of the cascade and of its stages.

spaCy imports this file for every pipeline on the machine, so the components are imported only when made.
"""

from collections.abc import Callable

from spacy.language import Language
from spacy.pipeline import Pipe

from .base import PARSER_CONFIG, SCORE_WEIGHTS

_CONFIG = {"model": None, "syntax": "auto", "paragraphs": "auto", "connectives": None, "scheme": None}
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
    scheme: str | None,
) -> Pipe:
    from .parser import DiscourseParser

    return DiscourseParser(
        nlp, name, model, syntax, paragraphs, connectives, scheme, threshold, types, spans_key
    )


def _stage_factory(stage: str, requires: list[str], assigns: list[str]) -> Callable[..., Pipe]:
    def make_stage(
        nlp: Language,
        name: str,
        model: str | None,
        syntax: str,
        paragraphs: str,
        connectives: dict[str, str] | None,
        scheme: str | None,
    ) -> Pipe:
        from .stages import STAGES

        return STAGES[stage](nlp, name, model, syntax, paragraphs, connectives, scheme)

    return Language.factory(
        f"discourse_{stage}", default_config=_CONFIG, requires=requires, assigns=assigns, func=make_stage
    )


make_connective_matcher = _stage_factory("connective_matcher", [], _CANDIDATES)
make_connective_classifier = _stage_factory("connective_classifier", _CANDIDATES, _RELATIONS)
make_arg1_locator = _stage_factory("arg1_locator", _RELATIONS[:1], _RELATIONS)
make_explicit_arguments = _stage_factory("explicit_arguments", _RELATIONS[:1], _RELATIONS)
make_explicit_sense = _stage_factory("explicit_sense", _RELATIONS[:1], _RELATIONS)
make_nonexplicit_sense = _stage_factory("nonexplicit_sense", _RELATIONS[:1], _RELATIONS)
make_nonexplicit_arguments = _stage_factory("nonexplicit_arguments", _RELATIONS[:1], _RELATIONS)
