from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_discourse.core.text import clean
from spacy_discourse.runner.parsing import cut


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(["word", "x" * 30, " ", ". ", "。", "\n\n"]), max_size=80).map("".join))
def test_pieces_are_small_and_cover_the_text_once(text):
    text = clean(text).text
    pieces = cut(text, size=40, context=12)
    assert (pieces[0].start, pieces[-1].end) == (0, len(text))
    assert all(one.end == following.start for one, following in pairwise(pieces))
    for piece in pieces:
        assert len(piece.text) <= 40 + 2 * 12
        assert text[piece.offset :].startswith(piece.text)
        assert text[piece.start : piece.end].rstrip() in piece.text


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("One two three four.\n\nFive. Six seven eight nine", "One two three four.\n\n"),
        ("One two three four. Five six seven eight nine", "One two three four. "),
        ("one two three four five six seven eight nine", "one two three four five six "),
        ("x" * 50, "x" * 30),
    ],
)
def test_a_cut_prefers_a_paragraph_then_a_sentence_then_a_word(text, first):
    assert text[: cut(text, size=30, context=8)[0].end] == first
