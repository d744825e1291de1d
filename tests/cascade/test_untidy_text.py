import textwrap
import unicodedata

import pytest
import spacy
from cascade_helpers import STORY, described, with_parser

from spacy_discourse.core.records import part_text
from spacy_discourse.core.relation import get_records
from spacy_discourse.core.text import clean, paragraph_breaks


def wrapped(text):
    return "\n\n".join(textwrap.fill(paragraph, 40) for paragraph in text.split("\n\n"))


UNTIDY = {
    "crlf": lambda text: wrapped(text).replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "hard-wrapped": wrapped,
    "double spaces": lambda text: text.replace(" ", "  "),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "zero-width": lambda text: (
        text.replace(".", ".\u200b").replace("because", "be\u00adcause").replace(" the", " \u200bthe")
    ),
    "curly quotes": lambda text: text.replace("'", "’").replace('"W', "“W").replace('"', "”"),
    "a paragraph a line": lambda text: text.replace("\n\n", "\n"),
}


@pytest.mark.parametrize("spoil", UNTIDY.values(), ids=UNTIDY)
def test_untidy_text_gives_the_clean_texts_relations(blank, spoil):
    doc = blank(spoil(STORY))
    found = [
        (
            r["type"],
            r["senses"][0],
            *(
                " … ".join(clean(doc.text[a:b], "blank-lines").text for a, b in r[part])
                for part in ("connective", "arg1", "arg2")
            ),
        )
        for r in doc._.discourse_data
    ]
    assert found == described(blank(STORY))


def test_one_sentence_a_line_gives_the_relations_of_the_running_text(blank):
    running = STORY.replace("\n\n", " ")
    lines = running.replace(". ", ".\n").replace('." ', '."\n')
    assert lines.count("\n") == 5
    assert get_records(blank(lines)) == get_records(blank(running))


def test_decomposed_accents_give_the_same_relations_and_keep_their_marks(blank):
    composed = "Zoë closed the café because José's résumé was passé. 한국 is far, but we met Chloé."
    decomposed = unicodedata.normalize("NFD", composed)
    found, wanted = (
        [(r.sense, r.score, part_text(text, r.arg1 + r.arg2)) for r in get_records(blank(text))]
        for text in (decomposed, composed)
    )
    assert found == [(*row[:2], unicodedata.normalize("NFD", row[2])) for row in wanted] != []
    cleaned = clean(decomposed)
    assert cleaned.text == composed
    for place, letter in enumerate(composed):
        [(start, end)] = cleaned.to_original([(place, place + 1)])
        assert decomposed[start:end] == unicodedata.normalize("NFD", letter)
        assert cleaned.from_original([(start, end)]) == ((place, place + 1),)


def test_no_argument_is_only_punctuation(nlp):
    text = "# Notes 🙂\n\n- but ...\n- (and) !!! so ???\n\n---\n\n"
    text += "**If** [x](http://example.org/a?b=c), then 🎉 because -- ."
    relations = nlp(f"{text}\n\n{STORY}")._.discourse_relations
    assert relations
    assert all(any(map(str.isalnum, span.text)) for r in relations for span in r.arg1.spans + r.arg2.spans)


def test_arguments_in_an_endless_sentence_stay_short(blank):
    relations = blank("we waited because it rained and " * 3000)._.discourse_relations
    assert len(relations) >= 3000
    assert max(len(span) for r in relations for span in r.arg1.spans + r.arg2.spans) <= 1000


@pytest.mark.parametrize(
    ("text", "mode", "starts"),
    [
        ("One.\n\nTwo.\nStill two.", "auto", ["Two."]),
        ("One.\r\n \r\nTwo.\n\n", "auto", ["Two."]),
        ("\n\nOne.\nTwo.", "auto", ["Two."]),
        ("A heading\nThe text begins here and goes on for a while.\nMore of it.", "auto", ["The ", "More"]),
        ("This line was wrapped at a\nfixed width by an editor and\nis one paragraph.", "auto", []),
        ("Steps:\n- stir\n- bake it\n  slowly\n\nServe.", "auto", ["- st", "- ba", "Serv"]),
        ("1. Stir\r\n2. Bake\r\n\r\n## Then\r\nServe.", "auto", ["2. B", "## T", "Serv"]),
        ("It was late\n- far too late.\n\nWe counted to\n10. Then we left.", "auto", ["We c"]),
        ('The tide rose.\nDr. Lee said, "Run!"\nWe ran.\nWas it far?', "auto", []),
        ("High water\nThe tide rose.\nWe ran.\nIt was far.", "auto", ["The "]),
        ("Es regnete .\nSie rief : „ Lauf ! “\nWir liefen .\nEs war weit .", "auto", []),
        ("Шёл дождь .\nМы побежали ,\nи было далеко .", "auto", []),
        ("The tide rose. We ran.\nIt was far.\nNobody came. We slept.", "auto", ["It w", "Nobo"]),
        ("Do this:\n- Stir it.\n- Bake it.", "auto", ["- St", "- Ba"]),
        ("The tide rose.\nWe ran.\nIt was far.", "lines", ["We r", "It w"]),
        ("- stir\n- bake\n\nServe.", "blank-lines", ["Serv"]),
        ("One.\nTwo.", "blank-lines", []),
        ("One.\n\nTwo and\nthree.", "lines", ["Two ", "thre"]),
    ],
)
def test_paragraphs(text, mode, starts):
    assert [text[start : start + 4] for start in paragraph_breaks(text, mode)] == starts


def test_the_paragraphs_option_overrides_the_guess():
    text = "The town has two museums.\nThe older one shows maps and ship models from the region."
    by_line, run_on = (with_parser(spacy.blank("en"), paragraphs=mode) for mode in ("lines", "blank-lines"))
    assert (
        get_records(run_on(text))
        == get_records(run_on(text.replace("\n", " ")))
        != get_records(by_line(text))
        != []
    )
