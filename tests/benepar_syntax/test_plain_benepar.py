"""Reading the trees of benepar's own component."""

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_discourse.cascade.syntax.benepar import keep_plain_trees, read_trees

TEXT = "The river rose. We left because it rained."


@pytest.fixture(scope="module")
def plain(char_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("benepar", config={"model": char_model})
    return nlp


def test_a_doc_without_trees_has_none():
    doc = spacy.blank("en")(TEXT)
    keep_plain_trees(doc)
    assert read_trees(doc) is None
    assert doc.user_data == {}


def test_they_are_the_wrappers_trees(plain, char_model):
    wrapped = spacy.blank("en")
    wrapped.add_pipe("discourse_benepar", config={"model": char_model})
    assert read_trees(plain(TEXT)) == read_trees(wrapped(TEXT))
    assert read_trees(plain(TEXT))[:3] == [[0, 15, "S"], [0, 9, "NP"], [10, 14, "VP"]]


def test_the_wrapper_leaves_benepars_token_getters_working(plain, char_model):
    spacy.blank("en").add_pipe("discourse_benepar", config={"model": char_model})
    rose = plain(TEXT)[2]
    assert (rose._.labels, rose._.parse_string) == (("VP",), "(VP (VBD rose))")
    assert rose._.parent.text == "The river rose."


def test_constituents_start_and_end_on_words(plain):
    doc = plain("  The river   rose.\n\n")
    phrases = [doc.text[start:end] for start, end, _ in read_trees(doc)]
    assert phrases[0] == "The river   rose."
    assert all(phrase and phrase == phrase.strip() for phrase in phrases)


def test_keeping_them_makes_the_doc_storable_and_leaves_benepars_getters(plain):
    doc = plain(TEXT)
    trees = read_trees(doc)
    with pytest.raises(TypeError):
        doc.to_bytes()
    keep_plain_trees(doc)
    first = next(doc.sents)
    assert first._.parse_string == "(S (NP (DT The) (NN river)) (VP (VBD rose)) (. .))"
    assert [child.text for child in first._.children] == ["The river", "rose", "."]
    [copy] = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(plain.vocab)
    keep_plain_trees(copy)
    assert list(map(list, read_trees(copy))) == trees


def test_merging_tokens_loses_them_unless_they_were_kept(plain):
    kept, lost = plain(TEXT), plain(TEXT)
    keep_plain_trees(kept)
    for doc in (kept, lost):
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[:2])
    assert read_trees(kept) == read_trees(plain(TEXT))
    assert read_trees(lost) is None
