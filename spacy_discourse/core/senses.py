"""Sense labels: their levels, spelling and roles, and the map from PDTB-3 to the CoNLL-2016 inventory."""

import re
from collections.abc import Iterable
from functools import lru_cache

from .relation_types import ATTRIBUTION, SENSELESS_TYPES

CLASSES = ("Comparison", "Contingency", "Expansion", "Temporal")
CONLL16_SENSES = (
    "Temporal.Asynchronous.Precedence",
    "Temporal.Asynchronous.Succession",
    "Temporal.Synchrony",
    "Contingency.Cause.Reason",
    "Contingency.Cause.Result",
    "Contingency.Condition",
    "Comparison.Contrast",
    "Comparison.Concession",
    "Expansion.Conjunction",
    "Expansion.Instantiation",
    "Expansion.Restatement",
    "Expansion.Alternative",
    "Expansion.Alternative.Chosen alternative",
    "Expansion.Exception",
    "EntRel",
)

# Keyed by a sense's first levels in lower case. The longest key that fits wins.
_TO_CONLL16 = {sense.lower(): sense for sense in CONLL16_SENSES} | {
    # PDTB-3
    "temporal.synchronous": "Temporal.Synchrony",
    "contingency.cause.negresult": "Contingency.Cause.Result",
    "contingency.negative-cause": "Contingency.Cause.Result",
    "contingency.negative-condition": "Contingency.Condition",
    "contingency.purpose.arg1-as-goal": "Contingency.Cause.Reason",
    "contingency.purpose.arg2-as-goal": "Contingency.Cause.Result",
    "comparison.similarity": "Expansion.Conjunction",
    "expansion.disjunction": "Expansion.Alternative",
    "expansion.equivalence": "Expansion.Restatement",
    "expansion.level-of-detail": "Expansion.Restatement",
    "expansion.manner": "Expansion.Restatement",
    "expansion.substitution": "Expansion.Alternative.Chosen alternative",
    # PDTB-2
    "contingency.pragmatic cause": "Contingency.Cause.Reason",
    "contingency.pragmatic condition": "Contingency.Condition",
    "comparison.pragmatic contrast": "Comparison.Contrast",
    "comparison.pragmatic concession": "Comparison.Concession",
    "expansion.list": "Expansion.Conjunction",
}
_INNER_CAPITALS = {
    name.lower(): name for name in (*SENSELESS_TYPES, "SpeechAct", "NegResult", "GenExpansion")
}
_MIRRORS = (("arg1-as", "arg2-as"), (".reason", ".result"), (".precedence", ".succession"))
_ONE_WAY = ("hypophora", "attribution", "contingency.cause.negresult")
_QUALIFIER = re.compile(r"\+[^.]*")


def at_level(sense: str, level: int) -> str:
    """The sense cut to its first `level` levels, without "+Belief" and "+SpeechAct".

    >>> at_level("Contingency.Cause+Belief.Reason+Belief", 2)
    'Contingency.Cause'
    """
    return ".".join(_QUALIFIER.sub("", sense).split(".")[:level])


def has_sense(senses: Iterable[str], wanted: Iterable[str]) -> bool:
    """Whether one of `wanted` is a run of whole levels of one of `senses`, in any case.

    >>> has_sense(["Contingency.Cause+Belief.Reason+Belief"], ["cause"])
    True
    """
    own = [f".{form.lower()}." for sense in senses for form in (sense, at_level(sense, 3))]
    return any(f".{name.lower()}." in sense for name in wanted for sense in own)


def is_cause(sense: str | None) -> bool:
    return (sense or "").lower().startswith("contingency.cause")


def mirrored(sense: str) -> str | None:
    """In lower case, the sense that says the same of swapped arguments. None if there is no such sense."""
    sense = sense.lower()
    for one, other in _MIRRORS:
        if one in sense or other in sense:
            return sense.replace(one, other) if one in sense else sense.replace(other, one)
    return None if sense.startswith(_ONE_WAY) else sense


def to_conll16(sense: str) -> str:
    """The nearest of the 15 CoNLL-2016 senses. One that has no counterpart stays as it is."""
    nearest = (_TO_CONLL16.get(at_level(sense, level).lower()) for level in (3, 2, 1))
    return next(filter(None, nearest), sense)


def tidy(sense: str) -> str:
    """A corpus's label without stray spaces, and with the one misspelling that GUM has mended."""
    return sense.strip().replace("Cmparison", "Comparison")


def restore_case(sense: str, is_pdtb: bool = False) -> str:
    """A PDTB sense in lower case, spelt as PDTB does. Other labels stay as they are, unless `is_pdtb`."""
    if not sense.islower():  # The Thai treebank has "Arg1-As-Denier".
        return re.sub(r"(?<=\.Arg[12]-)As-[A-Z]", lambda found: found[0].lower(), sense)
    if not (is_pdtb or sense in _INNER_CAPITALS or sense.split(".")[0].capitalize() in CLASSES):
        return sense
    return re.sub(r"[^.+]+", lambda level: _INNER_CAPITALS.get(level[0], level[0].capitalize()), sense)


# In the order of a table's columns, and of a relation's `roles`.
ROLES = (
    *("cause", "effect", "condition", "negative_condition", "consequence", "action", "goal", "manner"),
    *("earlier", "later", "expectation", "denial", "general", "instance", "detail", "exception"),
    *("rejected", "chosen", "question", "answer", "prevented", "source", "content"),
)
# The roles of Arg1 and Arg2 in `Arg2-as-…`. In `Arg1-as-…` they change places.
_ARG2_AS = {
    "cond": ("consequence", "condition"),
    "negcond": ("consequence", "negative_condition"),
    "goal": ("action", "goal"),
    "manner": ("action", "manner"),
    "denier": ("expectation", "denial"),
    "instance": ("general", "instance"),
    "detail": ("general", "detail"),
    "excpt": ("general", "exception"),
    "except": ("general", "exception"),
    "subst": ("rejected", "chosen"),
}
_BY_LAST_LEVEL = {
    **{f"arg2-as-{name}": roles for name, roles in _ARG2_AS.items()},
    **{f"arg1-as-{name}": (second, first) for name, (first, second) in _ARG2_AS.items()},
    "reason": ("effect", "cause"),
    "result": ("cause", "effect"),
    "negresult": ("cause", "prevented"),
    "precedence": ("earlier", "later"),
    "succession": ("later", "earlier"),
    "hypophora": ("question", "answer"),
    # PDTB-2 and CoNLL-2016
    "justification": ("effect", "cause"),
    "expectation": ("denial", "expectation"),
    "contra-expectation": ("expectation", "denial"),
    "specification": ("general", "detail"),
    "generalization": ("detail", "general"),
    "chosen alternative": ("rejected", "chosen"),
}


@lru_cache(maxsize=256)
def argument_roles(sense: str | None) -> tuple[str, str] | None:
    """The roles of Arg1 and Arg2, or None if the sense has no direction.

    >>> argument_roles("Contingency.Cause.Reason"), argument_roles("Comparison.Contrast")
    (('effect', 'cause'), None)
    """
    if at_level(sense or "", 1).lower() == ATTRIBUTION.lower():
        return ("source", "content")
    return _BY_LAST_LEVEL.get(at_level(sense or "", 3).rpartition(".")[2].lower())


def is_denial(sense: str | None) -> bool:
    """Whether the source of an Attribution with this sense denies its content."""
    return at_level(sense or "", 2).lower() == f"{ATTRIBUTION}.Negative".lower()
