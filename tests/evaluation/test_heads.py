import pytest

from spacy_discourse.lang.en.heads import head_positions


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("Eleven long winters after", "after"),
        ("possibly because", "because"),
        ("Even if", "if"),
        ("partly as a result", "as a result"),
        ("almost as soon as", "as soon as"),
        ("just as if", "as if"),
        ("in sharp contrast", "in contrast"),
        ("if only", "if"),
        ("if then", "if then"),
        ("before and after", "before and after"),
        ("as far as", "as far as"),
        ("for example", "for example"),
        ("parce que", "parce que"),
        ("", ""),
    ],
)
def test_head(phrase, head):
    words = phrase.lower().split()
    assert " ".join(words[position] for position in head_positions(phrase.split())) == head
