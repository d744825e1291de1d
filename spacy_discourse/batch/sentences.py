"""Sentences for the corpus formats, where the pipeline marks none."""

from itertools import pairwise

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc


def mark_sentences(doc: Doc) -> None:
    """In the Doc of a clean text, end a sentence at final punctuation and with each paragraph."""
    if doc.has_annotation("SENT_START"):
        return
    (starts,) = Sentencizer().predict([doc])
    for before, token in pairwise(doc):
        if before.is_space:
            starts[token.i] = True
        elif starts[token.i] and not before.whitespace_ and before.i and doc[before.i - 1].whitespace_:
            # spaCy leaves an opening quote or bracket with the sentence before.
            starts[before.i], starts[token.i] = True, False
    # Setting `token.is_sent_start` looks through the whole Doc each time.
    Sentencizer().set_annotations([doc], [starts])
