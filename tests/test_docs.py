"""The manual's `python` and `bash` blocks run, and its links lead somewhere."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

import pytest
from warm_shell import WarmShell

import spacy_discourse

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*MANUAL, *sorted(ROOT.glob("examples/*/README.md"))]
FENCE = re.compile(r"^(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```$", re.M | re.S)


def name(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    """The line, language and code of each block that is to run."""
    text = page.read_text("utf-8")
    return [
        (
            text.count("\n", 0, fence.start("code")),
            fence["language"],
            re.sub(f"(?m)^{fence['indent']}", "", fence["code"]),
        )
        for fence in FENCE.finditer(text)
        if fence["language"] in ("python", "bash")
    ]


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ +(.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in re.findall(r"\]\(([^)\s]+)", text) + re.findall(r'(?:src|href)="([^"]+)"', text):
        url = urlsplit(link)
        target = page.parent / unquote(url.path) if url.path else page
        if url.scheme:
            continue
        if not target.exists() or (
            url.fragment and target.suffix == ".md" and url.fragment not in anchors(target)
        ):
            yield link


@pytest.fixture(scope="module")
def shell():
    # pytest's own folders can be too long for a socket's address.
    with TemporaryDirectory() as folder, WarmShell(Path(folder, "socket")) as shell:
        yield shell


@pytest.mark.parametrize("page", list(filter(blocks, MANUAL)), ids=name)
def test_blocks_run(page, shell, tmp_path, monkeypatch):
    made_by_project = shutil.ignore_patterns("assets", "training", "packages")
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=made_by_project)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for line, language, code in blocks(page):
        if language == "python":
            exec(compile("\n" * line + code, str(page), "exec"), namespace)
        else:
            result = shell.run(code, tmp_path)
            assert result.returncode == 0, f"{name(page)}, line {line}:\n{code}\n{result.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_resolve(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# The `top`\n[a](#the-top) [b](#bottom) [c](page.md#the-top) [d](gone.md) `[e](code)`")
    assert list(broken_links(page)) == ["#bottom", "gone.md"]


def test_a_failing_command_stops_its_block(shell, tmp_path):
    result = shell.run("spacy-discourse stats missing.jsonl | cat\necho went on", tmp_path)
    assert result.returncode == 2
    assert "missing.jsonl" in result.stdout and "went on" not in result.stdout


def test_the_readme_shows_its_examples_real_output(capsys):
    example, output = list(FENCE.finditer(MANUAL[0].read_text("utf-8")))[:2]
    exec(example["code"], {})
    assert capsys.readouterr().out == output["code"]


def test_the_api_reference_has_every_public_name(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "reference", tmp_path], check=True)
    page = (tmp_path / "spacy_discourse.html").read_text("utf-8")
    assert [name for name in spacy_discourse.__all__ if f'<section id="{name}">' not in page] == []
    assert page.count("&gt;&gt;&gt;") >= len(spacy_discourse.__all__)
