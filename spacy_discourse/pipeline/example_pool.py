"""The examples that `spacy train` has shown to the parser so far."""

from collections.abc import Sequence

from spacy.tokens import Doc
from spacy.training import Example

from ..cascade.chain import find_relations
from ..cascade.gold import report_skipped
from ..cascade.runner import Runner
from ..cascade.storage import Bundle
from ..cascade.syntax_choice import choose_syntax
from ..cascade.training import Training
from ..conversion import from_doc
from ..document import Document
from ..errors import DiscourseError
from ..relation import get_records
from ..scoring.summary import judge, true_relations
from ..stages.settings import Settings
from ..syntax.benepar import read_trees
from ..syntax.words import plain_label

NO_GOLD = (
    "the training data has no gold discourse relations. Set doc._.discourse_relations, save with "
    "DocBin(store_user_data=True), and leave the corpus's gold_preproc and max_length off: they drop relations"
)


class ExamplePool:
    """`start` is the weights to go on from, or the settings for training from scratch."""

    def __init__(self, start: Bundle | Settings, syntax: str, language: str, paragraphs: str) -> None:
        self._start, self._syntax, self._language, self._paragraphs = start, syntax, language, paragraphs
        self._examples: dict[tuple[object, ...], tuple[Doc, Document]] = {}
        self._has_changed = False
        self._fitted = start if isinstance(start, Bundle) else None

    def add(self, examples: Sequence[Example]) -> int:
        """Returns how many of them are new."""
        before = len(self._examples)
        for example in examples:
            records = get_records(example.reference)
            if records is None:
                raise DiscourseError(NO_GOLD)
            text = example.reference.text
            if example.text.rstrip() != text.rstrip():
                raise DiscourseError(f"an example's two Docs differ in their text: {text[:40]!r}")
            if (text, *records) not in self._examples:
                self._examples[text, *records] = _light_copy(example.predicted), from_doc(example.reference)
                self._has_changed = True
        return len(self._examples) - before

    def fit_if_changed(self) -> Bundle | None:
        if not self._has_changed:
            return None
        # In an order of their own, so that neither shuffling nor batching changes the weights.
        docs, corpus = zip(*sorted(self._examples.values(), key=lambda pair: pair[1].text), strict=True)
        if not any(document.relations for document in corpus):
            return None
        first = max(docs, key=len)
        if isinstance(self._start, Bundle):
            prior = self._start.model(choose_syntax(first, self._syntax, self._start.labels))
            syntax, settings = prior.syntax, prior.settings
        else:
            prior, syntax, settings = None, self._syntax_of(first), self._start
        training = Training(docs, corpus, syntax, settings, self._language, prior, self._paragraphs)
        model = training.run()
        report_skipped(syntax, corpus, training.skipped)
        self._fitted, self._has_changed = Bundle.from_models([model], self._language), False
        return self._fitted

    def errors(self, examples: Sequence[Example]) -> int:
        docs = [example.predicted for example in examples]
        runner = self._fitted and Runner(self._fitted, self._syntax, self._paragraphs)
        predictions = runner.run(docs, find_relations) if runner else [[] for _ in docs]
        errors = 0
        for example, predicted in zip(examples, predictions, strict=True):
            gold = true_relations(get_records(example.reference) or [])
            errors += len(gold) + len(predicted) - 2 * sum(judge(example.reference.text, gold, predicted))
        return errors

    def _syntax_of(self, doc: Doc) -> str:
        """The best syntax that the Doc has, within what the config asks for."""
        labels = {plain_label(token.dep_) for token in doc}
        return choose_syntax(doc, self._syntax, {"benepar": (), "dependency": labels, "none": ()})


def _light_copy(doc: Doc) -> Doc:
    copy = Doc(doc.vocab).from_bytes(doc.to_bytes(exclude=["tensor", "user_data"]))
    copy._.discourse_trees = read_trees(doc)
    return copy
