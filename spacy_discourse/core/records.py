"""A relation as plain data, in character offsets: what Docs, files and scorers exchange."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from .errors import DiscourseError

RECORD_VERSION = 1
PARTS = ("connective", "arg1", "arg2")
GAP = " … "
# Two arguments count as the same from this F1 of their words. Both parsers aim at it, and are scored by it.
WORD_OVERLAP = 0.7

Offsets = tuple[tuple[int, int], ...]
# Senses with their probabilities, the likeliest first.
Probabilities = tuple[tuple[str, float], ...]


@dataclass(frozen=True, slots=True)
class Record:
    """One relation of a `Document`, with no need of a Doc.

    type: how it is signalled, like "Explicit".
    senses: what it means. A type that has no sense of its own (EntRel, Hypophora) has its name here.
    connective, arg1, arg2: each a tuple of (start, end) characters, in text order.
    score: the parser's confidence, from 0 to 1. None in gold data.
    implicit_connective: a word that would spell out an Implicit relation.
    probabilities: (sense, probability) pairs, the likeliest first.

    >>> text = "We left because it rained."
    >>> record = Record("Explicit", ("Contingency.Cause.Reason",), ((8, 15),), ((0, 7),), ((16, 25),))
    >>> record.sense, [text[start:end] for start, end in record.arg2]
    ('Contingency.Cause.Reason', ['it rained'])
    """

    type: str
    senses: tuple[str, ...] = ()
    connective: Offsets = ()
    arg1: Offsets = ()
    arg2: Offsets = ()
    score: float | None = None
    implicit_connective: str | None = None
    probabilities: Probabilities | None = None

    @property
    def sense(self) -> str | None:
        return self.senses[0] if self.senses else None

    def position(self) -> tuple[int, Offsets, Offsets, str]:
        """The key of text order: where the connective starts, or Arg2 if there is none."""
        anchor = self.connective or self.arg2 or self.arg1
        return (anchor[0][0] if anchor else 0, self.arg1, self.arg2, self.type)

    def mapped(self, move: Callable[[Offsets], Offsets]) -> "Record":
        """The same relation with each part's offsets put through `move`."""
        return replace(self, connective=move(self.connective), arg1=move(self.arg1), arg2=move(self.arg2))

    def to_data(self) -> dict[str, Any]:
        """The JSON-safe form that is stored in `doc._.discourse_data`."""
        data = {
            "version": RECORD_VERSION,
            "type": self.type,
            "senses": list(self.senses),
            "score": self.score,
            "implicit_connective": self.implicit_connective,
            "connective": [[start, end] for start, end in self.connective],
            "arg1": [[start, end] for start, end in self.arg1],
            "arg2": [[start, end] for start, end in self.arg2],
        }
        if self.probabilities is not None:
            data["probabilities"] = dict(self.probabilities)
        return data

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Record":
        version = data.get("version") if isinstance(data, Mapping) else None
        if version != RECORD_VERSION:
            raise DiscourseError(
                f"a stored relation has format version {version}, and this release of spacy-discourse "
                f"reads version {RECORD_VERSION}: it is damaged or comes from a newer release"
            )
        try:
            return cls(
                data["type"],
                tuple(data["senses"]),
                as_offsets(data["connective"]),
                as_offsets(data["arg1"]),
                as_offsets(data["arg2"]),
                data["score"],
                data["implicit_connective"],
                as_probabilities(data.get("probabilities")),
            )
        except (KeyError, TypeError, ValueError) as error:
            raise DiscourseError(f"a stored relation is damaged: {error!r}") from error


def as_offsets(pairs: Iterable[Iterable[int]]) -> Offsets:
    return tuple((int(start), int(end)) for start, end in pairs)


def as_probabilities(probs: Mapping[str, float] | None) -> Probabilities | None:
    if probs is None:
        return None
    if not isinstance(probs, Mapping) or not all(
        isinstance(sense, str) and isinstance(prob, Real) and 0 <= float(prob) <= 1
        for sense, prob in probs.items()
    ):
        raise DiscourseError(f'probabilities are like {{"EntRel": 0.7}}, from 0 to 1: got {probs!r:.60}')
    return tuple(sorted(((sense, float(prob)) for sense, prob in probs.items()), key=lambda pair: -pair[1]))


def merged(pairs: Iterable[tuple[int, int]]) -> Offsets:
    """Ranges in order, with those that overlap or touch joined and empty ones left out."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(pairs):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        elif start < end:
            joined.append((start, end))
    return tuple(joined)


def in_text_order(records: Iterable[Record]) -> list[Record]:
    return sorted(records, key=Record.position)


def part_text(text: str, offsets: Offsets) -> str:
    return GAP.join(text[start:end] for start, end in offsets)


def shared_characters(one: Offsets, other: Offsets) -> int:
    return sum(max(0, min(b, d) - max(a, c)) for a, b in one for c, d in other)
