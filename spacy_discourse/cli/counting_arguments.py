"""What `stats` and `concordance` share: several paths, each with a name, and the checks of a query."""

import argparse
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..analysis.counts import Query, listed
from ..core.document import Document
from ..core.errors import DiscourseError
from ..io.files import file_ids
from .corpus_arguments import read_chosen

Corpora = list[tuple[str, list[Document]]]


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="corpora, or output of `parse`")


def read_paths(args: argparse.Namespace) -> Corpora:
    names = file_ids([path.resolve() for path in args.paths])
    return [(name, read_chosen(path, args)) for name, path in zip(names, args.paths, strict=True)]


def all_documents(corpora: Corpora) -> list[Document]:
    """Where several files have a document of one id, each id says which file it is from."""
    ids = [id for _, documents in corpora for id in {document.id for document in documents}]
    clash = len(set(ids)) < len(ids)
    return [replace(d, id=f"{name}/{d.id}") if clash else d for name, documents in corpora for d in documents]


def check_score(flag: str, score: float | None) -> None:
    if score is not None and not 0 <= score <= 1:
        raise DiscourseError(f"{flag} lies between 0 and 1: got {score}")


def warn_of_misses(query: Query, documents: Sequence[Document]) -> None:
    """A slip of the pen must not look like a finding."""
    records = [record for document in documents for record in document.relations]
    senses = Counter(sense for record in records for sense in record.senses)
    types = Counter(record.type for record in records)
    conditions = [(sense, Query(senses=[sense]), "senses", senses) for sense in query.senses]
    conditions += [(type, Query(types=[type]), "types", types) for type in query.types]
    for value, condition, name, known in conditions:
        if records and not any(condition.matches(record, "") for record in records):
            commonest = listed((label for label, _ in known.most_common()), most=8)
            warnings.warn(f"no relation is {value!r}: the {name} here are {commonest}", stacklevel=2)
    unscored = sum(record.score is None for record in records)
    if unscored and (query.min_score, query.max_score) != (None, None):
        warnings.warn(f"left out {unscored} relation(s) without a score", stacklevel=2)
