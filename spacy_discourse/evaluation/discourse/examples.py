"""The scores that `nlp.evaluate` and `spacy train` report."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ...core.relation import get_records
from .counts import Counts
from .summary import FULL, MEASURES, Pair, normalize, true_relations

_PREFIXES = {
    "discourse": "all_full",
    "discourse_args": "all_args",
    "discourse_conn": "conn",
    "discourse_conn_sense": "conn_sense",
}


def score_examples(examples: Iterable[Example]) -> dict[str, Any]:
    """`_p`, `_r` and `_f` of whole relations (`discourse`), of both arguments (`discourse_args`) and of
    explicit connectives (`discourse_conn`, `discourse_conn_sense`), and `discourse_per_type`.

    An example whose reference has no `discourse_data` is left out. With nothing to score, a score is None.
    """
    pairs: list[Pair] = []
    for example in examples:
        gold = get_records(example.reference)
        if gold is not None:
            predicted = true_relations(get_records(example.predicted) or [])
            pairs.append(
                (normalize(example.reference.text, true_relations(gold)), normalize(example.text, predicted))
            )
    scores: dict[str, Any] = {
        f"{prefix}_{letter}": value
        for prefix, measure in _PREFIXES.items()
        for letter, value in _prf(MEASURES[measure].count(pairs)).items()
    }
    types = sorted({record.type for pair in pairs for side in pair for record in side})
    scores["discourse_per_type"] = {name: _prf(FULL.count(_of_type(pairs, name))) for name in types} or None
    return scores


def _of_type(pairs: list[Pair], name: str) -> list[Pair]:
    return [
        ([r for r in gold if r.type == name], [r for r in found if r.type == name]) for gold, found in pairs
    ]


def _prf(counts: Counts) -> dict[str, float | None]:
    """spaCy's convention, not the shared task's: finding nothing has a precision of 0."""
    if not counts.gold and not counts.system:
        return dict.fromkeys("prf")
    return dict(zip("prf", counts.prf if counts.right else (0.0, 0.0, 0.0), strict=True))
