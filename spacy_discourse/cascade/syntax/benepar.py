"""Constituents as [start_char, end_char, label] in preorder, wherever benepar left them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Token

from ...core.text import INVISIBLE

# Where `doc._._constituent_data` is stored. Looking here needs no import of benepar.
_PLAIN_DATA: Any = ("._.", "_constituent_data", None, None)
_ROOT_LABELS = ("TOP", "ROOT")
_VISIBLE = re.compile(f"[^\\s{INVISIBLE}]")

Constituents = list[list[Any]]


class _StorableData(NamedTuple):
    """The fields that benepar's getters read, in a form that spaCy can serialize."""

    starts: Any
    ends: Any
    labels: Any
    loc_to_constituent: Any
    label_vocab: Any


def read_trees(doc: Doc) -> Constituents | None:
    """`doc._.discourse_trees` if it is set, else what benepar's own component found, else None."""
    if doc._.discourse_trees is not None:
        return doc._.discourse_trees
    data = _plain_data(doc)
    # It counts tokens, so it is stale once a later component has merged some.
    if data is None or len(data.loc_to_constituent) != len(doc):
        return None
    chains = (data.label_vocab[label] for label in data.labels)
    return constituents(list(doc), zip(data.starts.tolist(), data.ends.tolist(), chains, strict=True))


def keep_plain_trees(doc: Doc) -> None:
    """Copy the trees of benepar's own component to `doc._.discourse_trees`, and make the Doc serializable.

    `span._.parse_string` and its relatives go on working on this Doc, though not on a stored copy.
    """
    if (data := _plain_data(doc)) is not None:
        doc._.discourse_trees = read_trees(doc)
        doc.user_data[_PLAIN_DATA] = data


def is_word(token: Token) -> bool:
    return _VISIBLE.search(token.text) is not None


def constituents(tokens: Sequence[Token], spans: Iterable[tuple[int, int, Sequence[str]]]) -> Constituents:
    """From benepar's preorder of (start token, end token, unary chain of labels).

    Constituents start and end on words, and a sentence that has no label of its own is an X.
    """
    found: Constituents = []
    sentence_end = 0
    for start, end, chain in spans:
        labels = [label for label in chain if label and label not in _ROOT_LABELS]
        if start >= sentence_end:
            sentence_end, labels = end, labels or ["X"]
        first = next(filter(is_word, tokens[start:end]), None) if labels else None
        if first is not None:
            last = next(filter(is_word, reversed(tokens[start:end])))
            found += ([first.idx, last.idx + len(last), label] for label in labels)
    return found


def _plain_data(doc: Doc) -> _StorableData | None:
    data = doc.user_data.get(_PLAIN_DATA)
    if not hasattr(data, "label_vocab"):
        return None
    return _StorableData(*(getattr(data, name) for name in _StorableData._fields))
