"""The page in Chromium, used as a reader would."""

from dataclasses import replace

import pytest
from markup import document
from pages import (
    CAUSE,
    CAUSE_LIT,
    CONCESSION,
    CONCESSION_LIT,
    CONTRAST,
    CONTRAST_LIT,
    LINE_OF,
    NOTHING,
    PHONE,
    SELECTED_TEXT,
    STORY,
    TEXT,
    button,
    lit,
    relation,
    shown,
    tag,
)
from playwright.sync_api import expect

from spacy_discourse.core.document import Document
from spacy_discourse.core.relation_types import PREDICTED_TYPES, TYPES
from spacy_discourse.display.html import render_documents


@pytest.mark.parametrize("forced_colors", ["none", "active"])
def test_pointing_lights_the_arguments(visit, forced_colors):
    page = visit(render_documents([STORY]), forced_colors=forced_colors)
    assert lit(page) == NOTHING
    page.get_by_text("because", exact=True).hover()
    assert lit(page) == CAUSE_LIT
    expect(page.locator(".sd-details")).to_contain_text("Explicit · “because” · score 0.90")
    expect(page.locator(".sd-details")).to_contain_text("Ann … left")
    tag(page, "Contrast").hover()
    assert lit(page) == CONTRAST_LIT
    page.get_by_role("heading").hover()
    assert lit(page) == NOTHING


@pytest.mark.parametrize(
    ("sense", "labels"),
    [
        ("Contingency.Cause.Reason", ["Arg1 effect", "Arg2 cause"]),
        ("Contingency.Cause.Result", ["Arg1 cause", "Arg2 effect"]),
        ("Comparison.Contrast", ["Arg1", "Arg2"]),
    ],
)
def test_the_panel_names_the_roles(visit, sense, labels):
    page = visit(render_documents([document("[1 We left]. [2 It rained].", sense)]))
    page.locator(".sd-tag:visible").focus()
    expect(page.locator(".sd-label")).to_have_text(labels)


def test_lighting_moves_nothing(visit):
    page = visit(render_documents([STORY]))
    before = tag(page, "Concession").bounding_box(), page.locator(".sd-details").bounding_box()
    tag(page, "Contrast").hover()
    assert (tag(page, "Concession").bounding_box(), page.locator(".sd-details").bounding_box()) == before


def test_arguments_may_overlap_each_other(visit):
    overlapping = replace(CONCESSION, arg2=CONTRAST.arg2)
    page = visit(render_documents([Document("", TEXT, [overlapping])]))
    tag(page, "Concession").hover()
    assert lit(page) == (["Bob stayed"], ["Bob stayed but slept"])


def test_the_keyboard_reaches_every_relation(visit):
    page = visit(render_documents([STORY]))
    button(page, "Edit").focus()
    for key, expected in [
        ("Tab", CAUSE_LIT),
        ("Tab", CONTRAST_LIT),
        ("ArrowRight", CONCESSION_LIT),
        ("ArrowRight", CONCESSION_LIT),
        ("Home", CAUSE_LIT),
        ("End", CONCESSION_LIT),
        ("ArrowLeft", CONTRAST_LIT),
        ("Escape", NOTHING),
    ]:
        page.keyboard.press(key)
        assert lit(page) == expected, key


@pytest.mark.parametrize("pin", [lambda tag: tag.click(), lambda tag: tag.press("Enter")])
def test_a_pinned_relation_stays_lit(visit, pin):
    page = visit(render_documents([STORY]))
    pin(tag(page, "Cause"))
    page.get_by_role("heading").click()
    assert lit(page) == CAUSE_LIT
    page.keyboard.press("Escape")
    assert lit(page) == NOTHING


def test_filters_combine(visit):
    page = visit(render_documents([STORY]))
    page.get_by_role("combobox").select_option("Comparison")
    assert shown(page) == ["Contrast", "Concession"]
    expect(page.get_by_text("because", exact=True)).to_have_css("font-weight", "400")
    page.get_by_role("checkbox", name="Explicit").uncheck()
    assert shown(page) == ["Contrast"]
    page.get_by_role("slider").fill("0.6")
    assert shown(page) == []
    page.get_by_role("checkbox", name="Explicit").check()
    page.get_by_role("combobox").select_option("")
    assert shown(page) == ["Cause", "Concession"]
    expect(page.get_by_text("2 of 3 relations")).to_be_visible()
    tag(page, "Cause").press("ArrowRight")
    assert lit(page) == CONCESSION_LIT


def test_sense_classes_differ_in_shape(visit):
    senses = ["Temporal.X", "Contingency.X", "Comparison.X", "Expansion.X", "Attribution.X", "Mine.X"]
    page = visit(render_documents([document("[1 a] [c b] [2 c]", sense) for sense in senses]))
    labels = page.locator(".sd-tag").evaluate_all(
        "tags => tags.map(tag => getComputedStyle(tag, '::before').content.slice(0, 2))"
    )
    assert len(set(labels)) == len(senses)


def test_gold_lights_up_beside_its_prediction(visit):
    short = replace(CAUSE, arg1=CAUSE.arg1[1:])
    page = visit(render_documents([Document("story", TEXT, [short, CONCESSION])], [STORY]))
    gold, predicted = page.locator(".sd-cell").all()
    assert gold.bounding_box()["y"] == predicted.bounding_box()["y"]
    tag(predicted, "Cause").hover()
    assert (lit(gold), lit(predicted)) == (CAUSE_LIT, (["left"], ["she was ill"]))
    expect(page.locator(".sd-details")).to_contain_text("Partly wrong: Arg1")
    boxes = [side.bounding_box() for side in page.locator(".sd-chosen > div").all()]
    assert boxes[0]["y"] == boxes[1]["y"]
    page.get_by_role("checkbox", name="Errors only").check()
    assert shown(page) == ["Cause", "Contrast", "Cause"]


def test_views_added_to_one_notebook_keep_to_themselves(visit):
    page = visit("<!DOCTYPE html><meta charset=utf-8><body>")
    for _ in range(2):
        page.evaluate(
            "html => document.body.append(document.createRange().createContextualFragment(html))",
            render_documents([STORY], page=False),
        )
    first, second = page.locator(".spacy-discourse").all()
    first.get_by_role("checkbox", name="Implicit").uncheck()
    tag(second, "Contrast").hover()
    assert (shown(first), lit(first)) == (["Cause", "Concession"], NOTHING)
    assert (shown(second), lit(second)) == (["Cause", "Contrast", "Concession"], CONTRAST_LIT)


def test_markup_in_any_field_stays_text(visit):
    text = "\"'></script><script>throw 1</script><img src=missing.png>"
    marked = document(f"[1 {text}] [c {text}] [2 {text}]", sense=text, type=text, id=text)
    marked.relations = [replace(marked.relations[0], implicit_connective=text)]
    page = visit(render_documents([marked]))
    page.locator(".sd-tag:visible").focus()
    assert lit(page) == ([text], [text])
    assert page.get_by_role("heading").inner_text() == text
    assert page.locator(".sd-chosen").text_content().count(text) == 5
    assert (page.locator("script:not([type])").count(), page.locator("img").count()) == (1, 0)


def test_text_and_tags_show_without_scripts(visit):
    page = visit(render_documents([STORY]), java_script_enabled=False)
    assert page.locator("body").inner_text().splitlines() == ["story", TEXT]
    expect(page.get_by_title("Explicit Contingency.Cause.Reason")).to_be_visible()


def test_a_key_brings_the_end_of_a_long_text_into_view(visit):
    page = visit(render_documents([STORY] * 300))
    page.locator(".sd-tag").first.press("End")
    expect(page.locator(".sd-tag").last).to_be_in_viewport()
    assert page.locator(".sd-tag").last.bounding_box()["y"] < page.locator(".sd-details").bounding_box()["y"]
    assert lit(page) == CONCESSION_LIT


def long_story(sentences):
    """Two relations, each with a long argument, and a screen or two of text on either side."""
    long, filler = "It rained on the hills all day and " * sentences + "night", "Nothing happened.\n" * 40
    first = document(f"{filler}[1 We left] [c because] [2 {long}]. Later it cleared.\n{filler}")
    second = relation(
        f"{filler}[1 We left because {long}]. [c Later] [2 it cleared].", "Temporal.Asynchronous"
    )
    return Document("long", first.text, [*first.relations, second])


def hidden_height(panel):
    return panel.evaluate("panel => panel.scrollHeight - panel.clientHeight")


@pytest.mark.parametrize("height", [200, 560])
def test_the_panel_grows_to_hold_an_argument_and_leaves_its_tag_free(visit, height):
    page = visit(render_documents([long_story(20)]))
    cause, panel = tag(page, "Cause"), page.locator(".sd-details")
    cause.evaluate("(tag, y) => scrollBy(0, tag.getBoundingClientRect().y - y)", height)
    before = cause.bounding_box()
    page.mouse.move(before["x"] + 5, before["y"] + 5)
    box = panel.bounding_box()
    assert (hidden_height(panel), cause.bounding_box()) == (0, before)
    assert 0 < box["y"] < box["y"] + box["height"] <= page.viewport_size["height"]
    assert not box["y"] - before["height"] < before["y"] < box["y"] + box["height"]
    page.mouse.click(before["x"] + 5, before["y"] + 5)
    expect(cause).to_have_attribute("aria-pressed", "true")


def test_a_panel_too_full_for_the_screen_says_so_and_starts_each_relation_at_its_top(visit):
    page = visit(render_documents([long_story(150)]))
    panel = page.locator(".sd-details")
    tag(page, "Cause").click()
    assert "more" in panel.evaluate("panel => getComputedStyle(panel, '::after').content")
    panel.hover()
    page.mouse.wheel(0, 50)
    expect(panel).not_to_have_js_property("scrollTop", 0)
    page.keyboard.press("ArrowRight")
    expect(panel).to_contain_text("Temporal")
    assert hidden_height(panel) > 0
    assert panel.evaluate("panel => panel.scrollTop") == 0


def test_a_pinned_tag_does_not_look_like_a_focused_one(visit):
    page = visit(render_documents([STORY]))
    label = "tag => tag.firstChild && getComputedStyle(tag.firstChild, '::before').content"
    tag(page, "Cause").press("Home")
    assert tag(page, "Cause").evaluate(label) is None
    tag(page, "Cause").press("Enter")
    assert tag(page, "Cause").evaluate(label) == '"pinned"'


def test_lines_are_shown_and_copied_as_they_are_in_the_text(visit):
    text = f"Roses are red,\n  violets are blue.\n\n{'It rained. ' * 400}The end.\n{'A line.' * 200}\nBye."
    page = visit(render_documents([Document("", text)]))
    assert page.evaluate(SELECTED_TEXT) == text
    assert page.evaluate(LINE_OF, "violets") > page.evaluate(LINE_OF, "Roses")
    assert page.locator(".sd-cell", has_text="It rained.").count() == 1
    page = visit(render_documents([Document("", "one\u2028two\vthree\rfour")]))
    assert len({page.evaluate(LINE_OF, word) for word in ("one", "two", "three", "four")}) == 4


@pytest.mark.parametrize("unit", ["It rained all day. ", "x"])
def test_a_huge_paragraph_is_laid_out_in_stretches_and_copied_whole(visit, unit):
    huge = document(unit * (32_000 // len(unit)) + "[1 We left] [c because] [2 it rained].")
    page = visit(render_documents([huge]))
    assert page.locator("sd-stretch").count() > 1
    page.locator(".sd-tag:visible").focus()
    assert lit(page) == (["We left"], ["it rained"])
    assert page.evaluate(SELECTED_TEXT) == f"doc\n{huge.text}"


def test_a_text_without_relations_says_so(visit):
    page = visit(render_documents([Document("", "Hello.")]))
    expect(page.get_by_text("No relations in this text")).to_be_visible()
    expect(visit(render_documents([])).get_by_text("no documents")).to_be_visible()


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
    # The rows are laid out as they come into view, which moves the middle.
    page.wait_for_function("""() => {
        const before = scrollY;
        const section = document.querySelector("section:last-of-type");
        section.scrollIntoView({block: "center"});
        const isLaidOut = section.querySelector("span").checkVisibility({contentVisibilityAuto: true});
        return isLaidOut && before === scrollY;
    }""")
    expect(page.get_by_role("heading", name="one")).not_to_be_in_viewport()
    expect(page.get_by_role("heading", name="two")).to_be_in_viewport()


@pytest.mark.parametrize(("score", "least"), [(0.1451, "0.15"), (0.2996, "0.3"), (0.996, "1")])
def test_a_score_is_filtered_as_it_is_shown(visit, score, least):
    relations = [replace(CAUSE, score=score), replace(CONTRAST, score=float(least) - 0.006)]
    page = visit(render_documents([Document("", TEXT, relations)]))
    page.get_by_role("slider").fill(least)
    assert shown(page) == ["Cause"]
    page.locator(".sd-tag:visible").focus()
    expect(page.locator(".sd-details")).to_contain_text(f"score {float(least):.2f}")


def test_a_reload_keeps_the_filters(visit):
    page = visit(render_documents([STORY, STORY]))
    page.get_by_role("combobox", name="Document").select_option("1")
    page.get_by_role("combobox", name="Sense").select_option("Comparison")
    page.get_by_role("checkbox", name="Implicit").uncheck()
    page.get_by_role("slider").fill("0.55")
    page.reload()
    assert shown(page) == ["Concession"]
    expect(page.locator("[name=least]")).to_have_text("0.55")
    expect(page.get_by_role("checkbox", name="Implicit")).not_to_be_checked()


def test_next_and_previous_go_through_the_matches_and_round(visit):
    page = visit(render_documents([replace(STORY, text=TEXT + "\nMore." * 40)] * 2))
    page.get_by_role("checkbox", name="Implicit").uncheck()
    for step, place, expected in [
        (button(page, "Next match").click, "1/4", CAUSE_LIT),
        (lambda: page.keyboard.press("n"), "2/4", CONCESSION_LIT),
        (lambda: page.keyboard.press("n"), "3/4", CAUSE_LIT),
        (button(page, "Previous match").click, "2/4", CONCESSION_LIT),
        (lambda: page.keyboard.press("p"), "1/4", CAUSE_LIT),
        (lambda: page.keyboard.press("p"), "4/4", CONCESSION_LIT),
    ]:
        step()
        expect(page.locator("[name=place]")).to_have_text(place)
        expect(page.locator(".sd-tag[aria-pressed]")).to_be_in_viewport()
        assert lit(page) == expected


def test_on_a_phone_the_filters_stay_at_hand_and_the_panel_closes(visit):
    page = visit(render_documents([long_story(3)]), **PHONE)
    tag(page, "Cause").tap()
    expect(page.locator(".sd-chosen")).to_contain_text("We left")
    button(page, "Close").tap()
    expect(page.locator(".sd-chosen")).to_be_empty()
    assert lit(page) == NOTHING and page.evaluate("scrollY") > 0
    expect(button(page, "Filters")).to_be_in_viewport()
    button(page, "Filters").tap()
    expect(page.get_by_role("combobox", name="Sense")).to_be_in_viewport()
    page.get_by_role("combobox", name="Sense").select_option("Temporal")
    button(page, "Filters (1)").tap()
    assert shown(page) == ["Asynchronous"]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_a_copy_of_everything_pastes_as_the_text_alone(visit):
    page = visit(render_documents([replace(STORY, id="")]))
    tag(page, "Cause").click()
    page.locator(".sd-chosen").get_by_text("she was ill").click(click_count=3)
    assert page.evaluate("`${getSelection()}`").strip() == "she was ill"
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+c")
    page.goto("about:blank")
    page.set_content("<div contenteditable></div>")
    editor = page.locator("[contenteditable]")
    editor.press("ControlOrMeta+v")
    expect(editor).to_have_text(TEXT)
    assert editor.locator("b, [class], [style]").count() == 0


def test_the_help_explains_the_score_the_counts_and_every_type(visit):
    page = visit(render_documents([STORY]))
    button(page, "Help").press("Enter")
    for words in (
        "probability that",
        "pass the filters",
        *(TYPES[name].description for name in PREDICTED_TYPES),
    ):
        expect(page.get_by_role("dialog")).to_contain_text(words, use_inner_text=True)
    page.keyboard.press("Escape")
    tag(page, "Contrast").hover()
    expect(page.locator(".sd-chosen")).to_contain_text(TYPES["Implicit"].description)


@pytest.mark.parametrize(
    ("sense", "label", "source"),
    [("Positive", "Attribution", "According to"), ("Negative", "Denial", "Denied by")],
)
def test_the_panel_names_the_innermost_source(visit, sense, label, source):
    outer = document("[1 Ann] [c wrote]: [2 Bo spoke: ice caused it]", "Attribution.Positive", "Attribution")
    outer.relations += [
        relation(
            "Ann wrote: [1 Bo] [c spoke]: [2 ice caused it]", f"Attribution.{sense}", type="Attribution"
        ),
        relation(
            "Ann wrote: Bo spoke: [1 ice] [c caused] [2 it]", "Contingency.Cause.Result", type="Phrasal"
        ),
    ]
    page = visit(render_documents([outer]))
    assert shown(page) == ["Attribution", label, "Cause"]
    lines = page.locator(".sd-chosen > div > div")
    tag(page, "Phrasal").focus()
    expect(lines).to_have_text(["Arg1 cause", "ice", "Arg2 effect", "it", source, "Bo"])
    page.keyboard.press("Home")
    expect(lines).to_have_text(["Arg1 source", "Ann", "Arg2 content", "Bo spoke: ice caused it"])
