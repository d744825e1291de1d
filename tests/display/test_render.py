import pytest
import spacy
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from spacy_discourse import DiscourseError, Relation, render

nlp = spacy.blank("en")


@pytest.fixture
def doc():
    doc = nlp("Clouds came. We left because it rained.")
    doc._.discourse_relations = [
        Relation("Implicit", "Temporal.Asynchronous", arg1=doc[:2], arg2=doc[3:8]),
        Relation("Explicit", "Contingency.Cause.Reason", connective=doc[5:6], arg1=doc[3:5], arg2=doc[6:8]),
    ]
    return doc


def test_a_string_is_a_page_unless_a_fragment_is_asked_for(doc):
    page, fragment = render(doc), render(doc, page=False)
    assert page.startswith("<!DOCTYPE html>")
    assert fragment.startswith("<div")
    assert fragment in page


def test_several_docs_have_their_titles(doc):
    doc.user_data["title"] = "Rain & us"
    assert render(one for one in [doc, doc]).count(">Rain &amp; us</h2>") == 2


def test_a_span_shows_the_relations_inside_it(doc):
    alone = nlp("We left because it rained.")
    alone._.discourse_relations = [
        Relation(
            "Explicit", "Contingency.Cause.Reason", connective=alone[2:3], arg1=alone[:2], arg2=alone[3:5]
        )
    ]
    assert render(doc[3:]) == render(alone)


def test_gold_is_shown_beside_the_prediction(doc):
    predicted = doc.copy()
    predicted._.discourse_relations = predicted._.discourse_relations[1:]
    assert "Gold: 1 of 2 found" in render(predicted, gold=doc)


def test_a_notebook_is_given_the_fragment(doc, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    InteractiveShell.instance()
    try:
        with capture_output() as captured:
            assert render(doc, jupyter=True) is None
    finally:
        InteractiveShell.clear_instance()
    assert [output.data["text/html"] for output in captured.outputs] == [render(doc, page=False)]


def test_an_unparsed_doc_is_shown_with_a_warning():
    with pytest.warns(UserWarning, match=r'add_pipe\("discourse_parser"\)'):
        assert "Plain text." in render(nlp("Plain text."))


@pytest.mark.parametrize("given", ["Some text.", None, ["Some text."]])
def test_anything_else_is_refused(given):
    with pytest.raises(DiscourseError, match=r"like render\(nlp\(text\)\)"):
        render(given)
