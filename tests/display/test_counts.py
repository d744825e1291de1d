"""Choosing a document, and the counts beside the filters, in Chromium."""

from dataclasses import replace

import pytest
from pages import CAUSE, CONTRAST, STORY, TEXT, shown
from playwright.sync_api import expect

from spacy_discourse.core.document import Document
from spacy_discourse.display.html import render_documents


def choices(page, name):
    return page.get_by_role("combobox", name=name).locator("option").all_text_contents()[1:]


def test_a_document_is_chosen_and_every_count_follows_the_filters(visit):
    page = visit(render_documents([STORY, Document("", TEXT, [CAUSE]), Document("story", "Hello.")]))
    assert choices(page, "Document") == ["story (3)", "Document 2 (1)", "story (0)"]
    page.get_by_role("slider").fill("0.5")
    assert choices(page, "Document") == ["story (2)", "Document 2 (1)", "story (0)"]
    counts = ["2 of 3 relations", "1 of 1 relation", "No relations in this text"]
    expect(page.locator(".sd-count")).to_have_text(counts)
    expect(page.locator(".sd-types label")).to_have_text(["Explicit 3", "Implicit 0"])
    assert {"Comparison (1)", "Contingency.Cause (2)"} < set(choices(page, "Sense"))

    page.get_by_role("combobox", name="Document").select_option(label="Document 2 (1)")
    assert shown(page) == ["Cause"]
    expect(page.get_by_role("heading")).to_have_text(["Document 2"])
    expect(page.locator("[name=count]")).to_have_text("1 of 1 relation")
    expect(page.locator(".sd-types label")).to_have_text(["Explicit 1", "Implicit 0"])
    assert {"Comparison (0)", "Contingency.Cause (1)"} < set(choices(page, "Sense"))


def test_the_name_of_the_document_being_read_stays_in_view(visit):
    page = visit(
        render_documents([Document(name, TEXT + "\nMore." * 80, [CAUSE]) for name in ("one", "two")])
    )
    for _ in range(2):  # The first scroll lays the rows out.
        page.locator("section").last.evaluate("section => section.scrollIntoView({block: 'center'})")
    expect(page.get_by_role("heading", name="one")).not_to_be_in_viewport()
    expect(page.get_by_role("heading", name="two")).to_be_in_viewport()


@pytest.mark.parametrize(("score", "least"), [(0.1451, "0.15"), (0.2996, "0.3"), (0.996, "1")])
def test_a_score_is_filtered_as_it_is_shown(visit, score, least):
    relations = [replace(CAUSE, score=score), replace(CONTRAST, score=float(least) - 0.006)]
    page = visit(render_documents([Document("", TEXT, relations)]))
    page.get_by_role("slider").fill(least)
    assert shown(page) == ["Cause"]
    page.get_by_role("button").focus()
    expect(page.locator(".sd-details")).to_contain_text(f"score {float(least):.2f}")
