"""From a text to its relations: find clause units and connectives, then decode a relation at each anchor."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.probabilities import likeliest, sigmoid
from ..core.records import Offsets, Record, in_text_order
from ..core.relation_types import HYPOPHORA, chosen_scheme
from ..core.text import clean
from ..lang.lexicon import Entry
from ..lang.rules import apply_rules
from . import role_crf, sentences
from .calibration import Evidence
from .connectives import Anchor, Match, Phrases, connective_anchors, settle_starts, within
from .decoding import connective_key
from .graphs import Graphs, RelationOutput
from .segment import Segment, given_logits
from .sense_choice import SenseChoice
from .subwords import load_tokenizer, split_clean, windows
from .weights import TOKENIZER, Weights

# A long text is related in overlapping segments of subwords, which bounds the memory that it takes.
SEGMENT, SEGMENT_MARGIN = 4096, 256
_ELISION = re.compile(r"['’]\w")
_QUESTION_END = re.compile(r"\W{0,4}[?？]")


class Found(NamedTuple):
    record: Record
    evidence: Evidence


class Window(NamedTuple):
    """A segment, the part of it that it answers for, and its listed phrases and possible connectives."""

    segment: Segment
    kept: slice
    matches: dict[int, Match]
    connectives: np.ndarray

    def starts(self, column: int, threshold: float = 0.5) -> list[int]:
        """The first characters of the kept part's sentences (column 0) or clause units (column 1)."""
        subwords = self.segment.subwords
        positions = subwords.unit_starts(self.segment.encoded.starts[:, column] > threshold)
        return subwords.starts[
            positions[(self.kept.start <= positions) & (positions < self.kept.stop)]
        ].tolist()


class NeuralParser:
    """`language` chooses among the weights' lexicons. `connectives` are the user's own."""

    def __init__(
        self,
        weights: Weights,
        threads: int = 1,
        language: str | None = None,
        connectives: Mapping[str, Entry] | None = None,
        scheme: str | None = None,
    ) -> None:
        self.weights = weights
        self._options = (threads, language, connectives, scheme)
        self._language = language = language or weights.language
        scheme = chosen_scheme(scheme, list(weights.schemes))
        self.scheme = weights.schemes[scheme]
        self._graphs = Graphs(weights, scheme, threads)
        self._tokenizer = load_tokenizer(weights.contents[TOKENIZER].decode())
        self._phrases = Phrases(weights.lexicons.get(language, {}), connectives or {})
        self._choice = SenseChoice(weights, self.scheme, language)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return NeuralParser, (self.weights, *self._options)

    @property
    def labels(self) -> set[tuple[str, str]]:
        """The types and senses that the weights can give."""
        listed = {(entry.type, sense) for entry in self._phrases.entries for sense in entry.senses[:1]}
        return listed | {self.weights.labels[number][:2] for number in self.scheme.labels}

    def parse(
        self, text: str, paragraphs: str = "auto", given: sentences.Sentences | None = None
    ) -> list[Record]:
        found: list[Found] = []
        sentence_starts: list[int] = []
        for window in self.read(text, paragraphs, given):
            found += self.relate(window)
            sentence_starts += window.starts(0)
        return self.finished(text, found, sentence_starts)

    def finished(self, text: str, found: Sequence[Found], sentence_starts: Sequence[int]) -> list[Record]:
        """The relations that score well enough, with their scores, in text order."""
        decoding, records = self.scheme.decoding, [record for record, _ in found]
        scores = self.scheme.calibration.scores(records, [evidence for _, evidence in found])
        kept = [
            replace(record, score=score)
            for record, score in zip(records, scores, strict=True)
            if score >= (decoding.signalled_threshold if record.connective else decoding.implicit_threshold)
            or self._phrases.is_users(connective_key(text, record.connective))
        ]
        return (
            apply_rules(text, kept, sentence_starts, self._language)
            if decoding.rules
            else in_text_order(kept)
        )

    def sense_probs(
        self, text: str, records: Sequence[Record], paragraphs: str = "auto"
    ) -> list[dict[str, float]]:
        """For each relation's connective and arguments, the probability of every sense."""
        logits: dict[int, np.ndarray] = {}
        for window in self.read(text, paragraphs) if records else ():
            logits |= given_logits(self._graphs, window.segment, window.kept, records)
        probs: list[dict[str, float]] = []
        for number, record in enumerate(records):
            if not (record.arg1 and record.arg2):
                probs.append({})
                continue
            key = connective_key(text, record.connective)
            entry = self._phrases.entry(key)
            row = logits.get(number, np.zeros(len(self.weights.labels)))  # It has no word to judge by.
            probs.append(self._choice.sense_probs(self._choice.label_probs(row, key, entry), entry))
        return probs

    def read(
        self, text: str, paragraphs: str = "auto", given: sentences.Sentences | None = None
    ) -> Iterator[Window]:
        cleaned, decoding = clean(text, paragraphs), self.scheme.decoding
        subwords = split_clean(self._tokenizer, cleaned)
        if not subwords.is_content.any():
            return
        if given:
            stop_id = self._tokenizer.encode("a.", add_special_tokens=False).ids[-1]
            subwords, is_start = sentences.punctuated(text, subwords, given, stop_id)
        all_matches = self._phrases.matches(cleaned, subwords)
        for tile in windows(len(subwords), SEGMENT, SEGMENT_MARGIN):
            part, matches = subwords[tile.whole], within(all_matches, tile.whole)
            encoded = self._graphs.read(part)
            connectives = settle_starts(text, part, encoded.starts, matches, decoding)
            if given:
                sentences.follow(encoded.starts, is_start[tile.whole])
            units = part.unit_starts(encoded.starts[:, 1] > decoding.unit_threshold)
            yield Window(Segment(text, part, encoded, units), tile.kept, matches, connectives)

    def relate(self, window: Window) -> Iterator[Found]:
        """The relations without their scores, and the evidence for each."""
        segment, decoding = window.segment, self.scheme.decoding
        if len(segment.units) < 2:
            return
        related = self._graphs.relate(segment.encoded, segment.units, window.connectives)
        extents = sigmoid(related.extents)
        anchors = [
            *connective_anchors(
                segment,
                window.connectives,
                extents,
                self._choice.is_unlistable(related.labels),
                window.matches,
                self._phrases,
                decoding,
            ),
            *_unit_anchors(segment.units, related, decoding.anchor_threshold, len(window.connectives)),
        ]
        anchors = [anchor for anchor in anchors if window.kept.start <= anchor.position < window.kept.stop]
        scores = related.roles[[anchor.row for anchor in anchors]]
        if decoding.exact_weight is None:
            decoded = role_crf.best_roles(scores)
        else:
            words = segment.words_within_reach([anchor.position for anchor in anchors])
            decoded = role_crf.safest_roles(scores, words, decoding.exact_weight)
        seen: set[tuple[Offsets, ...]] = set()
        for anchor, roles, roles_prob in zip(anchors, *decoded, strict=True):
            (arg1, arg2), boundaries_prob = segment.arguments(anchor.position, anchor.connective, roles)
            parts = (_connective(segment, anchor), arg1, arg2)
            if arg1 and arg2 and parts not in seen:
                seen.update([parts] if decoding.repeats_arguments else [parts, ((), arg1, arg2)])
                record, label_prob = self._record(segment.text, parts, anchor, related)
                sureness = (anchor.probability, anchor.connective_prob, boundaries_prob, roles_prob)
                if decoding.answers_statements or not _answers_statement(segment.text, record):
                    yield Found(record, Evidence(*sureness, label_prob))

    def _record(
        self, text: str, parts: tuple[Offsets, Offsets, Offsets], anchor: Anchor, related: RelationOutput
    ) -> tuple[Record, float]:
        choice, row = self._choice, anchor.row
        probs = choice.label_probs(related.labels[row], connective_key(text, parts[0]), anchor.entry)
        label, label_prob = choice.best(probs, anchor.entry)
        inserted = choice.inserted(related.inserted[row], label)
        probabilities = likeliest(choice.sense_probs(probs, anchor.entry))
        return Record(label.type, (label.sense,), *parts, None, inserted, probabilities), label_prob


def _connective(segment: Segment, anchor: Anchor) -> Offsets:
    """A listed phrase keeps the apostrophe of its elision, as in "parce qu'il"."""
    pieces = segment.offsets(anchor.connective)
    return tuple(
        (start, end + bool(anchor.entry and _ELISION.match(segment.text, end))) for start, end in pieces
    )


def _answers_statement(text: str, record: Record) -> bool:
    return record.type == HYPOPHORA and not _QUESTION_END.match(text, record.arg1[-1][1])


def _unit_anchors(
    units: np.ndarray, related: RelationOutput, least: float, first_row: int
) -> Iterator[Anchor]:
    probs = sigmoid(related.unit_is_anchor)[related.scored_units]
    for row in np.argsort(-probs, kind="stable")[: np.count_nonzero(probs > least)]:
        yield Anchor(units[related.scored_units[row]], probs[row], first_row + row)
