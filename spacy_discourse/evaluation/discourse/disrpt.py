"""The DISRPT shared tasks' figures, for a system's copy of a gold file with its own labels filled in."""

import re
import warnings
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from ...core.tables import Cell, Table
from ...io.corpora.context import Context
from ...io.corpora.disrpt.files import CONNECTIVE_LABEL, table
from ...io.formats import format_of_file
from .counts import Counts


class _Answer(NamedTuple):
    """One row or token. Gold and system agree in `question`."""

    line: int
    question: tuple[str, ...]
    label: str
    type: str = ""


@dataclass(frozen=True)
class ConnectiveScores:
    counts: Counts

    def to_json(self) -> dict[str, Any]:
        return {"connectives": _prf(self.counts)}

    def tables(self) -> list[Table]:
        return [_prf_table("Task", {"Connectives": self.counts}, "DISRPT connective detection: exact spans")]


@dataclass(frozen=True)
class LabelScores:
    """`types` counts all the rows, and then those of each `rel_type`."""

    types: dict[str, Counts]
    labels: dict[str, Counts]

    def to_json(self) -> dict[str, Any]:
        types = {name: counts.recall for name, counts in self.types.items()}
        labels = {name: _prf(counts) for name, counts in self.labels.items()}
        return {"accuracy": types.pop("all"), "types": types, "labels": labels}

    def tables(self) -> list[Table]:
        rows: list[list[Cell]] = [[name, 100 * c.recall, c.right, c.gold] for name, c in self.types.items()]
        accuracy = Table(["Relations", "Accuracy", "Right", "Gold"], rows, "DISRPT relation classification")
        return [accuracy, _prf_table("Label", self.labels, "By label")]


def task_scores(gold: Path, system: Path, context: Context) -> ConnectiveScores | LabelScores | None:
    """None unless the two are files of one task, with the same rows."""
    formats = {format_of_file(path, context) for path in (gold, system)}
    if formats == {"disrpt"}:
        wanted, given = _rows(gold, context), _rows(system, context)
        return _label_scores(wanted, given, system) if _agree(wanted, given, system) else None
    if formats == {"conllu"}:
        wanted, given = _tokens(gold, context), _tokens(system, context)
        spans, found = _spans(wanted), _spans(given)
        if spans and _agree(wanted, given, system):
            return ConnectiveScores(Counts(len(spans & found), len(spans), len(found)))
    return None


def _agree(gold: list[_Answer], system: list[_Answer], path: Path) -> bool:
    for one, other in zip_longest(gold, system):
        if one is None or other is None or one.question != other.question:
            place = f"from line {other.line}" if other else "in number"
            warnings.warn(
                f"{path}: the rows differ from the gold file's {place}, so DISRPT's figures cannot be given",
                stacklevel=2,
            )
            return False
    return bool(gold)


def _rows(path: Path, context: Context) -> list[_Answer]:
    return [
        _Answer(line, (c["doc"], c["unit1_toks"], c["unit2_toks"]), c["label"], c.get("rel_type", "").lower())
        for line, c in table(path, context)
    ]


def _tokens(path: Path, context: Context) -> list[_Answer]:
    """A file whose GUM relations differ from the gold one's is no entry to the task, but a parse."""
    tokens = []
    for number, line in context.lines(path):
        if line.strip() and not re.match(r"#|\s*\d+[-.]", line):
            columns = line.rstrip().split("\t")
            items = columns[-1].split("|")
            label = next((item for item in items if CONNECTIVE_LABEL.fullmatch(item)), "")
            relations = (item for item in items if item.startswith("PDTB="))
            tokens.append(_Answer(number, (*columns[1:2], *relations), label.partition("=")[2][:1].upper()))
    return tokens


def _spans(tokens: list[_Answer]) -> set[tuple[int, int]]:
    """A span begins with B: an I that follows none is ignored."""
    return {found.span() for found in re.finditer("BI*", "".join(token.label or "O" for token in tokens))}


def _label_scores(gold: list[_Answer], system: list[_Answer], path: Path) -> LabelScores:
    wanted, given = Counter(row.label for row in gold), Counter(row.label for row in system)
    right = [one for one, other in zip(gold, system, strict=True) if one.label == other.label]
    if len(wanted) > 1 and not wanted.keys() & given.keys():
        warnings.warn(
            f"{path}: its labels, like {system[0].label!r}, are not the gold file's, like {gold[0].label!r}: "
            "`annotate --labels YEAR` writes those of earlier years",
            stacklevel=2,
        )
    types = {"all": Counts(len(right), len(gold), len(gold))}
    for name, count in Counter(row.type for row in gold if row.type not in ("", "_")).most_common():
        types[name] = Counts(sum(row.type == name for row in right), count, count)
    found = Counter(row.label for row in right)
    labels = {name: Counts(found[name], wanted[name], given[name]) for name in sorted(wanted | given)}
    return LabelScores(types, labels)


def _prf(counts: Counts) -> list[float]:
    """In this task a share of nothing is 0."""
    return list(counts.prf) if counts.right else [0.0, 0.0, 0.0]


def _prf_table(heading: str, counts: dict[str, Counts], title: str) -> Table:
    rows: list[list[Cell]] = [
        [name, *(100 * share for share in _prf(c)), c.right, c.gold, c.system] for name, c in counts.items()
    ]
    return Table([heading, "P", "R", "F", "Right", "Gold", "System"], rows, title)
