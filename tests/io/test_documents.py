"""Web pages, Markdown, Word files, subtitles, XML, mail, packed files, and corpora given by mistake."""

import gzip
import io
import mailbox
import re
import sys
import zipfile
from contextlib import closing
from email.message import EmailMessage
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_discourse import DiscourseError, Record, read_corpus
from spacy_discourse.core.text import clean
from spacy_discourse.io.inputs import read_documents
from spacy_discourse.io.texts import markdown, source, word
from spacy_discourse.io.texts.prose import BLOCK_GAP, MarkedUp

FIRST, SECOND = "The café shut because the owner was ill.", "However, we had a good day."
PROSE = f"{FIRST}\n\n{SECOND}"
PAGE = f"""<!DOCTYPE html><html><head><title>If</title><style>p {{ color: red }}</style></head>
<body><nav><a href="/">Home and away</a></nav><script>if (a) {{ b() }}</script>
<p>The caf&eacute; shut <b>because</b>
   the owner was ill.<sup><a href="#n1">[1]</a></sup><!-- so there -->
<pre><code>if a; then b; fi</code></pre><div hidden>But no.</div>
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


def read(name, content):
    data = content if isinstance(content, bytes) else content.encode()
    (document,) = read_documents(source.Source(io.BufferedReader(io.BytesIO(data)), name, "id"))
    return document


def docx(*paragraphs, **parts):
    body = "".join(f"<w:p>{runs}</w:p>" for runs in paragraphs)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        )
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", f'<w:{name} xmlns:w="{namespace}">{content}</w:{name}>')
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
    assert result.status == 0 and expected["relations"]
    assert [line.split()[1] for line in result.err.splitlines()] == ["b.HTM:", "zb.HTM.gz:", "yb:"]
    assert [document.pop("locations")[0] for document in documents if document["id"][-1] in "de"] == [
        [0, "00:00:01"]
    ] * 6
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
        ("<table><tr><td>It was hot, so we left.<td>3.5 km</table>", "It was hot, so we left.\n\n3.5 km"),
        (
            "<pre>We left\nearly.\n\nIt rained.</pre><pre class=lang-c>if a</pre>",
            "We left\nearly.\n\nIt rained.",
        ),
        (
            "Take <a href=#c>C</a> or <a href=#n>3</a>.<a href=#n><sup>1</sup></a> <a href=#r>↩</a>",
            "Take C or 3.",
        ),
        ("Tick <input> it, <my-tag>press</my-tag><button>Go</button>", "Tick it, press Go"),
        ("Stop if <math><mi>x</mi><annotation>x</annotation></math> is 2<sup>n</sup>", "Stop if x is 2n"),
        ("<meta charset=iso-8859-15><p>9 €".encode("iso8859-15"), "9 €"),
        ("<meta content='text/html; charset=sjis'>雨だ".encode("shift-jis"), "雨だ"),
        ("<p>One</p></body></html><p>Two</p>", "One\n\nTwo"),
        ("<div>" * 400 + "Deep", "Deep"),
        ('<?xml version="1.0" encoding="latin1"?><p>Zoë <o:p>&lt;b&gt;</o:p></p>', "Zoë <b>"),
        ("", ""),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_a_page_reads_as_a_browser_shows_it(html, text):
    assert read("a.html", html).text == text


def test_code_in_a_sentence_stays_in_the_text_but_is_one_word_to_the_parser():
    page = read("a.html", "<p>Use <code>if a and b</code> here.</p>")
    assert (page.text, clean(page.prose).text) == ("Use if a and b here.", "Use Xx here.")


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("---\ntitle: If\n---\n# Why #\nRun it **because** _we_ ~~can~~.", "Why\n\nRun it because we can."),
        ("One.\r\n\r\n```\r\nif a\r\n```\r\n\r\n    so b\r\n\r\nTwo.", "One.\n\nTwo."),
        (
            "if | then\n--|--\na \\| b | c | d\n\n> We left\n> early.",
            "if\n\nthen\n\na | b\n\nc\n\nd\n\nWe left early.",
        ),
        ("".join("  " * n + "- a\n" for n in range(30)) + "\nEnd.", "a\n\n" * 30 + "End."),
        ("---\n\nNote: it rained.\n\n---\nEnd.", "Note: it rained.\n\nEnd."),
        ("---\nIt rained\n---\nEnd.", "It rained\n\nEnd."),
        ("+++\ntitle = 'If so'\n+++\nOne:\n$$\nx \\text{if} y\n$$\nPay $$ or $5.", "One:\n\nPay $$ or $5."),
        (
            "<div>\n<!-- a -->\nOne<br>two.<table><td>3<td>4</table><pre>Five.</pre>",
            "One two.\n\n3\n\n4\n\nFive.",
        ),
        ("See [it](http://a.b/c_(d).html), ![so](x.png) or [that][k].\n\n[k]: /or", "See it, or that."),
        ("Use `if a` or ``b ` c`` &amp; \\*so\\*<br/>too.", "Use Xx or Xx & *so* too."),
        ("<!-- but -->\n\n<p align=center>We <b>left</b>.</p>\n\n<script>if (a) {}</script>", "We left."),
    ],
)
def test_the_parser_sees_the_prose_of_markdown(text, seen):
    assert clean(read("a.md", text).prose).text == seen


MARKS = [*"`*_[]()<>!&#|\\-\n\r\t \0", "```", "\n\n", "    ", "so", "&amp;", "<b>", "<code>", "<p>", "\u2029"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(MARKS), max_size=30).map("".join))
@pytest.mark.filterwarnings("ignore:.*no prose")
def test_prose_is_as_long_as_its_text(text):
    for name in ("a.md", "a.html"):
        document = read(
            name, f"A line of plain words comes first, so that this is text.\n\n{text}".replace("\0", "")
        )
        assert len(document.prose) == len(document.text)


def test_markdown_keeps_its_text_and_offsets(parse, write):
    text = f"{FIRST.replace('because', '**because**')}\n\n```\nif a; then b; fi\n```\n\n{SECOND}\n"
    plain, notes = parse(write("plain.txt", PROSE), write("notes.md", text)).documents

    def words(document):
        parts = (r[part] for r in document["relations"] for part in ("connective", "arg1", "arg2"))
        return [[document["text"][a:b].replace("**", "") for a, b in part["spans"]] for part in parts]

    assert notes["text"] == text and words(notes) == words(plain) != []


def test_an_argument_goes_around_a_block_that_is_no_prose_and_no_relation_crosses_a_hole():
    document = MarkedUp("", "one code two three", prose=f"one{BLOCK_GAP * 6}two three", holes=[13])
    around, across = (
        Record("Implicit", arg1=((0, 12),)),
        Record("Implicit", arg1=((9, 12),), arg2=((13, 18),)),
    )
    assert document.fitted([around, across]) == [Record("Implicit", arg1=((0, 3), (9, 12)))]


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


BOX = f"<w:txbxContent><w:p>{run('Aside.')}</w:p></w:txbxContent>"


@pytest.mark.parametrize(
    ("middle", "text"),
    [
        (run("not ", "<w:vanish/>") + run("now ", '<w:vanish w:val="0"/>'), "We now left."),
        (run("not ", '<w:rStyle w:val="Secret"/>'), "We left."),
        (f"<w:fldSimple>{run('all')}</w:fldSimple><w:dir>{run(' too ')}</w:dir>", "We all too left."),
        (
            f"<w:unheardOf>{run('all ')}</w:unheardOf><w:r><w:instrText>REF</w:instrText></w:r>",
            "We all left.",
        ),
        (f'<w:oMath>{run("x=2")}</w:oMath><w:r><w:br w:type="page"/></w:r>', "We x=2 left."),
        (f"<w:moveFrom>{run('not ')}</w:moveFrom>", "We left."),
        (
            f"<w:AlternateContent><w:Choice>{BOX}</w:Choice><w:Fallback>{BOX}</w:Fallback></w:AlternateContent>",
            "We left.\n\nAside.",
        ),
    ],
    ids=["hidden", "hidden style", "field", "unknown", "equation", "moved", "text box"],
)
def test_word_gives_the_text_that_it_shows(middle, text):
    styles = '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
    assert read("a.docx", docx(run("We ") + middle + run("left."), styles=styles)).text == text


def test_what_word_cannot_give_is_a_hole_with_a_warning():
    with pytest.warns(UserWarning, match="a.docx: an embedded document is not read"):
        assert read("a.docx", docx(run("One."), "<w:altChunk/>", run("Two."))).holes == [4]


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        ("1\n0:00:01,000 --> 0:00:02,000\n<i>If</i> x < y, {3, 4} > z", "If x < y, {3, 4} > z"),
        ("1\n00:00:01 --> 00:00:02\nIt was\n12\n\n2\n00:00:02 --> 00:00:03\nor\n13", "It was 12 or 13"),
        ("1\n00:00:01,0 --> 00:00:02,0\nOne\n2\n00:00:02,0 --> 00:00:03,0\ntwo\n\nthree", "One two three"),
        (
            "WEBVTT\n\n00:00:01,000 --> 00:00:02,000\nCome on.\n\n00:02.000 --> 00:03.000\nCome on.",
            "Come on. Come on.",
        ),
        (
            "WEBVTT\n\n00:01.000 --> 00:02.000\n \nso\n\n00:02.000 --> 00:02.010\nso\n \n\n"
            "00:02.010 --> 00:03.000\nso\nwe\n\n00:03.000 --> 00:04.000\nwe\nwent",
            "so we went",
        ),
    ],
    ids=["brackets", "numbers", "no blank line", "commas", "rolling"],
)
def test_subtitles_give_each_word_once(cues, text):
    assert read("a.srt", cues).text == text


TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Trips</title>
</titleStmt></fileDesc></teiHeader><text><body><div><head>May</head><pb n="4"/>
<p>We <choice><sic>lfet</sic><corr>left</corr></choice><note>By train.</note> <del>late</del> be-
<pb n="5" break="no"/>cause <fw>Trips</fw>it <hi>rained</hi>.</p>
<gap/><lg><l>Wet</l><l>roads</l></lg></div></body></text></TEI>"""


def test_tei_gives_its_reading_text():
    document = read("a.xml", TEI)
    assert document.text == "May\n\nWe left because it rained.\n\nWet roads\n\nBy train."
    assert (document.meta, document.holes) == ({"title": "Trips"}, [document.text.index("\n\nWet")])
    assert [document.location_at(document.text.index(word)) for word in ("left", "rained")] == ["4", "5"]


def test_other_xml_has_a_paragraph_for_each_element_with_text_and_reads_no_other_file(tmp_path):
    assert read("a.xml", "<r><id>7</id><body>We <b>left</b>.</body></r>").text == "7\n\nWe left."
    (secret := tmp_path / "secret.txt").write_text("Secret.")
    with pytest.raises(DiscourseError, match="not well-formed"):
        read("a.xml", f'<!DOCTYPE r [<!ENTITY e SYSTEM "{secret.as_uri()}">]><r>&e;</r>')


def mail(body=FIRST, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", "Café"
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-15"])
def test_a_mail_gives_its_body_once_and_its_headers_as_meta(encoding, charset, recwarn):
    message = mail(cte=encoding, charset=charset)
    message.add_alternative(f"<p>{FIRST}</p>", subtype="html")
    document = read("a.eml", bytes(message))
    assert (document.text, document.meta) == (FIRST, {"from": "Zoë <zoe@example.org>", "subject": "Café"})
    assert not recwarn


def test_a_mailbox_has_a_document_a_message_and_names_what_it_leaves_out(parse):
    reply = mail("> We left\n> because it rained.\nFrom now on, stay.")
    reply.add_attachment(b"%PDF", "application", "pdf", filename="plan.pdf")
    with closing(mailbox.mbox("box.mbox")) as box:
        box.add(mail(f"<p>{FIRST}", subtype="html")), box.add(reply)
    result = parse("box.mbox")
    assert (
        result.ids == ["box-1", "box-2"] and "message 2: the attachment 'plan.pdf' is not read" in result.err
    )
    first, second = result.documents
    assert (first["text"], second["text"]) == (FIRST, "> We left\n> because it rained.\n\nFrom now on, stay.")
    assert second["relations"][0]["arg1"]["text"] == "We left"


STYLED = '<w:pPr><w:pStyle w:val="berschrift1"/></w:pPr>'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", f"# Report\n\n## What *happened*\n\n{FIRST}\n\nLater\n---\n"),
        ("a.html", f"<h1>Report</h1><h2>What <i>happened</i></h2><p>{FIRST}<h2>Later</h2>"),
        ("a.xml", f"<doc><sec><title>What happened</title><p>{FIRST}</p></sec></doc>"),
        (
            "a.docx",
            docx(
                STYLED + run("What happened"),
                run(FIRST),
                styles='<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>',
            ),
        ),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_a_row_names_its_section_also_from_stored_relations(parse, command, write, name, content):
    rows = parse(write(name, content), "--senses", "cause", format="csv").rows
    assert [(row["section"], row["context"]) for row in rows] == [("What happened", FIRST)]
    for stored in ("a.jsonl", "a.spacy"):
        assert parse(name, "--senses", "cause", "-o", stored, format=None).status == 0
        assert command("convert", stored, "a.csv", "--force").status == 0
        assert ",What happened," in Path("a.csv").read_text("utf-8")


@pytest.mark.parametrize("format", ["docbin", "conllu", "conll16", "disrpt"])
def test_formats_with_words_hold_a_text_that_was_not_all_parsed(parse, write, format):
    write("notes.md", f"```\nif a\n```\n\n{FIRST.replace('because', '*because*')} {'=' * 100}\n")
    assert parse("notes.md", "-o", "out", format=format).status == 0
    (document,) = read_corpus("out")
    assert [document.text[a:b] for r in document.relations for a, b in r.connective] == ["because"]


def test_a_line_that_is_said_twice_stays():
    cues = "1\n00:00:01,000 --> 00:00:02,000\nNo.\n\n2\n00:00:02,000 --> 00:00:03,000\nNo.\n"
    assert read("a.srt", cues).text == read("a.vtt", f"WEBVTT\n\n{cues.replace(',', '.')}").text == "No. No."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", FIRST, "no .docx file"),
        ("a.docx", docx("<w:r>"), "damaged"),
        ("a.docx", docx(" " * 2 * 10**6), "over the limit of 1 MB"),
        ("a.txt.gz", gzip.compress(b"a" * 2 * 10**6), "over the limit"),
        ("a.srt", FIRST, "no time stamp"),
        ("a.vtt", FIRST, "no time stamp"),
        ("a.srt", "1\n00:00:01,000 --> soon\nHi.", "no time stamp"),
        ("a.md", "> " * 200 + FIRST, "nested over"),
        ("a.xml", "<a><b></a>", "not well-formed"),
        ("a.xlsx", FIRST, "no spreadsheet"),
        ("a.eml", "Content-Type: multipart/encrypted; boundary=b\n\n--b--", "encrypted"),
        ("a.html", "<div>" * 5000 + FIRST, "cannot be read to its end"),
        ("a.txt", "{\\rtf1\\ansi Hello}", "save it as .docx"),
        ("a.conllu", "# text = Hi\n1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\n", "CoNLL-U.*not prose"),
        ("a.txt", "Explicit|9..11" + "|" * 32, "PDTB pipe file.*--input-format text"),
        ("relations.json", '{"Arg1": {}, "DocID": "a"}\n', "CoNLL-2016 relation file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_file_is_named_and_the_rest_is_finished(parse, write, monkeypatch, name, content, cause):
    monkeypatch.setattr(source, "DOCUMENT_LIMIT", 10**6)
    monkeypatch.setattr(word, "XML_LIMIT", 10**6)
    result = parse(write(name, content), write("z.txt", FIRST))
    assert (result.status, result.ids) == (1, ["z"])
    assert re.match(f"error: {name}(, line \\d+)?: .*{cause}", result.err)


def test_without_the_extra_a_message_names_it(parse, write, monkeypatch):
    for module in ("lxml.etree", "markdown_it", "pypdfium2", "python_calamine"):
        monkeypatch.setitem(sys.modules, module, None)
    markdown._parser.cache_clear()
    result = parse(
        *(write(name, data) for name, data in FILES.items()),
        *(write(n, FIRST) for n in ("g.md", "h.pdf", "i.ods")),
    )
    assert result.ids == ["d", "e", "f", "g"] and result.err.count("[documents] extra") == 6
