"""The CoNLL-2015/16 `parses.json`: each sentence's words, dependencies and tree."""

import re
from collections import defaultdict
from typing import Any

from pydantic import Field, StrictInt

from ...core.document import Document
from ...core.errors import DiscourseError
from .json_shapes import Shape, validated
from .losses import Losses
from .raw import letters
from .segments import arcs_within, sentences, words
from .tokens import covered
from .trees import ESCAPES, Bracketing, format_tree, parse_trees

_FAILED_PARSE = "(())"
_AS_WRITTEN = {escape: bracket for bracket, escape in ESCAPES.items()} | {"``": '"', "''": '"'}
# The apostrophes mark a copy of a word, in collapsed dependencies.
_WORD_NUMBER = re.compile(r"-([0-9]{1,9})'*\Z")
_LONGEST_GAP = 1_000_000


class _Word(Shape):
    CharacterOffsetBegin: StrictInt
    CharacterOffsetEnd: StrictInt
    PartOfSpeech: str = ""


class _Sentence(Shape):
    words: list[tuple[str, _Word]]
    dependencies: list[tuple[str, str, str]] = Field(default_factory=list)
    parsetree: str = ""


class _Parse(Shape):
    sentences: list[Any]  # Checked one by one, so that an error names its sentence.


def from_parse(id: str, data: Any, losses: Losses) -> tuple[Document, list[str]]:
    """A Document that still lacks its text, and its words as the parser gives them."""
    document = Document(id, "")
    tokens: list[tuple[int, int]] = []
    forms: list[str] = []
    tags, starts, heads, deps, parsed = [], [], [], [], False
    trees = []
    for number, entry in enumerate(validated(_Parse, data).sentences, 1):
        try:
            sentence = validated(_Sentence, entry)
            own = [_word(form, word, tokens) for form, word in sentence.words]
            arcs = _arcs(sentence.dependencies, len(own), losses)
            trees.append(parse_trees(sentence.parsetree))
        except DiscourseError as error:
            raise DiscourseError(f"sentence {number}: {error}") from error
        starts.append(len(forms))
        parsed |= bool(arcs)
        for head, dep in _tree_of(arcs, [form for form, _ in own]):
            heads.append(starts[-1] + head)
            deps.append(dep)
        forms += [form for form, _ in own]
        tags += [tag for _, tag in own]
    document.tokens, document.sentence_starts = tokens, starts
    document.constituents = _constituents(document, trees, losses) or None
    document.sentence_starts = sorted(set(starts) - {len(tokens)})
    document.tags = tags if any(tags) else None
    if parsed:
        document.heads, document.deps = heads, deps
    return document, forms


def text_from_words(forms: list[str], tokens: list[tuple[int, int]]) -> str:
    """A stand-in for a missing raw text: each word at its offsets."""
    pieces, position = [], 0
    for form, (start, end) in zip(forms, tokens, strict=True):
        if end - position > _LONGEST_GAP:
            raise DiscourseError(f"the word {form!r:.40} ends at character {end}, far past the one before")
        pieces += [" " * (start - position), form[: end - start].ljust(end - start, "_")]
        position = end
    return "".join(pieces)


def _word(form: str, word: _Word, tokens: list[tuple[int, int]]) -> tuple[str, str]:
    """A word's form and tag. Its offsets are added to `tokens`."""
    start, end = word.CharacterOffsetBegin, word.CharacterOffsetEnd
    if tokens and start < tokens[-1][1]:  # Tokenizers give the last stop of "U.S." to two words.
        if tokens[-1][0] < start:
            tokens[-1] = (tokens[-1][0], start)
        start = tokens[-1][1]
    if not 0 <= start < end:
        raise DiscourseError(f"the offsets of the word {form!r:.40} are empty or out of order")
    tokens.append((start, end))
    return _AS_WRITTEN.get(form, form), word.PartOfSpeech


def _arcs(
    dependencies: list[tuple[str, str, str]], length: int, losses: Losses
) -> list[tuple[int, int, str]]:
    """(word, head, label), with a root as its own head."""
    arcs = []
    for arc in dependencies:
        head, word = map(_WORD_NUMBER.search, arc[1:])
        if not (head and word):
            raise DiscourseError(f'a dependency is like ["det", "move-2", "The-1"]: got {list(arc)!r:.60}')
        if 1 <= int(word[1]) <= length and int(head[1]) <= length:
            arcs.append((int(word[1]) - 1, (int(head[1]) or int(word[1])) - 1, arc[0]))
        else:
            losses.add("dependencies that name a word outside their sentence")
    return arcs


def _tree_of(arcs: list[tuple[int, int, str]], forms: list[str]) -> list[tuple[int, str]]:
    """One head a word. The task's dependencies leave punctuation out, and may give a word several."""
    chosen: dict[int, tuple[int, str]] = {}

    def top(word: int) -> int:
        while word in chosen and chosen[word][0] != word:
            word = chosen[word][0]
        return word

    for word, head, label in arcs:
        if word not in chosen and (head == word or top(head) != word):
            chosen[word] = (head, label)
    root = top(next((word for word, (head, _) in chosen.items() if head == word), min(chosen, default=0)))
    chosen.setdefault(root, (root, "root"))
    return [chosen.get(word, (root, "dep" if letters(form) else "punct")) for word, form in enumerate(forms)]


def _constituents(
    document: Document, found: list[list[Bracketing]], losses: Losses
) -> list[tuple[int, int, str]]:
    constituents = []
    for trees, sentence in zip(found, sentences(document), strict=True):
        if len(trees) == 1 and len(trees[0].words) == len(sentence):
            constituents += trees[0].constituents((document.tokens or [])[sentence.start : sentence.stop])
        elif any(tree.words for tree in trees):
            losses.add("tree(s) whose words are not their sentence's")
    return constituents


def to_parse(document: Document, linkers: dict[int, list[str]], losses: Losses) -> dict[str, Any]:
    """The entry of a Document that has tokens and sentences."""
    tokens, forms = document.tokens or [], words(document)
    tags = document.tags or [""] * len(tokens)
    phrases = _phrases(document, losses)
    entries = []
    for sentence in sentences(document):
        own = slice(sentence.start, sentence.stop)
        tree = format_tree(forms[own], tags[own], phrases[sentence]) if phrases[sentence] else _FAILED_PARSE
        attributes = [
            {
                "CharacterOffsetBegin": tokens[index][0],
                "CharacterOffsetEnd": tokens[index][1],
                "Linkers": linkers.get(index, []),
                "PartOfSpeech": tags[index],
            }
            for index in sentence
        ]
        entries.append(
            {
                "dependencies": _dependencies(document, forms, sentence, losses),
                "parsetree": tree + "\n",
                "words": list(zip(forms[own], attributes, strict=True)),
            }
        )
    return {"sentences": entries}


def _phrases(document: Document, losses: Losses) -> defaultdict[range, list[tuple[int, int, str]]]:
    phrases = defaultdict(list)
    sentence_of = [sentence for sentence in sentences(document) for _ in sentence]
    for start, end, label in document.constituents or ():
        own = covered(start, end, document.tokens or [])
        if own and own[-1] in (sentence := sentence_of[own[0]]):
            phrases[sentence].append((own.start - sentence.start, own.stop - sentence.start, label))
        else:
            losses.add("constituent(s) that are not within one sentence")
    return phrases


def _dependencies(document: Document, forms: list[str], sentence: range, losses: Losses) -> list[list[str]]:
    def name(index: int | None) -> str:
        return "ROOT-0" if index is None else f"{forms[index]}-{index - sentence.start + 1}"

    return [[dep, name(head), name(index)] for index, head, dep in arcs_within(document, sentence, losses)]
