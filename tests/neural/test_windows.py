from hypothesis import given
from hypothesis import strategies as st

from spacy_discourse.neural.subwords import windows


@given(length=st.integers(1, 700), size=st.integers(25, 200), margin=st.integers(0, 12))
def test_every_position_is_kept_once_and_with_its_context(length, size, margin):
    kept, widths = [], set()
    for window in windows(length, size, margin):
        read = range(length)[window.whole]
        own = read[window.kept]
        assert read.start <= max(0, own.start - margin) and read.stop >= min(length, own.stop + margin)
        kept += own
        widths.add(len(read))
    assert kept == list(range(length))
    assert len(widths) == 1 and max(widths) <= size
