"""The page in Firefox, driven by Mozilla's Marionette client."""

import json
import shutil
import socket
import subprocess
from dataclasses import replace

import pytest
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from marionette_driver.wait import Wait
from pages import CAUSE, CAUSE_LIT, CONCESSION, CONTRAST_LIT, LINE_OF, SELECTED_TEXT, STORY, TEXT, UNDERLINED

from spacy_discourse import read_corpus
from spacy_discourse.core.document import Document
from spacy_discourse.display.html import render_documents

OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "app.shield.optoutstudies.enabled": False}
LINES = replace(STORY, text=f"{TEXT}\nПотом пошёл снег.\n\nZostaliśmy.\n\nSchluß." + "\nMore." * 60)


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "this test needs firefox on the PATH"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    preferences = OFFLINE | {
        "marionette.port": port,
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "browser.download.alwaysOpenPanel": False,
    }
    (tmp_path / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    )
    with subprocess.Popen(
        [program, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    ) as process:
        try:
            client = Marionette("127.0.0.1", port=port)
            client.start_session(timeout=120)
            yield client
            client.delete_session()
        finally:
            process.terminate()


def test_a_reader_points_filters_scrolls_copies_and_corrects(firefox, tmp_path):
    def find(selector):
        return firefox.find_elements("css selector", selector)

    def run(function, *arguments):
        return firefox.execute_script(f"return ({function})(...arguments)", arguments)

    def lit():
        return tuple(
            [part for part in side.split("|") if part]
            for side in run(UNDERLINED, find(".sd-cell:first-child span"))
        )

    def mouse():
        return firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})

    def copied():
        keys = firefox.actions.sequence("key", "keyboard").key_down(Keys.CONTROL)
        keys.send_keys("c").key_up(Keys.CONTROL).perform()
        run("() => document.body.insertAdjacentHTML('beforeend', '<textarea style=position:fixed;top:0>')")
        [box] = find("textarea")
        box.send_keys(Keys.CONTROL, "v")
        pasted = wait.until(lambda _: box.get_property("value"))
        run("box => box.remove()", box)
        return pasted

    wait = Wait(firefox, timeout=120)
    predicted = replace(
        LINES, relations=[replace(CAUSE, arg1=CAUSE.arg1[1:]), replace(CONCESSION, score=0.1496)]
    )
    (path := tmp_path / "page.html").write_text(render_documents([predicted] * 2, [LINES] * 2), "utf-8")
    firefox.navigate(path.as_uri())
    (count,), (panel,) = find("[name=count]"), find(".sd-details")
    assert count.text == "2 right, 2 missed, 0 spurious, 2 partly wrong"
    find("[name=text] option")[1].click()
    find("[name=score]")[0].send_keys(Keys.ARROW_RIGHT * 3)
    assert (find("[name=least]")[0].text, count.text) == (
        "0.15",
        "1 right, 1 missed, 0 spurious, 1 partly wrong",
    )
    assert run(LINE_OF, "Потом") > run(LINE_OF, "slept")

    cause = find(".sd-tag")[0]
    mouse().pointer_move(0, 0, origin=cause).perform()
    wait.until(lambda _: lit() == CAUSE_LIT)
    assert "Partly wrong: Arg1" in panel.text
    cause.send_keys(Keys.ARROW_RIGHT)
    assert lit() == CONTRAST_LIT

    for column in (1, 2):
        first, _, third = (cell.rect for cell in find(f".sd-cell:nth-child({column})")[:3])
        drag = mouse().pointer_move(int(first["x"]) + 1, int(first["y"]) + 18).pointer_down()
        drag.pointer_move(int(third["x"]) + 300, int(third["y"]) + 18).pointer_up().perform()
        assert copied() == LINES.text.partition("\nMore.")[0]

    run("() => scrollTo(0, 900)")
    edge = "(name, side) => document.querySelector(name).getBoundingClientRect()[side]"
    wait.until(lambda _: 0 < run(edge, ".sd-headings", "top") - run(edge, "form", "bottom") < 50)
    assert run("() => scrollY") == 900 and run(edge, "form", "bottom") > 0

    (path := tmp_path / "edit.html").write_text(
        render_documents([replace(STORY, text=f"{TEXT}\r\nAgain.")]), "utf-8"
    )
    firefox.navigate(path.as_uri())
    find("[name=edit]")[0].click()
    keys = firefox.actions.sequence("key", "keyboard").send_keys("ns" + Keys.ARROW_DOWN + "2")
    keys.perform()
    wait.until(lambda _: lit() == (["Ann", "left"], ["Again"]))
    find("[name=save]")[0].click()
    saved = tmp_path / "corrected.jsonl"
    wait.until(lambda _: saved.exists() and saved.read_bytes().endswith(b"\n"))
    assert read_corpus(saved)[0].relations[0].arg2 == ((len(TEXT) + 2, len(TEXT) + 7),)

    huge = Document("", "It rained all day. " * 1700 + "The end.")
    (path := tmp_path / "huge.html").write_text(render_documents([huge]), "utf-8")
    firefox.navigate(path.as_uri())
    run(SELECTED_TEXT)
    # Text out of sight joins a selection when it is laid out.
    wait.until(lambda _: "The end." in run("() => `${getSelection()}`"))
    assert copied().strip() == huge.text
