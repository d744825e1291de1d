"""The component with frozen weights, so that retraining changes nothing here."""

import json
import multiprocessing
import pickle
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_discourse import DiscourseError
from spacy_discourse.core.relation import get_records
from spacy_discourse.neural import graphs, parser
from spacy_discourse.neural.weights import MANIFEST, READER

NAME = "neural_discourse_parser"
FROZEN = Path(__file__).parents[1] / "version1" / "pipeline" / NAME
STORY = (
    "The town's old bridge was closed in March because engineers had found cracks in two of its piers. "
    "Drivers now take the ring road, and the buses no longer stop at the market.\n\n"
    'The mayor said that the repairs would be "quick and cheap". However, the work has not started yet. '
    "If the river floods again, the council will have to build a new bridge."
)


def pipeline(language="en", **config):
    nlp = spacy.blank(language)
    nlp.add_pipe(NAME, config={"model": str(FROZEN), **config})
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


@pytest.fixture
def weights(tmp_path):
    return shutil.copytree(FROZEN, tmp_path / "weights")


def described(doc):
    """The relations, with offsets counted in letters and digits, which no spacing can shift."""

    def in_letters(part):
        return [sum(map(str.isalnum, doc.text[:edge])) for span in part for edge in span]

    return [
        (found.type, found.sense, found.score, *map(in_letters, (found.connective, found.arg1, found.arg2)))
        for found in get_records(doc)
    ]


def connectives(doc):
    return [found.connective.text.lower() for found in doc._.discourse_relations if found.type == "Explicit"]


@pytest.mark.parametrize(
    "dirty",
    [
        "\ufeff" + STORY.replace("\n", "\r\n") + "\r\n",
        "\n\n".join(textwrap.fill(paragraph, 50) for paragraph in STORY.split("\n\n")),
        STORY.replace("\n\n", "\n"),
        STORY.replace(" ", "  "),
        STORY.replace(" ", "\u00a0").replace("\n\n", "\n\n\t"),
        STORY.replace("because", "be\u00adcause\u200b"),
        STORY.replace("'", "’").replace('"q', "“q").replace('"', "”"),
    ],
    ids=["crlf", "wrapped", "paragraph-a-line", "double-spaces", "no-break", "invisible", "curly"],
)
def test_dirty_text_gives_the_relations_of_the_clean_text(nlp, dirty):
    assert described(nlp(dirty)) == described(nlp(STORY)) != []


def test_the_paragraphs_setting_overrides_the_guess(nlp):
    by_line, run_on = STORY.replace("\n\n", "\n"), STORY.replace("\n\n", " ")
    parsed = described(pipeline(paragraphs="blank-lines")(by_line))
    assert parsed == described(nlp(run_on)) != described(nlp(by_line))


def test_no_argument_is_only_punctuation(nlp):
    text = (
        "# Notes 🎉\n\n* * *\n\n- we left (early) because it rained 😢\n"
        "- see https://example.org/a?b=1 [SEP]\n\n"
        "... but !!! \n\n| a | b |\n|---|---|\n\nIf ???, then ---. <script>so(1)</script>"
    )
    arguments = [part.text for found in nlp(text)._.discourse_relations for part in (found.arg1, found.arg2)]
    assert arguments and all(any(map(str.isalnum, argument)) for argument in arguments)


def test_a_long_text_loses_nothing_at_the_seams(monkeypatch):
    monkeypatch.setattr(parser, "SEGMENT", 300)
    monkeypatch.setattr(parser, "SEGMENT_MARGIN", 50)
    nlp = pipeline(connectives={"because": "Reason", "however": "Contrast"})
    found = connectives(nlp("\n\n".join([STORY] * 12)))
    assert (found.count("because"), found.count("however")) == (12, 12)


@pytest.mark.parametrize("phrase", ["on the strength of the fact that", "ON  the strength\nof the fact that"])
def test_a_users_phrase_is_a_connective_with_its_sense(phrase):
    nlp = pipeline(connectives={"On the strength of the fact that": "Legal.Ground"}, paragraphs="blank-lines")
    for copy in (nlp, pickle.loads(pickle.dumps(nlp))):
        found = copy(STORY.replace("because", phrase))._.discourse_relations
        [own] = [relation for relation in found if relation.sense == "Legal.Ground"]
        assert (own.type, own.connective.text, own.probabilities) == ("Explicit", phrase, {"Legal.Ground": 1})
        assert own.arg1 and own.arg2


def test_a_users_pair_has_both_halves_within_a_paragraph():
    nlp = pipeline(connectives={"if … will": "Arg2-as-cond", "market … mayor": "Contrast"})
    assert [found for found in connectives(nlp(STORY)) if "…" in found] == ["if … will"]


def test_sentences_that_the_user_has_set_are_followed_on_request(nlp):
    def parse(nlp, text):
        doc = nlp.make_doc(text)
        next(token for token in doc if token.lower_ == "drivers").is_sent_start = True
        return [(type, sense, parts) for type, sense, _, *parts in described(nlp(doc))]

    run_on = STORY.replace("piers. Drivers", "piers drivers")
    assert parse(pipeline(follow_sentences=True), run_on) == parse(nlp, STORY) != parse(nlp, run_on)


def test_given_arguments_get_a_chance_for_every_sense(nlp):
    component = nlp.get_pipe(NAME)
    unmarked, marked = component.classify([("He fell.", "It was wet."), ("We left", "it rained", "because")])
    assert set(unmarked) == set(marked) == set(component.labels)
    assert (sum(unmarked.values()), sum(marked.values())) == pytest.approx((1, 1))
    assert next(iter(marked)) == "Contingency.Cause.Reason"


def test_work_on_an_endless_sentence_is_linear_and_comes_in_bounded_calls(nlp, monkeypatch):
    sizes, run = {}, graphs._Session.run

    def measured(self, **inputs):
        size = inputs["subwords"].shape[1] if "subwords" in inputs else len(inputs["vectors"])
        sizes.setdefault("subwords" in inputs, []).append(size)
        return run(self, **inputs)

    monkeypatch.setattr(graphs._Session, "run", measured)
    doc = nlp("we sang and they ran " * 4000)
    assert max(sizes[True]) <= 160 and sum(sizes[True]) < 1.5 * len(doc)
    assert max(sizes[False]) <= parser.SEGMENT and sum(sizes[False]) < 1.2 * len(doc)
    assert doc._.discourse_relations[-1].arg2.spans[-1].end > len(doc) - 50


def test_threshold_and_types_filter_the_same_relations(nlp):
    everything = described(nlp(STORY))
    middle = sorted(score for _, _, score, *_ in everything)[len(everything) // 2]
    assert described(pipeline(threshold=middle)(STORY)) == [row for row in everything if row[2] >= middle]
    assert described(pipeline(types=["Explicit"])(STORY)) == [
        row for row in everything if row[0] == "Explicit"
    ]


@pytest.mark.parametrize(
    "config",
    [
        {"types": ["explicit"]},
        {"threads": 0},
        {"paragraphs": "none"},
        {"threshold": 30},
        {"threshold": "0.5"},
    ],
    ids=str,
)
def test_a_bad_setting_is_named(config):
    with pytest.raises(DiscourseError, match=next(iter(config))):
        pipeline(**config)


def test_another_language_gets_a_warning():
    with pytest.warns(
        UserWarning, match="weights for the language 'en'.*pip install ./packages/multilingual"
    ):
        pipeline("de")


def test_tokens_merged_beforehand_change_nothing(nlp):
    doc = nlp.make_doc(STORY)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:5])
    assert described(nlp(doc)) == described(nlp(STORY))


def test_relations_survive_serializing_the_doc(nlp):
    doc = nlp(STORY)
    [from_bin] = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    from_json = Doc(nlp.vocab).from_json(json.loads(json.dumps(doc.to_json(underscore=["discourse_data"]))))
    assert described(from_bin) == described(from_json) == described(doc)


def test_a_saved_pipeline_carries_its_weights(nlp, weights, tmp_path):
    own = pipeline(model=str(weights), threads=2)
    expected = described(own(STORY))
    own.to_disk(tmp_path / "saved")
    pickled, data = pickle.dumps(own), own.to_bytes()
    shutil.rmtree(weights)
    for copy in (
        spacy.load(tmp_path / "saved"),
        pickle.loads(pickled),
        spacy.util.load_model_from_config(own.config).from_bytes(data),
    ):
        assert described(copy(STORY)) == expected == described(nlp(STORY))


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_several_processes_give_the_same_relations(method, monkeypatch):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    nlp, texts = pipeline(threads=2), STORY.split("\n\n")
    expected = [described(nlp(text)) for text in texts]
    assert [described(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=1)] == expected


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (READER, lambda data: data[:-100], "damaged"),
        (MANIFEST, lambda data: data[:50], "damaged"),
        (MANIFEST, lambda data: b"[]", "damaged"),
        (MANIFEST, lambda data: data.replace(b'"window"', b'"widow"'), "damaged"),
        (MANIFEST, lambda data: data.replace(b'"version": 1', b'"version": 99'), "newer release"),
    ],
)
def test_unusable_weights_are_refused(weights, name, change, message):
    (weights / name).write_bytes(change((weights / name).read_bytes()))
    with pytest.raises(DiscourseError, match=f"weights: .*{message}"):
        pipeline(model=str(weights))


def test_missing_weights_are_named(weights, tmp_path):
    (weights / READER).unlink()
    with pytest.raises(DiscourseError, match=f"{READER} is missing"):
        pipeline(model=str(weights))
    with pytest.raises(DiscourseError, match="nowhere: there is no such folder"):
        pipeline(model=str(tmp_path / "nowhere"))


def test_parsing_needs_no_torch_and_other_pipelines_load_no_runtime():
    script = f"""
import sys
sys.modules["torch"] = sys.modules["transformers"] = None
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("sentencizer")
assert "onnxruntime" not in sys.modules and "tokenizers" not in sys.modules
nlp.add_pipe({NAME!r})
assert nlp({STORY!r})._.discourse_relations
"""
    subprocess.run([sys.executable, "-c", script], check=True)
