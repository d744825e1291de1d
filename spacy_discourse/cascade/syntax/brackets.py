"""A `HeadTree` from constituents, by finding each phrase's head."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..linear.arrays import Array
from ..linear.hashing import hash_text
from .benepar import Constituents
from .tree import HeadTree
from .words import Words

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


class _Node(NamedTuple):
    category: str
    head: int
    # The categories that the head has had so far, from the top down, like "SBAR S VP".
    spine: str


class BracketTree(HeadTree):
    """Labels look like "SBAR S VP<VP": the phrases that a word heads, and the phrase above them."""

    def __init__(self, words: Words, tag: Array, trees: Sequence[Constituents]) -> None:
        self._leaves = [_KNOWN_TAGS.get(key, "word") for key in tag.tolist()]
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
                self._names[0][node.head] = f"{node.spine}<ROOT"
        return read

    def _words(self, start: int, end: int) -> Iterator[_Node]:
        for i in range(start, end):
            yield _Node(self._leaves[i] if self._has_letters[i] else "punctuation", i, "")

    def _attach(self, category: str, children: list[_Node]) -> _Node:
        labels, parents, lefts, rights, rules = self._names
        head = _head_child(category, children)
        row = ["", *(child.category for child in children), ""]
        for index, child in enumerate(children):
            if child is not head:
                self._heads[child.head] = head.head
                labels[child.head] = f"{child.spine or child.category}<{category}"
                parents[child.head], lefts[child.head], rights[child.head] = (
                    category,
                    row[index],
                    row[index + 2],
                )
        if len(children) > 1:
            rules[head.head] = " ".join([category, *row[:8]])
        repeats = head.spine.partition(" ")[0] == category
        return _Node(category, head.head, head.spine if repeats else f"{category} {head.spine}".strip())


def _head_child(category: str, children: list[_Node]) -> _Node:
    for choices in _HEAD_CHOICES.get(category, ()):
        found = [child for child in children if child.category in choices]
        if found:
            return found[-1] if choices is _NOUNS else found[0]
    return next((child for child in children if child.category != "punctuation"), children[0])


def _without_function_tags(category: str) -> str:
    return category.partition("-")[0].partition("=")[0] or category
