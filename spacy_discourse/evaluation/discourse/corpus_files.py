"""Scoring two files or folders, whichever formats they are in."""

import warnings
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ...core.document import Document
from ...core.errors import DiscourseError, file_error
from ...io.corpora.conll16 import PARSES_NAMES
from ...io.corpora.disrpt.files import find_token_file
from ...io.corpus import read_corpus
from .conll16 import in_task_senses, score_documents, score_token_relations
from .numbering import RelationFile, is_relation_file, number_own_tokens, read_relation_file
from .overlap import overlap_scores
from .report import DiscourseScores
from .texts import name_some

Options = Mapping[str, Any]


def score_paths(
    gold: Path, system: Path, choice: Options, reading: Options, **options: Any
) -> DiscourseScores:
    """`choice` holds the arguments of `read_corpus` that choose gold documents, and `reading` its others.

    The options are those of `score_documents`.
    """
    choice = {name: value for name, value in choice.items() if value is not None}
    if _is_bare(gold, system) or _is_bare(system, gold):
        return _score_numbers(gold, system, choice, reading, options)
    system_documents = _read_system(system, gold, reading)
    gold_documents = _read_gold(gold, {**choice, **reading}, {document.id for document in system_documents})
    if choice:
        chosen = {document.id for document in gold_documents}
        system_documents = [document for document in system_documents if document.id in chosen]
    try:
        scores = score_documents(gold_documents, system_documents, **options)
        return (
            scores
            if options.get("official")
            else replace(scores, overlap=overlap_scores(gold_documents, system_documents))
        )
    except DiscourseError as error:
        raise DiscourseError(f"{gold} and {system}: {error}") from error


def _is_bare(path: Path, other: Path) -> bool:
    """A relation file is placed in the text of the parses beside it only to meet a corpus from elsewhere."""
    if not is_relation_file(path):
        return False
    has_parses = any(path.with_name(name).is_file() for name in PARSES_NAMES)
    return not has_parses or is_relation_file(other) or other.resolve() == path.parent.resolve()


def _read_system(path: Path, gold: Path, reading: Options) -> list[Document]:
    """Output that comes without texts of its own points into the gold data's."""
    read = partial(read_corpus, path, **reading)
    if path.suffix == gold.suffix == ".rels" and find_token_file(path, None) is None:
        return read(texts=find_token_file(gold, reading["texts"]))
    try:
        return read(texts=None)
    except DiscourseError:
        if reading["texts"] is None:
            raise
        return read()


def _read_gold(path: Path, choice: Options, ids: Collection[str]) -> list[Document]:
    """A corpus of several splits gives those that hold the system's documents, `ids`."""
    documents = read_corpus(path, **choice)
    splits = {str(document.meta.get("split")) for document in documents if document.id in ids}
    return [document for document in documents if not splits or str(document.meta.get("split")) in splits]


def _score_numbers(
    gold: Path, system: Path, choice: Options, reading: Options, options: Options
) -> DiscourseScores:
    gold_relations, system_relations = _relation_file(gold), _relation_file(system)
    if system_relations:
        system_file = read_relation_file(system_relations, reading["encoding"])
    else:
        system_file = _numbered(_read_system(system, gold, reading), system, gold)
    if gold_relations and not choice:
        gold_file = read_relation_file(gold_relations, reading["encoding"])
    else:
        documents = _read_gold(gold, {**choice, **reading}, {item.document for item in system_file.relations})
        gold_file = _numbered(documents, gold, system)
        if choice:
            chosen = {document.id for document in documents}
            system_file.relations = [item for item in system_file.relations if item.document in chosen]
    _warn_of_mismatch(gold_file, system_file, system)
    sides = [gold_file.relations, system_file.relations]
    if options.get("official") and not (gold_relations and system_relations):
        sides = [in_task_senses(items) for items in sides]
    scores = score_token_relations(*sides, **options)
    return replace(scores, method=f"{scores.method}, by token numbers")


def _relation_file(path: Path) -> Path | None:
    return next(filter(is_relation_file, (path, path / "relations.json")), None)


def _numbered(documents: list[Document], path: Path, other: Path) -> RelationFile:
    file = RelationFile()
    for document in documents:
        if document.tokens is None and other.stat().st_size:
            raise file_error(
                path,
                f"it has no tokens, so it cannot be compared with {other}, which has no text. "
                "Give a CoNLL-2016 folder, with its parses.json, in place of the relation file",
            )
        file.relations += number_own_tokens(document)
        file.places |= {(document.id, number): token for number, token in enumerate(document.tokens or ())}
    return file


def _warn_of_mismatch(gold: RelationFile, system: RelationFile, path: Path) -> None:
    """Without texts nothing proves that two files belong together, but some things speak against it."""
    if unknown := sorted(
        {item.document for item in system.relations} - {item.document for item in gold.relations}
    ):
        warnings.warn(
            f"{path}: the gold data has no relations for {name_some(unknown)}, so those there count as wrong",
            stacklevel=2,
        )
    moved = next((key for key, place in system.places.items() if gold.places.get(key, place) != place), None)
    if moved:
        warnings.warn(
            f"{path}: token {moved[1]} of {moved[0]!r} lies at other characters than in the gold data. "
            "If the two are tokenized differently, score their folders, which hold the texts",
            stacklevel=2,
        )
