"""Seeded property tests: every format round-trips, and no damage gets past our own error."""

import random
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_discourse import DiscourseError, Document, Record, read_corpus, write_corpus
from spacy_discourse.io.corpora.checks import check
from spacy_discourse.io.corpora.relations import distinct
from spacy_discourse.io.corpora.tokens import offsets_of
from spacy_discourse.io.formats import WRITTEN_FORMATS

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
WHOLE_FORMATS = [name for name in WRITTEN_FORMATS if name != "conll16-output"]
SENSES = [
    "Contingency.Cause+Belief.Reason+Belief",
    "Expansion.Alternative.Chosen alternative",
    "Temporal.Synchronous",
    "Comparison.Concession.Arg1-as-denier",
    "Expansion.Conjunction",
    "转折",
]

words = st.one_of(
    st.sampled_from(["and", "U.S.", "|", "_", "#", "(", "<*>", '"', "\\n", "=", "1-2", "\ufeff", "%PDF-"]),
    st.text(st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1, max_size=4),
)
gaps = st.sampled_from([" ", " ", " ", "  ", "\n", "\n\n", "\r\n", "\t", "\xa0", "\u2028", "\x85"])


@st.composite
def documents(draw, id):
    text, tokens = draw(st.sampled_from(["", "\n "])), []
    for word, gap in draw(st.lists(st.tuples(words, gaps), min_size=3, max_size=10)):
        tokens.append((len(text), len(text) + len(word)))
        text += word + gap
    records = []
    for kind in draw(
        st.lists(st.sampled_from(["Explicit", "Implicit", "AltLex", "EntRel", "Other"]), max_size=3)
    ):
        roles = draw(st.permutations([0, 1, 2] + [draw(st.integers(1, 3)) for _ in tokens[3:]]))
        connective, arg1, arg2 = (
            offsets_of((i for i, r in enumerate(roles) if r == n), tokens) for n in range(3)
        )
        senses = (
            [kind] if kind == "EntRel" else draw(st.lists(st.sampled_from(SENSES), unique=True, max_size=5))
        )
        word = "in fact" if kind == "Implicit" else None
        records.append(
            Record(
                kind,
                tuple(senses),
                connective if kind in ("Explicit", "AltLex") else (),
                arg1,
                arg2,
                None,
                word,
            )
        )
    return Document(id, text, distinct(records), tokens=draw(st.sampled_from([tokens, None])))


def by_letters(document):
    """Formats that count in tokens may join or trim a span at whitespace."""

    def ink(offsets):
        return [at for start, end in offsets for at in range(start, end) if not document.text[at].isspace()]

    return sorted(
        (r.type, r.senses, ink(r.connective), ink(r.arg1), ink(r.arg2), str(r.implicit_connective))
        for r in document.relations
    )


@pytest.mark.parametrize("format", WHOLE_FORMATS)
@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(corpus=st.tuples(documents("a"), documents("b é")))
def test_every_format_round_trips(format, corpus):
    with tempfile.TemporaryDirectory() as folder:
        write_corpus(iter(corpus), Path(folder) / "out", format)
        read = read_corpus(Path(folder) / "out")
    assert [(d.id, d.text, by_letters(d)) for d in read] == [(d.id, d.text, by_letters(d)) for d in corpus]


@pytest.mark.parametrize("format", WHOLE_FORMATS)
def test_an_empty_text_round_trips(format, tmp_path):
    write_corpus([Document("empty", "")], tmp_path / "out", format)
    assert [(d.id, d.text, d.relations) for d in read_corpus(tmp_path / "out")] == [("empty", "", [])]


JUNK = [b"", b"0", b"-1", b"7", b"99999", b"1.5", b"null", b"true", b"[]", b"{}", b'""', b'"\\ud800"',
        b"_", b"\t", b"\n", b"|", b"(", b")", b"\xff", b"\0", "²".encode()]  # fmt: skip
VALUE = re.compile(rb'"[^"]*"|\[[^\[\]]*\]|\w+|.', re.DOTALL)


def mutate(data, rng):
    lines = data.splitlines(keepends=True)
    start, end = rng.choice([value.span() for value in VALUE.finditer(data)])
    line = rng.randrange(len(lines))
    return rng.choice(
        [data[:start] + rng.choice(JUNK) + data[end:]] * 6
        + [
            data[:start],
            b"".join(lines[:line] + lines[line + 1 :]),
            b"".join(lines[: line + 1] + lines[line:]),
        ]
    )


@pytest.mark.parametrize("format", WHOLE_FORMATS)
def test_a_mutated_file_gives_a_sound_result_or_our_error(annotated, tmp_path, format):
    write_corpus([annotated], tmp_path / "out", format)
    files = {path: path.read_bytes() for path in sorted(tmp_path.rglob("*")) if path.is_file()}
    rng, refused = random.Random(0), 0
    for _ in range(300):
        path = rng.choice(list(files))
        path.write_bytes(mutate(files[path], rng))
        try:
            read = read_corpus(tmp_path / "out")
        except DiscourseError as error:
            assert str(error).startswith(str(tmp_path)) and "\n" not in str(error)
            refused += 1
        else:
            for document in read:
                check(document)
        path.write_bytes(files[path])
    assert refused > 30
