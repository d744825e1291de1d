"""The page in Chromium, used as a reader would."""

import shutil
from dataclasses import replace

import pytest
from markup import document
from playwright.sync_api import expect, sync_playwright

from spacy_discourse.display.html import render_documents
from spacy_discourse.document import Document

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# What a reader sees, whatever the colours: Arg1 has a solid line and Arg2 a dashed one.
UNDERLINED = """pieces => [
    style => style.borderBottomStyle === "solid",
    style => style.textDecorationLine === "underline" && style.textDecorationStyle === "dashed",
].map(test => pieces.map(piece => test(getComputedStyle(piece)) ? piece.textContent : "|").join(""))"""


def relation(marked, sense, score=None):
    return replace(document(marked, sense).relations[0], score=score)


TEXT = "😀 Ann, because she was ill, left. Bob stayed but slept."
CAUSE = relation("😀 [1 Ann], [c because] [2 she was ill], [1 left].", "Contingency.Cause.Reason", 0.9)
CONTRAST = relation(
    "😀 [1 Ann, because she was ill, left]. [2 Bob stayed but slept].", "Comparison.Contrast", 0.3
)
CONCESSION = relation(
    "😀 Ann, because she was ill, left. [1 Bob stayed] [c but] [2 slept].", "Comparison.Concession", 0.6
)
STORY = Document("story", TEXT, [CAUSE, CONTRAST, CONCESSION])
NOTHING = ([], [])
CAUSE_LIT = (["Ann", "left"], ["she was ill"])
CONTRAST_LIT = (["Ann, because she was ill, left"], ["Bob stayed but slept"])
CONCESSION_LIT = (["Bob stayed"], ["slept"])


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert chromium, "these tests need chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, and fails the test if its script fails or it loads anything."""
    path, problems, pages = tmp_path / "page.html", [], []

    def visit(markup, **options):
        path.write_text(markup, "utf-8")
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))
        page.goto(path.as_uri())
        return page

    yield visit
    for page in pages:
        page.close()
    assert problems == []


def lit(scope):
    arguments = scope.locator("span").evaluate_all(UNDERLINED)
    return tuple([run for run in argument.split("|") if run] for argument in arguments)


def tag(scope, name):
    return scope.get_by_role("button", name=name)


def shown(page):
    return page.locator(".sd-tag:visible").evaluate_all("tags => tags.map(tag => tag.dataset.label)")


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
    page.get_by_role("slider").focus()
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
    senses = ["Temporal.X", "Contingency.X", "Comparison.X", "Expansion.X", "Mine.X"]
    page = visit(render_documents([document("[1 a] [c b] [2 c]", sense) for sense in senses]))
    labels = page.locator(".sd-tag").evaluate_all(
        "tags => tags.map(tag => getComputedStyle(tag, '::before').content)"
    )
    assert len(set(labels)) == len(senses)


def test_gold_lights_up_beside_its_prediction(visit):
    short = replace(CAUSE, arg1=CAUSE.arg1[1:])
    page = visit(render_documents([Document("story", TEXT, [short, CONCESSION])], [STORY]))
    gold, predicted = page.locator(".sd-row p").all()
    assert gold.bounding_box()["y"] == predicted.bounding_box()["y"]
    tag(predicted, "Cause").hover()
    assert (lit(gold), lit(predicted)) == (CAUSE_LIT, (["left"], ["she was ill"]))
    expect(page.locator(".sd-details")).to_contain_text("wrong Arg1")
    boxes = [side.bounding_box() for side in page.locator(".sd-chosen > *").all()]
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
    page.get_by_role("button").focus()
    assert lit(page) == ([text], [text])
    assert page.get_by_role("heading").inner_text() == text
    assert page.locator(".sd-chosen").text_content().count(text) == 5
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_text_and_tags_show_without_scripts(visit):
    page = visit(render_documents([STORY]), java_script_enabled=False)
    assert page.locator("body").inner_text().split("\n\n") == ["story", TEXT]
    expect(page.get_by_title("Explicit Contingency.Cause.Reason")).to_be_visible()


def test_a_key_brings_the_end_of_a_long_text_into_view(visit):
    page = visit(render_documents([STORY] * 300))
    page.locator(".sd-tag").first.press("End")
    expect(page.locator(".sd-tag").last).to_be_in_viewport()
    assert page.locator(".sd-tag").last.bounding_box()["y"] < page.locator(".sd-details").bounding_box()["y"]
    assert lit(page) == CONCESSION_LIT
