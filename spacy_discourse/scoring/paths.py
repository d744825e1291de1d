"""Scoring two files or folders, whichever formats they are in."""

import warnings
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ..document import Document
from ..errors import DiscourseError, file_error
from ..formats import read_corpus
from .discourse import in_task_senses, score_documents, score_items
from .numbering import number_own_tokens
from .relation_file import RelationFile, is_relation_file, read_relation_file
from .report import DiscourseScores
from .texts import name_some


def score_paths(gold: Path, system: Path, *, split: str | None = None, **options: Any) -> DiscourseScores:
    """`split` chooses among the gold documents. The options are those of `score_documents`."""
    if is_relation_file(gold) != is_relation_file(system):
        placed = _its_folder(gold), _its_folder(system)
        if not any(map(is_relation_file, placed)):
            gold, system = placed
    if is_relation_file(gold) or is_relation_file(system):
        return _score_numbers(gold, system, split, options)
    system_documents = read_corpus(system)
    gold_documents = _read_split(gold, split, {document.id for document in system_documents})
    try:
        return score_documents(gold_documents, system_documents, **options)
    except DiscourseError as error:
        raise DiscourseError(f"{gold} and {system}: {error}") from error


def _its_folder(path: Path) -> Path:
    """A CoNLL-2016 folder's own relations can be placed in its text."""
    return path.parent if path.name == "relations.json" and path.with_name("parses.json").exists() else path


def _read_split(path: Path, split: str | None, ids: Collection[str]) -> list[Document]:
    """Without `split`, a corpus of several splits gives those that hold the documents `ids`."""
    documents = read_corpus(path, split=split)
    splits = [document.meta.get("split") for document in documents if document.id in ids]
    return [document for document in documents if not splits or document.meta.get("split") in splits]


def _score_numbers(gold: Path, system: Path, split: str | None, options: dict[str, Any]) -> DiscourseScores:
    system_relations = _relation_file(system)
    gold_relations = _relation_file(gold) if split is None else None
    if system_relations:
        system_file = read_relation_file(system_relations)
    else:
        system_file = _numbered(read_corpus(system), system, gold)
    if gold_relations:
        gold_file = read_relation_file(gold_relations)
    else:
        ids = {item.document for item in system_file.items}
        gold_file = _numbered(_read_split(gold, split, ids), gold, system)
    _warn_of_mismatch(gold_file, system_file, system)
    sides = [gold_file.items, system_file.items]
    if options.get("official") and not (gold_relations and system_relations):
        sides = [in_task_senses(items) for items in sides]
    return score_items(*sides, **options)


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
        file.items += number_own_tokens(document)
        file.places |= {(document.id, number): token for number, token in enumerate(document.tokens or ())}
    return file


def _warn_of_mismatch(gold: RelationFile, system: RelationFile, path: Path) -> None:
    """Without texts nothing proves that two files belong together, but some things speak against it."""
    if unknown := sorted({item.document for item in system.items} - {item.document for item in gold.items}):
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
