"""The inline view in Jupyter Notebook: a server on this machine, a kernel, and Chromium."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from pages import lit, shown, tag
from playwright.sync_api import expect

CELL = """
import spacy
from spacy_discourse import Relation, render
doc = spacy.blank("en")("We paid $5 because it cost $5, but it broke." + "\\nMore." * 40)
doc._.discourse_relations = [
    Relation("Explicit", "Contingency.Cause", connective=doc[4:5], arg1=doc[:4], arg2=doc[5:9]),
    Relation("Implicit", "Comparison.Contrast", arg1=doc[:9], arg2=doc[11:13]),
]
render(doc)
"""
PATIENCE = 120


@pytest.fixture
def notebook(browser, tmp_path):
    cells = [nbformat.v4.new_code_cell(code.strip()) for code in (CELL, "render(doc, gold=doc)")]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "views.ipynb")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    token = secrets.token_hex()
    command = [sys.executable, "-m", "notebook", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
    environment = os.environ | dict.fromkeys(folders, str(tmp_path)) | {"JUPYTER_TOKEN": token}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(tmp_path.glob("jpserver-*.html")):  # Written after the JSON file.
                assert server.poll() is None and time.monotonic() < deadline, "the server did not start"
                time.sleep(0.1)
            address = json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())["url"]
            with browser.new_context(viewport={"width": 1200, "height": 1000}) as context:
                context.set_default_timeout(1000 * PATIENCE)
                page = context.new_page()
                page.goto(f"{address}notebooks/views.ipynb?token={token}")
                yield page
        finally:
            server.terminate()


def test_views_work_inline_and_keep_to_themselves(notebook):
    notebook.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext.session?.kernel?.status == 'idle'"
    )
    notebook.locator(".jp-CodeCell .cm-content").first.press("Shift+Enter")
    notebook.locator(".jp-CodeCell .cm-content").nth(1).press("Shift+Enter")
    plain, compared = (notebook.locator(".spacy-discourse").nth(index) for index in range(2))
    compared.get_by_text("2 right, 0 missed").wait_for()

    tag(plain, "Cause").click()
    assert lit(plain) == (["We paid $5"], ["it cost $5"])
    for key in ("ArrowRight", "Enter"):
        notebook.keyboard.press(key)
    expect(tag(plain, "Contrast")).to_have_attribute("aria-pressed", "true")
    notebook.keyboard.press("Escape")
    expect(plain.locator(".sd-tag[aria-pressed]")).to_have_count(0)

    compared.get_by_role("checkbox", name="Explicit").uncheck()
    assert (shown(plain), shown(compared)) == (["Cause", "Contrast"], ["Contrast", "Contrast"])
    compared.evaluate("view => view.scrollTo(0, 600)")
    expect(compared.get_by_text("Gold: 1 of 1 found")).to_be_in_viewport()
    expect(tag(compared, "Contrast").first).not_to_be_in_viewport()
