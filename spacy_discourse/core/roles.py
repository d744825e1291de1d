"""What each argument is to the other, in the senses that have a direction."""

from functools import lru_cache

from .relation_types import ATTRIBUTION
from .senses import at_level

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
