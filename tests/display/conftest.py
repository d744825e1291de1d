import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# Every wait is for a condition. This only ends one that will never hold, however busy the machine is.
PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# The first frame measures the bar, and lays out the rows that are in view.
LAID_OUT = """() => [...document.querySelectorAll(".sd-controls:not([hidden])")].every(
    bar => bar.parentNode.style.getPropertyValue("--bar")
)"""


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
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))
        page.goto(path.as_uri())
        if options.get("java_script_enabled", True):
            page.wait_for_function(LAID_OUT)
        return page

    yield visit
    for page in pages:
        page.close()
    assert problems == []
