import pickle
import subprocess
import sys

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_discourse import DiscourseError

RIVER = [("S", "The river rose."), ("NP", "The river"), ("VP", "rose")]


def pipeline(model, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_benepar", config={"model": model, **config})
    return nlp


@pytest.fixture(scope="module")
def nlp(t5_model):
    return pipeline(t5_model)


def phrases(doc):
    return [(label, doc.text[start:end]) for start, end, label in doc._.discourse_trees]


def sentences(doc):
    """The text of each outermost constituent."""
    texts, covered = [], 0
    for start, end, _ in doc._.discourse_trees:
        if start >= covered:
            texts.append(doc.text[start:end])
            covered = end
    return texts


@pytest.mark.parametrize("model", ["char_model", "t5_model"])
def test_trees_are_character_offsets_in_preorder(model, request):
    doc = pipeline(request.getfixturevalue(model))("The river rose. We left because it rained.")
    assert phrases(doc) == [
        *RIVER,
        ("S", "We left because it rained."),
        ("NP", "We"),
        ("VP", "left because it rained"),
        ("SBAR", "because it rained"),
        ("S", "it rained"),
        ("NP", "it"),
        ("VP", "rained"),
    ]


def test_a_unary_chain_is_a_constituent_for_each_label(nlp):
    assert phrases(nlp("Run")) == [("S", "Run"), ("VP", "Run")]


@pytest.mark.parametrize("text", ["", " ", "\n\n", "\u200b", " \ufeff\t"])
def test_a_text_without_words_has_no_trees(nlp, text):
    assert nlp(text)._.discourse_trees == []


@pytest.mark.parametrize(
    "text",
    [
        "The river rose.\n",
        "The river rose. \u200b",
        "\n  The  river\r\nrose.\t\n",
        "The\u00a0river \u200b rose.",
    ],
)
def test_whitespace_and_invisible_tokens_do_not_change_the_tree(nlp, text):
    found = [(label, " ".join(phrase.replace("\u200b", "").split())) for label, phrase in phrases(nlp(text))]
    assert found == RIVER


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "word", ["\x01", "\x7f", "\ufffd", "\u202e", "🌧", "x" * 100_000], ids=lambda w: ascii(w[:3])
)
def test_a_word_that_the_tokenizer_drops_or_shatters_is_parsed(nlp, word):
    assert sentences(nlp(Doc(nlp.vocab, ["It", "rose", word]))) == [f"It rose {word}"]


@pytest.mark.filterwarnings("error::UserWarning")
@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.text(max_size=30))
def test_every_letter_of_any_text_is_in_a_tree(nlp, text):
    letters = [character for character in "".join(sentences(nlp(text))) if character.isalnum()]
    assert letters == [character for character in text if character.isalnum()]


def test_a_paragraph_break_ends_the_pipelines_sentence(nlp):
    words = ["Flood", "report", "\n\n", "The", "river", "rose", "."]
    spaces = [True, False, False, True, True, False, False]
    doc = nlp(
        Doc(nlp.vocab, words, spaces, heads=[1, 5, 1, 4, 5, 5, 5], deps=["dep"] * 5 + ["ROOT", "punct"])
    )
    assert phrases(doc) == [("NP", "Flood report"), *RIVER]
    assert len(list(doc.sents)) == 1


def test_an_opening_quote_goes_with_its_sentence(nlp):
    expected = ["It rained.", '"Run!"', "(We left.)", "It rose."]
    doc = nlp(" ".join(expected))
    assert sentences(doc) == [sentence.text for sentence in doc.sents] == expected


def test_the_pipelines_sentences_are_kept(nlp):
    doc = nlp(Doc(nlp.vocab, ["Flood", "report", "Run"], sent_starts=[True, False, True]))
    assert sentences(doc) == ["Flood report", "Run"]


def test_paragraphs_can_be_lines(char_model):
    doc = pipeline(char_model, paragraphs="lines")("Flood report\nRun\n\nThe river rose.")
    assert sentences(doc) == ["Flood report", "Run", "The river rose."]


def test_tags_are_set_only_on_a_doc_that_has_none(nlp):
    assert [token.tag_ for token in nlp("The  river rose.")] == ["DT", "", "NN", "VBD", "."]
    tagged = nlp(Doc(nlp.vocab, ["Flood", "report"], tags=["mine", "yours"]))
    assert [token.tag_ for token in tagged] == ["mine", "yours"]


def test_a_giant_sentence_is_left_out_with_one_warning(nlp):
    giant = "and " * 20_000 + "so."
    with pytest.warns(UserWarning, match="20002 tokens, and max_words is 150.* 1 more") as caught:
        doc = nlp(f"{giant} The river rose. {giant}")
    assert len(caught) == 1
    assert phrases(doc) == RIVER


def test_a_sentence_of_too_many_subwords_does_not_fail_its_neighbours(nlp):
    with pytest.warns(UserWarning, match="starts 'xqzjxqzj.*maximum supported length of 512"):
        doc = nlp("The river rose. " + "xqzjxqzjxqzjxqzj " * 60 + "so. The river rose.")
    assert phrases(doc) == RIVER * 2


def test_trees_survive_docbin_and_bytes(nlp):
    doc = nlp("The river rose.")
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    assert phrases(next(DocBin().from_bytes(stored).get_docs(nlp.vocab))) == RIVER
    assert phrases(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == RIVER
    assert doc.to_json(underscore=["discourse_trees"])["_"]["discourse_trees"][0] == [0, 15, "S"]


def test_the_pipeline_survives_disk_and_pickle(char_model, tmp_path):
    nlp = pipeline(char_model)
    nlp.to_disk(tmp_path)
    assert phrases(spacy.load(tmp_path)("The river rose.")) == RIVER
    assert phrases(pickle.loads(pickle.dumps(nlp))("The river rose.")) == RIVER


PROCESSES = """
import multiprocessing, sys, spacy

if __name__ == "__main__":
    nlp = spacy.blank("en")
    assert "benepar" not in sys.modules and "transformers" not in sys.modules
    nlp.add_pipe("discourse_benepar", config={"model": sys.argv[1]})
    sys.modules["torch"].set_num_threads(2)
    texts = ["The river rose.", "We left because it rained " * 8]
    expected = [nlp(text)._.discourse_trees for text in texts]
    for method in ("fork", "spawn"):
        multiprocessing.set_start_method(method, force=True)
        docs = nlp.pipe(texts, n_process=2, batch_size=1)
        print(method, [list(map(list, doc._.discourse_trees)) for doc in docs] == expected)
"""


def test_several_processes_give_the_same_trees(t5_model, tmp_path):
    script = tmp_path / "processes.py"
    script.write_text(PROCESSES)
    done = subprocess.run([sys.executable, script, t5_model], capture_output=True, text=True, timeout=600)
    assert done.stdout.splitlines() == ["fork True", "spawn True"], done.stderr


def test_a_missing_model_shows_how_to_get_one():
    with pytest.raises(DiscourseError, match=r"'no_such_model' is neither.*benepar\.download"):
        pipeline("no_such_model")


def test_a_damaged_model_is_an_error(tmp_path):
    (tmp_path / "model.pt").write_text("not a model")
    with pytest.raises(DiscourseError, match=r"model\.pt' cannot be loaded"):
        pipeline(str(tmp_path / "model.pt"))


@pytest.mark.parametrize("config", [{"max_words": 0}, {"paragraphs": "tabs"}])
def test_bad_config_is_named(char_model, config):
    with pytest.raises(DiscourseError, match=next(iter(config))):
        pipeline(char_model, **config)


@pytest.mark.parametrize("key", ["position_ids", "other.weight"])
def test_the_position_ids_of_an_older_state_are_passed_over_and_nothing_else_is(char_model, key, tmp_path):
    import torch

    saved = torch.load(char_model)
    saved["state_dict"][f"pretrained_model.embeddings.{key}"] = torch.arange(512)[None]
    torch.save(saved, tmp_path / "older.pt")
    if key == "position_ids":
        assert phrases(pipeline(str(tmp_path / "older.pt"))("The river rose.")) == RIVER
    else:
        with pytest.raises(DiscourseError, match="Unexpected key"):
            pipeline(str(tmp_path / "older.pt"))
