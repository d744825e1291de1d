"""A folder of corpora, each with a gold file and the systems' files."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...core.errors import DiscourseError, file_error
from .conventions import Convention
from .evaluation import compare, read_treebank, score
from .scores import Scores

GOLD = "gold"
# Of two files with one stem, the earlier kind is read.
SUFFIXES = (".conllu", ".conll", ".conllx", ".spacy", ".conllup", ".cupt")


@dataclass(frozen=True)
class Corpus:
    name: str
    systems: dict[str, Scores]

    @property
    def gold(self) -> Scores:
        """For the counts that depend on the gold file alone, which are the same in every system's scores."""
        return next(iter(self.systems.values()))

    def statistics(self) -> dict[str, Any]:
        sentences, words = len(self.gold.lengths), int(self.gold.lengths.sum())
        return {
            "sentences": sentences,
            "words": words,
            "mean_length": words / sentences,
            "scoring_words": int(self.gold.scoring.sum()),
            "sentences_left_out": self.gold.left_out,
            "systems": len(self.systems),
        }


def score_corpora(
    folder: Path,
    convention: Convention,
    on_failure: Callable[[DiscourseError], None],
    encoding: str | None = None,
) -> list[Corpus]:
    """Score every system on every corpus. A file that cannot be scored is reported, and then is missing."""
    corpora = []
    for name, files in _find_files(folder).items():
        try:
            gold = read_treebank(files.pop(GOLD), encoding)
        except DiscourseError as error:
            on_failure(error)
            continue
        systems = {}
        for system, path in files.items():
            try:
                systems[system] = score(compare(gold, read_treebank(path, encoding), convention))
            except DiscourseError as error:
                on_failure(error)
        if systems:
            corpora.append(Corpus(name, systems))
    if not corpora:
        raise file_error(folder, "no system could be scored")
    return corpora


def _find_files(folder: Path) -> dict[str, dict[str, Path]]:
    """Each corpus's files by their stem. A folder that has a gold file itself is a single corpus."""
    is_corpus = GOLD in _parse_files(folder)
    folders = [folder] if is_corpus else [path for path in _contents(folder) if path.is_dir()]
    found = {corpus: files for corpus in folders if (files := _parse_files(corpus))}
    if not found:
        raise file_error(
            folder, "expected a folder for each corpus, with gold.conllu and a file for each system"
        )
    for corpus, files in found.items():
        if GOLD not in files:
            raise file_error(corpus, f"there is no gold file: name it {GOLD} and {' or '.join(SUFFIXES)}")
        if len(files) == 1:
            warnings.warn(f"{corpus}: there is no system's file, so this corpus is left out", stacklevel=2)
    used = {path for files in found.values() for path in files.values()}
    if unused := [path for corpus in folders for path in _contents(corpus) if path not in used]:
        others = f" and {len(unused) - 1} more" if len(unused) > 1 else ""
        reason = f"one file is read for each name, the first of {', '.join(SUFFIXES)}"
        warnings.warn(f"skipped {unused[0]}{others}: {reason}", stacklevel=2)
    return {(path.resolve() if is_corpus else path).name: files for path, files in found.items()}


def _parse_files(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    paths = _contents(folder)
    for suffix in SUFFIXES:
        for path in paths:
            if path.suffix.lower() == suffix and not path.is_dir():
                files.setdefault(path.stem, path)
    return files


def _contents(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
