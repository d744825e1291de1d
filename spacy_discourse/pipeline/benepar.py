"""`discourse_benepar`: benepar's constituency parser, made safe on real text."""

import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.pipeline import Pipe, Sentencizer
from spacy.tokens import Doc, Token

from ..core.errors import DiscourseError
from ..core.text import check_paragraph_mode, paragraph_breaks

if TYPE_CHECKING:
    from .benepar_model import BeneparModel


@Language.factory(
    "discourse_benepar",
    default_config={"model": "benepar_en3", "max_words": 150, "paragraphs": "auto"},
    assigns=["doc._.discourse_trees"],
)
def make_benepar(nlp: Language, name: str, model: str, max_words: int, paragraphs: str) -> "BeneparPipe":
    from .benepar_model import BeneparModel
    from .configured import require_extra

    check_paragraph_mode(paragraphs)
    if max_words < 1:
        raise DiscourseError(f"max_words is at least 1, like 150: got {max_words}")
    require_extra(nlp, "benepar")
    return BeneparPipe(name, BeneparModel(model, max_words), paragraphs)


class BeneparPipe(Pipe):
    """Writes `doc._.discourse_trees`, and sentences and tags if the Doc has none.

    A sentence that benepar cannot take gets no constituents, and a warning. Its config:

    model: the name of a downloaded benepar model, or its path.
    max_words: the most tokens in a sentence that is parsed.
    paragraphs: "auto", "blank-lines" or "lines": what ends a paragraph.

    The example needs `benepar.download("benepar_en3")`:

        nlp.add_pipe("discourse_benepar", config={"model": "benepar_en3"})
        nlp.add_pipe("discourse_parser")
    """

    def __init__(self, name: str, parser: "BeneparModel", paragraphs: str) -> None:
        self.name = name
        self.parser = parser
        self.paragraphs = paragraphs

    def __call__(self, doc: Doc) -> Doc:
        sentences = list(_sentences(doc, self.paragraphs))
        untagged = not doc.has_annotation("TAG")
        trees, refused = [], []
        for words, parse in zip(sentences, self.parser.parse(sentences), strict=True):
            if isinstance(parse, str):
                refused.append((words, parse))
                continue
            trees += parse.constituents
            if untagged and parse.tags:
                for word, tag in zip(words, parse.tags, strict=True):
                    word.tag_ = tag
        doc._.discourse_trees = trees
        if refused:
            _warn(*refused[0], others=len(refused) - 1)
        return doc


def _sentences(doc: Doc, paragraphs: str) -> Iterator[list[Token]]:
    """The words of each sentence. A paragraph break always ends one."""
    from ..cascade.syntax.benepar import is_word

    if not doc.has_annotation("SENT_START"):
        _find_sentences(doc)
    breaks = paragraph_breaks(doc.text, paragraphs)[::-1]
    for sentence in doc.sents:
        words: list[Token] = []
        for word in filter(is_word, sentence):
            while breaks and breaks[-1] < word.idx + len(word):
                breaks.pop()
                if words:
                    yield words
                    words = []
            words.append(word)
        if words:
            yield words


def _find_sentences(doc: Doc) -> None:
    """spaCy's rule, except that opening quotes and brackets go with the sentence that they open."""
    sentencizer = Sentencizer()
    [starts] = sentencizer.predict([doc])
    for start in [index for index, is_start in enumerate(starts) if is_start and index]:
        first = start
        while first and doc[first - 1].is_punct and not doc[first - 1].whitespace_:
            first -= 1
        if first and doc[first - 1].is_punct:
            starts[start], starts[first] = False, True
    sentencizer.set_annotations([doc], [starts])


def _warn(words: list[Token], reason: str, others: int) -> None:
    opening = " ".join(word.text for word in words[:6])[:60]
    more = f" The same goes for {others} more in this document." if others else ""
    warnings.warn(
        f"benepar cannot take the sentence that starts {opening!r}: {reason}. "
        f"It has no tree, so the discourse parser falls back to other syntax for it.{more}",
        stacklevel=3,
    )
