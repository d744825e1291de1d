import pytest

from spacy_discourse import DiscourseError, read_corpus

CONLLU = """\
# newdoc id = GUM_news_rain
# meta::genre = news
# newpar
# text = Rain
1 ¦ Rain ¦ _ ¦ NOUN ¦ NN ¦ _ ¦ 0 ¦ root ¦ _ ¦ Discourse=heading:1->2|PDTB=NoRel:NoRel:_:_:1:2-7

# newpar
# text = Don't go as it pours.
1-2 ¦ Don't ¦ _ ¦ _ ¦ _ ¦ _ ¦ _ ¦ _ ¦ _ ¦ _
1 ¦ Do ¦ _ ¦ AUX ¦ VB ¦ _ ¦ 3 ¦ aux ¦ _ ¦ Discourse=ROOT:2
1.1 ¦ you ¦ _ ¦ _ ¦ _ ¦ _ ¦ _ ¦ _ ¦ _ ¦ _
2 ¦ n't ¦ _ ¦ PART ¦ RB ¦ _ ¦ 3 ¦ advmod ¦ _ ¦ _
3 ¦ go ¦ _ ¦ VERB ¦ VB ¦ _ ¦ 0 ¦ root ¦ _ ¦ _
4 ¦ as ¦ _ ¦ SCONJ ¦ IN ¦ _ ¦ 6 ¦ mark ¦ _ ¦ PDTB=Explicit:Temporal.Synchronous :as:5:2-4:6-7;\
Explicit:Cmparison.Concession:as:5:2-4:6-7
5 ¦ it ¦ _ ¦ PRON ¦ PRP ¦ _ ¦ 6 ¦ nsubj ¦ _ ¦ _
6 ¦ pours ¦ _ ¦ VERB ¦ VBZ ¦ _ ¦ 3 ¦ advcl ¦ _ ¦ SpaceAfter=No
7 ¦ . ¦ _ ¦ PUNCT ¦ . ¦ _ ¦ 3 ¦ punct ¦ _ ¦ _

"""
TREES = """\
(ROOT (NP-TTL (NN Rain)))

(ROOT
  (S (NP-SBJ (-NONE- *)) (VP (VB Do) (RB n't) (VP (VB go)
    (SBAR-TMP=1 (IN as) (S (NP (PRP it)) (VP (VBZ pours)))))) (. .)))
"""
SPLITS = "# Splits\n\n## dev\n\n  * GUM_news_rain\n  * GUM_reddit_absent\n\n## train\n\n  * GUM_essay_rain\n"


@pytest.fixture
def checkout(save):
    save("gum/dep/GUM_news_rain.conllu", CONLLU)
    save("gum/dep/GUM_essay_rain.conllu", CONLLU.replace("news", "essay"))
    save("gum/const/GUM_news_rain.ptb", TREES)
    return save("gum/splits.md", SPLITS).parent


def test_a_checkout_gives_every_layer(checkout, parts):
    (document,) = read_corpus(checkout, split="dev")
    assert document.text == "Rain\n\nDon't go as it pours."
    assert parts(document) == [
        ("Explicit", "Temporal.Synchronous", "Comparison.Concession", "as", "Don't go", "it pours")
    ]
    assert document.meta == {"genre": "news", "split": "dev"}
    assert (document.sentence_starts, document.unit_starts) == ([0, 1], [0, 6])
    assert (document.tags[:2], document.heads, document.deps[1]) == (
        ["NN", "VB"],
        [0, 3, 3, 3, 6, 6, 3, 3],
        "aux",
    )
    assert [label for _, _, label in document.constituents] == [
        "NP",
        "S",
        "VP",
        "VP",
        "SBAR",
        "S",
        "NP",
        "VP",
    ]
    assert document.constituents[4] == (15, 26, "SBAR")


def test_splits_and_genres(checkout):
    def ids(**options):
        return [document.id for document in read_corpus(checkout, **options)]

    assert ids() == ["GUM_news_rain", "GUM_essay_rain"]
    assert ids(genres=["essay"]) == ids(exclude_genres="news") == ids(split="train") == ["GUM_essay_rain"]
    with pytest.raises(DiscourseError, match="no split 'test': it has dev, train"):
        ids(split="test")
    with pytest.raises(DiscourseError, match="genre 'esay': the genres are essay, news"):
        ids(genres=["esay"])
    with pytest.warns(UserWarning, match="genre esay to exclude"):
        ids(exclude_genres=["esay"])


def test_a_missing_document_is_counted(checkout):
    (checkout / "dep/GUM_essay_rain.conllu").unlink()
    with pytest.warns(UserWarning, match="1 named in splits.md but not in dep/"):
        assert len(read_corpus(checkout)) == 1


@pytest.mark.parametrize(
    ("trees", "error"),
    [
        (TREES.replace("(PRP it)", ""), "line 3: the tree has 6 words, but its sentence has 7"),
        (TREES[:-2], "line 3: this tree's brackets never close"),
        (TREES + ")", "line 6: '\\)' stands outside any tree"),
        (TREES.split("\n")[0], "line 1: there are 1 trees, but GUM_news_rain has 2 sentences"),
    ],
)
def test_trees_that_do_not_fit(checkout, save, trees, error):
    save("gum/const/GUM_news_rain.ptb", trees)
    with pytest.raises(DiscourseError, match=f"GUM_news_rain.ptb, {error}"):
        read_corpus(checkout)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", " \n").rstrip().encode("utf-16"),
        lambda text: text.replace("\n\n", "\n\n\n").encode(),
    ],
)
def test_however_it_was_saved(save, resave):
    clean = save("clean.conllu", CONLLU)
    assert read_corpus(save("resaved.txt", resave(clean.read_text()))) == read_corpus(clean)


def test_words_that_do_not_spell_their_contraction_stay_apart(save):
    rest = " ¦ _" * 8
    path = save("es.conllu", f"1 ¦ Vino{rest}\n2-3 ¦ del{rest}\n2 ¦ de{rest}\n3 ¦ el{rest}\n4 ¦ mar{rest}\n")
    assert read_corpus(path)[0].text == "Vino de el mar"


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("go ¦ _ ¦ VERB", "go ¦ VERB", "line 13: expected 10 columns separated by tabs, but found 9"),
        ("5 ¦ it", "6 ¦ it", "line 15: the ID is 6, but 5 comes next"),
        ("6 ¦ nsubj", "9 ¦ nsubj", "line 15: the HEAD is '9'"),
        ("3 ¦ advcl", "5 ¦ advcl", "line 16: the heads form a cycle"),
        ("5:2-4:6-7;", "5:2-4:6-70;", "line 14: tokens 6-70 are not a range within the document's 8 tokens"),
        ("5:2-4:6-7;", "5:2-4;", "line 14: expected 6 columns separated by ':', but found 5"),
        ("1-2 ¦", "1-9 ¦", "line 9: the words of this multiword token do not follow it"),
    ],
)
def test_a_broken_line(save, old, new, error):
    with pytest.raises(DiscourseError, match=f"broken.conllu, {error}"):
        read_corpus(save("broken.conllu", CONLLU.replace(old, new)), strict=True)
