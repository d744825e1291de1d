"""How the page grows with the text: writing it, opening it, pointing and filtering.

python benchmarks/display.py    (needs playwright, and chromium on the PATH)
"""

import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from spacy_discourse.core.document import Document
from spacy_discourse.core.records import Record
from spacy_discourse.core.tables import Table
from spacy_discourse.display.html import render_documents

SENTENCE = "The ferry stayed in the harbour all day because a gale was blowing from the west. "
SIZES = (5_000, 50_000)
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
]


def document(words: int) -> Document:
    """One paragraph, with a relation in every 16 words: a little denser than GUM."""
    text = SENTENCE * (words // len(SENTENCE.split()))
    relations = [
        Record(
            "Explicit",
            ("Contingency.Cause.Reason",),
            connective=((at + 40, at + 47),),
            arg1=((at, at + 39),),
            arg2=((at + 48, at + 80),),
            score=number % 10 / 10,
        )
        for number, at in enumerate(range(0, len(text), len(SENTENCE)))
    ]
    return Document("ferry", text, relations)


def measure(page: Page, words: int, path: Path) -> list[float]:
    """Milliseconds of processor time. In the browser that is the page's main thread, through to painting."""
    shown = document(words)
    start = time.process_time()
    path.write_text(render_documents([shown]), "utf-8")
    costs = [1000 * (time.process_time() - start)]
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    totals = [0.0]
    for step in (
        lambda: page.goto(path.as_uri()),
        lambda: page.evaluate("document.querySelector('.sd-tag').focus()"),
        lambda: page.evaluate(
            "form = document.forms[0], form.score.value = 0.5, form.dispatchEvent(new Event('input'))"
        ),
    ):
        step()
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        metrics = session.send("Performance.getMetrics")["metrics"]
        totals.append(next(1000 * metric["value"] for metric in metrics if metric["name"] == "TaskDuration"))
        costs.append(totals[-1] - totals[-2])
    return costs


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        small, large = (measure(browser.new_page(), words, Path(folder, "page.html")) for words in SIZES)
    steps = ("write", "open", "light a relation", "filter")
    rows = [[step, one, other, other / one] for step, one, other in zip(steps, small, large, strict=True)]
    print(Table(["ms", *(f"{words:,} words" for words in SIZES), "ratio"], rows, digits=1))


if __name__ == "__main__":
    main()
