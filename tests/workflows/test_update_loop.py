"""Training with a loop of one's own around `nlp.update`."""

import pickle
import shutil

import pytest
import spacy
from spacy.training import Example

from spacy_discourse import DiscourseError, Relation

pytestmark = pytest.mark.filterwarnings("error:.*discourse_parser")
OTHER_TEXT = "She stayed at home if it snowed. The roads were closed."


def blank(language="en", **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("discourse_parser", config=config)
    return nlp


def trained(nlp, examples):
    nlp.initialize(lambda: examples)
    nlp.update(examples)
    return nlp


def weights(nlp):
    return nlp.get_pipe("discourse_parser").to_bytes()


def senses(nlp, text):
    return [relation.sense for relation in nlp(text)._.discourse_relations]


def test_it_overfits_and_reloads(make_examples, tmp_path):
    nlp = blank()
    examples = make_examples(nlp)
    optimizer = nlp.initialize(lambda: examples)
    losses = [nlp.update(examples, sgd=optimizer)["discourse_parser"] for _ in range(3)]
    assert losses == [5, 0, 0]
    nlp.to_disk(tmp_path)
    for copy in (
        nlp,
        spacy.load(tmp_path),
        blank().from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ):
        scores = copy.evaluate(examples)
        assert scores["discourse_f"] == scores["discourse_per_type"]["Implicit"]["f"] == 1


def test_one_german_sentence_built_from_spans_is_enough():
    nlp = blank("de")
    gold = nlp.make_doc("Wir blieben daheim, weil es regnete.")
    gold._.discourse_relations = [
        Relation("Explicit", "Grund", connective=gold[4:5], arg1=gold[:3], arg2=gold[5:7])
    ]
    trained(nlp, [Example(nlp.make_doc(gold.text), gold)])
    [found] = nlp(gold.text)._.discourse_relations
    assert (found.sense, found.arg1.text, found.arg2.text) == ("Grund", "Wir blieben daheim", "es regnete")


def test_batches_and_order_do_not_change_the_weights(make_examples):
    whole, piecemeal = blank(), blank()
    trained(whole, make_examples(whole))
    piecemeal.initialize()
    for example in reversed(make_examples(piecemeal)):
        piecemeal.update([example])
    assert weights(piecemeal) == weights(whole)


def test_the_first_update_learns_all_that_initialize_saw_and_nothing_refits(make_examples, fits):
    nlp = blank()
    examples = make_examples(nlp)
    nlp.initialize(lambda: examples)
    assert fits == []
    for example in examples * 2:
        nlp.update([example])
        assert nlp.evaluate(examples)["discourse_f"] == 1
    assert fits == [5]


def test_later_examples_are_fitted_once_they_repeat(make_examples, fits):
    nlp = blank()
    nlp.initialize()
    for example in make_examples(nlp) * 3:
        nlp.update([example])
    assert fits == [5]


def test_from_scratch_forgets_the_weights_and_resuming_keeps_them(make_examples, frozen):
    scratch, resumed = blank(model=frozen), blank(model=frozen)
    examples = make_examples(scratch)
    trained(scratch, examples)
    resumed.resume_training()
    resumed.update(examples)
    assert set(senses(scratch, OTHER_TEXT)) <= {"Why", "Despite", "Order"}
    assert "Contingency.Condition.Arg2-as-cond" in senses(resumed, OTHER_TEXT)
    assert weights(resumed) != weights(blank(model=frozen))


def test_settings_reach_the_weights(make_examples, tmp_path):
    nlp = blank()
    nlp.config["initialize"]["components"]["discourse_parser"] = {"settings": {"preset": "paper"}}
    trained(nlp, make_examples(nlp)).to_disk(tmp_path)
    assert '"learner": "perceptron"' in (tmp_path / "discourse_parser" / "meta.json").read_text()


def test_a_saved_pipeline_outlives_its_model_folder(make_examples, tmp_path):
    nlp = blank()
    trained(nlp, make_examples(nlp)).get_pipe("discourse_parser").to_disk(tmp_path / "weights")
    blank(model=str(tmp_path / "weights")).to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "weights")
    assert senses(spacy.load(tmp_path / "pipeline"), "We left because it rained.") == ["Why"]


def test_worker_processes_use_what_was_learned(make_examples):
    nlp = blank()
    trained(nlp, make_examples(nlp))
    docs = nlp.pipe(["We left because it rained."] * 2, n_process=2, batch_size=1)
    assert [doc._.discourse_relations[0].sense for doc in docs] == ["Why", "Why"]


def test_a_parse_that_training_did_not_see_is_pointed_out(make_examples):
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.config["initialize"]["lookups"] = None  # Initializing would want spacy-lookups-data.
    nlp.add_pipe("discourse_parser")
    with nlp.select_pipes(enable="discourse_parser"):
        trained(nlp, make_examples(nlp))
    with pytest.warns(UserWarning, match="learned without the pipeline's parse"):
        nlp(OTHER_TEXT)


def test_examples_without_annotation_are_left_out_with_a_count(make_examples, fits):
    nlp = blank()
    examples = [*make_examples(nlp), Example.from_dict(nlp.make_doc(OTHER_TEXT), {})]
    with pytest.warns(UserWarning, match="leaves out 1 of 6 examples"):
        trained(nlp, examples)
    assert fits == [5]


def test_no_gold_relations_is_an_error(make_examples):
    nlp = blank()
    unannotated = [Example.from_dict(nlp.make_doc(text), {}) for text in (OTHER_TEXT, "Hello.")]
    without_relations = make_examples(nlp, {"Good morning.": None})
    for examples in (unannotated, without_relations):
        with pytest.raises(DiscourseError, match="no gold discourse relations"):
            nlp.initialize(lambda examples=examples: examples)
        nlp.initialize()
        with pytest.raises(DiscourseError, match="no gold discourse relations"):
            nlp.update(examples)
            nlp(OTHER_TEXT)


def test_an_example_of_two_texts_is_an_error(make_examples):
    nlp = blank()
    mixed = Example(nlp.make_doc("We  left because it rained."), make_examples(nlp)[0].reference)
    with pytest.raises(DiscourseError, match="differ in their text"):
        nlp.initialize(lambda: [mixed])
