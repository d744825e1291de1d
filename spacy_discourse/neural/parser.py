"""From a text to its relations: find clause units and connectives, then decode a relation at each anchor."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..cascade.linear.arrays import sigmoid
from ..core.best_senses import likeliest
from ..core.records import Offsets, Record, in_text_order
from ..core.text import clean
from ..lang.lexicon import Entry
from . import role_crf, sentences
from .calibration import Evidence
from .connectives import Anchor, Match, Phrases, connective_anchors, settle_starts, within
from .given_arguments import given_logits
from .graphs import Graphs, Related
from .labels import connective_key
from .sense_choice import SenseChoice
from .stretch import Stretch
from .subwords import load_tokenizer, split_clean, windows
from .weights import TOKENIZER, Weights

# A long text is related in overlapping stretches of subwords, which bounds the memory that it takes.
STRETCH, STRETCH_MARGIN = 4096, 256
_ELISION = re.compile(r"['’]\w")
_QUESTION_END = re.compile(r"\W{0,4}[?？]")


class Found(NamedTuple):
    record: Record
    evidence: Evidence


class Reach(NamedTuple):
    """A stretch, the part of it that it answers for, and its listed phrases and possible connectives."""

    stretch: Stretch
    kept: slice
    matches: dict[int, Match]
    connectives: np.ndarray


class NeuralParser:
    """`language` chooses among the weights' lexicons. `connectives` are the user's own."""

    def __init__(
        self,
        weights: Weights,
        threads: int = 1,
        language: str | None = None,
        connectives: Mapping[str, Entry] | None = None,
    ) -> None:
        self.weights = weights
        self._options = (threads, language, connectives)
        language = language or weights.language
        self._graphs = Graphs(weights, threads)
        self._tokenizer = load_tokenizer(weights.contents[TOKENIZER].decode())
        self._phrases = Phrases(weights.lexicons.get(language, {}), connectives or {})
        self._choice = SenseChoice(weights, language)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return NeuralParser, (self.weights, *self._options)

    @property
    def labels(self) -> set[tuple[str, str]]:
        """The types and senses that the weights can give."""
        listed = {(entry.type, sense) for entry in self._phrases.entries for sense in entry.senses[:1]}
        return listed | {(label.type, label.sense) for label in self.weights.labels}

    def parse(
        self, text: str, paragraphs: str = "auto", given: sentences.Sentences | None = None
    ) -> list[Record]:
        found = [found for reach in self.read(text, paragraphs, given) for found in self.relate(reach)]
        least = self.weights.decoding.least_unmarked_score
        return in_text_order(r for r in self.scored(found) if r.connective or (r.score or 0) >= least)

    def scored(self, found: list[Found]) -> list[Record]:
        is_marked = [bool(record.connective) for record, _ in found]
        scores = self.weights.calibration.scores([evidence for _, evidence in found], is_marked)
        return [replace(record, score=score) for (record, _), score in zip(found, scores, strict=True)]

    def sense_chances(
        self, text: str, records: Sequence[Record], paragraphs: str = "auto"
    ) -> list[dict[str, float]]:
        """For each relation's connective and arguments, the chance of every sense."""
        logits: dict[int, np.ndarray] = {}
        for reach in self.read(text, paragraphs) if records else ():
            logits |= given_logits(self._graphs, reach.stretch, reach.kept, records)
        chances: list[dict[str, float]] = []
        for number, record in enumerate(records):
            if not (record.arg1 and record.arg2):
                chances.append({})
                continue
            key = connective_key(text, record.connective)
            entry = self._phrases.entry(key)
            row = logits.get(number, np.zeros(len(self.weights.labels)))  # It has no word to judge by.
            chances.append(self._choice.sense_chances(self._choice.label_chances(row, key, entry), entry))
        return chances

    def read(
        self, text: str, paragraphs: str = "auto", given: sentences.Sentences | None = None
    ) -> Iterator[Reach]:
        cleaned, decoding = clean(text, paragraphs), self.weights.decoding
        subwords = split_clean(self._tokenizer, cleaned)
        if not subwords.is_content.any():
            return
        if given:
            stop_id = self._tokenizer.encode("a.", add_special_tokens=False).ids[-1]
            subwords, is_start = sentences.punctuated(text, subwords, given, stop_id)
        all_matches = self._phrases.matches(cleaned, subwords)
        for window in windows(len(subwords), STRETCH, STRETCH_MARGIN):
            part, matches = subwords[window.whole], within(all_matches, window.whole)
            reading = self._graphs.read(part)
            connectives = settle_starts(text, part, reading.starts, matches, decoding)
            if given:
                sentences.follow(reading.starts, is_start[window.whole])
            units = part.unit_starts(reading.starts[:, 1] > decoding.least_unit)
            yield Reach(Stretch(text, part, reading, units), window.kept, matches, connectives)

    def relate(self, reach: Reach) -> Iterator[Found]:
        """The relations without their scores, and the evidence for each."""
        stretch, decoding = reach.stretch, self.weights.decoding
        if len(stretch.units) < 2:
            return
        related = self._graphs.relate(stretch.reading, stretch.units, reach.connectives)
        extents = sigmoid(related.extents)
        anchors = [
            *connective_anchors(stretch, reach.connectives, extents, reach.matches, self._phrases, decoding),
            *_unit_anchors(stretch.units, related, decoding.least_anchor, len(reach.connectives)),
        ]
        anchors = [anchor for anchor in anchors if reach.kept.start <= anchor.position < reach.kept.stop]
        decoded = role_crf.best_roles(related.roles[[anchor.row for anchor in anchors]])
        seen: set[tuple[Offsets, ...]] = set()
        for anchor, roles, roles_chance in zip(anchors, *decoded, strict=True):
            (arg1, arg2), boundaries_chance = stretch.arguments(anchor.position, anchor.connective, roles)
            parts = (_connective(stretch, anchor), arg1, arg2)
            if arg1 and arg2 and parts not in seen:
                seen.update([parts] if decoding.repeats_arguments else [parts, ((), arg1, arg2)])
                record, label_chance = self._record(stretch.text, parts, anchor, related)
                sureness = (anchor.chance, anchor.connective_chance, boundaries_chance, roles_chance)
                if decoding.answers_statements or not _answers_statement(stretch.text, record):
                    yield Found(record, Evidence(*sureness, label_chance))

    def _record(
        self, text: str, parts: tuple[Offsets, Offsets, Offsets], anchor: Anchor, related: Related
    ) -> tuple[Record, float]:
        choice, row = self._choice, anchor.row
        chances = choice.label_chances(related.labels[row], connective_key(text, parts[0]), anchor.entry)
        label, label_chance = choice.best(chances, anchor.entry)
        inserted = choice.inserted(None if related.inserted is None else related.inserted[row], label)
        probabilities = likeliest(choice.sense_chances(chances, anchor.entry))
        return Record(label.type, (label.sense,), *parts, None, inserted, probabilities), label_chance


def _connective(stretch: Stretch, anchor: Anchor) -> Offsets:
    """A listed phrase keeps the apostrophe of its elision, as in "parce qu'il"."""
    pieces = stretch.offsets(anchor.connective)
    return tuple(
        (start, end + bool(anchor.entry and _ELISION.match(stretch.text, end))) for start, end in pieces
    )


def _answers_statement(text: str, record: Record) -> bool:
    return record.type == "Hypophora" and not _QUESTION_END.match(text, record.arg1[-1][1])


def _unit_anchors(units: np.ndarray, related: Related, least: float, first_row: int) -> Iterator[Anchor]:
    chances = sigmoid(related.unit_is_anchor)[related.scored_units]
    for row in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances > least)]:
        yield Anchor(units[related.scored_units[row]], chances[row], first_row + row)
