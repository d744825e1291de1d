"""Pairs of arguments that a user gives, as texts with one relation each."""

from collections.abc import Iterable

from spacy.tokens import Span

from ..core.errors import DiscourseError
from ..core.parts import Part
from ..core.records import Record
from ..core.relation_types import EXPLICIT, IMPLICIT
from ..core.text import clean

Pair = Iterable[str | Span | Part | None]


def as_relation(pair: object) -> tuple[str, Record]:
    """Arg1, the connective and Arg2, in that order, as running text."""
    arg1, arg2, connective = _strings(pair)
    if connective and arg2.lower().startswith((f"{connective.lower()} ", f"{connective.lower()},")):
        connective, arg2 = arg2[: len(connective)], arg2[len(connective) :].lstrip(", ") or arg2
    opening = (connective or arg2).split()[0]
    starts_sentence = opening[0].isupper() and opening.split("'")[0] != "I"
    stop = "." if starts_sentence and arg1[-1].isalnum() else ""
    text = " ".join(filter(None, (arg1 + stop, connective, arg2)))
    start = len(arg1 + stop) + 1
    signal = ((start, start + len(connective)),) if connective else ()
    parts = signal, ((0, len(arg1)),), ((len(text) - len(arg2), len(text)),)
    return text, Record(EXPLICIT if connective else IMPLICIT, (), *parts)


def _strings(pair: object) -> list[str]:
    if isinstance(pair, tuple | list) and len(pair) in (2, 3):
        given = ["" if part is None else part for part in (*pair, None)[:3]]
        if all(isinstance(part, str | Span | Part) for part in given):
            strings = [" ".join(clean(str(part)).text.split()) for part in given]
            if all(strings[:2]):
                return strings
    raise DiscourseError(
        "classify takes a list of (Arg1, Arg2) or (Arg1, Arg2, connective), with words in both arguments, "
        f'like [("We go out", "it is dry", "if")]: got {pair!r:.80}'
    )
