"""Web pages, Markdown, Word files, subtitles, packed files, and corpora given by mistake."""

import gzip
import io
import re
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_discourse.core.text import clean
from spacy_discourse.io.corpora import read_corpus
from spacy_discourse.io.texts import markdown, reading
from spacy_discourse.io.texts.pages import page_text
from spacy_discourse.io.texts.subtitles import srt_text, vtt_text
from spacy_discourse.runner.prose import around

FIRST, SECOND = "The café shut because the owner was ill.", "However, we had a good day."
PROSE = f"{FIRST}\n\n{SECOND}"
PAGE = f"""<!DOCTYPE html><html><head><title>If</title><style>p {{ color: red }}</style></head>
<body><nav><a href="/">Home and away</a></nav><script>if (a) {{ b() }}</script>
<p>The caf&eacute; shut <b>because</b>
   the owner was ill.<sup><a href="#n1">[1]</a></sup><!-- so there -->
<pre>if a; then b; fi</pre><table><tr><td>if<td>then</table><div hidden>But no.</div>
<p>{SECOND}</body></html>"""
SRT = f"""1
00:00:01,000 --> 00:00:03,000
{{\\an8}}<i>The café
shut</i>

2
00:00:03,500 --> 00:00:05,000
because the owner was ill. [bell rings]

3
00:00:15,000 --> 00:00:17,000
{SECOND}
"""
VTT = f"""WEBVTT
Kind: captions

NOTE checked because it is late

opening
00:01.000 --> 00:03.000 align:start
<v Ann>The café<00:02.000><c> shut</c>

00:03.000 --> 00:05.000
The café shut
because the owner was ill.

00:05.000 --> 00:07.000
<v Bob>{SECOND}
"""


def docx(*paragraphs):
    body = "".join(f"<w:p>{runs}</w:p>" for runs in paragraphs)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        )
    return data.getvalue()


WORD = docx(
    "<w:r><w:t>The café shut be</w:t></w:r><w:del><w:r><w:delText>, so</w:delText></w:r></w:del>"
    "<w:ins><w:r><w:rPr><w:b/></w:rPr><w:t>cause the owner was ill.</w:t></w:r></w:ins>",
    "",
    f"<w:r><w:t>{SECOND}</w:t></w:r>",
)
FILES = {
    "a.html": PAGE.encode(),
    "b.HTM": PAGE.replace("&eacute;", "é").encode("cp1252"),
    "c.docx": WORD,
    "d.srt": SRT.replace("\n", "\r\n").encode("utf-8-sig"),
    "e.vtt": VTT.encode(),
    "f.txt": PROSE.encode("utf-16"),
}


def test_each_kind_of_file_gives_the_relations_of_its_prose_packed_or_not(parse, write):
    names = [write(name, data) for name, data in FILES.items()]
    packed = [write(f"z{name}.gz", gzip.compress(data)) for name, data in FILES.items()]
    unnamed = [write(f"y{name[0]}", data) for name, data in FILES.items()]
    result = parse(write("plain.txt", PROSE), *names, *packed, *unnamed)
    expected, *documents = result.documents
    assert (result.status, result.err) == (0, "") and expected["relations"]
    ids = [start + name[0] for start in ("", "z", "y") for name in FILES]
    assert documents == [{**expected, "id": id} for id in ids]


def test_packed_rows_stream_and_a_cut_file_keeps_its_start(parse, write, reviews):
    data = gzip.compress(reviews(400).encode())
    assert parse(write("f.jsonl.gz", data)).ids == [f"r{n}" for n in range(400)]
    result = parse(write("f.jsonl.gz", data[:-40]))
    assert result.status == 1 and "f.jsonl.gz: the compressed file is damaged" in result.err
    assert result.ids[:2] == ["r0", "r1"]


def test_an_option_parses_a_file_as_it_stands(parse, write):
    assert parse(write("a.html", PAGE), "--input-format", "text").documents[0]["text"] == PAGE
    assert parse(write("a.txt", PAGE), "--input-format", "html").documents[0]["text"] == PROSE


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<ul><li>One<li>Two</ul>Three<br>four", "One\n\nTwo\n\nThree\nfour"),
        ("<table><tr><td>It was hot, so we left.<td>3.5 km</table>", "It was hot, so we left."),
        ("<p>One</p></body></html><p>Two</p>", "One\n\nTwo"),
        ("<div>" * 400 + "Deep", "Deep"),
        ('<?xml version="1.0" encoding="latin1"?><p>Zoë <o:p>&lt;b&gt;</o:p></p>', "Zoë <b>"),
        ("", ""),
    ],
    ids=lambda value: value[:12],
)
def test_a_page_reads_as_a_browser_shows_it(html, text):
    assert page_text(html)[0] == text


def test_code_in_a_sentence_stays_in_the_text_but_is_one_word_to_the_parser():
    text, prose = page_text("<p>Use <code>if a and b</code> here.</p>")
    assert (text, clean(prose).text, len(prose)) == ("Use if a and b here.", "Use Xx here.", len(text))


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("---\ntitle: If\n---\n# Why #\nRun it **because** _we_ ~~can~~.", "Why\n\nRun it because we can."),
        ("One.\r\n\r\n```\r\nif a\r\n```\r\n\r\n    so b\r\n\r\nTwo.", "One.\n\nTwo."),
        ("if | then\n--|--\nhot | stop\n\n> We left\n> early.\n\n- a\n- b", "We left early.\n\na\n\nb"),
        ("See [it](http://a.b/c_(d).html), ![so](x.png) or [that][k].\n\n[k]: /or", "See it, or that."),
        ("Use `if a` or ``b ` c`` &amp; \\*so\\*<br/>.", "Use Xx or Xx & *so*."),
        ("<!-- but -->\n\n<p align=center>We <b>left</b>.</p>\n\n<script>if (a) {}</script>", "We left."),
    ],
)
def test_the_parser_sees_the_prose_of_markdown(source, seen):
    assert clean(markdown.markdown_prose(source)).text == seen


MARKS = [*"`*_[]()<>!&#|\\-\n\r\t \0", "```", "\n\n", "    ", "so", "&amp;", "<b>", "<code>", "<p>", "\u2029"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(MARKS), max_size=30).map("".join))
def test_prose_is_as_long_as_its_text(source):
    assert len(markdown.markdown_prose(source)) == len(source)
    text, prose = page_text(source)
    assert len(prose) == len(text)


def test_markdown_keeps_its_text_and_offsets(parse, write):
    source = f"{FIRST.replace('because', '**because**')}\n\n```\nif a; then b; fi\n```\n\n{SECOND}\n"
    plain, notes = parse(write("plain.txt", PROSE), write("notes.md", source)).documents

    def words(document):
        parts = (r[part] for r in document["relations"] for part in ("connective", "arg1", "arg2"))
        return [[document["text"][a:b].replace("**", "") for a, b in part["spans"]] for part in parts]

    assert notes["text"] == source and words(notes) == words(plain) != []


def test_an_argument_goes_around_a_block_that_is_no_prose():
    assert around([(1, 2), (10, 20), (30, 40), (60, 70)], ((5, 45), (50, 60))) == (
        (5, 10),
        (20, 30),
        (40, 45),
        (50, 60),
    )


@pytest.mark.parametrize("format", ["docbin", "conllu", "conll16", "disrpt"])
def test_formats_with_words_hold_a_text_that_was_not_all_parsed(parse, write, format):
    write("notes.md", f"```\nif a\n```\n\n{FIRST.replace('because', '*because*')} {'=' * 100}\n")
    assert parse("notes.md", "-o", "out", format=format).status == 0
    (document,) = read_corpus("out")
    assert [document.text[a:b] for r in document.relations for a, b in r.connective] == ["because"]


def test_a_line_that_is_said_twice_stays():
    cues = "1\n00:00:01,000 --> 00:00:02,000\nNo.\n\n2\n00:00:02,000 --> 00:00:03,000\nNo.\n"
    assert srt_text(cues) == vtt_text(f"WEBVTT\n\n{cues.replace(',', '.')}") == "No. No."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", FIRST, "no .docx file"),
        ("a.docx", docx("<w:r>"), "damaged"),
        ("a.docx", docx(" " * 2 * 10**6), "over the limit of 1 MB"),
        ("a.txt.gz", gzip.compress(b"a" * 2 * 10**6), "over the limit"),
        ("a.srt", FIRST, "no time stamp"),
        ("a.vtt", FIRST, "not a WebVTT file"),
        ("a.html", "<div>" * 5000 + FIRST, "cannot be read to its end"),
        ("a.txt", "{\\rtf1\\ansi Hello}", "save it as .docx"),
        ("a.conllu", "# text = Hi\n1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\n", "CoNLL-U.*not prose"),
        ("a.txt", "Explicit|9..11" + "|" * 32, "PDTB pipe file.*--input-format text"),
        ("relations.json", '{"Arg1": {}, "DocID": "a"}\n', "CoNLL-2016 relation file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_file_is_named_and_the_rest_is_finished(parse, write, monkeypatch, name, content, cause):
    monkeypatch.setattr(reading, "DOCUMENT_LIMIT", 10**6)
    result = parse(write(name, content), write("z.txt", FIRST))
    assert (result.status, result.ids) == (1, ["z"])
    assert re.match(f"error: {name}: .*{cause}", result.err)


def test_without_the_extra_a_message_names_it(parse, write, monkeypatch):
    for module in ("lxml.etree", "mammoth", "pysubs2", "webvtt", "markdown_it"):
        monkeypatch.setitem(sys.modules, module, None)
    markdown._parser.cache_clear()
    result = parse(*(write(name, data) for name, data in FILES.items()), write("g.md", FIRST))
    assert result.ids == ["f", "g"] and result.err.count("[documents] extra") == 6
