"""A short story to show on the page, and what a reader sees of it."""

from dataclasses import replace

from markup import document

from spacy_discourse.core.document import Document

# What a reader sees, whatever the colours: Arg1 has a solid line and Arg2 a dashed one.
UNDERLINED = """pieces => [
    style => style.borderBottomStyle === "solid",
    style => style.textDecorationLine === "underline" && style.textDecorationStyle === "dashed",
].map(test => pieces.map(piece => test(getComputedStyle(piece)) ? piece.textContent : "|").join(""))"""
SELECTED_TEXT = (
    "() => (getSelection().selectAllChildren(document.querySelector('section')), `${getSelection()}`)"
)
LINE_OF = """word => {
    const pieces = [...document.querySelectorAll("span")];
    const text = pieces.find(piece => piece.textContent.includes(word)).firstChild;
    const range = new Range();
    range.setStart(text, text.data.indexOf(word));
    range.setEnd(text, range.startOffset + 1);
    return range.getBoundingClientRect().y;
}"""


PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def relation(marked, sense, score=None, type=None):
    return replace(document(marked, sense, type).relations[0], score=score)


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


def lit(scope):
    arguments = scope.locator("span").evaluate_all(UNDERLINED)
    return tuple([run for run in argument.split("|") if run] for argument in arguments)


def tag(scope, name):
    return scope.locator(f'.sd-tag[aria-label*="{name}"]:visible')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def shown(page):
    return page.locator(".sd-tag:visible").evaluate_all("tags => tags.map(tag => tag.dataset.label)")
