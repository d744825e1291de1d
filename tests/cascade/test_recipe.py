"""The recipe's examples for the cascade."""

import re

import pytest
from markup import document
from plain_sentences import FOLDER

from recipe.examples import example_documents
from recipe.swaps import LEXICON, closing, listed, swapped
from spacy_discourse.core.records import part_text
from spacy_discourse.lang.lexicon import normal_phrase


@pytest.fixture(scope="module")
def written():
    return example_documents()


def test_a_swap_keeps_the_arguments_and_takes_a_phrase_of_the_same_family_and_sense():
    host = document("[c Because] [2 the well was dry], [1 we moved on].")
    examples = {example.text: example for example in swapped([host], each=1)}
    example = examples["On the grounds that the well was dry, we moved on."]
    [record] = example.relations
    parts = [part_text(example.text, part) for part in (record.connective, record.arg1, record.arg2)]
    assert parts == ["On the grounds that", "we moved on", "the well was dry"]
    assert example.meta["undecided"] == [[0, 0], [19, len(example.text)]]
    assert not any(text.startswith(("Although", "Because of the well", "After all")) for text in examples)


def test_an_adverbial_that_opens_a_sentence_moves_to_its_end():
    host = document(
        "[1 It was late]. [c Still], [2 the shop was open].", "Comparison.Concession.Arg2-as-denier"
    )
    examples = {example.text: example for example in closing([host], each=1)}
    example = examples["It was late. The shop was open, though."]
    [record] = example.relations
    parts = [part_text(example.text, part) for part in (record.connective, record.arg1, record.arg2)]
    assert parts == ["though", "It was late", "The shop was open"]
    assert "It was late. The shop was open anyway." in examples
    assert not any("instead" in text for text in examples)


def test_the_conditions_of_several_sentences_become_one_list():
    hosts = [document(f"[1 We go] [c if] [2 day {n} is dry].") for n in range(4)]
    for example in listed(hosts, 10):
        [record] = example.relations
        assert part_text(example.text, record.connective) == "if"
        assert part_text(example.text, record.arg2).count("is dry") == example.text.count("is dry") > 1


def test_every_phrase_of_the_lexicon_has_an_example_and_only_in_its_own_senses(written):
    seen = {
        (normal_phrase(part_text(example.text, record.connective)), record.sense)
        for example in written + swapped(written, each=1)
        for record in example.relations
        if record.type in ("Explicit", "AltLex")
    }
    assert LEXICON.keys() - {phrase for phrase, _ in seen} == set()
    assert [(phrase, sense) for phrase, sense in seen if sense not in LEXICON[phrase].senses] == []


def test_no_example_rewords_a_held_out_sentence(written):
    def words(text):
        return set(re.findall("[a-z]{2,}", text.lower()))

    lines = [line for path in FOLDER.glob("en-*.tsv") for line in path.read_text("utf-8").splitlines()]
    held_out = [words(line.split("\t")[1]) for line in lines if "\t" in line]
    own = {example.text: words(example.text) for example in written}
    assert [text for text, a in own.items() if any(len(a & b) > 0.6 * len(a | b) for b in held_out)] == []
