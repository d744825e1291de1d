"""A corpus as arrays over subwords, and the passages that one epoch draws from it."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from tokenizers import Tokenizer

from ...core.document import Document
from ...core.errors import DiscourseError
from ...core.records import Record
from ...core.relation_types import EXPLICIT, NOREL
from ..decoding import Label, LabelCounts, connective_key
from ..subwords import STARTS_PARAGRAPH, STARTS_TEXT, Subwords, split_subwords

UNKNOWN = -100  # The target that torch's losses ignore.
MOST_INSERTED_CONNECTIVES = 60
RARE_SENSE_SHARE = 0.1
SNIPPETS_PER_PASSAGE = 0.3


@dataclass(frozen=True)
class Inventory:
    """The classes of every head. Tags, dependencies and the labels of units only shape the encoder."""

    labels: list[Label]
    tags: list[str]
    deps: list[str]
    inserted: list[str]
    unit_labels: list[list[str]]  # For each layer of labels that a corpus gives its clause units.

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Inventory":
        records = [record for document in documents for record in document.relations if _is_usable(record)]
        if not records:
            raise DiscourseError(
                "the training corpus has no relation with a sense and two separate arguments"
            )
        if skipped := sum(len(document.relations) for document in documents) - len(records):
            warnings.warn(
                f"training skips {skipped} relations that lack a sense, an argument or an explicit "
                "connective, or whose arguments overlap",
                stacklevel=2,
            )
        inserted = Counter(record.implicit_connective for record in records)
        of_units = [labels for document in documents for labels in document.meta.get("unit_labels", ())]
        return cls(
            sorted({label for record in records for label in _labels(record)}),
            sorted({tag for document in documents for tag in document.tags or ()}),
            sorted({dep for document in documents for dep in document.deps or ()}),
            [word for word, _ in inserted.most_common(MOST_INSERTED_CONNECTIVES) if word],
            [sorted(set(layer)) for layer in zip(*of_units, strict=True)],
        )

    def numbers(self, record: Record) -> list[int]:
        """Of the relation's labels, those that the network has."""
        return [self.labels.index(label) for label in _labels(record) if label in self.labels]


def count_labels(documents: Sequence[Document], inventory: Inventory) -> LabelCounts:
    counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for document in documents:
        for record in filter(_is_usable, document.relations):
            if key := connective_key(document.text, record.connective):
                counts[key].update(inventory.numbers(record))
    return {key: (list(seen), list(seen.values())) for key, seen in sorted(counts.items())}


def used_labels(documents: Iterable[Document], inventory: Inventory) -> list[int]:
    records = (record for document in documents for record in document.relations)
    return sorted({number for record in records for number in inventory.numbers(record)})


def inserted_senses(documents: Sequence[Document], inventory: Inventory) -> dict[str, list[str]]:
    """For each word that the network can insert, the senses that it spelt out more than now and then."""
    counts: dict[str, Counter[str]] = {word: Counter() for word in inventory.inserted}
    for record in (record for document in documents for record in document.relations):
        if record.implicit_connective in counts:
            counts[record.implicit_connective].update(record.senses[:1])
    return {
        word: sorted(sense for sense, count in senses.items() if count >= RARE_SENSE_SHARE * senses.total())
        for word, senses in counts.items()
    }


@dataclass(frozen=True)
class GoldRelation:
    """Each part is an array of subword positions; an argument leaves out its punctuation."""

    connective: np.ndarray
    arg1: np.ndarray
    arg2: np.ndarray
    labels: list[int]
    inserted: int
    shares: dict[int, float]  # A teacher's probability for each label; empty in gold data.

    @property
    def anchor(self) -> int:
        return int(self.connective[0] if len(self.connective) else self.arg2[0])

    def shifted(self, by: int) -> "GoldRelation":
        return replace(self, connective=self.connective + by, arg1=self.arg1 + by, arg2=self.arg2 + by)


@dataclass(frozen=True)
class Passage:
    """A document, or a part of one, with a target for each subword."""

    subwords: Subwords
    starts_sentence: np.ndarray
    starts_unit: np.ndarray
    tags: np.ndarray
    deps: np.ndarray
    heads: np.ndarray
    unit_labels: np.ndarray  # (subwords, layers)
    is_decided: np.ndarray  # If nothing gold starts here, that is known to be right.
    relations: list[GoldRelation]
    scheme: int

    def cut(self, start: int, end: int) -> "Passage":
        part = slice(start, end)
        heads = self.heads[part]
        return Passage(
            self.subwords[part],
            self.starts_sentence[part],
            self.starts_unit[part],
            self.tags[part],
            self.deps[part],
            np.where((start <= heads) & (heads < end), heads - start, UNKNOWN),
            self.unit_labels[part],
            self.is_decided[part],
            [relation.shifted(-start) for relation in self.relations if start <= relation.anchor < end],
            self.scheme,
        )

    def as_whole_text(self) -> "Passage":
        """The same words with nothing before them, so that no unmarked relation reaches back."""
        spacings = np.r_[STARTS_TEXT, self.subwords.spacings[1:]]
        relations = [gold for gold in self.relations if len(gold.connective) or gold.arg1[-1] >= 0]
        return replace(self, subwords=replace(self.subwords, spacings=spacings), relations=relations)


def encode_document(
    document: Document, tokenizer: Tokenizer, inventory: Inventory, scheme: int = 0
) -> Passage:
    subwords = split_subwords(tokenizer, document.text)
    relations = list(_gold_relations(document.relations, subwords, inventory))
    tokens = _words_at(subwords, [start for start, _ in document.tokens or ()])

    def by_token(values: Iterable[int]) -> np.ndarray:
        targets = np.full(len(subwords), UNKNOWN)
        for position, value in reversed(list(zip(tokens, values, strict=False))):
            targets[position] = value
        return targets

    starts_sentence = subwords.spacings >= STARTS_PARAGRAPH
    if document.sentence_starts is None:
        starts_sentence |= _follows_full_stop(document.text, subwords)
    else:
        starts_sentence[tokens[document.sentence_starts]] = True
    starts_unit = starts_sentence.copy()
    starts_unit[_words_at(subwords, document.unit_starts or ())] = True
    starts_unit[_argument_edges(relations, subwords, starts_unit)] = True
    unit_labels = np.full((len(subwords), len(inventory.unit_labels)), UNKNOWN)
    for position, labels in zip(
        _words_at(subwords, document.unit_starts or ()), document.meta.get("unit_labels", ()), strict=False
    ):
        unit_labels[position] = list(map(list.index, inventory.unit_labels, labels))
    is_decided = np.ones(len(subwords), dtype=bool)
    is_decided[subwords.covered(document.meta.get("undecided", ()))] = False
    return Passage(
        subwords,
        starts_sentence,
        starts_unit,
        by_token(map(inventory.tags.index, document.tags or ())),
        by_token(map(inventory.deps.index, document.deps or ())),
        by_token(tokens[head] for head in document.heads or ()),
        unit_labels,
        is_decided,
        relations,
        scheme,
    )


def draw_passages(documents: Sequence[Passage], size: int, random: np.random.Generator) -> list[Passage]:
    """About one pass over the corpus, cut at new places, with some short texts such as users parse."""
    passages = []
    for document in documents:
        length = len(document.subwords)
        count = max(1, round(length / size))
        centres = (np.arange(count) + random.random()) * length / count
        starts = np.clip(centres.astype(int) - size // 2, 0, max(0, length - size))
        passages += [document.cut(start, min(start + size, length)) for start in starts]
        edges = np.r_[np.flatnonzero(document.starts_sentence), length]
        for first in random.integers(len(edges) - 1, size=random.binomial(count, SNIPPETS_PER_PASSAGE)):
            end = edges[min(first + random.integers(1, 4), len(edges) - 1)]
            passages.append(document.cut(edges[first], min(end, edges[first] + size)).as_whole_text())
    return [passages[index] for index in random.permutation(len(passages))]


def _is_usable(record: Record) -> bool:
    overlap = any(a < d and c < b for a, b in record.arg1 for c, d in record.arg2)
    lacks_connective = record.type == EXPLICIT and not record.connective
    return bool(_labels(record) and record.arg1 and record.arg2) and not overlap and not lacks_connective


def _labels(record: Record) -> list[Label]:
    return [Label(record.type, sense, bool(record.connective)) for sense in record.senses if sense != NOREL]


def _gold_relations(
    records: Iterable[Record], subwords: Subwords, inventory: Inventory
) -> Iterator[GoldRelation]:
    inserted = {word: index for index, word in enumerate(inventory.inserted)}
    for record in filter(_is_usable, records):
        connective = subwords.covered(record.connective)
        arg1, arg2 = (np.setdiff1d(subwords.covered(part), connective) for part in (record.arg1, record.arg2))
        gold = GoldRelation(
            connective[subwords.starts_word[connective]],
            arg1[subwords.is_content[arg1]],
            arg2[subwords.is_content[arg2]],
            inventory.numbers(record),
            inserted.get(record.implicit_connective or "", UNKNOWN),
            _shares(record, inventory.labels),
        )
        has_parts = (
            len(gold.arg1) and len(gold.arg2) and bool(len(gold.connective)) == bool(record.connective)
        )
        if has_parts and gold.labels:
            yield gold


def _shares(record: Record, labels: list[Label]) -> dict[int, float]:
    probs = dict(record.probabilities or ())
    return {
        index: probs[label.sense]
        for index, label in enumerate(labels)
        if label.sense in probs
        and label.has_connective == bool(record.connective)
        and (label.type == record.type or not record.connective)
    }


def _words_at(subwords: Subwords, characters: Sequence[int]) -> np.ndarray:
    """The first subword of the word at each character."""
    words = np.flatnonzero(subwords.starts_word)
    return words[np.maximum(np.searchsorted(subwords.starts[words], characters, side="right") - 1, 0)]


def _follows_full_stop(text: str, subwords: Subwords) -> np.ndarray:
    """A rough guess at sentence starts, for a corpus that has none."""
    is_stop = np.array([text[end - 1] in ".!?。！？" for end in subwords.ends[:-1]], dtype=bool)
    return np.r_[True, is_stop & (subwords.starts[1:] > subwords.ends[:-1])]


def _argument_edges(relations: Iterable[GoldRelation], subwords: Subwords, known: np.ndarray) -> list[int]:
    """The unit starts that let every argument be a union of units, besides the `known` ones."""
    content = np.flatnonzero(subwords.is_content)
    edges = []
    for gold in relations:
        roles = np.isin(content, gold.arg1) + 2 * np.isin(content, gold.arg2)
        # A signal is taken out of its arguments later, so it needs no unit of its own.
        words = np.cumsum(subwords.starts_word)
        signal = np.flatnonzero(np.isin(words[content], words[gold.connective]))
        for word in signal[::-1]:
            roles[word] = roles[min(word + 1, len(roles) - 1)]
        for word in signal[signal > 0]:
            if not roles[word] and not known[content[word - 1] + 1 : content[word] + 1].any():
                roles[word] = roles[word - 1]  # "…, the operator said."
        for change in np.flatnonzero(np.diff(roles)):
            before, after = content[change : change + 2]
            if not known[before + 1 : after + 1].any():
                edges.append(int(after))
    return edges
