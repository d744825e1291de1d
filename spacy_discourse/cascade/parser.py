"""The cascade: the seven stages of `stages/`, in their order.

`discourse_parser` hands `find_relations` to a `Runner`, which reads a batch of Docs into a `View` of
words, syntax and boundaries, and turns the drafts that come back into records.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..core.records import Record
from ..lang.rules import apply_rules
from .draft import Draft, to_records
from .model import Model
from .own_connectives import with_connectives
from .reading import choose_syntax, read_view
from .stages import (
    arg1_locator,
    connective_classifier,
    connective_matcher,
    explicit_arguments,
    explicit_sense,
    nonexplicit_arguments,
    nonexplicit_sense,
)
from .storage import Scheme
from .syntax.benepar import BracketTree
from .syntax.view import View
from .syntax.words import Tokenizer, Words


def find_explicit(model: Model, view: View) -> list[Draft]:
    candidates = connective_matcher.predict(model, view.words)
    drafts = connective_classifier.predict(model, view, candidates)
    drafts = arg1_locator.predict(model, view, drafts)
    drafts = explicit_arguments.predict(model, view, drafts)
    return explicit_sense.predict(model, view, drafts)


def find_nonexplicit(model: Model, view: View, explicit: list[Draft]) -> list[Draft]:
    """`explicit`, and the other relations."""
    drafts = nonexplicit_sense.predict(model, view, explicit)
    return nonexplicit_arguments.predict(model, view, drafts)


def find_relations(model: Model, view: View) -> list[Draft]:
    return find_nonexplicit(model, view, find_explicit(model, view))


Step = Callable[[Model, View], list[Draft]]


@dataclass
class Runner:
    weights: Scheme
    syntax: str = "auto"
    paragraphs: str = "auto"
    tokenizer: Tokenizer | None = None
    connectives: Mapping[str, str] | None = None  # The user's own phrases, each with its sense.

    def run(
        self, docs: Sequence[Doc], step: Step, is_last: bool = True, use_trees: bool = True
    ) -> list[list[Record]]:
        """What `step` finds in each Doc. After the last step, the weights' rules apply."""
        results: list[list[Record]] = [[] for _ in docs]
        for numbers, model, words in self.groups(docs, use_trees):
            view = self.view(model, words)
            found = to_records(words, step(model, view))
            if use_trees and isinstance(view.tree, BracketTree):
                self._fill_unparsed(words, view.tree, step, found)
            if is_last and model.tables.rules_version:
                found = _with_rules(view, found)
            for number, records in zip(numbers, found, strict=True):
                results[number] = records
        return results

    def groups(self, docs: Sequence[Doc], use_trees: bool = True) -> Iterator[tuple[list[int], Model, Words]]:
        """The numbers, model and words of the Docs that share a syntax. Empty Docs are left out."""
        groups = defaultdict(list)
        for number, doc in enumerate(docs):
            if len(doc):
                groups[choose_syntax(doc, self.syntax, self.weights.labels, use_trees)].append(number)
        for syntax, numbers in groups.items():
            tokenizer = self.tokenizer if syntax == "none" else None
            model = with_connectives(self.weights.model(syntax), self.connectives or {}, self.tokenizer)
            yield numbers, model, Words([docs[n] for n in numbers], model.classes, self.paragraphs, tokenizer)

    def view(self, model: Model, words: Words) -> View:
        can_borrow = "none" in self.weights.syntaxes and model.tables.has_tags
        return read_view(
            model, words, lambda: self.weights.model("none").weights.get("tags") if can_borrow else None
        )

    def _fill_unparsed(self, words: Words, tree: BracketTree, step: Step, found: list[list[Record]]) -> None:
        """Relations in sentences without a tree come from the weights for the Doc's other syntax."""
        numbers = np.unique(words.doc[words.is_word & ~tree.is_parsed]).tolist()
        others = self.run([words.docs[number] for number in numbers], step, is_last=False, use_trees=False)
        for number, fallback in zip(numbers, others, strict=True):
            records = found[number] + fallback
            anchors = [record.position()[0] for record in records]
            is_parsed = tree.is_parsed[words.locate(number, anchors, anchors)[0]]
            from_trees = np.arange(len(records)) < len(found[number])
            found[number] = [
                record for record, keep in zip(records, is_parsed == from_trees, strict=True) if keep
            ]


def _with_rules(view: View, found: list[list[Record]]) -> list[list[Record]]:
    """A relation that a user's own stage has left without an argument is passed on as it is."""
    words, starts = view.words, view.sentences.edges[view.sentences.is_text].tolist()
    sentence_starts: list[list[int]] = [[] for _ in found]
    doc, characters = words.doc.data, words.characters[0]
    for start in starts:
        sentence_starts[doc[start]].append(characters[start])
    return [
        apply_rules(text, [r for r in records if r.arg1 and r.arg2], own)
        + [r for r in records if not (r.arg1 and r.arg2)]
        for text, records, own in zip(words.texts, found, sentence_starts, strict=True)
    ]
