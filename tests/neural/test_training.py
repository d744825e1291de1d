"""Training tiny encoders with random weights, from the corpus to a parse."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import spacy
import tokenizers
import torch
import transformers
from markup import document

from spacy_discourse import DiscourseError
from spacy_discourse.cli import train_neural
from spacy_discourse.cli.teaching import teacher_labelled
from spacy_discourse.core.document import Document
from spacy_discourse.core.records import part_text
from spacy_discourse.core.relation import get_records
from spacy_discourse.lang import lexicon
from spacy_discourse.neural.calibration import UNCALIBRATED
from spacy_discourse.neural.parser import NeuralParser
from spacy_discourse.neural.subwords import load_tokenizer
from spacy_discourse.neural.training.examples import Inventory, count_labels, encode_document
from spacy_discourse.neural.training.export import export
from spacy_discourse.neural.training.layers import AdaptedLinear
from spacy_discourse.neural.training.trainer import NeuralSettings, Trainer, plan_rounds
from spacy_discourse.neural.weights import TOKENIZER, Weights

CORPUS = [
    document("[1 We left] [c because] [2 it rained].", "Contingency.Cause.Reason"),
    document("[c If] [2 you ask], [c then] [1 she will come].", "Contingency.Condition"),
    document("[1 The cat], [c although] [2 it was old], [1 caught a mouse].", "Comparison.Concession"),
    document("[1 Tom fell]. [2 He got up].", "Temporal.Asynchronous.Precedence"),
]
FROZEN = Path(__file__).parents[1] / "version1" / "pipeline" / "neural_discourse_parser"
SIZES = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}


def tiny_encoder(style, folder):
    texts = [example.text for example in CORPUS]
    if style == "bert":
        pieces = tokenizers.BertWordPieceTokenizer()
        pieces.train_from_iterator(texts, min_frequency=1)
        tokenizer = transformers.BertTokenizerFast(*pieces.save_model(str(folder)))
    else:
        pieces = tokenizers.ByteLevelBPETokenizer()
        pieces.train_from_iterator(texts, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
        tokenizer = transformers.RobertaTokenizerFast(*pieces.save_model(str(folder)))
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(style, vocab_size=len(tokenizer), **SIZES)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return tiny_encoder("bert", tmp_path_factory.mktemp("bert"))


def train(output, encoder, *flags, epochs=2, corpus=CORPUS, dev=CORPUS):
    parser = argparse.ArgumentParser()
    train_neural.add_arguments(parser)
    shared = argparse.Namespace(
        output=output, seed=0, epochs=epochs, language="en", teacher=None, unlabelled=None
    )
    train_neural.run(
        parser.parse_args(["--encoder", encoder, "--learning-rate", "3e-3", *flags], shared), corpus, dev
    )


@pytest.mark.parametrize("style", ["bert", "roberta"])
def test_a_tiny_encoder_learns_its_corpus_and_parses_it_after_export(style, tmp_path):
    train(tmp_path / "model", tiny_encoder(style, tmp_path), epochs=1, corpus=CORPUS * 60)
    nlp = spacy.blank("en")
    nlp.add_pipe("neural_discourse_parser", config={"model": str(tmp_path / "model")})
    for example in CORPUS:
        assert [
            replace(found, score=None, probabilities=None) for found in get_records(nlp(example.text))
        ] == example.relations
    assert nlp("Ünknown 猫 words 🎉.\n\nWe left because it rained. " * 30)._.discourse_relations is not None
    assert Weights.from_folder(tmp_path / "model").schemes["default"].calibration != UNCALIBRATED
    assert not (tmp_path / "model" / train_neural.CHECKPOINT).exists()


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(bert, tmp_path):
    stopped = Trainer(plan_rounds(CORPUS, [], 2), NeuralSettings(bert, 2, 3e-3, 0))
    stopped.run_epoch()
    stopped.save(tmp_path / "resumed" / train_neural.CHECKPOINT)
    with pytest.raises(DiscourseError, match="add --resume"):
        train(tmp_path / "resumed", bert)
    with pytest.raises(DiscourseError, match="has epochs 2, but this run has 3"):
        train(tmp_path / "resumed", bert, "--resume", epochs=3)
    train(tmp_path / "resumed", bert, "--resume")
    train(tmp_path / "unbroken", bert)
    assert Weights.from_folder(tmp_path / "resumed") == Weights.from_folder(tmp_path / "unbroken")


def test_resuming_needs_a_sound_checkpoint(bert, tmp_path):
    with pytest.raises(DiscourseError, match="no checkpoint"):
        train(tmp_path, bert, "--resume")
    (tmp_path / train_neural.CHECKPOINT).write_bytes(b"half of one")
    with pytest.raises(DiscourseError, match="checkpoint is damaged"):
        train(tmp_path, bert, "--resume")


def test_without_a_dev_corpus_every_tenth_document_is_held_out(bert, tmp_path):
    train(tmp_path, bert, epochs=1, corpus=CORPUS * 3, dev=None)
    assert Weights.from_folder(tmp_path).training["documents"] == 10


def test_what_cannot_be_trained_is_refused(bert, tmp_path):
    with pytest.raises(DiscourseError, match="no relation"):
        train(tmp_path, bert, corpus=[Document("plain", "Nothing is marked.")])
    with pytest.raises(DiscourseError, match="cannot load the encoder"):
        train(tmp_path, str(tmp_path))
    with pytest.raises(DiscourseError, match="device abacus"):
        train(tmp_path, bert, "--device", "abacus")
    with pytest.raises(DiscourseError, match="at least 1 epoch"):
        train(tmp_path, bert, epochs=0)


def test_unusable_relations_are_skipped_with_a_count():
    unusable = [document("[1 We left]. [2 It rained].", type="Explicit"), document("[1 A]. [2 B].", "NoRel")]
    with pytest.warns(UserWarning, match="skips 2 relations"):
        assert len(Inventory.of(CORPUS + unusable).labels) == len(CORPUS)


def test_a_connectives_labels_are_counted_in_any_case_and_spacing():
    marked = ["[1 We left] [c so that] [2 it ends].", "[c So  that] [2 it ends], [1 we left]."]
    corpus = [document(text, "Purpose") for text in marked] + [document(marked[0], "Result"), CORPUS[3]]
    inventory = Inventory.of(corpus)
    [(key, (labels, counts))] = count_labels(corpus, inventory).items()
    assert key == "sothat"
    assert ([inventory.labels[label].sense for label in labels], counts) == (["Purpose", "Result"], [2, 1])


def test_a_corpus_without_units_gets_them_from_its_arguments():
    example = CORPUS[2]
    tokenizer = load_tokenizer((FROZEN / TOKENIZER).read_text("utf-8"))
    passage = encode_document(example, tokenizer, Inventory.of(CORPUS))
    starts = passage.subwords.starts[np.flatnonzero(passage.starts_unit)]
    assert [example.text[start:].split()[0] for start in starts] == ["The", "although", "caught"]


@pytest.fixture(scope="module")
def learned(bert, tmp_path_factory):
    """Weights that know the corpus, and an Implicit relation's word."""
    spelt_out = replace(CORPUS[3], relations=[replace(CORPUS[3].relations[0], implicit_connective="then")])
    folder = tmp_path_factory.mktemp("learned")
    train(folder, bert, "--adapters", epochs=1, corpus=[*CORPUS[:3], spelt_out] * 60)
    return folder


def test_adapters_learn_and_an_implicit_relation_gets_its_word(learned):
    parser = NeuralParser(Weights.from_folder(learned))
    found = [parser.parse(example.text)[0] for example in CORPUS]
    assert [record.position() for record in found] == [example.relations[0].position() for example in CORPUS]
    assert [record.implicit_connective for record in found] == [None, None, None, "then"]


def test_a_lexicon_stays_with_the_weights_and_limits_the_senses(learned, tmp_path):
    entries = lexicon.parse("[subordinator AltLex]\nArg1-as-denier Precedence: because it")
    replace(Weights.from_folder(learned), lexicons={"en": entries}).save(tmp_path)
    weights = Weights.from_folder(tmp_path)
    [found] = NeuralParser(weights).parse(CORPUS[0].text)
    assert weights.lexicons == {"en": entries}
    assert (found.type, part_text(CORPUS[0].text, found.connective)) == ("AltLex", "because it")


def encoded(trainer):
    first = trainer.documents["default"][0]
    return encode_document(first, load_tokenizer(trainer.tokenizer_json), trainer.inventory)


def test_one_network_learns_two_schemes_and_refuses_a_third(bert):
    other = [document("[1 We] left [c because] [2 it rained].", "Other", type="AltLex")]
    trainer = Trainer([{"default": CORPUS * 60, "gum": other * 120}], NeuralSettings(bert, 1, 3e-3, 0))
    trainer.run_epoch()
    weights = export(trainer, "en")
    for scheme, example in [(None, CORPUS[0]), ("gum", other[0])]:
        [found] = NeuralParser(weights, scheme=scheme).parse(example.text)
        assert replace(found, score=None, probabilities=None) == example.relations[0]
    with pytest.raises(DiscourseError, match="no scheme 'pdtb': they know 'default', 'gum'"):
        NeuralParser(weights, scheme="pdtb")


def test_a_student_learns_from_a_teacher_what_its_corpus_lacks(bert, learned, tmp_path):
    (tmp_path / "plain.txt").write_text("\n\n".join([CORPUS[0].text] * 3))
    args = argparse.Namespace(teacher=str(learned), unlabelled=[str(tmp_path / "plain.txt")], language="en")
    taught = teacher_labelled(args)
    assert taught[0].sentence_starts[0] == 0 and taught[0].unit_starts[:2] == [0, len("We left ")]
    trainer = Trainer(plan_rounds(CORPUS[1:], taught, 2), NeuralSettings(bert, 2, 3e-3, 0))
    assert [len(passages["default"]) for passages in trainer.rounds] == [1 + 1, 3, 3]
    assert "Contingency.Cause.Reason" in [label.sense for label in trainer.inventory.labels]
    assert all(relation.shares for relation in encoded(trainer).relations)
    assert trainer.run_epoch()["labels"] > 0
    with pytest.raises(DiscourseError, match="go together"):
        teacher_labelled(argparse.Namespace(teacher=str(learned), unlabelled=None))


def test_a_corrected_sense_outranks_the_probabilities_that_came_with_it(bert):
    [record] = CORPUS[0].relations
    stale = replace(record, probabilities=(("Contingency.Condition", 0.9),))
    trainer = Trainer(
        plan_rounds([replace(CORPUS[0], relations=[stale]), *CORPUS[1:]], [], 1),
        NeuralSettings(bert, 1, 3e-3, 0),
    )
    [gold] = encoded(trainer).relations
    assert ([trainer.inventory.labels[label].sense for label in gold.labels], gold.shares) == (
        [record.sense],
        {},
    )


def test_an_adapted_layer_agrees_with_its_merged_form_in_both_passes():
    torch.manual_seed(0)
    layer = AdaptedLinear(torch.nn.Linear(64, 48))
    torch.nn.init.normal_(layer.up, std=0.1)
    results = []
    for module in (layer, layer.merged()):
        inputs = torch.randn(2, 20, 64, generator=torch.Generator().manual_seed(1), requires_grad=True)
        outputs = module(inputs)
        outputs.square().sum().backward()
        results.append((outputs, inputs.grad))
    for ours, exact in zip(*results, strict=True):
        assert (ours - exact).norm() < 0.02 * exact.norm()


def test_undecided_words_are_left_out_of_the_loss(bert):
    def loss(undecided):
        trainer = Trainer(
            [{"default": [replace(CORPUS[0], meta={"undecided": undecided})]}],
            NeuralSettings(bert, 1, 3e-3, 0),
        )
        return trainer.run_epoch()["connectives"]

    assert 0 < loss([[0, 99]]) < loss([[0, 7]]) < loss([])
