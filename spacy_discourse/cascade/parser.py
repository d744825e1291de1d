"""The cascade: the seven stages of `stages/`, in their order.

`discourse_parser` hands `find_relations` to a `Runner`, which reads a batch of Docs into a `View` of
words, syntax and boundaries, and turns the drafts that come back into records.
"""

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
    candidates = connective_matcher.predict(model, view.words)
    drafts = connective_classifier.predict(model, view, candidates)
    drafts = arg1_locator.predict(model, view, drafts)
    drafts = explicit_arguments.predict(model, view, drafts)
    return explicit_sense.predict(model, view, drafts)


def find_nonexplicit(model: Model, view: View, explicit: list[Draft]) -> list[Draft]:
    """`explicit`, and the other relations."""
    drafts = nonexplicit_sense.predict(model, view, explicit)
    return nonexplicit_arguments.predict(model, view, drafts)


def find_relations(model: Model, view: View) -> list[Draft]:
    return find_nonexplicit(model, view, find_explicit(model, view))
