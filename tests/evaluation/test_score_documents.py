import json
from dataclasses import replace

import pytest
import spacy
from markup import document
from spacy.training import Example

from spacy_discourse import DiscourseError
from spacy_discourse.cli import main
from spacy_discourse.core.conversion import to_doc
from spacy_discourse.core.records import Record
from spacy_discourse.evaluation.discourse.conll16 import score_documents
from spacy_discourse.evaluation.discourse.summary import judge, score_examples, summarize
from spacy_discourse.io.corpora.tokens import segmented
from spacy_discourse.io.corpus import write_corpus

GOLD = "[1 We can't stay,] [c partly because] [2 the roof leaks.]"


def f1(gold, system, measure="parser", **options):
    return score_documents([gold], [system], **options).to_json()["all"][measure][2]


def test_punctuation_counts_only_in_official_mode():
    trimmed = document("[1 We can't stay], [c partly because] [2 the roof leaks].")
    assert f1(document(GOLD), trimmed) == 1
    assert f1(document(GOLD), trimmed, official=True) == 0
    assert f1(document(GOLD), trimmed, official=True, partial=True) == 1


@pytest.mark.parametrize("official", [False, True])
def test_spacing_tokens_and_cuts_into_spans_change_nothing(official):
    tokenized = segmented(document("[1 We ca] [1 n’t stay ,]\r\n[c partly  because] [2 the roof leaks .]"))
    assert f1(document(GOLD), tokenized, official=official) == 1
    assert f1(tokenized, document(GOLD), official=official) == 1


def test_part_of_a_gold_token_is_not_the_token():
    assert f1(document(GOLD), document("[1 We can't stay,] partly because [2 the roof leak]s."), "arg2") == 0


def test_connective_heads_come_from_the_text():
    assert (
        f1(document(GOLD), document("We can't stay, partly [c because] the roof leaks."), "connective") == 1
    )
    assert (
        f1(document(GOLD), document("We can't stay, [c partly] because the roof leaks."), "connective") == 0
    )


def test_official_mode_maps_to_the_senses_of_the_task():
    gold, system = (
        document(GOLD, "Expansion.Restatement"),
        document(GOLD, "Expansion.Level-of-detail.Arg2-as-detail"),
    )
    assert (f1(gold, system), f1(gold, system, official=True), f1(gold, system, level=1)) == (0, 1, 1)


def test_norel_is_no_relation():
    gold = document(GOLD)
    gold.relations.append(Record("NoRel", ("NoRel",), (), ((0, 2),), ((3, 8),)))
    assert f1(gold, document(GOLD)) == 1
    assert summarize([gold], [document(GOLD)])["all_full"] == 100


@pytest.mark.parametrize(
    ("ids", "cause"),
    [("a", "the system output lacks 'b'"), ("abc", "the gold data lacks 'c'"), ("abb", "several documents")],
)
def test_both_sides_need_the_same_documents(ids, cause):
    with pytest.raises(DiscourseError, match=cause):
        score_documents([document(GOLD, id=id) for id in "ab"], [document(GOLD, id=id) for id in ids])


def test_documents_are_paired_by_id():
    gold = [document(GOLD, id="a"), document("[1 It broke.] [2 We left.]", id="b")]
    assert score_documents(gold, gold[::-1]).to_json()["all"]["parser"] == [1, 1, 1]


def test_different_texts_are_an_error_that_shows_where(tmp_path, capsys):
    write_corpus([document(f"Title\n\n{GOLD}")], tmp_path / "gold.jsonl", "jsonl")
    write_corpus([document(f"Title\n\n{GOLD}".replace("roof", "tap"))], tmp_path / "out.jsonl", "jsonl")
    assert main(["score", str(tmp_path / "gold.jsonl"), str(tmp_path / "out.jsonl")]) == 2
    error = capsys.readouterr().err
    assert all(
        part in error for part in ("gold.jsonl", "out.jsonl", "'roof leaks.' in line 3", "'tap leaks.'")
    )


def test_the_split_that_the_system_parsed_is_the_gold_one(tmp_path, capsys):
    splits = {"a": "train", "b": "dev", "c": "dev"}
    gold = [replace(document(GOLD, id=id), meta={"split": split}) for id, split in splits.items()]
    paths = [str(tmp_path / name) for name in ("gold.jsonl", "out.jsonl")]
    write_corpus(gold, paths[0], "jsonl")
    write_corpus(gold[1:], paths[1], "jsonl")
    assert main(["score", *paths, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["all"]["parser"] == [1, 1, 1]
    write_corpus(gold[2:], paths[1], "jsonl")
    assert main(["score", *paths]) == 2
    assert "lacks 'b'" in capsys.readouterr().err


def test_summary_takes_senses_at_level_2_and_connectives_whole():
    system = document(
        "[1 We can't stay], partly [c because] [2 the roof leaks].", "Contingency.Cause+Belief.Result"
    )
    figures = summarize([document(GOLD)], [system])
    assert {name for name, value in figures.items() if value == 100} == {
        f"{group}_{measure}" for group in ("all", "exp") for measure in ("arg1", "arg2", "args", "full")
    }
    assert (figures["conn"], figures["conn_sense"], figures["non_full"]) == (0, 0, 0)


def test_judge_credits_a_gold_relation_once():
    gold = document(GOLD)
    (right,) = gold.relations
    predicted = [
        replace(right, senses=("Temporal.Synchronous",)),
        replace(right, arg1=((0, 2),)),
        right,
        right,
    ]
    assert judge(gold.text, gold.relations, predicted) == [False, False, True, False]


def test_examples_give_spacy_style_scores():
    nlp = spacy.blank("en")
    entity = "[1 Ada came.] [2 She is tall.]"
    examples = [
        Example(to_doc(document(GOLD), nlp), to_doc(document(GOLD), nlp)),
        Example(nlp("Ada came. She is tall."), to_doc(document(entity, "EntRel", "EntRel"), nlp)),
        Example(to_doc(document(entity), nlp), nlp("Ada came. She is tall.")),  # Not annotated: left out.
    ]
    scores = score_examples(examples)
    assert [scores[f"discourse_{letter}"] for letter in "prf"] == pytest.approx([1, 1 / 2, 2 / 3])
    assert scores["discourse_conn_f"] == 1
    assert scores["discourse_per_type"] == {
        "EntRel": dict.fromkeys("prf", 0),
        "Explicit": dict.fromkeys("prf", 1),
    }
    assert set(score_examples(examples[2:]).values()) == {None}
