"""The habits and flaws of DISRPT's corpora."""

import pytest
from disrpt_files import rels, tok

from spacy_discourse import DiscourseError, read_corpus
from spacy_discourse.io.formats import corpus_kind

WORDS = "The pot fell , spilling the soup"
PLAIN = ("1-3", "5-7", {})
IN_ORDER = ("", "The pot fell", "spilling the soup")
REVERSED = ("", "spilling the soup", "The pot fell")
APART = {"s1_toks": "1-4", "s2_toks": "5-7"}


@pytest.fixture
def read(save, parts):
    def read(*rows, words=WORDS, name="a", **options):
        save(f"{name}.tok", tok(words))
        return parts(read_corpus(save(f"{name}.rels", rels(words, *rows)), **options)[0])

    return read


@pytest.mark.parametrize(
    ("sense", "arrow", "across_sentences", "expected"),
    [
        ("contingency.cause.result", "1>2", None, IN_ORDER),
        ("temporal.asynchronous.precedence", "1>2", "1>2", IN_ORDER),
        ("contingency.cause.result", "1<2", "1>2", REVERSED),
        ("contingency.cause.result", "1>2", "1<2", REVERSED),
        ("contingency.cause.reason", "1>2", None, REVERSED),
        ("expansion.substitution.arg1-as-subst", "1>2", None, IN_ORDER),
        ("expansion.substitution.arg1-as-subst", "1<2", "1<2", IN_ORDER),
    ],
)
def test_an_arrow_means_what_the_files_other_rows_show(read, sense, arrow, across_sentences, expected):
    labels = {"orig_label": sense, "label": "_"}
    others = [("1-2", "6-7", labels | APART | {"dir": across_sentences})] if across_sentences else []
    assert expected in [found[2:] for found in read(("1-3", "5-7", labels | {"dir": arrow}), *others)]


@pytest.mark.parametrize(
    ("original", "label", "sense"),
    [
        ("Expansion.Level-of-detail.Arg2-as-detail", "Expansion.Level", None),
        ("Contingency.Cause+Belief.Reason+Belief", "Contingency.Cause", None),
        ("Expansion.Progression.Arg2-as-progr", "organization", None),
        ("Narrative-response", "temporal", None),
        ("contingency.cause+speechact.result+speechact", "explanation",
         "Contingency.Cause+SpeechAct.Result+SpeechAct"),
        ("repetition", "reformulation", "Repetition"),
    ],
)  # fmt: skip
def test_gold_senses(read, recwarn, original, label, sense):
    found = read(("1-3", "5-7", {"orig_label": original, "label": label}), name="ita.pdtb.x_dev")
    assert found[0][1] == (sense or original)
    assert not recwarn


@pytest.mark.parametrize("label", ["contrast", "Hypophora", "Comparison.Contrast"])
def test_a_systems_label(read, label):
    with pytest.warns(UserWarning, match="1 label.* a system's answers"):
        assert read(("1-3", "5-7", {"label": label}))[0][1] == label


@pytest.mark.parametrize(
    ("words", "units", "kind", "expected"),
    [
        (
            "It froze , /that +is +why we fell",
            ("1-2", "4-8"),
            "altlex",
            ("that is why", "It froze", "we fell"),
        ),
        ("/Either we sing /or we dance", ("1-3", "4-6"), "explicit", ("Either … or", "we sing", "we dance")),
    ],
)
def test_labelled_words(read, words, units, kind, expected):
    assert read((*units, {"rel_type": kind}), words=words)[0][2:] == expected


def test_results_and_sequels_may_have_arrows_of_their_own(read):
    result = APART | {"orig_label": "contingency.cause.result", "label": "causal", "dir": "1>2"}
    sequel = {"orig_label": "temporal.asynchronous.precedence", "label": "temporal"}
    rows = [("1", "7", result), ("2", "7", result), ("3", "7", APART | sequel), ("1-3", "5-7", sequel)]
    assert IN_ORDER in [relation[2:] for relation in read(*rows)]


def test_a_sentence_named_for_each_piece_of_a_unit(read):
    row = ("1,3", "5-7", {"dir": "1>2", "s1_toks": "1-7,1-7", "s2_toks": "1-7"})
    assert read(row)[0][3] == "spilling the soup"


def test_an_if_clause_that_is_an_utterance_of_its_own(read):
    row = ("1-3", "4-5", {"rel_type": "explicit", "dir": "1>2", "s1_toks": "1-3", "s2_toks": "4-5"})
    assert read(row, words="/if it snows we ski")[0][2:] == ("if", "we ski", "it snows")


def test_of_two_connectives_the_nearer_opens_a_unit(read):
    rows = [("1-2", "3-8", {"rel_type": "explicit"}), ("4-6", "7-8", {"rel_type": "explicit", "dir": "1>2"})]
    found = [relation[2:] for relation in read(*rows, words="It shone /but /since it froze we stayed")]
    assert found == [("but", "It shone", "since it froze we stayed"), ("since", "we stayed", "it froze")]


def test_a_type_that_the_connective_labels_belie_is_counted(read):
    with pytest.warns(UserWarning, match="1 Explicit relation.* no labelled connective fits"):
        read(("1-2", "3-4", {"rel_type": "explicit"}), words="It fell we ran far away . /Then it rained")


@pytest.mark.parametrize(
    ("written", "sense"),
    [
        ("Comparison.Concession.Arg1-As-Denier", "Comparison.Concession.Arg1-as-denier"),
        ("expansion.genexpansion", "Expansion.GenExpansion"),
    ],
)
def test_a_sense_is_spelt_alike_in_every_year(read, written, sense):
    assert read(("1-3", "5-7", {"orig_label": written, "label": written}))[0][1] == sense


def test_a_document_that_is_named_twice(save, parts):
    save("a.conllu", "# newdoc id = talk\n" + tok(WORDS))
    (document,) = read_corpus(save("a.rels", rels(WORDS, PLAIN)), strict=True)
    assert parts(document)[0][2:] == IN_ORDER


def test_where_senses_are_joined_each_row_is_a_relation(read):
    second = ("1-3", "5-7", {"orig_label": "temporal.synchronous", "label": "temporal"})
    assert len(read(PLAIN, second)) == 1
    assert len(read(("1-3", "5-7", {"orig_label": "expansion.conjunction;hypophora"}), second)) == 2


def test_a_table_saved_by_a_csv_writer(save, parts):
    words = 'She said " run " /and we ran'
    table = rels(words, ("1-5", "6-8", {"unit1_txt": '"She said "" run """', "rel_type": "explicit"}))
    save("a.tok", tok(words))
    (document,) = read_corpus(save("a.rels", table.replace("rel_type", "type")), strict=True)
    assert parts(document) == [("Explicit", "Expansion.Conjunction", "and", 'She said " run "', "we ran")]


@pytest.mark.parametrize(
    ("rows", "cause", "expected"),
    [
        ([("1-3", "5-7", {"dir": "_"})], "dir is 1<2 or 1>2", IN_ORDER),
        ([("1-3", "5-7,7", {})], "name a token twice", IN_ORDER),
        ([("1-3", "5-7", {"unit1_txt": "the pot fell"})], "are 'The pot fell', not", IN_ORDER),
        ([("1,2-3", "5-7", {"unit1_txt": "The <*> The pot fell"})], "are 'The pot fell', not", IN_ORDER),
        ([("3", "5-7", {"unit1_txt": "3"})], "are 'fell', not '3'", ("", "fell", IN_ORDER[2])),
        ([("_", "5-7", {})], "unit1_toks is empty", ("", "", IN_ORDER[2])),
        ([("2-4", "5-7", {"unit1_txt": "The pot fell"}), PLAIN], "are 'pot fell ,', not", IN_ORDER),
        ([("1-3", "5-7", {"label": "a\tb"}), PLAIN], "expected 15 columns", IN_ORDER),
        ([("1-3", "5-7", {"doc": "tlak"}), PLAIN], "'tlak' is not in", IN_ORDER),
    ],
)
def test_a_flaw_is_counted_unless_strict(read, rows, cause, expected):
    with pytest.warns(UserWarning, match=f"^1 .*a.rels, line 2: .*{cause}"):
        assert [found[2:] for found in read(*rows)] == [expected]
    with pytest.raises(DiscourseError, match=f"a.rels, line 2: .*{cause}"):
        read(*rows, strict=True)


@pytest.mark.parametrize("tokens", [tok("Quite another story , told at length"), tok(WORDS, id="other")])
def test_files_that_do_not_belong_together(save, tokens):
    save("a.tok", tokens)
    with pytest.raises(DiscourseError, match=r"a\.rels, line 2"):
        read_corpus(save("a.rels", rels(WORDS, PLAIN, ("1-2", "5-6", {}))))


def test_a_masked_document_is_skipped(save):
    masked = "___ it 's _ ________ ___ ____"
    save("a.tok", tok(masked, id="hidden") + tok(WORDS))
    path = save("a.rels", rels(WORDS, ("1-3", "5-7", {"doc": "hidden", "unit1_txt": "___ __ __"}), PLAIN))
    with pytest.warns(UserWarning, match="1 document.* without text.*'hidden'"):
        assert [(d.id, len(d.relations)) for d in read_corpus(path)] == [("talk", 1)]


@pytest.mark.parametrize(
    ("old", "new", "what"),
    [
        ("pot\t_\t_\t_\t_\t_", "pot\t_\t_\t_\t_\t9", "dependencies are dropped"),
        ("2\tpot", "2pot", "of another width"),
        ("pot\t_\t", "pot\t", "of another width"),
    ],
)
def test_a_flawed_token_line_keeps_its_word(save, parts, old, new, what):
    save("a.conllu", tok(WORDS).replace(old, new))
    with pytest.warns(UserWarning, match=what):
        (document,) = read_corpus(save("a.rels", rels(WORDS, PLAIN)))
    assert (parts(document)[0][2:], document.heads) == (IN_ORDER, None)


def test_a_missing_token_costs_its_document(save):
    path = save("a.tok", tok(WORDS, id="gappy").replace("2\tpot", "3\tpot") + tok(WORDS))
    with pytest.warns(UserWarning, match="1 document.* skipped.*line 3: the ID is 3"):
        assert [document.id for document in read_corpus(path)] == ["talk"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (tok(WORDS), "token file"),
        (rels(WORDS, PLAIN), ".rels"),
        ("EntRel" + "|" * 33, "pipe"),
        ('{"Arg1": {}, "DocID": "a"}', "relation file"),
        ("# newdoc ideas\n\n1 Buy milk\t2 eggs", None),
        ('{"id": "a", "text": "Hello.", "relations": []}', None),
        ("Name" + "|" * 33, None),
    ],
)
def test_markup_is_told_from_prose(text, kind):
    assert kind in corpus_kind(text) if kind else corpus_kind(text) is None
