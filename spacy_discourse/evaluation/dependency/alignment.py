"""Which gold word each system word stands for."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np

from .conventions import Convention
from .treebank import Column, Treebank, first_true, unify

UNALIGNED = -2
_OTHER_TOKENS = "Use the ud or spacy convention if the files only split the same text differently."


@dataclass(frozen=True)
class Alignment:
    """For each system word: its gold word or UNALIGNED, and the gold sentence in which it starts."""

    to_gold: np.ndarray
    sentences: np.ndarray


class Layout:
    """Where the visible words lie in the text, which is taken without its whitespace.

    The words of a multiword token all have the token's span. Without `surface` the text is as spaCy sees it:
    the words themselves, whatever their case.
    """

    def __init__(self, treebank: Treebank, surface: bool = True) -> None:
        self.treebank = treebank
        self.words = np.flatnonzero(treebank.visible).astype(np.int32)
        self.in_multiword = (_in_multiword(treebank) & surface)[treebank.visible]
        lengths = _pieces(treebank, surface).numbers(len)[treebank.visible]
        self.ends = np.cumsum(lengths, dtype=np.int32)
        self.starts = np.maximum.accumulate((self.ends - lengths) * (lengths > 0))

    def __len__(self) -> int:
        return len(self.words)

    def word_at(self, offsets: np.ndarray | int) -> np.ndarray:
        return self.words.take(np.searchsorted(self.ends, offsets, side="right"), mode="clip")

    def lower_forms(self, start: int, end: int) -> list[str]:
        return [_without_spaces(self.treebank.forms[word]).lower() for word in self.words[start:end]]


def _pieces(treebank: Treebank, surface: bool) -> Column:
    """What each word adds to the text. On the surface, a multiword token's first word adds all of it."""
    forms, multiwords = treebank.forms, treebank.multiwords
    if not surface:
        return forms.map(str.casefold).without_spaces()
    values = [*forms.values, *multiwords.forms.values, ""]
    codes = forms.codes.astype(np.int32)
    codes[_in_multiword(treebank)] = len(values) - 1
    codes[multiwords.starts] = len(forms.values) + multiwords.forms.codes.astype(np.int32)
    return Column(codes, values).without_spaces()


def _in_multiword(treebank: Treebank) -> np.ndarray:
    edges = np.zeros(len(treebank) + 1, dtype=np.int8)
    edges[treebank.multiwords.starts] += 1
    edges[treebank.multiwords.ends] -= 1
    return np.cumsum(edges[:-1], dtype=np.int8) > 0


def align(gold: Treebank, system: Treebank, convention: Convention) -> Alignment:
    to_gold = np.full(len(system), UNALIGNED, dtype=np.int32)
    sentences = np.zeros(len(system), dtype=np.int32)
    if convention.alignment == "identical":
        _check_same_words(gold, system)
        to_gold[system.visible] = np.flatnonzero(gold.visible)
        sentences[system.visible] = gold.sentences[gold.visible]
    else:
        by_surface = convention.alignment == "ud"
        _check_same_text(gold, system, by_surface)
        gold_layout, system_layout = Layout(gold, by_surface), Layout(system, by_surface)
        partners = (_match_spans if by_surface else _match_containing)(gold_layout, system_layout)
        to_gold[system.visible] = np.where(partners < 0, UNALIGNED, gold_layout.words[partners])
        sentences[system.visible] = gold.sentences[gold_layout.word_at(system_layout.starts)]
    _align_whitespace(gold, system, to_gold)
    return Alignment(to_gold, sentences)


def _check_same_words(gold: Treebank, system: Treebank) -> None:
    gold_words, system_words = np.flatnonzero(gold.visible), np.flatnonzero(system.visible)
    shared = min(len(gold_words), len(system_words))
    ours, theirs = gold_words[:shared], system_words[:shared]
    # CoNLL-X writes a space inside a form as "_".
    gold_forms, system_forms = unify(
        *(t.forms.map(lambda form: re.sub(r"\s", "_", form)) for t in (gold, system))
    )
    other_word = gold_forms.codes[ours] != system_forms.codes[theirs]
    # In a Doc the sentences follow from the arcs, so there a wrong split is just a wrong arc.
    other_split = (gold.sentences[ours] != system.sentences[theirs]) & (gold.unit == system.unit == "line")
    if (bad := first_true(other_word | other_split)) is not None:
        g, s = ours[bad], theirs[bad]
        if other_word[bad]:
            cause = f"the word {system.forms[s]!r} differs from {gold.forms[g]!r} in {gold.place(g)}"
        else:
            cause = f"the sentences are split differently from {gold.place(g)}"
        raise system.error(s, f"{cause}. {_OTHER_TOKENS}")
    if len(gold_words) > shared:
        raise system.error(-1, f"the text ends here, but goes on in {gold.place(gold_words[shared])}")
    if len(system_words) > shared:
        raise system.error(system_words[shared], f"the text goes on, but it ends in {gold.place(-1)}")


def _check_same_text(gold: Treebank, system: Treebank, surface: bool) -> None:
    texts = [_pieces(treebank, surface).take(treebank.visible).join() for treebank in (gold, system)]
    if texts[0] == texts[1]:
        return
    offset = len(commonprefix(texts))  # noqa: RUF071 (these are not paths)
    wanted, found = (repr(text[offset:][:20]) if text[offset:] else "the end of the text" for text in texts)
    layouts = Layout(gold, surface), Layout(system, surface)
    for side in (0, 1):
        if texts[side][offset : offset + 1] == "_":
            _check_for_space(layouts[side], layouts[1 - side], offset)
    g, s = (int(layout.word_at(offset)) for layout in layouts)
    raise system.error(s, f"the texts differ: here is {found}, and in {gold.place(g)} is {wanted}")


def _check_for_space(own: Layout, other: Layout, offset: int) -> None:
    """One file has a `_` at `offset`. Say so if it is inside a word, and the other has a space there."""
    word, (before, after) = int(own.word_at(offset)), other.word_at(np.array([offset - 1, offset]))
    form, spaced = (
        own.treebank.forms[word],
        " ".join(other.treebank.forms[w] for w in sorted({before, after})),
    )
    if "_" in form.strip("_") and any("_".join(pair) in form for pair in _around_spaces(spaced)):
        raise own.treebank.error(
            word,
            f"a space was written as `_`, as CoNLL-X does: here is {form!r}, and in "
            f"{other.treebank.place(after)} is {spaced!r}. Write the space, or use the conll06 or conll07 "
            "convention, which allow for it",
        )


def _around_spaces(text: str) -> list[tuple[str, str]]:
    return re.findall(r"(?<=(\S))\s+(?=(\S))", text)


def _match_containing(gold: Layout, system: Layout) -> np.ndarray:
    """spaCy's rule: a system word stands for the gold word that holds all of it."""
    partners = np.searchsorted(gold.ends, system.starts, side="right")
    return np.where(system.ends <= gold.ends[partners], partners, -1)


def _match_spans(gold: Layout, system: Layout) -> np.ndarray:
    """The 2018 shared task's rule: equal spans match, and around multiword tokens equal forms do."""
    partners = np.full(len(system), -1, dtype=np.int32)
    plain = np.ones(len(system), dtype=bool)
    for gold_from, gold_to, system_from, system_to in _multiword_regions(gold, system):
        plain[system_from:system_to] = False
        forms = gold.lower_forms(gold_from, gold_to), system.lower_forms(system_from, system_to)
        for g, s in _common_subsequence(*forms):
            partners[system_from + s] = gold_from + g
    candidates = np.searchsorted(gold.ends, system.ends).astype(np.int32)
    plain &= (gold.starts[candidates] == system.starts) & (gold.ends[candidates] == system.ends)
    plain &= ~gold.in_multiword[candidates] & ~system.in_multiword
    return np.where(plain, candidates, partners)


class _Cursor:
    """A place in a layout. Memory views give plain ints, which compare far faster than numpy's."""

    def __init__(self, layout: Layout) -> None:
        self.starts, self.ends = layout.starts.data, layout.ends.data
        self.in_multiword = layout.in_multiword.data
        self.size = len(layout)
        self.at = 0

    @property
    def start(self) -> float:
        return self.starts[self.at] if self.at < self.size else np.inf

    def is_within(self, end: int) -> bool:
        if self.at == self.size:
            return False
        return self.starts[self.at] < end if self.in_multiword[self.at] else self.ends[self.at] <= end


def _multiword_regions(gold: Layout, system: Layout) -> Iterator[tuple[int, int, int, int]]:
    """The stretches of gold and system words that multiword tokens tie together."""
    if not (gold.in_multiword.any() or system.in_multiword.any()):
        return
    g, s = _Cursor(gold), _Cursor(system)
    # Up to a place where both start a word, and before the next multiword token, there is nothing to find.
    shared, at_gold, at_system = np.intersect1d(gold.starts, system.starts, return_indices=True)
    openings = np.union1d(gold.starts[gold.in_multiword], system.starts[system.in_multiword])
    before = (shared.searchsorted(openings) - 1).clip(0)
    places = list(zip(at_gold[before].tolist(), at_system[before].tolist(), strict=True))
    opened, offsets = 0, openings.tolist()
    while g.at < g.size and s.at < s.size:
        if g.in_multiword[g.at] or s.in_multiword[s.at]:
            yield _pass_region(g, s)
            opened = bisect_left(offsets, min(g.start, s.start), opened)
            if opened == len(offsets):
                return
            if places[opened][0] > g.at and places[opened][1] > s.at:
                g.at, s.at = places[opened]
        elif g.starts[g.at] > s.starts[s.at]:
            s.at += 1
        else:
            s.at += g.starts[g.at] == s.starts[s.at] and g.ends[g.at] == s.ends[s.at]
            g.at += 1


def _pass_region(g: _Cursor, s: _Cursor) -> tuple[int, int, int, int]:
    opener, other = (g, s) if g.in_multiword[g.at] else (s, g)
    end = opener.ends[opener.at]
    if not other.in_multiword[other.at] and other.start < opener.start:
        other.at += 1
    gold_from, system_from = g.at, s.at
    while g.is_within(end) or s.is_within(end):
        earlier = g if g.start <= s.start else s
        if earlier.in_multiword[earlier.at]:
            end = max(end, earlier.ends[earlier.at])
        earlier.at += 1
    return gold_from, g.at, system_from, s.at


def _common_subsequence(gold: list[str], system: list[str]) -> list[tuple[int, int]]:
    """The positions of a longest common subsequence. A tie drops the gold word, as the official tool does."""
    if gold == system:
        return [(position, position) for position in range(len(gold))]
    longest = [[0] * (len(system) + 1) for _ in range(len(gold) + 1)]
    for g in reversed(range(len(gold))):
        for s in reversed(range(len(system))):
            skipping = max(longest[g + 1][s], longest[g][s + 1])
            longest[g][s] = longest[g + 1][s + 1] + 1 if gold[g] == system[s] else skipping
    pairs, g, s = [], 0, 0
    while g < len(gold) and s < len(system):
        if gold[g] == system[s]:
            pairs.append((g, s))
            g, s = g + 1, s + 1
        elif longest[g][s] == longest[g + 1][s]:
            g += 1
        else:
            s += 1
    return pairs


def _align_whitespace(gold: Treebank, system: Treebank, to_gold: np.ndarray) -> None:
    """A whitespace token never scores, but it may be a head. It matches one at the same place in the text."""
    if gold.visible.all() or system.visible.all():
        return
    in_gold = _whitespace(gold)
    for place, word in _whitespace(system).items():
        to_gold[word] = in_gold.get(place, UNALIGNED)


def _whitespace(treebank: Treebank) -> dict[tuple[int, int], int]:
    """The whitespace tokens, by their offset in the text and their order among those at that offset."""
    words = np.flatnonzero(~treebank.visible)
    offsets = np.cumsum(treebank.forms.without_spaces().numbers(len))[words]
    orders = np.arange(len(words)) - np.searchsorted(offsets, offsets)
    return {(offset, order): int(word) for offset, order, word in zip(offsets, orders, words, strict=True)}


def _without_spaces(form: str) -> str:
    return "".join(form.split())
