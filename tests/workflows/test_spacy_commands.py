"""spaCy's own commands, on configs that have `discourse_parser`."""

import json

import pytest
import spacy
from markup import document
from spacy.cli._util import app
from spacy.cli.train import train
from typer.testing import CliRunner

from spacy_discourse import DiscourseError, from_doc, read_corpus, to_doc, write_corpus
from spacy_discourse.cascade.storage import CascadeWeights, bundled

pytestmark = pytest.mark.filterwarnings("error:.*discourse_parser")
ONWARD = "initialize.components.discourse_parser.onward"
CONDITION = "Contingency.Condition.Arg2-as-cond"


def run(*arguments, **overrides):
    options = [word for name, value in overrides.items() for word in (f"--{name}", value)]
    result = CliRunner().invoke(app, [*map(str, arguments), *options], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def meta(pipeline):
    return json.loads((pipeline / "discourse_parser" / "meta.json").read_text())


def weights(pipeline):
    return {path.name: path.read_bytes() for path in (pipeline / "discourse_parser").iterdir()}


@pytest.fixture
def configs(examples_folder):
    return examples_folder / "project" / "configs"


@pytest.fixture
def naive(tmp_path):
    """Makes a config with spaCy's defaults for all but the components."""

    def make(**components):
        components.setdefault("discourse_parser", {"factory": "discourse_parser"})
        config = spacy.util.Config(
            {"nlp": {"lang": "en", "pipeline": list(components)}, "components": components}
        )
        config.to_disk(tmp_path / "partial.cfg")
        run("init", "fill-config", tmp_path / "partial.cfg", tmp_path / "naive.cfg")
        return tmp_path / "naive.cfg"

    return make


@pytest.mark.parametrize("onward", [False, True])
@pytest.mark.parametrize(("config", "syntax"), [("blank", "none"), ("en_core_web_sm", "dependency")])
def test_train_and_evaluate(config, syntax, onward, configs, corpus_paths, frozen, tmp_path, fits):
    corpus = read_corpus(corpus_paths["paths.train"])
    for story in corpus:
        story.relations = [relation for relation in story.relations if CONDITION not in relation.senses]
    write_corpus(corpus, tmp_path / "train.spacy", "docbin")
    start = {
        "components.discourse_parser.model": frozen,
        ONWARD: onward,
        "paths.train": str(tmp_path / "train.spacy"),
    }
    train(configs / f"{config}.cfg", tmp_path, overrides=corpus_paths | start)
    best = tmp_path / "model-best"
    run("evaluate", best, corpus_paths["paths.dev"], "--output", tmp_path / "scores.json")
    score = json.loads((tmp_path / "scores.json").read_text())["discourse_f"]
    assert score > 0.5
    assert score == pytest.approx(json.loads((best / "meta.json").read_text())["performance"]["discourse_f"])
    assert (list(meta(best)["syntax"]), fits) == ([syntax], [12])
    known = (
        CascadeWeights.from_folder(best / "discourse_parser")
        .scheme()
        .model(syntax)
        .weights["explicit_sense"]
        .labels
    )
    assert (CONDITION in known) == onward


@pytest.mark.parametrize("limits", [{}, {"training.max_epochs": 1}])
def test_with_default_settings_the_best_model_knows_the_whole_corpus(
    limits, naive, corpus_paths, tmp_path, fits
):
    train(naive(), tmp_path, overrides={**corpus_paths, **limits, "training.max_steps": 450})
    assert fits == [12]
    assert weights(tmp_path / "model-best") == weights(tmp_path / "model-last")


def test_frozen_components_are_used_without_being_listed_as_annotating(configs, corpus_paths, tmp_path):
    overrides = {**corpus_paths, "training.annotating_components": []}
    train(configs / "en_core_web_sm.cfg", tmp_path, overrides=overrides)
    assert list(meta(tmp_path / "model-best")["syntax"]) == ["dependency"]


def test_after_a_parser_that_is_still_learning_each_evaluation_refits(naive, examples_folder, tmp_path, fits):
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    parsed = [
        from_doc(nlp(to_doc(d, nlp)), d.id) for d in read_corpus(examples_folder / "corpus", split="dev")
    ]
    write_corpus(parsed, tmp_path / "parsed.spacy", "docbin")
    paths = dict.fromkeys(("paths.train", "paths.dev"), str(tmp_path / "parsed.spacy"))
    config = naive(parser={"factory": "parser", "min_action_freq": 1})
    train(config, tmp_path, overrides={**paths, "training.max_steps": 4, "training.eval_frequency": 2})
    assert fits == [4, 4, 4]
    assert list(meta(tmp_path / "model-last")["syntax"]) == ["dependency"]


def test_a_sourced_parser_warns_that_an_early_checkpoint_is_partial(naive, corpus_paths, tmp_path, fits):
    run("assemble", naive(), tmp_path / "source")
    config = naive(discourse_parser={"source": str(tmp_path / "source")})
    with pytest.warns(UserWarning, match="model-best may know only a part"):
        train(config, tmp_path, overrides={**corpus_paths, "training.max_epochs": 1})
    assert fits[-1] == 12 and len(fits) == 2


@pytest.mark.parametrize("setting", [{"corpora.train.gold_preproc": True}, {"corpora.train.max_length": 30}])
def test_corpus_settings_that_drop_the_relations_are_an_error(setting, naive, corpus_paths, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    divided = [from_doc(nlp(to_doc(d, nlp)), d.id) for d in read_corpus(corpus_paths["paths.dev"])]
    write_corpus(divided, tmp_path / "divided.spacy", "docbin")
    with pytest.raises(DiscourseError, match="gold_preproc, max_length"):
        train(naive(), overrides={**corpus_paths, **setting, "paths.train": str(tmp_path / "divided.spacy")})


def test_settings_with_onward_are_an_error(naive, corpus_paths):
    config = spacy.util.load_config(naive(), overrides=corpus_paths)
    config["initialize"]["components"]["discourse_parser"] = {"onward": True, "settings": {"preset": "paper"}}
    with pytest.raises(DiscourseError, match="leave `settings` out"):
        spacy.training.initialize.init_nlp(config)


@pytest.mark.parametrize("config", ["blank", "en_core_web_sm"])
def test_debug_config(config, configs, corpus_paths):
    assert "Config is valid" in run("debug", "config", configs / f"{config}.cfg", **corpus_paths)


def test_debug_data_does_not_train(configs, corpus_paths, tmp_path, fits):
    # spaCy fails any corpus of under 100 documents.
    many = [document(f"[1 Guest {n} left] [c because] [2 it rained].", id=str(n)) for n in range(100)]
    write_corpus(many, tmp_path / "many.spacy", "docbin")
    paths = {**corpus_paths, "paths.train": str(tmp_path / "many.spacy")}
    assert "can be initialized with data" in run("debug", "data", configs / "blank.cfg", **paths)
    assert fits == []


def test_assemble_keeps_the_bundled_weights(naive, tmp_path):
    run("assemble", naive(), tmp_path / "assembled")
    assert weights(tmp_path / "assembled") == bundled().to_files()
