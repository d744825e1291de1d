"""Constituents as [start_char, end_char, label] in preorder, wherever benepar left them."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc

from ..text import INVISIBLE

# Where `doc._._constituent_data` is stored. Looking here needs no import of benepar.
_PLAIN_DATA = ("._.", "_constituent_data", None, None)
_ROOT_LABELS = ("", "TOP", "ROOT")

Constituents = list[list[Any]]


def read_trees(doc: Doc) -> Constituents | None:
    """`doc._.discourse_trees` if it is set, else what benepar's own component found, else None."""
    if doc._.discourse_trees is not None:
        return doc._.discourse_trees
    data = doc.user_data.get(_PLAIN_DATA)
    # It counts tokens, so it is stale once a later component has merged some.
    if not hasattr(data, "label_vocab") or len(data.loc_to_constituent) != len(doc):
        return None
    words = [word_offsets(token.text, token.idx) for token in doc]
    labels = (data.label_vocab[label] for label in data.labels)
    return constituents(words, zip(data.starts.tolist(), data.ends.tolist(), labels, strict=True))


def keep_plain_trees(doc: Doc) -> None:
    """Copy the trees of benepar's own component into `doc._.discourse_trees`."""
    doc._.discourse_trees = read_trees(doc)


def word_offsets(text: str, start: int) -> tuple[int, int] | None:
    """A token's characters, or None if it has nothing to see."""
    return (start, start + len(text)) if text.strip().strip(INVISIBLE).strip() else None


def constituents(
    words: Sequence[tuple[int, int] | None], spans: Iterable[tuple[int, int, Sequence[str]]]
) -> Constituents:
    """From benepar's (first token, end token, chain of labels), a preorder that has every sentence."""
    found: Constituents = []
    sentence_end = 0
    for start, end, chain in spans:
        labels = [label for label in chain if label not in _ROOT_LABELS]
        if start >= sentence_end:
            sentence_end, labels = end, labels or ["X"]
        first = next(filter(None, (words[index] for index in range(start, end))), None)
        last = next(filter(None, (words[index] for index in reversed(range(start, end)))), None)
        if first and last:
            found += ([first[0], last[1], label] for label in labels)
    return found
