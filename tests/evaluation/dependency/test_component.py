import pickle
import re

import pytest
import spacy
import srsly
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.training.converters import conllu_to_docs
from treebanks import EXAMPLES, doc

from spacy_discourse import DiscourseError

GOLD = "We/2/nsubj hid/0/ROOT ./2/punct | Owls/2/nsubj hunt/0/ROOT mice/2/obj"
SYSTEM = "We/2/nsubj hid/0/ROOT ./1/punct | Owls/2/obj hunt/0/ROOT mice/2/obj"


def evaluate(gold, system, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("dependency_scorer", config=config)
    scores = nlp.evaluate([Example(doc(nlp.vocab, system), doc(nlp.vocab, gold))])
    return {key: value for key, value in scores.items() if key.startswith("dep_")}


def test_evaluate_has_the_measures_and_not_spacys_own_keys():
    assert evaluate(GOLD, SYSTEM) == pytest.approx(
        {"dep_conll06_las": 4 / 5, "dep_conll06_uas": 1, "dep_la": 4 / 5}
        | {"dep_macro_las": 5 / 6, "dep_macro_uas": 1, "dep_lcm": 1 / 2, "dep_ucm": 1}
    )


def test_the_ud_convention_adds_its_measures():
    scores = evaluate(GOLD, SYSTEM, convention="ud", ignore_case=True)
    assert (scores["dep_lcm"], scores["dep_clas"], scores["dep_mlas"], scores["dep_blex"]) == (
        0,
        0.8,
        0.8,
        0.8,
    )


def test_other_tokens_are_aligned_under_every_convention():
    system = "WE/2/nsubj hid/0/ROOT ./2/punct | Owlshunt/0/ROOT mice/1/obj"
    assert evaluate(GOLD, system)["dep_lcm"] == 1 / 2


def test_whitespace_does_not_spoil_a_complete_match():
    parse = "We/3/nsubj ¶/1/dep hid/0/ROOT"
    assert evaluate(parse, parse, convention="spacy")["dep_lcm"] == 1


def test_without_gold_parses_there_are_no_scores():
    nlp = spacy.blank("en")
    scorer = nlp.add_pipe("dependency_scorer")
    assert nlp.evaluate([Example.from_dict(nlp("We hid."), {})])["dep_lcm"] is None
    assert scorer.score([])["dep_lcm"] is None


def test_an_unknown_convention_is_refused_at_once():
    with pytest.raises(DiscourseError, match="one of conll06, conll07, ud, spacy: got 'conll'"):
        spacy.blank("en").add_pipe("dependency_scorer", config={"convention": "conll"})


def test_the_config_survives_saving_and_pickling(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("dependency_scorer", config={"convention": "conll07"})
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        example = Example(doc(copy.vocab, SYSTEM), doc(copy.vocab, GOLD))
        assert copy.evaluate([example])["dep_conll07_las"] == pytest.approx(4 / 6)


def test_the_registered_scorer_adds_to_the_parsers_scores():
    nlp = spacy.blank("en")
    scorer = {"@scorers": "spacy_discourse.parser_scorer.v1", "convention": "spacy"}
    parser = nlp.add_pipe("parser", config={"scorer": scorer})
    scores = parser.score(iter([Example(doc(nlp.vocab, SYSTEM), doc(nlp.vocab, GOLD))]))
    assert scores["dep_las"] == pytest.approx(scores["dep_spacy_las"]) == pytest.approx(4 / 5)
    assert (scores["dep_lcm"], scores["sents_f"]) == (1 / 2, 1)


def test_the_example_picks_its_best_model_by_lcm(tmp_path, capsys):
    overrides = {}
    for split, corpus in (("train", "stories"), ("dev", "notices")):
        text = (EXAMPLES / "dependency" / corpus / "gold.conllu").read_text()
        overrides[f"paths.{split}"] = str(tmp_path / f"{split}.spacy")
        DocBin(docs=conllu_to_docs(text, n_sents=1, no_print=True)).to_disk(overrides[f"paths.{split}"])
    train(EXAMPLES / "train_by_lcm" / "config.cfg", tmp_path, overrides=overrides)

    log = re.findall(r"([\d.]+) +([\d.]+)$", capsys.readouterr().out, re.MULTILINE)
    lcms, weighted = [float(lcm) / 100 for lcm, _ in log], [float(score) for _, score in log]
    assert weighted == pytest.approx(lcms)
    best = srsly.read_json(tmp_path / "model-best" / "meta.json")["performance"]["dep_lcm"]
    assert best == pytest.approx(max(lcms)) and best > lcms[0]
