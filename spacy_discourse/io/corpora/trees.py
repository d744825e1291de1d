"""Penn-style bracketed trees."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...core.errors import DiscourseError
from .tokens import Tokens

_PIECE = re.compile(r"[()]|[^()\s]+", re.ASCII)
_FUNCTION_TAGS = re.compile(r"(?<=[^-])[-=].*")
ESCAPES = {"(": "-LRB-", ")": "-RRB-", "{": "-LCB-", "}": "-RCB-", "[": "-LSB-", "]": "-RSB-"}
_WRAPPERS = ("", "ROOT", "TOP", "S1")


@dataclass
class Bracketing:
    """One sentence: its words, and its phrases as (first word, one past the last, label) in preorder."""

    line: int
    words: list[str] = field(default_factory=list)
    phrases: list[tuple[int, int, str]] = field(default_factory=list)

    def constituents(self, tokens: Tokens) -> list[tuple[int, int, str]]:
        """The phrases in characters, given the sentence's tokens."""
        if len(self.words) != len(tokens):
            raise DiscourseError(f"the tree has {len(self.words)} words, but its sentence has {len(tokens)}")
        return [(tokens[first][0], tokens[end - 1][1], label) for first, end, label in self.phrases]


class TreeError(DiscourseError):
    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


def parse_trees(source: str) -> list[Bracketing]:
    """Every tree in the text, without ROOT, tags, function tags and empty elements."""
    trees: list[Bracketing] = []
    opened: list[int] = []  # For each open bracket, its place in the tree's phrases.
    previous = ""
    for number, line in enumerate(source.split("\n"), 1):
        for piece in _PIECE.findall(line):
            if piece == "(":
                if not opened:
                    trees.append(Bracketing(number))
                opened.append(len(trees[-1].phrases))
                trees[-1].phrases.append((len(trees[-1].words), 0, ""))
            elif not opened:
                raise TreeError(f"{piece!r} stands outside any tree", number)
            elif piece == ")":
                _close(trees[-1], opened.pop(), is_tag=previous == "word", is_top=not opened)
            elif previous == "(":
                trees[-1].phrases[-1] = (len(trees[-1].words), 0, piece)
                piece = "label"
            else:
                if previous != "word" and trees[-1].phrases[opened[-1]][2] != "-NONE-":
                    trees[-1].words.append(piece)
                piece = "word"
            previous = piece
    if opened:
        raise TreeError("this tree's brackets never close", trees[-1].line)
    return trees


def _close(tree: Bracketing, place: int, is_tag: bool, is_top: bool) -> None:
    first, _, label = tree.phrases[place]
    if is_tag or first == len(tree.words) or not label or (is_top and label in _WRAPPERS):
        del tree.phrases[place]
    else:
        label = label if label.startswith("-") else _FUNCTION_TAGS.sub("", label)
        tree.phrases[place] = (first, len(tree.words), label)


def format_tree(words: Sequence[str], tags: Sequence[str], phrases: Iterable[tuple[int, int, str]]) -> str:
    """One sentence in brackets. `phrases` is as in `Bracketing`."""
    pieces = [f"({_escape(tag)} {_escape(word)})" for word, tag in zip(words, tags, strict=True)]
    for first, end, label in reversed(list(phrases)):
        pieces[first] = f"({_escape(label)} {pieces[first]}"
        pieces[end - 1] += ")"
    return f"( {' '.join(pieces)} )"


def _escape(word: str) -> str:
    return "_".join(word.translate(str.maketrans(ESCAPES)).split()) or "X"
