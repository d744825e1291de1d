"""Running the cascade, or one of its stages, on a batch of Docs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..core.records import Record
from .draft import Draft, to_records
from .model import Model
from .own_connectives import with_connectives
from .storage import Bundle
from .syntax.brackets import BracketTree
from .syntax.reading import read_view
from .syntax.syntax_choice import choose_syntax
from .syntax.view import View
from .syntax.words import Tokenizer, Words

Step = Callable[[Model, View], list[Draft]]


@dataclass
class Runner:
    bundle: Bundle
    syntax: str = "auto"
    paragraphs: str = "auto"
    tokenizer: Tokenizer | None = None
    connectives: Mapping[str, str] | None = None  # The user's own phrases, each with its sense.

    def run(self, docs: Sequence[Doc], step: Step, use_trees: bool = True) -> list[list[Record]]:
        """What `step` finds in each Doc."""
        results: list[list[Record]] = [[] for _ in docs]
        for numbers, model, words in self.groups(docs, use_trees):
            view = self.view(model, words)
            found = to_records(words, step(model, view))
            if use_trees and isinstance(view.tree, BracketTree):
                self._fill_unparsed(words, view.tree, step, found)
            for number, records in zip(numbers, found, strict=True):
                results[number] = records
        return results

    def groups(self, docs: Sequence[Doc], use_trees: bool = True) -> Iterator[tuple[list[int], Model, Words]]:
        """The numbers, model and words of the Docs that share a syntax. Empty Docs are left out."""
        groups = defaultdict(list)
        for number, doc in enumerate(docs):
            if len(doc):
                groups[choose_syntax(doc, self.syntax, self.bundle.labels, use_trees)].append(number)
        for syntax, numbers in groups.items():
            tokenizer = self.tokenizer if syntax == "none" else None
            model = with_connectives(self.bundle.model(syntax), self.connectives or {}, self.tokenizer)
            yield numbers, model, Words([docs[n] for n in numbers], model.classes, self.paragraphs, tokenizer)

    def view(self, model: Model, words: Words) -> View:
        can_borrow = "none" in self.bundle.syntaxes and model.tables["has_tags"]
        return read_view(
            model, words, lambda: self.bundle.model("none").weights.get("tags") if can_borrow else None
        )

    def _fill_unparsed(self, words: Words, tree: BracketTree, step: Step, found: list[list[Record]]) -> None:
        """Relations in sentences without a tree come from the weights for the Doc's other syntax."""
        numbers = np.unique(words.doc[words.is_word & ~tree.is_parsed]).tolist()
        others = self.run([words.docs[number] for number in numbers], step, use_trees=False)
        for number, fallback in zip(numbers, others, strict=True):
            records = found[number] + fallback
            anchors = [record.position()[0] for record in records]
            is_parsed = tree.is_parsed[words.locate(number, anchors, anchors)[0]]
            from_trees = np.arange(len(records)) < len(found[number])
            found[number] = [
                record for record, keep in zip(records, is_parsed == from_trees, strict=True) if keep
            ]
