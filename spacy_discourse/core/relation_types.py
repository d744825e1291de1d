"""The table of relation types, and the schemes that weights follow."""

from collections.abc import Sequence
from typing import NamedTuple

from .errors import DiscourseError


class RelationType(NamedTuple):
    name: str
    description: str
    has_signal: bool = False
    has_sense: bool = True  # If not, its name stands in for its sense.
    in_pdtb: bool = True  # If not, PDTB's, CoNLL-2016's and DISRPT's formats and scores leave it out.
    is_predicted: bool = True


TYPES = {
    kind.name: kind
    for kind in (
        RelationType("Explicit", "A connective, such as “because”, links two statements.", has_signal=True),
        RelationType("Implicit", "No word signals the relation: the reader infers it."),
        RelationType("AltLex", "Other words, such as “that is why”, link two statements.", has_signal=True),
        RelationType("EntRel", "The second sentence only says more about the same thing.", has_sense=False),
        RelationType("Hypophora", "A question, and its answer.", has_sense=False),
        RelationType(
            "Phrasal",
            "A preposition or verb, such as “because of”, links a noun phrase to the other side.",
            has_signal=True,
            in_pdtb=False,
        ),
        RelationType("Attribution", "A source, and what it says or denies.", has_signal=True, in_pdtb=False),
        RelationType("NoRel", "A corpus's note that two sentences are unrelated.", False, False, True, False),
    )
}
EXPLICIT, IMPLICIT, ALTLEX, ENTREL, HYPOPHORA, PHRASAL, ATTRIBUTION, NOREL = TYPES
ALTLEXC = "AltLexC"  # PDTB-3's AltLex whose signal is a construction. It is only ever read from a corpus.
PREDICTED_TYPES = tuple(name for name, kind in TYPES.items() if kind.is_predicted)
SENSELESS_TYPES = tuple(name for name, kind in TYPES.items() if not kind.has_sense)
NON_PDTB_TYPES = tuple(name for name, kind in TYPES.items() if not kind.in_pdtb)

# Whose conventions weights follow: our guide's (or their own corpus's), or those of GUM's GDTB.
DEFAULT_SCHEME, GUM_SCHEME = "default", "gum"


def chosen_scheme(name: str | None, known: Sequence[str]) -> str:
    """The scheme that was asked for, or else the first of those that the weights know."""
    if name is not None and name not in known:
        raise DiscourseError(f"the weights have no scheme {name!r}: they know {', '.join(map(repr, known))}")
    return name or known[0]
