import io
from dataclasses import replace

import pytest
from markup import document

from spacy_discourse.core.document import Document
from spacy_discourse.display import listing


class Terminal(io.StringIO):
    def isatty(self):
        return True


def listed(*documents, stream=io.StringIO):
    output = stream()
    listing.write(documents, output)
    return output.getvalue()


def test_a_relation_is_a_heading_and_its_arguments():
    rain = document("[1 We left] [c because] [2 it\r\n  rained].", id="rain")
    rain.relations = [replace(rain.relations[0], score=0.876)]
    assert listed(rain, Document("empty", "")) == (
        "== rain: 1 relation\n"
        "\n"
        '1. Explicit  Contingency.Cause.Reason  "because"  (0.88)\n'
        "   Arg1  We left\n"
        "   Arg2  it rained\n"
        "\n"
        "== empty: no relations\n"
    )


def test_gaps_second_senses_and_inserted_connectives_are_shown():
    gold = document("[1 Ann], [2 feeling ill], [1 left].")
    gold.relations = [replace(gold.relations[0], senses=("A.B", "C.D"), implicit_connective="as")]
    assert listed(gold).splitlines()[2:4] == ["1. Implicit  A.B + C.D  [as]", "   Arg1  Ann … left"]


def test_a_type_that_is_its_own_sense_is_said_once():
    assert "1. EntRel\n" in listed(document("[1 Ann came.] [2 She is a vet.]", "EntRel", "EntRel"))


@pytest.mark.parametrize(
    ("character", "shown"),
    [("\x1b", r"\x1b"), ("\x9b", r"\x9b"), ("\u202e", r"\u202e"), ("\ud800", r"\ud800")],
    ids=ascii,
)
def test_control_characters_are_spelt_out(character, shown):
    output = listed(document(f"[1 a{character}] [c b{character}] [2 c{character}]", character, id=character))
    assert character not in output
    assert output.count(shown) == 5


def test_only_a_terminal_gets_wrapped_lines(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    long = document(f"[1 {'word ' * 14}end] [c so] [2 we left]")
    assert f"   Arg1  {'word ' * 14}end\n" in listed(long)
    assert f"   Arg1  {'word ' * 9}word\n         {'word ' * 4}end\n" in listed(long, stream=Terminal)


@pytest.mark.parametrize(
    ("sense", "words"), [("Positive", "according to Ann"), ("Negative", "denied by Ann")]
)
def test_an_attributed_relation_names_its_source(sense, words):
    said = document("[1 Ann] [c spoke]: [2 ice caused it]", f"Attribution.{sense}", "Attribution")
    said.relations += document("Ann spoke: [1 ice] [c caused] [2 it]", type="Phrasal").relations
    assert listed(said).splitlines()[2::4] == [
        f'1. Attribution  Attribution.{sense}  "spoke"',
        f'2. Phrasal  Contingency.Cause.Reason  "caused"  {words}',
    ]
