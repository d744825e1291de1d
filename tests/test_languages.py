"""The multilingual weights, installed as their own package."""

import re
import warnings
from functools import cache
from pathlib import Path

import pytest
import spacy
from plain_sentences import wrong_sentences

from spacy_discourse import to_rows
from spacy_discourse.cli import main
from spacy_discourse.weights.folders import find_weights

NAME = "neural_discourse_parser"
CAUSES = {
    "de": "Wir blieben zu Hause, weil es regnete.",
    "es": "Nos quedamos en casa porque llovía.",
    "fr": "Nous sommes restés à la maison parce qu’il pleuvait.",
    "it": "Siamo rimasti a casa perché pioveva.",
    "lt": "Mes likome namuose, nes lijo.",
    "nl": "We bleven thuis omdat het regende.",
    "pl": "Zostaliśmy w domu, ponieważ padał deszcz.",
    "pt": "Ficámos em casa porque estava a chover.",
    "ru": "Мы остались дома, потому что шёл дождь.",
}


@cache
def load(language):
    nlp = spacy.blank(language)
    with warnings.catch_warnings(action="error", category=UserWarning):
        nlp.add_pipe(NAME)
    return nlp


@pytest.mark.parametrize("language", CAUSES)
def test_a_blank_pipeline_finds_cause_and_effect_with_no_config(language):
    text = CAUSES[language]
    [row] = to_rows([load(language)(text)])
    assert text.startswith(row["effect"]) and text.endswith(f"{row['cause']}.")
    assert re.fullmatch(rf",? {row['connective']} ?", text[len(row["effect"]) : -len(row["cause"]) - 1])


@pytest.mark.parametrize("language", sorted(set(CAUSES) - {"lt"}))
def test_plain_sentences_that_training_never_saw(language):
    wrong, count = wrong_sentences(load(language), f"{language}-test")
    assert len(wrong) <= 0.15 * count, wrong


def test_the_users_connectives_and_classify_work_as_in_english():
    nlp = spacy.blank("de")
    parser = nlp.add_pipe(NAME, config={"connectives": {"sintemalen": "Reason"}})
    [found] = nlp("Wir blieben zu Hause, sintemalen es regnete.")._.discourse_relations
    assert (found.roles["effect"].text, found.roles["cause"].text) == ("Wir blieben zu Hause", "es regnete")
    [probs] = parser.classify([("Wir gehen hinaus", "es trocken ist", "falls")])
    assert next(iter(probs)) == "Contingency.Condition.Arg2-as-cond"


def test_parse_needs_only_the_pipelines_language(tmp_path, capsys):
    (tmp_path / "deszcz.txt").write_text(CAUSES["pl"], "utf-8")
    assert main(["parse", str(tmp_path / "deszcz.txt"), "--pipeline", "blank:pl", "--neural"]) == 0
    output = capsys.readouterr()
    assert "Contingency.Cause.Reason" in output.out and "warning" not in output.err


def test_english_keeps_its_own_weights_and_a_further_language_gets_a_warning():
    assert (
        find_weights("neural")
        != find_weights("neural", language="de")
        == find_weights("neural", "multilingual")
    )
    with pytest.warns(UserWarning, match="untested in the language 'sv'"):
        spacy.blank("sv").add_pipe(NAME)


def test_the_weights_are_under_60_megabytes():
    assert (
        0 < sum(path.stat().st_size for path in Path(find_weights("neural", "multilingual")).iterdir()) < 60e6
    )
