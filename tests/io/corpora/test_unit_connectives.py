"""Which connective `annotate` gives a row, from a parser's relations and the lexicon."""

import re

import pytest

from spacy_discourse import Document, Record
from spacy_discourse.io.corpora.disrpt.units import Row, row_parts
from spacy_discourse.io.corpora.tokens import offsets_of, parse_ranges
from spacy_discourse.lang.lexicon import parse

LEXICON = parse("[coordinator]\nConjunction: and?\nContrast: but\n[subordinator]\nReason: since?")


def chosen(text, rows, parsed=()):
    """A row is its two units, and a parsed relation its connective and Arg1. Stops end sentences."""
    tokens, words = [found.span() for found in re.finditer(r"\S+", text)], text.split()

    def unit(ranges):
        return frozenset(parse_ranges(ranges, len(tokens)))

    def row(one, other):
        in_one_sentence = "." not in words[min(one) : max(other)]
        return Row(0, None, (), "", (one, other), None, in_one_sentence)

    records = [Record("Explicit", (), *(offsets_of(unit(part), tokens) for part in own)) for own in parsed]
    document = Document("a", text, tokens=tokens)
    found = row_parts([row(*map(unit, units)) for units in rows], document, records, LEXICON)
    return [tuple(" ".join(words[index] for index in sorted(part)) for part in parts) for parts in found]


@pytest.mark.parametrize(
    ("text", "units", "parsed", "expected"),
    [
        ("We dig and sow", ("1-2", "3-4"), [], ("and", "We dig", "sow")),
        ("since it froze we stayed", ("1-3", "4-5"), [], ("since", "we stayed", "it froze")),
        ("We dug , and , sowed", ("1-2", "6"), [("4", "1-2")], ("and", "We dug", "sowed")),
        ("We dug . They also sowed", ("1-2", "4-6"), [("5", "1-2")], ("also", "We dug", "They sowed")),
    ],
)
def test_a_connective_that_joins_the_units(text, units, parsed, expected):
    assert chosen(text, [units], parsed) == [expected]


@pytest.mark.parametrize(
    ("text", "units", "parsed"),
    [
        ("We dug . They came and sowed", ("1-2", "4-7"), [("6", "4-5")]),
        ("We dug . They sowed peas and beans", ("1-2", "4-8"), []),
        ("We dug . since it froze we left", ("1-2", "4-8"), [("4", "7-8")]),
        ("We dug . since it froze we left", ("1-2", "4-8"), []),
        ("but it froze , we left", ("1-3", "5-6"), []),
    ],
)
def test_another_relations_connective_is_left_alone(text, units, parsed):
    assert chosen(text, [units], parsed)[0][0] == ""


def test_each_of_two_connectives_goes_to_its_own_row():
    found = chosen("It shone but since it froze we stayed", [("1-2", "3-8"), ("4-6", "7-8")], [("3", "1-2")])
    assert [parts[0] for parts in found] == ["but", "since"]
