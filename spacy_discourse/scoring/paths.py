"""Scoring two files or folders, whichever formats they are in."""

import warnings
from collections.abc import Sequence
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
    if not (is_relation_file(gold) or is_relation_file(system)):
        return _score_texts(gold, system, split, options)
    if not (is_relation_file(gold) and is_relation_file(system)):
        folders = _its_folder(gold), _its_folder(system)
        if not any(map(is_relation_file, folders)):
            return _score_texts(*folders, split, options)
    return _score_numbers(gold, system, split, options)


def _its_folder(path: Path) -> Path:
    """A CoNLL-2016 folder's own relations can be placed in its text."""
    return path.parent if path.name == "relations.json" and path.with_name("parses.json").exists() else path


def _score_texts(gold: Path, system: Path, split: str | None, options: dict[str, Any]) -> DiscourseScores:
    documents = read_corpus(gold, split=split), read_corpus(system)
    try:
        return score_documents(*documents, **options)
    except DiscourseError as error:
        raise DiscourseError(f"{gold} and {system}: {error}{_split_hint(*documents)}") from error


def _split_hint(gold: Sequence[Document], system: Sequence[Document]) -> str:
    ids = {document.id for document in system}
    splits = {document.meta.get("split") for document in gold if document.id in ids}
    fits = len(splits) == 1 and any(document.meta.get("split") not in splits for document in gold)
    return f". To score one split, add --split {splits.pop()}" if fits else ""


def _score_numbers(gold: Path, system: Path, split: str | None, options: dict[str, Any]) -> DiscourseScores:
    gold_file, system_file = _in_numbers(gold, system, split), _in_numbers(system, gold, None)
    _warn_of_mismatch(gold_file, system_file, system)
    sides = [gold_file.items, system_file.items]
    if options.get("official") and not all(map(_relation_file, (gold, system))):
        sides = [in_task_senses(items) for items in sides]
    return score_items(*sides, **options)


def _relation_file(path: Path) -> Path | None:
    return next(filter(is_relation_file, (path, path / "relations.json")), None)


def _in_numbers(path: Path, other: Path, split: str | None) -> RelationFile:
    if split is None and (relations := _relation_file(path)):
        return read_relation_file(relations)
    file = RelationFile()
    for document in read_corpus(path, split=split):
        if document.tokens is None and other.stat().st_size:
            raise file_error(
                path,
                f"it has no tokens, so it cannot be compared with {other}, which has no text. "
                "Give a CoNLL-2016 folder, with its parses.json, in place of the relation file",
            )
        file.items += number_own_tokens(document)
        file.places |= {(document.id, number): token for number, token in enumerate(document.tokens)}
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
