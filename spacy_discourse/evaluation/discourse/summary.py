"""The figures that a parser is trained and chosen by.

A part is the letters and digits that it covers, so tokenization and punctuation change nothing.
Senses are compared at level 2, connectives whole, and each relation is matched at most once.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from spacy.training import Example

from ...core.document import Document
from ...core.records import Offsets, Record
from ...core.relation import get_records
from ...core.relation_types import EXPLICIT, NON_PDTB_TYPES, NOREL
from ...core.senses import at_level
from .counts import Counts
from .texts import Ruler, pair_documents

# The gold and the predicted relations of one text, both through `normalize`.
Pair = tuple[list[Record], list[Record]]


@dataclass(frozen=True)
class Measure:
    """What two relations must share to match. `explicit` keeps only those that are, or only the others."""

    parts: tuple[str, ...]
    sense: bool = False
    explicit: bool | None = None

    def keeps(self, record: Record) -> bool:
        return self.explicit in (None, record.type == EXPLICIT)

    def match(self, gold: Sequence[Record], predicted: Sequence[Record]) -> list[int | None]:
        """For each prediction, the index of the first free gold relation that it matches."""
        free = defaultdict(list)
        for index, record in enumerate(gold):
            if self.keeps(record):
                free[self._key(record)].append(index)
        matches = []
        for record in predicted:
            candidates = free[self._key(record)] if self.keeps(record) else []
            match = next((i for i in candidates if not self.sense or record.sense in gold[i].senses), None)
            if match is not None:
                candidates.remove(match)
            matches.append(match)
        return matches

    def count(self, pairs: Iterable[Pair]) -> Counts:
        total = Counts()
        for gold, predicted in pairs:
            right = sum(match is not None for match in self.match(gold, predicted))
            total += Counts(right, sum(map(self.keeps, gold)), sum(map(self.keeps, predicted)))
        return total

    def _key(self, record: Record) -> tuple[Offsets, ...]:
        return tuple(getattr(record, part) for part in self.parts)


ARGUMENTS = Measure(("arg1", "arg2"))
FULL = Measure(("arg1", "arg2"), sense=True)
MEASURES = {
    "conn": Measure(("connective",), explicit=True),
    "conn_sense": Measure(("connective",), sense=True, explicit=True),
} | {
    f"{group}_{name}": replace(measure, explicit=explicit)
    for group, explicit in {"all": None, "exp": True, "non": False}.items()
    for name, measure in {
        "arg1": Measure(("arg1",)),
        "arg2": Measure(("arg2",)),
        "args": ARGUMENTS,
        "full": FULL,
    }.items()
}


def summarize(gold: Sequence[Document], system: Sequence[Document]) -> dict[str, float]:
    """Exact-match F1 on PDTB's types, which leave Phrasal and Attribution out.

    gold, system: Documents with the same ids and texts.
    Returns a percentage, to one decimal, for each of MEASURES.

    >>> from spacy_discourse import read_corpus
    >>> gold = read_corpus("examples/corpus/dev.jsonl")
    >>> summarize(gold, gold)["all_full"]
    100.0
    """
    pairs = normalized_pairs(gold, system)
    counts = {name: measure.count(pairs) for name, measure in MEASURES.items()}
    return {name: round(200 * c.right / max(1, c.gold + c.system), 1) for name, c in counts.items()}


def judge(text: str, gold_records: Iterable[Record], predicted_records: Iterable[Record]) -> list[bool]:
    """Is each prediction right in both arguments and the sense?"""
    gold, predicted = normalize(text, true_relations(gold_records)), normalize(text, predicted_records)
    return [match is not None for match in FULL.match(gold, predicted)]


def true_relations(records: Iterable[Record]) -> list[Record]:
    """Without NoRel, which is a corpus's note that two sentences have no relation."""
    return [record for record in records if record.type != NOREL]


def pdtb_relations(records: Iterable[Record]) -> list[Record]:
    """Those that PDTB's measures count."""
    return [record for record in true_relations(records) if record.type not in NON_PDTB_TYPES]


def normalized_pairs(gold: Sequence[Document], system: Sequence[Document]) -> list[Pair]:
    return [
        (
            normalize(one.text, pdtb_relations(one.relations)),
            normalize(other.text, pdtb_relations(other.relations)),
        )
        for one, other in pair_documents(gold, system)
    ]


def normalize(text: str, records: Iterable[Record]) -> list[Record]:
    """The records with offsets that count letters and digits only, and with lower-case level-2 senses."""
    ruler = Ruler(text)
    return [
        replace(record.mapped(ruler.ranges), senses=tuple(at_level(s, 2).lower() for s in record.senses))
        for record in records
    ]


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
