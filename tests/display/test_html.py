import io
import re
from dataclasses import replace
from html.parser import HTMLParser
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markup import document

from spacy_discourse import DiscourseError
from spacy_discourse.core.document import Document
from spacy_discourse.core.records import Record
from spacy_discourse.display import html, listing
from spacy_discourse.display.comparison import Verdict, compare
from spacy_discourse.display.layout import row_starts

RAIN = "[1 We left] [c because] [2 it rained]."
SWAPPED = "[2 We left] because [1 it rained]."


class Page(HTMLParser):
    """The pieces of text and the tags of a page, as a reader without scripts gets them."""

    def __init__(self, markup):
        super().__init__()
        self.pieces, self.tags, self.in_piece = [], [], False
        self.feed(markup)

    def handle_starttag(self, name, attributes):
        self.in_piece = name == "span"
        self.pieces += [""] * self.in_piece
        if ("role", "button") in attributes:
            self.tags.append(dict(attributes))

    def handle_endtag(self, name):
        self.in_piece = False

    def handle_data(self, data):
        if self.in_piece:
            self.pieces[-1] += data


@st.composite
def documents(draw):
    text = draw(st.text("ab <>&\"'\r\n-😀é", max_size=30))
    edges = st.lists(st.integers(0, len(text)), max_size=4).map(sorted)
    part = edges.map(lambda found: tuple(zip(found[::2], found[1::2], strict=False)))
    return Document(
        "any",
        text,
        draw(st.lists(st.builds(Record, st.just("Implicit"), st.just(()), part, part, part), max_size=4)),
    )


@settings(deadline=None, derandomize=True, database=None)
@given(documents())
def test_the_page_holds_the_whole_text_cut_at_every_part_and_a_tag_for_each_relation(shown):
    page = Page(html.render_documents([shown]))
    assert "".join(page.pieces) == re.sub("\r(?!\n)", "\n", shown.text)
    edges = {edge for r in shown.relations for span in r.connective + r.arg1 + r.arg2 for edge in span}
    assert edges <= set(accumulate(map(len, page.pieces), initial=0))
    assert sorted(int(tag["data-index"]) for tag in page.tags) == list(range(len(shown.relations)))


def test_characters_that_html_cannot_hold_are_replaced():
    page = Page(html.render_documents([document("[1 a\x00] [2 b\ud800]")]).encode().decode())
    assert page.pieces == ["a\ufffd", " ", "b\ufffd"]


@pytest.mark.parametrize("writer", [html, listing])
def test_each_document_is_written_before_the_next_is_read(writer):
    output = io.StringIO()

    def stream():
        yield document(RAIN)
        assert "it rained" in output.getvalue()
        yield document("[1 It froze], [c so] [2 we skated].")

    writer.write(stream(), output)
    assert "we skated" in output.getvalue()


def test_rows_are_paragraphs_with_their_indent():
    text = "One line\nwraps.\n\n  We need rope."
    assert [text[start : start + 4] for start in row_starts(text)] == ["One ", "  We"]


def test_a_long_paragraph_is_cut_only_where_a_line_starts():
    assert row_starts("It rained all day. " * 500) == [0]
    line = "It rained all day and\r\n"
    starts = row_starts(line * 500)
    assert len(starts) >= 5
    assert all(start % len(line) == 0 for start in starts)


@pytest.mark.parametrize(
    ("predicted", "verdict"),
    [
        (document("[1 We left] [c because] [2 it rained.]"), Verdict(True, 0)),
        (document(RAIN, "Contingency.Cause"), Verdict(True, 0)),
        (document(RAIN, "Contingency.Cause+Belief.Reason+Belief"), Verdict(True, 0)),
        (document(RAIN, "Contingency.Cause.Result"), Verdict(False, 0, ("direction",))),
        (document(RAIN, "Contingency.Cause.NegResult"), Verdict(False, 0, ("sense",))),
        (document(SWAPPED, "Contingency.Cause.Result"), Verdict(True, 0)),
        (document(SWAPPED), Verdict(False, 0, ("direction",))),
        (document(SWAPPED, "Contingency.Cause"), Verdict(False, 0, ("Arg1", "Arg2"))),
        (document(RAIN, "Temporal.Synchronous"), Verdict(False, 0, ("sense",))),
        (document("We [1 left] [c because] it [2 rained]."), Verdict(False, 0, ("Arg1", "Arg2"))),
        (document("[1 We] left because [2 it rained]."), Verdict(False, 0, ("Arg1",))),
        (document("[1 We left] because it [2 rained]."), Verdict(False, 0, ("Arg2",))),
        (document("[2 We left] because it [1 rained]."), Verdict()),
        (document("[1 We] [2 left] because it rained."), Verdict()),
    ],
)
def test_a_prediction_is_paired_with_the_gold_it_attempts(predicted, verdict):
    gold = document(RAIN)
    assert compare(gold.text, gold.relations, predicted.relations) == ([verdict], [verdict])


def test_the_closest_of_several_near_misses_is_paired():
    gold = document("[1 We left]. It was late. [2 It rained hard].")
    far = document("[1 We left]. [2 It was late]. It rained hard.")
    near = document("[1 We left]. It was late. It [2 rained hard].")
    _, verdicts = compare(gold.text, gold.relations, far.relations + near.relations)
    assert verdicts == [Verdict(), Verdict(False, 0, ("Arg2",))]


def test_gold_is_found_once_and_norel_is_not_missed():
    gold, twice = document(RAIN), document(RAIN)
    twice.relations *= 2
    gold.relations.append(replace(gold.relations[0], type="NoRel", senses=("NoRel",)))
    markup = html.render_documents([twice], [gold])
    assert "Gold: 1 of 1 found" in markup
    assert "Predicted: 1 of 2 right" in markup


@pytest.mark.parametrize(
    ("gold", "cause"), [([], "gold has 0"), ([document("Other.")], "doc has another text")]
)
def test_gold_must_have_the_same_texts(gold, cause):
    with pytest.raises(DiscourseError, match=cause):
        html.render_documents([document(RAIN)], gold)
