"""What both parsers share as components, on frozen weights."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
import spacy
from markup import document
from spacy.cli.package import package
from spacy.tokens import Doc

from spacy_discourse import DiscourseError, write_corpus
from spacy_discourse.cli import main
from spacy_discourse.pipeline.loading import load_pipeline
from spacy_discourse.pipeline.pairs import as_relation
from spacy_discourse.pipeline.stages import STAGES

FROZEN = Path(__file__).parent / "version1" / "pipeline"
CASCADE, NEURAL = "discourse_parser", "neural_discourse_parser"
TEXT = "The match was called off because the pitch was flooded."
REASON = "Contingency.Cause.Reason"


@pytest.fixture(params=[CASCADE, NEURAL])
def name(request):
    return request.param


def pipeline(name, base="blank:en", **config):
    nlp = spacy.load(base)
    nlp.add_pipe(name, config={"model": str(FROZEN / name), **config})
    return nlp


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model": "/nope"}, "nope: there is no such folder of weights.*english"),
        ({"threshold": "0.5"}, "threshold is a number"),
        ({"spans_key": ""}, "spans_key is a name"),
        ({"connectives": {"!": REASON}}, "a connective is words"),
        ({"connectives": {"note:": REASON}}, "cannot save the connective"),
    ],
)
def test_a_bad_setting_is_our_error_at_add_pipe(name, config, message):
    with pytest.raises(DiscourseError, match=message):
        pipeline(name, **config)


def test_a_saved_pipeline_keeps_its_config_and_needs_no_model_folder(name, tmp_path):
    connectives = {
        "i.e.": "Equivalence",
        "If … then": "Arg2-as-cond",
        "it's that": "Excuse",
    }
    model = shutil.copytree(FROZEN / name, tmp_path / "weights")
    nlp = pipeline(name, model=str(model), connectives=connectives, spans_key="discourse")
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(model)
    from_bytes = spacy.blank("en").from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path / "saved"), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert copy.get_pipe(name).connectives == connectives
        assert copy(TEXT)._.discourse_data == nlp(TEXT)._.discourse_data
        assert copy(TEXT).spans["discourse"]
    more = load_pipeline(
        str(tmp_path / "saved"), config={"connectives": {"e.g.": "Example"}, "threshold": 0.1}
    )
    assert more.get_pipe(name).connectives == connectives | {"e.g.": "Example"}


def test_spans_key_copies_the_parts_of_the_relations_that_are_kept(name):
    assert not pipeline(name)(TEXT).spans
    assert list(pipeline(name, spans_key="d", types=["EntRel"])(TEXT).spans["d"]) == []
    doc = Doc(spacy.blank("en").vocab).from_bytes(pipeline(name, spans_key="d")(TEXT).to_bytes())
    assert [(span.text, span.label_, span.id_, span.kb_id_) for span in doc.spans["d"]] == [
        ("because", "connective", "0", REASON),
        ("The match was called off", "arg1", "0", REASON),
        ("the pitch was flooded", "arg2", "0", REASON),
    ]


def test_a_relation_has_the_chances_of_its_likeliest_senses(name):
    [relation] = pipeline(name)(TEXT)._.discourse_relations
    assert next(iter(relation.probabilities)) == relation.sense
    assert len(relation.probabilities) <= 5 and 0.3 < sum(relation.probabilities.values()) <= 1


def test_classify_gives_every_sense_a_chance(name):
    nlp = pipeline(name)
    [relation] = nlp(TEXT)._.discourse_relations
    pairs = [("He fell.", "The floor was wet."), (relation.arg1, relation.arg2, relation.connective)]
    found = nlp.get_pipe(name).classify(iter(pairs))
    assert [sum(probs.values()) for probs in found] == pytest.approx([1, 1], abs=1e-4)
    assert all(set(probs) == set(nlp.pipe_labels[name]) for probs in found)
    assert next(iter(found[1])) == REASON
    assert nlp.get_pipe(name).classify(pairs[1:]) == [pytest.approx(found[1])]
    assert nlp.get_pipe(name).classify([]) == []


def test_classify_runs_the_pipeline_for_a_cascade_that_needs_its_syntax():
    nlp = pipeline(CASCADE, "en_core_web_sm", syntax="dependency")
    [probs] = nlp.get_pipe(CASCADE).classify([("We left", "it rained", "because")])
    assert next(iter(probs)) == REASON


@pytest.mark.parametrize(
    ("pair", "marked"),
    [
        (("We go out", "it is dry", "if"), "[1 We go out] [c if] [2 it is dry]"),
        (("He fell", " The floor\nwas wet.", None), "[1 He fell]. [2 The floor was wet.]"),
        (["He fell,", "I think"], "[1 He fell,] [2 I think]"),
        (("He fell.", "Still he won.", "still"), "[1 He fell.] [c Still] [2 he won.]"),
    ],
)
def test_a_pair_is_read_as_running_text(pair, marked):
    text, record = as_relation(pair)
    expected = document(marked)
    [parts] = expected.relations
    assert (text, record.connective, record.arg1, record.arg2) == (
        expected.text,
        parts.connective,
        parts.arg1,
        parts.arg2,
    )


@pytest.mark.parametrize("pair", ["ab", ("One",), ("One", " "), ("One", 2), ("a", "b", "c", "d")])
def test_what_is_no_pair_is_refused(pair):
    with pytest.raises(DiscourseError, match="classify takes a list of"):
        as_relation(pair)


def test_evaluate_scores_the_senses_of_given_arguments(name, tmp_path, capsys):
    marked = "[1 The match was called off] [c because] [2 the pitch was flooded]."
    write_corpus(
        [document(marked), document(marked, "Comparison.Contrast", id="odd")], tmp_path / "a.jsonl", "jsonl"
    )
    options = ["--senses-only", "--json", "--model", str(FROZEN / name), *["--neural"] * (name == NEURAL)]
    assert main(["evaluate", str(tmp_path / "a.jsonl"), "--pipeline", "blank:en", *options]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["conn"], scores["conn_sense"]) == (100, 50)


def test_labels_are_the_senses_that_the_config_allows(name):
    assert {REASON, "EntRel"} < set(pipeline(name).pipe_labels[name])
    labels = pipeline(name, types=["Explicit"], connectives={"seeing as": "Excuse"}).pipe_labels[name]
    assert {REASON, "Excuse"} < set(labels) and "EntRel" not in labels


def test_stages_say_what_they_need_and_give():
    stages = [f"discourse_{s}" for s in STAGES]
    nlp = spacy.blank("en")
    for stage in reversed(stages):
        nlp.add_pipe(stage, first=True, config={"model": str(FROZEN / CASCADE)})
        assert bool(nlp.analyze_pipes()["problems"][stage]) == (stage != stages[0])
    assert not any(nlp.analyze_pipes()["problems"].values())
    assert [stage for stage, labels in nlp.pipe_labels.items() if labels] == stages[4:6]


def test_a_package_of_a_neural_pipeline_requires_the_extra(tmp_path):
    package(FROZEN, tmp_path, create_sdist=False)
    [meta] = tmp_path.glob("*/meta.json")
    [requirement] = [r for r in json.loads(meta.read_text())["requirements"] if "discourse" in r]
    assert requirement.startswith("spacy-discourse[neural]>=")


def test_without_a_pipeline_the_weights_choose_the_language(tmp_path):
    model = shutil.copytree(FROZEN / CASCADE, tmp_path / "weights")
    meta = json.loads((model / "meta.json").read_text())
    (model / "meta.json").write_text(json.dumps(meta | {"language": "pt"}))
    assert load_pipeline(None, model=model).lang == "pt"


def test_the_neural_parser_runs_no_tagger_that_nothing_reads():
    def components(**options):
        return load_pipeline(None, neural=True, model=FROZEN / NEURAL, **options).pipe_names

    assert components(with_words=False) == [NEURAL]
    assert "parser" in components(with_words=True)
