"""Phrasal and Attribution: the lexicon of their signals, their modifiers, and the edges of arguments."""

from itertools import product

import numpy as np
import pytest
import spacy
from cascade_helpers import described
from markup import document

from spacy_discourse.cascade.arguments.edges import _COMBINATIONS, best_combination
from spacy_discourse.cascade.settings import CascadeSettings
from spacy_discourse.cascade.storage import CascadeWeights
from spacy_discourse.cascade.training.trainer import Training
from spacy_discourse.core.relation import get_records
from spacy_discourse.lang import lexicon

REASON, RESULT, SAID = "Contingency.Cause.Reason", "Contingency.Cause.Result", "Attribution.Positive"
CORPUS = [
    ("[1 The leak] [c was caused by] [2 rust].", REASON, "Phrasal"),
    ("[1 Frost] [c has led to] [2 cracks].", RESULT, "Phrasal"),
    ("[1 The mayor] [c said] that [2 the road is open].", SAID, "Attribution"),
    ('"[2 We won]," [1 she] [c said], "[2 at long last]."', SAID, "Attribution"),
    ("[1 We left] [c after] [2 it rained].", "Temporal.Asynchronous.Succession", "Explicit"),
]


def train(cases):
    nlp, corpus = spacy.blank("en"), [document(*case) for case in cases]
    return Training([nlp(each.text) for each in corpus], corpus, "none", CascadeSettings(), "en").run()


@pytest.fixture(scope="module")
def trained():
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_parser").from_bytes(CascadeWeights.from_models([train(CORPUS)], "en").to_bytes())
    return nlp


def test_the_lexicon_spells_out_choices_and_verbs():
    entries = lexicon.parse(
        "[causal Phrasal]\nResult: cause*, deny*?, touch* off, agree*, led {|directly} to"
    )
    verbs = "cause causes caused causing deny denies denied denying agree agrees agreed agreeing"
    phrases = ["touch off", "touches off", "touched off", "touching off", "led to", "led directly to"]
    assert set(entries) == {*verbs.split(), *phrases}
    assert entries["denied"].is_ambiguous and not entries["caused"].is_ambiguous


def test_only_a_corpus_with_phrasal_relations_gets_the_signals_and_rules():
    with_phrasal, without = train(CORPUS).tables, train(CORPUS[-1:]).tables
    assert "stems from" in with_phrasal.dictionary and with_phrasal.rules_version
    assert "stems from" not in without.dictionary and not without.rules_version
    assert "was caused by" not in with_phrasal.dictionary


@pytest.mark.parametrize("case", CORPUS)
def test_it_learns_noun_phrases_and_an_argument_around_the_other(trained, case):
    gold = document(*case)
    assert [(r.type, r.senses, r.connective, r.arg1, r.arg2) for r in get_records(trained(gold.text))] == [
        (r.type, r.senses, r.connective, r.arg1, r.arg2) for r in gold.relations
    ]


@pytest.mark.parametrize(
    ("text", "signal", "arg1"),
    [
        ("The leak may have been partly caused by rust.", "may have been partly caused by", "The leak"),
        ("The mayor has repeatedly said that the road is open.", "has repeatedly said", "The mayor"),
        ("We left two days after it rained.", "two days after", "We left"),
    ],
)
def test_a_signal_takes_in_its_modifiers(trained, text, signal, arg1):
    assert [relation[2:4] for relation in described(trained(text))] == [(signal, arg1)]


def test_a_denied_cause_gives_no_relation(trained):
    assert described(trained("The leak was not caused by rust.")) == []


def test_attribution_has_senses_of_its_own(trained):
    [said] = get_records(trained("The mayor said that the road is open."))
    [caused] = get_records(trained("The leak was caused by rust."))
    assert all(sense.startswith("Attribution") for sense, _ in said.probabilities)
    assert not any(sense.startswith("Attribution") for sense, _ in caused.probabilities)


def test_the_edges_chosen_fit_together_wherever_any_do():
    def fits(start1, end1, start2, end2):
        is_apart = end1 <= start2 or end2 <= start1
        is_nested = start1 < start2 < end2 < end1 or start2 < start1 < end1 < end2
        return start1 < end1 and start2 < end2 and (is_apart or is_nested)

    random = np.random.default_rng(0)
    places = random.integers(8, size=(12, 300))
    probs = random.dirichlet(np.ones(4), size=(4, 300))[..., :3].transpose(0, 2, 1).reshape(12, 300)
    best, probability = best_combination(places, probs)
    for own, column, p in zip(places.T, best, probability, strict=True):
        any_fits = any(fits(*edges) for edges in product(*own.reshape(4, 3)))
        assert fits(*own[_COMBINATIONS[:, column]]) == any_fits == (0 < p <= 1)
    assert 0 < np.count_nonzero(probability) < 300
