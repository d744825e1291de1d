"""A DISRPT file's lines with a parser's answers in place of the gold labels, which are never read."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from ....core.document import Document
from ....core.errors import DiscourseError
from ....core.records import Offsets, Record
from ....core.relation_types import EXPLICIT, HYPOPHORA, IMPLICIT
from ....lang import lexicon
from .. import conllu
from ..context import Context
from ..tokens import offsets_of
from .files import (
    CONNECTIVE_LABEL,
    OLD_CONNECTIVE_LABELS,
    column_names,
    connective_labels,
    documents_with_rows,
    label_of,
)
from .units import Row, row_parts

_QUESTION_MARK = re.compile(r"\W*[?？]")


class Parser(NamedTuple):
    """What the tasks ask of a pipeline."""

    language: str
    # The relations of a text.
    parse: Callable[[str], list[Record]]
    # For each of the given relations of a text, the probability of every sense.
    sense_probs: Callable[[str, list[Record]], list[dict[str, float]]]


# A file is read, and bad input refused, before the pipeline is loaded.
Load = Callable[[], Parser]


def with_connectives(path: Path, load: Load, year: int | None, context: Context) -> Iterator[str]:
    """Without a `year`, the labels are spelt as the file spells them."""
    entries, lines = list(conllu.entries(path, context)), list(context.lines(path))
    context.flaws.report()
    parser = load()
    labels: dict[int, str] = {}
    for _, document, _, numbers in tqdm(entries, desc="parsing", unit="doc", disable=None):
        if document is not None:
            parsed = replace(document, relations=parser.parse(document.text))
            labels |= zip(numbers, connective_labels(parsed), strict=True)
    if "Conn=B-conn" not in labels.values():
        warnings.warn(f"{path}: no connective was found, and the task's scorer wants one", stacklevel=2)
    is_old = year < 2024 if year else any("Seg=B-Conn" in line for _, line in lines)
    for number, line in lines:
        if line.startswith("#") or not line.strip():
            yield line
            continue
        *columns, misc = line.rstrip().split("\t")
        items = misc.split("|")
        place = next((n for n, item in enumerate(items) if CONNECTIVE_LABEL.fullmatch(item)), len(items))
        items = ["" if item == "_" or CONNECTIVE_LABEL.fullmatch(item) else item for item in items]
        if not re.match(r"\s*\d+[-.]", line):  # Multiword tokens and empty nodes take no label.
            label = labels.get(number, "Conn=O")
            items.insert(place, OLD_CONNECTIVE_LABELS.get(label, "") if is_old else label)
        yield "\t".join([*columns, "|".join(filter(None, items)) or "_"])


def with_relation_labels(path: Path, load: Load, year: int, context: Context) -> Iterator[str]:
    found = [(document, rows) for document, _, rows in documents_with_rows(path, context) if rows]
    context.flaws.report()
    parser = load()
    labels: dict[int, str] = {}
    for document, rows in tqdm(found, desc="parsing", unit="doc", disable=None):
        labels |= _relation_labels(parser, document, rows, year)
    usual = (
        Counter(labels.values()).most_common(1)[0][0] if labels else label_of("Expansion.Conjunction", year)
    )
    header: list[str] = []
    guessed = 0
    for number, line in context.lines(path):
        if not line.strip() or not header or column_names(line) == header:
            header = header or (column_names(line) if line.strip() else [])
            yield line
            continue
        cells = line.split("\t")
        guessed += number not in labels
        cells[min(header.index("label"), len(cells) - 1)] = labels.get(number) or str(usual)
        yield "\t".join(cells)
    if guessed:
        warnings.warn(f"{path}: {guessed:,} row(s) without two readable units get {usual!r}", stacklevel=2)


def _relation_labels(parser: Parser, document: Document, rows: list[Row], year: int) -> dict[int, str]:
    whole = [row for row in rows if all(row.units)]
    given = []
    for parts in row_parts(whole, document, parser.parse(document.text), lexicon.load(parser.language)):
        connective, arg1, arg2 = (offsets_of(part, document.tokens or []) for part in parts)
        given.append(Record(EXPLICIT if connective else IMPLICIT, (), connective, arg1, arg2))
    probs = parser.sense_probs(document.text, given)
    labels = {}
    for row, record, own in zip(whole, given, probs, strict=True):
        # The row says that the two are related, so what follows a question answers it.
        is_answer = (
            not record.connective and _asks(document, record.arg1) and not _asks(document, record.arg2)
        )
        if own:
            labels[row.line] = _likeliest({HYPOPHORA: 1.0} if is_answer and HYPOPHORA in own else own, year)
    return labels


def _asks(document: Document, unit: Offsets) -> bool:
    """Whether a question mark follows the unit's last word. Some corpora leave it out of the unit."""
    end = unit[-1][1]
    while end > unit[0][0] and not document.text[end - 1].isalnum():
        end -= 1
    return bool(_QUESTION_MARK.match(document.text, end))


def _likeliest(probs: Mapping[str, float], year: int) -> str:
    """A label has the probabilities of all its senses."""
    totals: dict[str, float] = {}
    for sense, prob in probs.items():
        if label := label_of(sense, year):
            totals[label] = totals.get(label, 0.0) + prob
    if not totals:
        raise DiscourseError(f"none of the parser's senses, like {next(iter(probs))!r}, has a {year} label")
    return max(totals, key=totals.__getitem__)
