"""Correcting relations on the page, in Chromium: by mouse, by keyboard and by touch."""

from dataclasses import replace

import pytest
from markup import document
from pages import CAUSE, CAUSE_LIT, CONCESSION, CONTRAST, PHONE, STORY, button, lit, relation, shown, tag
from playwright.sync_api import expect

from spacy_discourse import Document, read_corpus, write_corpus
from spacy_discourse.cli import main
from spacy_discourse.core.records import PARTS, part_text
from spacy_discourse.display.html import render_documents

# Where the first and the last character of some words are, whatever pieces they lie in.
EDGES = """words => {
    const nodes = [...document.querySelectorAll(".sd-cell span")].map(piece => piece.firstChild);
    const start = nodes.map(node => node.data).join("").indexOf(words);
    return [start, start + words.length - 1].map(at => {
        const node = nodes.find(node => at < node.length || void (at -= node.length));
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + 1);
        const box = range.getBoundingClientRect();
        return {left: box.left, right: box.right, y: box.y + box.height / 2};
    });
}"""
UNSCORED = {"score": None, "probabilities": None}


@pytest.fixture
def edit(visit):
    def edit(*documents, **options):
        page = visit(render_documents(documents), **options)
        button(page, "Edit").click()
        return page

    return edit


@pytest.fixture
def saved(tmp_path):
    def saved(page, press=None):
        with page.expect_download() as download:
            (press or button(page, "Save JSONL").click)()
        download.value.save_as(tmp_path / "corrected.jsonl")
        return read_corpus(tmp_path / "corrected.jsonl", strict=True)

    return saved


def drag(page, words):
    first, last = page.evaluate(EDGES, words)
    page.mouse.move(first["left"] + 1, first["y"])
    page.mouse.down()
    page.mouse.move(last["right"] - 1, last["y"], steps=2)
    page.mouse.up()


def part(page, name):
    return page.locator(f".sd-editor [name={name}]")


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def words(document, number):
    return [part_text(document.text, getattr(document.relations[number], name)) for name in PARTS]


def test_an_untouched_page_saves_what_it_was_given(edit, saved):
    markup = "</script><!--<img src=x>&amp;"
    odd = document(
        f"👩‍👩‍👧\r\n[1 \x00a\rb]\x85\u2028 [c {markup}]\r\n\r\n[2 𝒳\x9b]", markup, "__proto__", markup
    )
    odd.meta = {"tweet": 2**63 + 1, markup: [1.0, None]}
    odd.tokens, odd.headings = [(0, 5)], [(0, markup)]
    odd.relations = [replace(odd.relations[0], score=0.123456789, probabilities=((markup, 0.5),))]
    documents = [odd, STORY, Document("empty", "")]
    page = edit(*documents)
    page.get_by_role("combobox", name="Document").select_option("1")
    again = saved(page)
    assert again == documents and type(again[0].meta[markup][0]) is float


def test_a_corrected_relation_loses_its_score_and_trains_the_parser(visit, saved, tmp_path):
    sure = replace(CAUSE, probabilities=(("Contingency.Cause.Reason", 0.8),))
    write_corpus([replace(STORY, relations=[sure, CONTRAST, CONCESSION])], tmp_path / "parsed.jsonl", "jsonl")
    assert main(["convert", str(tmp_path / "parsed.jsonl"), str(tmp_path / "made.html")]) == 0
    page = visit((tmp_path / "made.html").read_bytes().decode())
    button(page, "Edit").click()
    tag(page, "Cause").click()
    part(page, "senses").select_option("Temporal.Synchronous")
    assert shown(page) == ["Synchronous", "Contrast", "Concession"]
    changed = replace(sure, senses=("Temporal.Synchronous",), **UNSCORED)
    assert saved(page)[0].relations == [changed, CONTRAST, CONCESSION]
    train = ["train", str(tmp_path / "corrected.jsonl"), "--onward", "--pipeline", "blank:en"]
    assert main([*train, "-o", str(tmp_path / "weights")]) == 0


def test_dragged_words_become_parts_at_the_right_offsets(edit, saved):
    text = "😀😀 It froze.\r\n🎉 Roads\r\nshut early,\r\nand so 👍 we stayed in."
    page = edit(Document("a", text, [relation("😀😀 [1 It] [2 froze]", "Expansion.Conjunction", 0.5)]))
    tag(page, "Conjunction").click()
    for name, dragged in [("arg2", "e stayed i"), ("arg1", "Roads\r\nshut early"), ("connective", " so ")]:
        drag(page, dragged)
        part(page, name).click()
    drag(page, "It froze")
    part(page, "extend").check()
    part(page, "arg1").click()
    assert lit(page) == (["It froze", "Roads\r\nshut early"], ["we stayed in"])
    [corrected] = saved(page)
    assert (corrected.text, corrected.relations[0].type) == (text, "Explicit")
    assert words(corrected, 0) == ["so", "It froze … Roads\r\nshut early", "we stayed in"]


def test_parts_never_overlap(edit):
    page = edit(document("[1 Tall plants need poles]. Beans, [c for example], [2 climb]."))
    tag(page, "Cause").click()
    drag(page, "poles. Beans, for example, climb")
    part(page, "arg2").click()
    assert lit(page) == (["Tall plants need"], ["poles. Beans", "climb"])
    button(page, "Swap").click()
    assert lit(page) == (["poles. Beans", "climb"], ["Tall plants need"])


def test_the_type_the_sense_and_the_connective_stay_in_agreement(edit):
    page = edit(STORY)
    tag(page, "Cause").click()
    for name, value, type, sense, has_connective in [
        ("type", "Phrasal", "Phrasal", "Contingency.Cause.Reason", True),
        ("senses", "Attribution.Negative", "Attribution", "Attribution.Negative", True),
        ("senses", "Comparison.Contrast", "Explicit", "Comparison.Contrast", True),
        ("type", "Attribution", "Attribution", "Attribution.Positive", True),
        ("senses", "EntRel", "EntRel", "EntRel", False),
        ("type", "Implicit", "Implicit", "", False),
    ]:
        part(page, name).select_option(value)
        assert (part(page, "type").input_value(), part(page, "senses").input_value()) == (type, sense)
        assert ("“because”" in page.locator(".sd-chosen").inner_text()) == has_connective


def test_by_keyboard_alone(visit, saved):
    page = visit(render_documents([STORY]))
    # Down the closed list, past EntRel, which has no connective.
    keys(page, "n", "e", *["ArrowDown"] * 9, "Escape")
    sense = part(page, "senses").input_value()
    assert sense.startswith("Expansion.")
    keys(page, "s", "ArrowRight", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "2")
    keys(page, "n", "Delete", "n", "Delete", "ControlOrMeta+z")
    keys(page, "a", "s", "1", "s", "ArrowDown", "2", "e", "End", "Escape")
    [corrected] = saved(page, lambda: keys(page, "ControlOrMeta+s"))
    assert [r.sense for r in corrected.relations] == [sense, CONCESSION.sense, "Temporal.Synchronous"]
    assert corrected.relations[1] == CONCESSION
    assert (words(corrected, 0), words(corrected, 2)) == (
        ["because", "Ann … left", "was ill"],
        ["", "Bob", "slept"],
    )


def test_by_touch_alone_on_a_phone(visit, saved):
    page = visit(render_documents([Document("", "😀 The pipe burst after a hard frost.")]), **PHONE)
    for name in ("Edit", "Add"):
        button(page, name).tap()
    for name, tapped in [("arg1", ["The", "burst"]), ("arg2", ["frost", " a "]), ("connective", ["after"])]:
        for word in tapped:
            first, last = page.evaluate(EDGES, word)
            page.touchscreen.tap((first["left"] + last["right"]) / 2, first["y"])
            expect(part(page, "hint")).to_contain_text(word.strip())
        part(page, name).tap()
    part(page, "senses").select_option("Temporal.Asynchronous.Succession")
    [corrected] = saved(page, button(page, "Save JSONL").tap)
    assert (corrected.id, words(corrected, 0)) == ("1", ["after", "The pipe burst", "a hard frost"])
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_an_unfinished_relation_is_shown_instead_of_saved(edit, saved):
    page = edit(STORY, Document("other", "Snow fell."))
    button(page, "Add").click()
    part(page, "arg1").click()
    expect(part(page, "hint")).to_have_text("First select the words of Arg1.")
    drag(page, "Snow")
    part(page, "arg1").click()
    drag(page, "slept")
    part(page, "arg2").click()
    expect(part(page, "hint")).to_have_text("Those words are in another document.")
    tag(page, "Cause").click()
    button(page, "Save JSONL").click()
    expect(page.locator("[name=status]")).to_contain_text("Not saved")
    expect(part(page, "hint")).to_contain_text("It needs Arg2 and a sense")
    button(page, "Delete").click()
    assert saved(page) == [STORY, Document("other", "Snow fell.")]


def test_corrections_survive_a_reload_and_unsaved_ones_bring_a_warning(edit, saved):
    page = edit(STORY)
    dialogs = []
    page.on("dialog", lambda dialog: dialogs.append(dialog.type) or dialog.accept())
    page.reload()
    tag(page, "Contrast").click()
    button(page, "Delete").click()
    tag(page, "Cause").click()
    drag(page, "was ill")
    part(page, "arg2").click()
    page.reload()
    assert dialogs == ["beforeunload"]
    expect(page.locator("[name=status]")).to_have_text("2 corrections, not saved")
    assert words(saved(page)[0], 0) == ["because", "Ann … left", "was ill"]
    page.reload()
    assert dialogs == ["beforeunload"] and shown(page) == ["Cause", "Concession"]
    button(page, "Undo").click()
    assert lit(page) == CAUSE_LIT
    button(page, "Redo").click()
    assert lit(page) == (["Ann", "left"], ["was ill"])
    button(page, "Reset").click()
    assert saved(page) == [STORY]


def test_corrections_reach_another_tab_but_not_another_text(browser, tmp_path):
    (path := tmp_path / "page.html").write_text(render_documents([STORY]), "utf-8")
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        one, other = context.new_page(), context.new_page()
        for page in (one, other):
            page.goto(path.as_uri())
        keys(one, "e", "n", "Delete")
        expect(other.locator(".sd-tag")).to_have_count(2)
        path.write_text(render_documents([replace(STORY, text=STORY.text + " More.")]), "utf-8")
        (third := context.new_page()).goto(path.as_uri())
        expect(third.locator(".sd-tag")).to_have_count(3)


def test_a_browser_without_room_says_so_and_still_saves(edit, saved):
    page = edit(STORY)
    page.evaluate("""() => {
        for (let size = 1 << 22; size; size >>= 1) {
            try { for (;;) localStorage[localStorage.length] = "x".repeat(size); } catch {}
        }
    }""")
    keys(page, "n", "Delete")
    expect(page.locator("[name=status]")).to_contain_text("this browser cannot keep them")
    assert saved(page)[0].relations == [CONTRAST, CONCESSION]


def test_a_relation_that_a_correction_takes_out_of_the_filter_stays_until_the_next(edit):
    page = edit(STORY)
    page.get_by_role("combobox", name="Sense", exact=True).select_option("Comparison")
    button(page, "Next match").click()
    part(page, "senses").select_option("Expansion.Conjunction")
    assert shown(page) == ["Conjunction", "Concession"]
    button(page, "Next match").click()
    assert (shown(page), lit(page)) == (["Concession"], (["Bob stayed"], ["slept"]))
    expect(page.locator("[name=sense]")).to_contain_text("Expansion.Conjunction (1)")
