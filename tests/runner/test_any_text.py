"""What people really bring, through both parsers."""

import json
import re
import textwrap
from itertools import pairwise

import pytest
import spacy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from spacy_discourse.core.document import Document
from spacy_discourse.core.records import PARTS, part_text
from spacy_discourse.core.relation import get_records
from spacy_discourse.core.text import clean
from spacy_discourse.pipeline.loading import load_pipeline
from spacy_discourse.runner import parsing, workers
from spacy_discourse.runner.parsing import (
    PIECE_CHARACTERS,
    cut,
    join,
    parse_documents,
    parse_text,
    run_pipeline,
)

PARAGRAPHS = [
    'The café shut early because the owner was ill. She said "sorry" to us, but we didn\'t mind. '
    "It was a long walk home. We were tired when we arrived.",
    "Her son opened it the next day. However, he could not work the oven, so there was no bread. "
    "If she is better by Monday, we will go again.",
]
CLEAN = "\n\n".join(PARAGRAPHS)
WRAPPED = "\n\n".join(textwrap.fill(paragraph, 40) for paragraph in PARAGRAPHS)
UNTIDY = {
    "crlf": (WRAPPED.replace("\n", "\r\n"), "utf-8-sig"),
    "utf16": (CLEAN, "utf-16"),
    "utf16-without-bom": (CLEAN, "utf-16-le"),
    "curly": (CLEAN.replace('"sorry"', "“sorry”").replace("'", "’"), "cp1252"),
    "double-spaces": ("  " + CLEAN.replace(" ", "  ") + " \n\n", "utf-8"),
    "tabs": (CLEAN.replace(" the", "\tthe").replace(" we", "\xa0we"), "utf-8"),
    "zero-width": (CLEAN.replace("because", "be\xadcau\u200bse").replace(". ", ".\u200b "), "utf-8"),
    "hyphenated": (CLEAN.replace("because", "be-\ncause").replace("However", "How\xad\r\never"), "utf-8"),
    "a-paragraph-a-line": ("\n".join(PARAGRAPHS), "utf-8"),
}
MARKDOWN = """# Why we left (and when)

- it rained, so we left
- see https://example.org/a?b=1 because it has [the map](map.png)

---

**But** we came back :) 😀😀 because ... !!! ??? and , so .

| if | then |
|----|------|
"""
FRAGMENTS = ["because", "but", "If", "then", "and", "However,", "we left", "it rained", "The dog barked"]
MARKS = [".", "?", ",", '"', "(", ")", "—", "😀", "\u200b", "\n", "\n\n", "\r\n", "\t", "\0", "\ud83d"]
TEXTS = st.text() | st.lists(st.sampled_from(FRAGMENTS * 3 + MARKS) | st.text(max_size=3), min_size=8).map(
    " ".join
)


@pytest.fixture(scope="module", params=["cascade", "neural"])
def neural(request):
    return request.param == "neural"


@pytest.fixture(scope="module")
def nlp(neural):
    return load_pipeline("blank:en", neural=neural)


@pytest.fixture
def options(neural):
    return ["--neural"] if neural else []


def in_words(document):
    """The relations, with what each part's offsets cover in its clean form."""
    return [
        (
            r["type"],
            r["sense"],
            [[clean(document["text"][a:b]).text.split() for a, b in r[p]["spans"]] for p in PARTS],
        )
        for r in document["relations"]
    ]


def check_spans(text, records):
    for record in records:
        spans = sorted(record.connective + record.arg1 + record.arg2)
        assert all(0 <= start < end <= len(text) for start, end in spans)
        assert all(one[1] <= other[0] for one, other in pairwise(sorted(record.arg1 + record.arg2)))
        for argument in (record.arg1, record.arg2):
            assert any(character.isalnum() for character in part_text(text, argument)), record
        assert record.sense and 0 <= record.score <= 1
    assert [record.position() for record in records] == sorted(record.position() for record in records)


@settings(derandomize=True, database=None, deadline=None, max_examples=120)
@given(text=TEXTS)
@example(text=MARKDOWN)
def test_any_text_parses_to_sound_spans_and_hides_no_relation_after_it(nlp, text):
    text += "\n\nThe match was called off because the pitch was flooded."
    results = [parse_text(nlp, text)]
    if "\ud83d" not in text:  # spaCy itself cannot hold half a character.
        results.append(get_records(nlp(text)))
    for records in results:
        check_spans(text, records)
        assert text.rindex("because") in [start for record in records for start, _ in record.connective]


def test_too_little_text_has_no_relations(parse, write, options):
    texts = ["", " \r\n\t\u200b\n", "Hello", "because", "The pitch was flooded."]
    result = parse(*(write(f"{n}.txt", text) for n, text in enumerate(texts)), *options)
    assert [(d["text"], d["relations"]) for d in result.documents] == [(text, []) for text in texts]


def test_untidy_text_gives_the_relations_of_the_clean_text(parse, write, options):
    names = [write(f"{name}.txt", text.encode(encoding)) for name, (text, encoding) in UNTIDY.items()]
    expected, *documents = parse(write("clean.txt", CLEAN), *names, *options).documents
    assert len(expected["relations"]) >= 5
    assert {d["id"]: d["text"] for d in documents} == {name: text for name, (text, _) in UNTIDY.items()}
    assert {d["id"]: in_words(d) for d in documents} == dict.fromkeys(UNTIDY, in_words(expected))


def test_an_option_overrides_the_guess_at_paragraphs(parse, write, options):
    def relations(text, *more):
        return in_words(parse(write("a.txt", text), *options, *more).documents[0])

    lines = "We left because it rained.\nThe town has two museums.\nThe older one shows maps and ship models."
    joined, apart = relations(lines.replace("\n", " ")), relations(lines.replace("\n", "\n\n"))
    assert relations(lines, "--paragraphs", "blank-lines") == joined
    assert relations(lines, "--paragraphs", "lines") == apart != joined


@pytest.mark.parametrize(
    "text",
    [
        "THE MATCH WAS CALLED OFF BECAUSE THE PITCH WAS FLOODED.",
        "lol we left early because it was sooo cold 😀",
        "## Notes\n\n* We left (see https://example.org/x) because it rained\n* Nothing else",
    ],
)
def test_any_case_and_layout_gives_the_relation(nlp, text):
    check_spans(text, records := parse_text(nlp, text))
    assert "because" in [part_text(text, record.connective).lower() for record in records]


@pytest.mark.parametrize("words", ["and ", "we left because it rained ", "我们走了下雨"])
def test_an_endless_sentence_is_parsed_in_pieces(nlp, words, monkeypatch):
    monkeypatch.setattr(parsing, "cut", lambda text: cut(text, size=1500, context=200))
    monkeypatch.setattr(nlp, "max_length", 2000)
    text = words * (5000 // len(words)) + "\n\nThe match was called off because the pitch was flooded."
    check_spans(text, records := parse_text(nlp, text))
    assert ((text.rindex("because"), text.rindex(" the pitch")),) in [r.connective for r in records]


@pytest.mark.parametrize("unit", ["=", "!", "_", "😀", "👍🏽", "(*", "'s", '"key":7,'])
def test_the_tokenizer_sees_only_the_ends_of_a_long_run(unit):
    nlp = load_pipeline("blank:en")
    lengths, tokenizer = [], nlp.tokenizer
    nlp.tokenizer = lambda text: lengths.append(len(text)) or tokenizer(text)
    text = f"Look {unit * 1000}\n\nThe match was called off because the pitch was flooded."
    assert "because" in [part_text(text, record.connective) for record in parse_text(nlp, text)]
    assert max(lengths) < 100


def test_a_book_has_offsets_into_the_whole(parse, write):
    chapter = WRAPPED.replace("\n", "\r\n") + "\r\n\r\n"
    count = spacy.blank("en").max_length // len(chapter) + 1
    (book,) = parse(write("book.txt", chapter * count)).documents
    because = [r for r in book["relations"] if r["connective"]["text"] == "because"]
    assert [r["connective"]["spans"][0][0] for r in because] == [
        n * len(chapter) + chapter.index("because") for n in range(count)
    ]
    assert {" ".join(r["arg2"]["text"].split()) for r in because} == {"the owner was ill"}


def test_cutting_changes_neither_relations_nor_words():
    nlp = load_pipeline("blank:en")
    nlp.add_pipe("sentencizer")
    text = "\n\n".join(f"But guest {n} had other plans. {PARAGRAPHS[n % 2]}" for n in range(400))
    assert len(text) > PIECE_CHARACTERS

    def parse_pieces(pieces):
        return iter(run_pipeline(nlp, [piece.text for piece in pieces], with_words=True))

    (joined,) = parse_documents([Document("", text)], parse_pieces)
    (whole,) = run_pipeline(nlp, [text], with_words=True)
    assert joined.relations == whole.relations
    assert joined.tokens == whole.tokens
    assert joined.sentence_starts == whole.sentence_starts and len(whole.sentence_starts) > 1600


def test_a_cut_through_a_sentence_leaves_sound_trees():
    text = "one two three four five six"
    pieces = cut(text, size=14, context=8)

    def chain_of_words(piece):
        """Each word hangs on the one before, under one constituent."""
        tokens = [word.span() for word in re.finditer(r"\w+", piece.text)]
        heads = [max(0, index - 1) for index in range(len(tokens))]
        labels = ["ROOT"] + ["dep"] * (len(tokens) - 1)
        trees = [(0, len(piece.text), "S"), *((start, end, "NP") for start, end in tokens)]
        return Document("", piece.text, [], {}, tokens, [0], None, heads, labels, trees)

    whole = join(Document("", text), clean(text), [(piece, chain_of_words(piece)) for piece in pieces])
    assert [text[start:end] for start, end in whole.tokens] == text.split()
    assert (whole.sentence_starts, whole.heads) == ([0, 3], [0, 0, 1, 3, 3, 4])
    assert whole.deps == ["ROOT", "dep", "dep"] * 2
    assert whole.constituents == [(start, end, "NP") for start, end in whole.tokens]


def test_several_processes_give_the_output_of_one(parse, write, reviews, options, monkeypatch):
    monkeypatch.setattr(workers, "BATCH_PIECES", 3)
    write("in.jsonl", reviews(30) + json.dumps({"text": CLEAN}))
    assert parse("in.jsonl", "--n-process", "2", *options).out == parse("in.jsonl", *options).out != ""
