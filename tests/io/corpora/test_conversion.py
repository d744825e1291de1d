import pytest
import spacy
from markup import document

from spacy_discourse import Document, from_doc, to_doc
from spacy_discourse.core.conversion import retokenized

NLP = spacy.blank("en")


def test_every_layer_reaches_the_doc_and_comes_back(annotated):
    doc = to_doc(annotated, NLP.vocab)
    assert [sentence.text for sentence in doc.sents] == ["If it rains, we stay.\n\n", "Zoë won't mind."]
    assert (doc[2].tag_, doc[2].dep_, doc[2].head.text) == ("VBZ", "advcl", "stay")
    assert doc._.discourse_relations[1].arg2.text == "Zoë … mind"
    assert from_doc(doc, annotated.id, annotated.meta) == annotated


@pytest.mark.parametrize("given", [NLP, NLP.vocab])
def test_a_document_without_tokens_is_tokenized(given):
    doc = to_doc(document("[1 We left] [c because] [2 it  rained]."), given)
    assert [token.text for token in doc] == ["We", "left", "because", "it", " ", "rained", "."]
    assert doc._.discourse_relations[0].connective.text == "because"


def test_text_outside_the_tokens_is_kept_but_does_not_shift_their_numbers():
    layers = {"sentence_starts": [0], "tags": ["VB", "."], "heads": [0, 0], "deps": ["root", "punct"]}
    original = Document("", ".START \n\nGo. ", tokens=[(9, 11), (11, 12)], **layers)
    doc = to_doc(original, NLP)
    assert doc.text == original.text
    assert from_doc(doc) == original


def test_new_tokens_keep_the_sentences():
    original = Document("", "A well-fed cat. It slept.", tokens=[(0, 15), (16, 25)], sentence_starts=[0, 1])
    doc = to_doc(retokenized(original, NLP), NLP)
    assert [[token.text for token in sentence] for sentence in doc.sents] == [
        ["A", "well", "-", "fed", "cat", "."],
        ["It", "slept", "."],
    ]
