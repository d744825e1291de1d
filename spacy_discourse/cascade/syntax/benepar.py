"""Constituents as [start_char, end_char, label] in preorder, wherever benepar left them, and their heads."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, Token

from ...core.text import INVISIBLE
from ..linear.arrays import Array
from ..linear.hashing import hash_text
from .conversion import dependency_label
from .tree import HeadTree
from .words import Words

# Where `doc._._constituent_data` is stored. Looking here needs no import of benepar.
_PLAIN_DATA: Any = ("._.", "_constituent_data", None, None)
_ROOT_LABELS = ("TOP", "ROOT")
_VISIBLE = re.compile(f"[^\\s{INVISIBLE}]")

Constituents = list[list[Any]]


class _StorableData(NamedTuple):
    """The fields that benepar's getters read, in a form that spaCy can serialize."""

    starts: Array
    ends: Array
    labels: Array
    loc_to_constituent: Array
    label_vocab: Mapping[int, Sequence[str]]


def read_trees(doc: Doc) -> Constituents | None:
    """`doc._.discourse_trees` if it is set, else what benepar's own component found, else None."""
    if (trees := doc._.discourse_trees) is not None:
        return trees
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


_VERBS = {"VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "AUX", "VERB"}
_NOUNS = {"NN", "NNS", "NNP", "NNPS", "PRP", "CD"}
_CLAUSES = {"S", "SQ", "SINV", "SBARQ"}
# A phrase's head is its first child in the first set that it has one in; failing that, its first word.
_HEAD_CHOICES = {
    **dict.fromkeys(("S", "SQ", "SINV", "SBARQ", "FRAG"), ({"VP"}, _CLAUSES, _VERBS, {"SBAR"}, {"NP"})),
    "SBAR": (_CLAUSES, {"SBAR"}),
    "VP": ({"VP"}, _VERBS),
    "NP": ({"NP"}, _NOUNS),
    "ADJP": ({"JJ", "JJR", "JJS", "VBN"},),
}
_KNOWN_TAGS = {hash_text(tag): tag for tag in (*_VERBS, *_NOUNS, "JJ", "JJR", "JJS", "CC", "IN", "TO", "RB")}
_MORE_TAGS = {hash_text(tag): tag for tag in ("DT", "PRP$", "POS", "UH")}


class _Node(NamedTuple):
    category: str
    head: int
    # The categories that the head has had so far, from the top down, like "SBAR S VP".
    spine: str
    start: int
    opens_with_subject: bool = False


class BracketTree(HeadTree):
    """Labels look like "SBAR S VP<VP": the phrases that a word heads, and the phrase above them.

    With `as_dependencies` they are those of spaCy's English pipelines instead.
    """

    def __init__(
        self, words: Words, tag: Array, trees: Sequence[Constituents], as_dependencies: bool = False
    ) -> None:
        self._as_dependencies, self._word = as_dependencies, words.word.tolist()
        known = _KNOWN_TAGS | _MORE_TAGS if as_dependencies else _KNOWN_TAGS
        self._leaves = [known.get(key, "word") for key in tag.tolist()]
        self._has_letters = words.is_word.tolist()
        self._heads = list(range(words.size))
        self._names = [[""] * words.size for _ in range(5)]
        self.sentence_start = np.zeros(words.size, dtype=bool)
        self.is_parsed = np.zeros(words.size, dtype=bool)
        for number, constituents in enumerate(trees):
            self._read(words, number, constituents)
        hashes = {name: hash_text(name) if name else 0 for names in self._names for name in set(names)}
        label, parent, left, right, rule = (
            np.array([hashes[name] for name in names], dtype=np.uint32) for names in self._names
        )
        super().__init__(tag, label, np.array(self._heads), words.is_word)
        if not as_dependencies:
            self.parent_label, self.siblings, self.rule = parent, (left, right), rule

    def _read(self, words: Words, number: int, constituents: Constituents) -> None:
        starts, ends = words.locate(number, [c[0] for c in constituents], [c[1] for c in constituents])
        stack: list[tuple[str, int, list[_Node]]] = []
        read = 0
        for start, end, (_, _, category) in zip(starts.tolist(), ends.tolist(), constituents, strict=True):
            read = self._close(stack, read, start)
            start, end = max(start, read), min(end, stack[-1][1]) if stack else end
            if start >= end:  # One of our tokens holds this phrase and more.
                continue
            if stack:
                stack[-1][2].extend(self._words(read, start))
            else:
                self.sentence_start[[start, end]] = self.is_parsed[start:end] = True
            stack.append((_without_function_tags(category), end, []))
            read = start
        self._close(stack, read, words.size)

    def _close(self, stack: list[tuple[str, int, list[_Node]]], read: int, position: int) -> int:
        """Finish the open phrases that end by `position`. Returns how far the words are read."""
        while stack and stack[-1][1] <= position:
            category, end, children = stack.pop()
            children.extend(self._words(read, end))
            node, read = self._attach(category, children), end
            if stack:
                stack[-1][2].append(node)
            else:
                self._names[0][node.head] = "root" if self._as_dependencies else f"{node.spine}<ROOT"
        return read

    def _words(self, start: int, end: int) -> Iterator[_Node]:
        for i in range(start, end):
            yield _Node(self._leaves[i] if self._has_letters[i] else "punctuation", i, "", i)

    def _attach(self, category: str, children: list[_Node]) -> _Node:
        labels, parents, lefts, rights, rules = self._names
        head = _head_child(category, children)
        row = ["", *(child.category for child in children), ""]
        place, categories = children.index(head), row[1:-1]
        for index, child in enumerate(children):
            if child is not head:
                self._heads[child.head] = head.head
                labels[child.head] = f"{child.spine or child.category}<{category}"
                if self._as_dependencies:
                    traits = self._word[child.start], child.opens_with_subject
                    labels[child.head] = dependency_label(category, categories, index, place, *traits)
                parents[child.head], lefts[child.head], rights[child.head] = (
                    category,
                    row[index],
                    row[index + 2],
                )
        if len(children) > 1:
            rules[head.head] = " ".join([category, *row[:8]])
        repeats = head.spine.partition(" ")[0] == category
        spine = head.spine if repeats else f"{category} {head.spine}".strip()
        has_subject = "NP" in row[: place + 1] if category in _CLAUSES else children[0].opens_with_subject
        return _Node(category, head.head, spine, children[0].start, has_subject)


def _head_child(category: str, children: list[_Node]) -> _Node:
    for choices in _HEAD_CHOICES.get(category, ()):
        found = [child for child in children if child.category in choices]
        if found:
            return found[-1] if choices is _NOUNS else found[0]
    return next((child for child in children if child.category != "punctuation"), children[0])


def _without_function_tags(category: str) -> str:
    return category.partition("-")[0].partition("=")[0] or category
