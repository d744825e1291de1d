from dataclasses import replace

import numpy as np
import pytest
import spacy
from cascade_helpers import FROZEN, described, with_parser
from spacy.tokens import Doc

from spacy_discourse.cascade.linear.hashing import hash_text
from spacy_discourse.cascade.reading import choose_syntax
from spacy_discourse.cascade.storage import CascadeWeights
from spacy_discourse.cascade.syntax.benepar import BracketTree
from spacy_discourse.cascade.syntax.conversion import from_ud
from spacy_discourse.cascade.syntax.tree import HeadTree
from spacy_discourse.cascade.syntax.words import PADDING, Words

WORDS = ["We", "left", "the", "park", "because", "it", "rained", "on", "us", "."]
TAGS = ["PRP", "VBD", "DT", "NN", "IN", "PRP", "VBD", "IN", "PRP", "."]
UD = {
    "heads": [1, 1, 3, 1, 6, 6, 1, 8, 6, 1],
    "deps": ["nsubj", "root", "det", "obj", "mark", "nsubj", "advcl", "case", "obl", "punct"],
}
PHRASES = [(0, 10, "S"), (0, 1, "NP-SBJ"), (1, 9, "VP"), (2, 4, "NP"), (4, 9, "SBAR"), (5, 9, "S")]
PHRASES += [(5, 6, "NP"), (6, 9, "VP"), (7, 9, "PP"), (8, 9, "NP")]
BECAUSE = ("Explicit", "Contingency.Cause.Reason", "because", "We left the park", "it rained on us")


def with_trees(doc):
    doc._.discourse_trees = [[doc[a:b].start_char, doc[a:b].end_char, label] for a, b, label in PHRASES]
    return doc


def chosen(doc):
    labels = CascadeWeights.from_folder(FROZEN).scheme().labels | {"ud": UD["deps"], "benepar": ()}
    return choose_syntax(doc, "auto", labels)


def test_each_kind_of_syntax_gets_its_own_weights(blank, small):
    docs = {
        "none": Doc(blank.vocab, WORDS),
        "dependency": small(" ".join(WORDS)),
        "ud": Doc(blank.vocab, WORDS, tags=TAGS, **UD),
        "benepar": with_trees(Doc(blank.vocab, WORDS, tags=TAGS)),
    }
    assert [chosen(doc) for doc in docs.values()] == list(docs)


def test_a_parse_in_an_unknown_scheme_is_ignored(blank):
    assert chosen(Doc(blank.vocab, WORDS, heads=UD["heads"], deps=["sb", "ROOT", *["mo"] * 8])) == "none"


def test_a_parse_without_tags_borrows_the_tagger(blank):
    assert described(blank(Doc(blank.vocab, WORDS, **UD))) == [BECAUSE]


def test_syntax_none_ignores_the_parse(blank):
    nonsense = Doc(blank.vocab, WORDS, tags=["NN"] * 10, heads=[0] * 10, deps=["ROOT", *["dobj"] * 9])
    ignoring = with_parser(spacy.blank("en", vocab=blank.vocab), syntax="none")
    assert ignoring(nonsense)._.discourse_data == blank(Doc(blank.vocab, WORDS))._.discourse_data


def test_a_sentence_without_a_tree_falls_back(tmp_path):
    frozen = CascadeWeights.from_folder(FROZEN).scheme()
    models = [replace(frozen.model("dependency"), syntax="benepar"), frozen.model("none")]
    CascadeWeights.from_models(models, "en").save(tmp_path)
    blank = with_parser(spacy.blank("en"), model=str(tmp_path))
    doc = with_trees(Doc(blank.vocab, [*WORDS, "If", "it", "stops", ",", "we", "will", "return", "."]))
    last = blank(doc)._.discourse_data[-1]
    assert described(doc)[0][2] == "because"
    assert last == blank(Doc(blank.vocab, [token.text for token in doc]))._.discourse_data[-1]
    assert described(doc)[-1][2:] == ("If", "we will return", "it stops")


def test_ud_and_constituents_are_converted_to_spacys_dependencies(blank):
    doc = with_trees(Doc(blank.vocab, WORDS, tags=TAGS, **UD))
    words = Words([doc], CascadeWeights.from_folder(FROZEN).scheme().model("none").classes)
    labels = ["nsubj", "root", "det", "dobj", "mark", "nsubj", "advcl", "prep", "pobj", "punct"]
    for tree in (
        from_ud(words, words.given_tag),
        BracketTree(words, words.given_tag, [doc._.discourse_trees], True),
    ):
        assert (tree.head[PADDING:-PADDING] - PADDING).tolist() == [1, 1, 3, 1, 6, 6, 1, 6, 7, 1]
        assert tree.label[PADDING:-PADDING].tolist() == list(map(hash_text, labels))


def test_a_copula_becomes_the_head_of_its_clause(blank):
    parse = {"heads": [2, 2, 2, 5, 5, 2], "deps": ["nsubj", "cop", "root", "cc", "nsubj", "conj"]}
    doc = Doc(
        blank.vocab,
        ["It", "was", "wet", "but", "we", "left"],
        tags=["PRP", "VBD", "JJ", "CC", "PRP", "VBD"],
        **parse,
    )
    words = Words([doc], CascadeWeights.from_folder(FROZEN).scheme().model("none").classes)
    tree = from_ud(words, words.given_tag)
    assert (tree.head[PADDING:-PADDING] - PADDING).tolist() == [1, 1, 1, 1, 5, 1]
    assert tree.label[PADDING + 2] == hash_text("acomp")


def test_trees_give_heads_and_the_papers_neighbours(blank):
    doc = with_trees(Doc(blank.vocab, WORDS, tags=TAGS))
    words = Words([doc], CascadeWeights.from_folder(FROZEN).scheme().model("none").classes)
    tree = BracketTree(words, words.given_tag, [doc._.discourse_trees])
    because = PADDING + 4
    assert (tree.head[PADDING:-PADDING] - PADDING).tolist() == [1, 1, 3, 1, 6, 6, 1, 6, 7, 1]
    assert (tree.parent_label[because], tree.siblings[1][because]) == (hash_text("SBAR"), hash_text("S"))
    assert tree.label[PADDING] == hash_text("NP<S")


@pytest.mark.parametrize("seed", range(5))
def test_depths_and_edges_equal_spacys(blank, seed):
    random = np.random.default_rng(seed)
    order = random.permutation(40)
    heads = np.empty(40, dtype=int)
    heads[order] = [order[random.integers(max(n - 3, 0), max(n, 1))] for n in range(40)]
    doc = Doc(blank.vocab, ["word"] * 40, heads=heads.tolist(), deps=["dep"] * 40)
    tree = HeadTree(heads, heads, heads, np.ones(40, dtype=bool))
    assert tree.depth.tolist() == [len(list(token.ancestors)) for token in doc]
    below = [[other.i for other in doc if other == token or token.is_ancestor(other)] for token in doc]
    assert (tree.left.tolist(), tree.right.tolist()) == (list(map(min, below)), list(map(max, below)))
