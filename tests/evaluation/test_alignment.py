from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_discourse.evaluation.discourse.token_relations import first_free, heaviest


def best_sum(rows, taken=frozenset()):
    if not rows:
        return 0
    options = [
        w + best_sum(rows[1:], taken | {column}) for column, w in rows[0].items() if column not in taken
    ]
    return max([best_sum(rows[1:], taken), *options])


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.dictionaries(st.integers(0, 5), st.integers(1, 9)), max_size=6))
def test_heaviest_equals_brute_force(rows):
    links = heaviest(rows)
    assert len(set(links.values())) == len(links)
    assert sum(rows[row][column] for row, column in links.items()) == best_sum(rows)


def test_an_earlier_row_gives_way_only_in_the_heaviest_matching():
    assert first_free([[0, 1], [0]]) == {0: 0}
    assert heaviest([{0: 1, 1: 1}, {0: 1}]) == {0: 1, 1: 0}
