"""The stages in their order."""

from .draft import Draft
from .model import Model
from .stages import (
    arg1_locator,
    connective_classifier,
    connective_matcher,
    explicit_arguments,
    explicit_sense,
    nonexplicit_arguments,
    nonexplicit_sense,
)
from .syntax.view import View


def find_explicit(model: Model, view: View) -> list[Draft]:
    drafts = connective_classifier.predict(model, view, connective_matcher.predict(model, view.words))
    for stage in (arg1_locator, explicit_arguments, explicit_sense):
        drafts = stage.predict(model, view, drafts)
    return drafts


def find_nonexplicit(model: Model, view: View, explicit: list[Draft]) -> list[Draft]:
    """`explicit`, and the other relations."""
    return nonexplicit_arguments.predict(model, view, nonexplicit_sense.predict(model, view, explicit))


def find_relations(model: Model, view: View) -> list[Draft]:
    return find_nonexplicit(model, view, find_explicit(model, view))
