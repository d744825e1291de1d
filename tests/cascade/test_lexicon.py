"""The lexicon in training and decoding, a user's own connectives, and labels that say nothing."""

import pytest
import spacy
from cascade_helpers import CORPUS, FROZEN, described, with_parser
from markup import document

from spacy_discourse import DiscourseError, read_corpus
from spacy_discourse.cascade.settings import CascadeSettings
from spacy_discourse.cascade.storage import CascadeWeights
from spacy_discourse.cascade.training.trainer import Training
from spacy_discourse.core.relation import get_records


def trained(corpus, folder, silver=(), **config):
    nlp = spacy.blank("en")
    docs, silver_docs = ([nlp.make_doc(each.text) for each in part] for part in (corpus, silver))
    model = Training(docs, corpus, "none", CascadeSettings(), "en", silver=(silver_docs, silver)).run()
    CascadeWeights.from_models([model], "en").save(folder)
    return with_parser(nlp, model=str(folder), **config)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights")
    trained(read_corpus(CORPUS, split="train")[:8], path)
    return path


@pytest.mark.parametrize(
    ("connective", "senses"),
    [
        ("by the same token", {"Comparison.Similarity"}),
        ("That's why", {"Contingency.Cause.Result"}),
        ("E.G.", {"Expansion.Instantiation.Arg2-as-instance"}),
        ("due to the fact that", {"Contingency.Cause.Reason"}),
        ("in much the same way as", {"Comparison.Similarity"}),
        ("except for the fact that", {"Expansion.Exception.Arg2-as-excpt"}),
    ],
)
def test_a_connective_that_training_never_met_gets_only_its_own_senses(folder, connective, senses):
    parser = with_parser(spacy.blank("en"), model=str(folder)).get_pipe("discourse_parser")
    [probs] = parser.classify([("We stayed in", "it rained", connective)])
    assert {sense for sense, probability in probs.items() if probability} == senses
    assert set(probs) == set(parser.labels)


def test_a_corpus_with_other_senses_is_not_limited_by_the_lexicon(tmp_path):
    nlp = trained([document("[1 We left] [c because] [2 it rained].", "Why")], tmp_path)
    assert nlp.get_pipe("discourse_parser").labels == ("Why",)


@pytest.mark.parametrize("is_frozen", [True, False], ids=["version 1", "today"])
@pytest.mark.parametrize(
    "marked",
    [
        "[1 The court dismissed the claim] [c on the strength of the fact that] [2 nobody had signed].",
        "It was late.\n\n[c On the strength of the fact that] [2 the roads are icy], [1 we stay home].",
        "[1 The pump failed]. [c In the upshot], [2 the cellar flooded].",
        "[1 The pump failed]. [2 The cellar], [c in the upshot], [2 flooded overnight].",
        "[1 The pump failed]. [c That goes to show that] [2 cheap parts are a waste].",
        "[1 He won the seat] [c on the back of] [2 promising lower taxes].",
        "[c Barely] [1 had we sat down] [c ere] [2 the bell rang].",
    ],
)
def test_an_own_connective_gets_arguments_as_its_kind_does(folder, is_frozen, marked):
    phrases = (
        "on the strength of the fact that|In the upshot|that goes to show that|on the back of|barely … ere"
    )
    config = {"connectives": dict.fromkeys(phrases.split("|"), "Mine")} | (
        {"model": str(FROZEN.parent / "version1" / "default" if is_frozen else folder)}
    )
    gold = document(marked)
    found = [r for r in get_records(with_parser(spacy.blank("en"), **config)(gold.text)) if r.sense == "Mine"]
    assert [(r.connective, r.arg1, r.arg2) for r in found] == [
        (r.connective, r.arg1, r.arg2) for r in gold.relations
    ]


def test_an_own_sense_for_a_known_word_changes_only_its_sense(blank):
    text = "Salt and pepper ran out, and we went home."
    own = with_parser(spacy.blank("en"), connectives={"and": "Result"})
    expected = [(type, "Contingency.Cause.Result", *parts) for type, _, *parts in described(blank(text))]
    assert described(own(text)) == expected != []


def test_an_endless_own_connective_is_refused():
    with pytest.raises(DiscourseError, match="at most 32 tokens"):
        with_parser(spacy.blank("en"), connectives={"so " * 40: "Result"})("We left.")


@pytest.mark.parametrize("is_undecided", [True, False])
def test_an_undecided_place_is_no_negative_example(tmp_path, is_undecided):
    unmarked = document(" ".join(["We left because it rained."] * 12), id="unmarked")
    unmarked.meta = {"undecided": [[0, len(unmarked.text)]] * is_undecided}
    nlp = trained(
        [document("[1 We left] [c because] [2 it rained]."), unmarked], tmp_path, types=["Explicit"]
    )
    assert len(described(nlp(unmarked.text))) == 12 * is_undecided


def test_silver_labels_teach_what_gold_leaves_open(tmp_path):
    gold = [document("[1 We left] [c because] [2 it rained].")]
    silver = [document("[1 She ran] [2 to catch the bus].", "Contingency.Purpose.Arg2-as-goal")]
    assert "Implicit" not in str(described(trained(gold, tmp_path)(silver[-1].text)))
    assert described(trained(gold, tmp_path, silver)(silver[-1].text)) == [
        ("Implicit", "Contingency.Purpose.Arg2-as-goal", "", "She ran", "to catch the bus")
    ]
