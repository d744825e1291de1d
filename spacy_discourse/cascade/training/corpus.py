"""A corpus as the cascade sees it: the Docs to train or try it on, and the relations that it can learn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ...core.conversion import to_doc
from ...core.document import Document
from ...core.errors import DiscourseError
from ...core.relation_types import ALTLEX, ENTREL, EXPLICIT, IMPLICIT, NOREL, TYPES
from ...core.text import clean
from ..draft import Draft, to_drafts
from ..linear.arrays import Array, ranges
from ..settings import CascadeSettings
from ..syntax.words import Words

# Parsers hold a whole batch in memory, and these are whole documents.
_DOCS_IN_BATCH = 8


def cleaned(document: Document, paragraphs: str = "auto") -> Document:
    """The Document on the clean form of its text, which is what `parse` shows to the pipeline."""
    text = clean(document.text, paragraphs)
    if text.text == document.text:
        return document
    moved = text.from_original
    tokens = document.tokens and list(moved(document.tokens))
    if tokens and any(start == end for start, end in tokens):
        return document  # An invisible token of the corpus's own must stay.
    return replace(
        document,
        text=text.text,
        relations=[record.mapped(moved) for record in document.relations],
        tokens=tokens,
        meta=document.meta | {"undecided": moved(document.meta.get("undecided", ()))},
        constituents=document.constituents
        and [(*moved([(a, b)])[0], label) for a, b, label in document.constituents],
        unit_starts=document.unit_starts and [a for a, _ in moved((a, a) for a in document.unit_starts)],
    )


def corpus_docs(
    corpus: Sequence[Document], syntax: str, nlp: Language, gold_tokens: bool = False
) -> list[Doc]:
    """Docs with the given syntax, and without relations.

    "ud" takes the corpus's own dependencies, and "benepar" its own trees unless the pipeline has
    benepar. Otherwise the pipeline works on the raw text, or on the corpus's tokens and sentences.
    """
    if syntax == "ud" or (syntax == "benepar" and not has_benepar(nlp)):
        return list(_own_syntax(corpus, syntax, nlp))
    if syntax == "dependency" and not has_parser(nlp):
        raise DiscourseError(
            "dependency syntax needs a pipeline with a parser, like --pipeline en_core_web_sm"
        )
    docs = (
        _tokens_and_sentences(document, nlp) if gold_tokens else _tokenized(document, nlp)
        for document in corpus
    )
    if syntax == "none":
        return list(docs)
    unused = [name for name in nlp.pipe_names if _is_unused(nlp.get_pipe_meta(name).factory, syntax)]
    parsed = nlp.pipe(docs, batch_size=_DOCS_IN_BATCH, disable=unused)
    return list(
        map(_without_tensor, tqdm(parsed, desc="parsing", total=len(corpus), unit="doc", disable=None))
    )


def best_syntax(nlp: Language) -> str:
    return "benepar" if has_benepar(nlp) else "dependency" if has_parser(nlp) else "none"


def has_parser(nlp: Language) -> bool:
    return any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names)


def has_benepar(nlp: Language) -> bool:
    return any("benepar" in nlp.get_pipe_meta(name).factory for name in nlp.pipe_names)


def _is_unused(factory: str, syntax: str) -> bool:
    if "benepar" in factory:
        return syntax != "benepar"
    return factory in ("ner", "lemmatizer") or "discourse" in factory


def _own_syntax(corpus: Sequence[Document], syntax: str, nlp: Language) -> Iterator[Doc]:
    for document in corpus:
        if document.tokens != [] and not (document.heads if syntax == "ud" else document.constituents):
            missing = (
                "dependencies" if syntax == "ud" else "constituency trees, and no --benepar model is given"
            )
            raise DiscourseError(f"document {document.id} has no {missing}")
        trees = document.constituents if syntax == "benepar" else None
        yield _unparsed(to_doc(replace(document, constituents=trees, unit_starts=None), nlp))


def _tokens_and_sentences(document: Document, nlp: Language) -> Doc:
    if document.tokens is None:
        raise DiscourseError(f"document {document.id} has no tokens of its own for --gold-tokens")
    bare = Document(
        document.id, document.text, tokens=document.tokens, sentence_starts=document.sentence_starts
    )
    return _unparsed(to_doc(bare, nlp))


def _tokenized(document: Document, nlp: Language) -> Doc:
    if len(document.text) > nlp.max_length:
        raise DiscourseError(f"document {document.id} has over {nlp.max_length:,} characters: divide it")
    return nlp.make_doc(document.text)


def _unparsed(doc: Doc) -> Doc:
    doc._.discourse_data = None
    return doc


def _without_tensor(doc: Doc) -> Doc:
    doc.tensor = np.zeros(0, dtype=np.float32)
    return doc


@dataclass
class Labelled:
    """The words of a corpus, with its relations."""

    words: Words
    corpus: Sequence[Document]
    gold: list[Draft]

    @cached_property
    def is_decided(self) -> Array:
        """False in `meta["undecided"]`, where the labels say nothing but for the relations that they have."""
        words, decided = self.words, self.words.is_token.copy()
        for number, document in enumerate(self.corpus):
            if spans := document.meta.get("undecided"):
                start, end = words.locate(number, *zip(*spans, strict=True))
                decided[ranges(start, end - start)[0]] = False
        anchors = np.array([draft.anchor for draft in self.gold], dtype=np.int64)
        decided[anchors] = decided[words.next_word[anchors]] = True
        return decided


def gold_drafts(
    words: Words, corpus: Sequence[Document], settings: CascadeSettings, skipped: Counter[str]
) -> list[Draft]:
    """The relations that the cascade can represent. The others are counted in `skipped`."""
    gold = []
    for number, document in enumerate(corpus):
        for draft in to_drafts(words, number, document.relations):
            if draft.type == "AltLexC":  # A construction, not a phrase, but it is found in the same way.
                draft.type = ALTLEX
            if flaw := _flaw(words, draft, settings):
                skipped[flaw] += 1
            else:
                gold.append(draft)
    return gold


def _flaw(words: Words, draft: Draft, settings: CascadeSettings) -> str | None:
    count = words.words_before
    if draft.type == NOREL or draft.senses == (NOREL,):
        return "NoRel marks"
    if draft.type in TYPES and TYPES[draft.type].has_signal and not draft.connective:
        return "relations that lack their connective"
    if not all(any(count[end] > count[start] for start, end in part) for part in (draft.arg1, draft.arg2)):
        return "relations with an empty argument"
    if any(a < d and c < b for a, b in draft.arg1 for c, d in draft.arg2):
        return "relations whose arguments overlap"
    if settings.coverage == "paper" and draft.type not in (EXPLICIT, IMPLICIT, ENTREL):
        return "relations of a type that the paper leaves out"
    return None


def skipped_report(syntax: str, corpus: Sequence[Document], skipped: Counter[str]) -> str:
    total = sum(len(document.relations) for document in corpus)
    outcome = "a stage or more skipped:" if skipped else "none skipped"
    reasons = (f"  {count:6,} {reason}" for reason, count in skipped.most_common())
    return "\n".join([f"syntax {syntax}: {total:,} relations, {outcome}", *reasons])
