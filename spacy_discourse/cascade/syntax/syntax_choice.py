"""Which of a folder's weights fit the syntax that a Doc has."""

from collections.abc import Collection, Mapping

import numpy as np
from spacy.attrs import DEP
from spacy.tokens import Doc

from ...core.errors import DiscourseError
from .benepar import read_trees
from .words import plain_label

SYNTAX_OPTIONS = ("auto", "benepar", "dependency", "none")
# With fewer known labels than this, a parse is in another scheme and would only mislead.
_LEAST_KNOWN = 0.6
_MISSING = {
    "benepar": (
        "constituency trees, but the Doc has none. Add benepar before the parser: "
        'nlp.add_pipe("discourse_benepar", config={"model": "benepar_en3"})'
    ),
    "dependency": (
        "a dependency parse, but the Doc has none. Use a pipeline with a parser, "
        'like spacy.load("en_core_web_sm")'
    ),
}


def check_syntax_option(option: str) -> None:
    if option not in SYNTAX_OPTIONS:
        raise DiscourseError(f"syntax is one of {', '.join(SYNTAX_OPTIONS)}: got {option!r}")


def choose_syntax(
    doc: Doc, option: str, labels: Mapping[str, Collection[str]], use_trees: bool = True
) -> str:
    """`labels` has each syntax that there are weights for, with the dependency labels that they know."""
    if option == "benepar" and read_trees(doc) is None:
        raise DiscourseError(f'syntax="benepar" needs {_MISSING["benepar"]}')
    if option == "dependency" and not doc.has_annotation("DEP"):
        raise DiscourseError(f'syntax="dependency" needs {_MISSING["dependency"]}')
    schemes = [syntax for syntax in ("dependency", "ud") if syntax in labels]
    if option != "auto" and not (schemes if option == "dependency" else option in labels):
        raise DiscourseError(f'syntax="{option}" has no weights in this model, only {", ".join(labels)}')
    if option in ("auto", "benepar") and "benepar" in labels and use_trees and read_trees(doc):
        return "benepar"
    if option != "none" and schemes and doc.has_annotation("DEP"):
        shares = _known_shares(doc, [labels[scheme] for scheme in schemes])
        if max(shares) >= _LEAST_KNOWN or option == "dependency" or "none" not in labels:
            return schemes[shares.index(max(shares))]
    if "none" in labels:
        return "none"
    if "benepar" in labels and read_trees(doc) is not None:
        return "benepar"
    raise DiscourseError(f"these weights were trained on {_MISSING['dependency' if schemes else 'benepar']}")


def _known_shares(doc: Doc, inventories: list[Collection[str]]) -> list[float]:
    ids, counts = np.unique(doc.to_array(DEP), return_counts=True)
    names = [plain_label(doc.vocab.strings[key]) for key in ids.tolist()]
    return [counts[[name in known for name in names]].sum() / max(len(doc), 1) for known in inventories]
