"""Gold beside the prediction, in Chromium."""

from dataclasses import replace

import pytest
from markup import document
from pages import CAUSE, CONCESSION, STORY, TEXT, button, relation, tag
from playwright.sync_api import expect

from spacy_discourse.core.document import Document
from spacy_discourse.display.html import render_documents

PHONE = {"width": 360, "height": 700}
SPURIOUS = relation("😀 Ann, because [1 she] [2 was] ill", "Expansion.Manner", 0.2)
PREDICTED = Document("story", TEXT, [replace(CAUSE, arg1=CAUSE.arg1[1:]), SPURIOUS, CONCESSION])
BROKEN_WORDS = """pieces => pieces.flatMap(piece => [
    ...piece.textContent.matchAll(/\\p{L}+/gu)
].filter(word => {
    const range = new Range();
    range.setStart(piece.firstChild, word.index);
    range.setEnd(piece.firstChild, word.index + word[0].length);
    return range.getClientRects().length > 1;
}).map(word => word[0]))"""


def test_a_wrong_pair_is_one_error(visit):
    page = visit(render_documents([PREDICTED], [STORY]))
    count, headings = page.locator("[name=count]"), page.locator(".sd-headings b")
    expect(count).to_have_text("1 right, 1 missed, 1 spurious, 1 partly wrong")
    expect(page.locator(".sd-types label")).to_have_text(["Explicit 2", "Implicit 2"])
    page.get_by_role("checkbox", name="Errors only").check()
    expect(count).to_have_text("3 errors: 1 missed, 1 spurious, 1 partly wrong")
    expect(headings).to_have_text(["Gold: 1 missed, 1 partly wrong", "Predicted: 1 spurious, 1 partly wrong"])
    for name, verdict in [("Contrast", "Missed"), ("Manner", "Spurious"), ("Cause", "Partly wrong: Arg1")]:
        tag(page, name).first.hover()
        expect(page.locator(".sd-chosen > :first-child")).to_contain_text(verdict)


def test_gold_is_missed_when_its_prediction_falls_below_the_least_score(visit):
    page = visit(render_documents([PREDICTED], [STORY]))
    headings = page.locator(".sd-headings b")
    page.get_by_role("slider").fill("0.7")
    expect(page.locator("[name=count]")).to_have_text("0 right, 2 missed, 0 spurious, 1 partly wrong")
    expect(headings).to_have_text(["Gold: 0 of 3 found", "Predicted: 0 of 1 right"])
    tag(page, "Concession").hover()
    expect(page.locator(".sd-chosen > *")).to_contain_text(["Missed", "Gold"])
    expect(page.locator(".sd-chosen")).not_to_contain_text("Predicted")
    page.get_by_role("slider").fill("0.5")
    expect(headings).to_have_text(["Gold: 1 of 3 found", "Predicted: 1 of 2 right"])


@pytest.mark.parametrize(("viewport", "whole"), [(None, True), (PHONE, True), (None, False)])
def test_the_headings_stay_in_view(visit, viewport, whole):
    long = replace(STORY, text=TEXT + "\nMore." * 100)
    start = "" if whole else "<!DOCTYPE html><meta charset=utf-8>"
    page = visit(start + render_documents([long], [long], page=whole), viewport=viewport)
    page.locator(".sd-cell").last.evaluate("cell => cell.scrollIntoView({block: 'center'})")
    expect(tag(page, "Cause").first).not_to_be_in_viewport()
    expect(page.locator(".sd-headings b")).to_have_count(2)
    page.wait_for_function("""() => [...document.querySelectorAll(".sd-headings b")].every(heading => {
        const {x, y} = heading.getBoundingClientRect();
        return document.elementFromPoint(x + 20, y + 8) === heading;
    })""")


@pytest.mark.parametrize("column", [1, 2])
def test_dragging_down_a_column_selects_its_text_once(visit, column):
    story = replace(STORY, text=f"{TEXT}\n\nThen it snowed.\n\nThe end.")
    page = visit(render_documents([story], [story]))
    first, _, last = (cell.bounding_box() for cell in page.locator(f".sd-cell:nth-child({column})").all())
    page.mouse.move(first["x"] + 1, first["y"] + 18)
    page.mouse.down()
    page.mouse.move(last["x"] + 300, last["y"] + 18, steps=3)
    page.mouse.up()
    assert page.evaluate("`${getSelection()}`") == story.text


def test_a_phone_breaks_no_word(visit):
    texts = [
        document(
            "[1 Die Geschwindigkeitsbegrenzung galt], [c nichtsdestotrotz] [2 überholte er].", "X.Concession"
        ),
        document("[1 Zostaliśmy], [c ponieważ] [2 najprawdopodobniej będzie śnieżyca]."),
        document("[1 Шёл дождь], [c следовательно] [2 достопримечательности закрыты]."),
    ]
    page = visit(render_documents([replace(text, relations=[]) for text in texts], texts), viewport=PHONE)
    assert page.locator("span").evaluate_all(BROKEN_WORDS) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_reversed_cause_is_an_error(visit):
    reversed = replace(STORY, relations=[replace(CAUSE, senses=("Contingency.Cause.Result",))])
    page = visit(render_documents([reversed], [replace(STORY, relations=[CAUSE])]))
    tag(page, "Result").hover()
    expect(page.locator(".sd-verdict")).to_have_text("≈ Partly wrong: direction")
    expect(button(page, "Edit")).to_have_count(0)


@pytest.mark.parametrize("change", [{"senses": ("Temporal.Synchronous",)}, {"type": "AltLex"}])
def test_a_filter_leaves_the_connective_of_a_counterpart_readable(visit, change):
    page = visit(render_documents([replace(STORY, relations=[replace(CAUSE, **change)])], [STORY]))
    if "type" in change:
        page.get_by_role("checkbox", name="AltLex").uncheck()
    else:
        page.get_by_role("combobox", name="Sense").select_option("Contingency")
    tag(page, "Cause").first.hover()
    connectives = page.locator(".sd-cell").get_by_text("because", exact=True)
    expect(connectives).to_have_count(2)
    for connective in connectives.all():
        expect(connective).to_have_css("color", "rgb(255, 255, 255)")
        expect(connective).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
