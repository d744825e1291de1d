"""`spacy-discourse score-deps`: dependency parses against gold ones."""

import argparse
from pathlib import Path
from typing import Any

from ..evaluation.dependency.comparison import Comparison, by_label, by_length, near_misses
from ..evaluation.dependency.conventions import get_convention
from ..evaluation.dependency.evaluation import compare, read_treebank, score
from ..evaluation.dependency.reports import score_tables
from ..io.files import file_ids
from .dependency_arguments import add_shared_arguments, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, metavar="GOLD", help="a CoNLL-X, CoNLL-U or .spacy file")
    parser.add_argument("systems", type=Path, nargs="+", metavar="SYSTEM", help="a parse of the same text")
    add_shared_arguments(parser)
    parser.add_argument("--by-length", action="store_true", help="add every measure by sentence length")
    parser.add_argument("--by-label", action="store_true", help="add precision, recall and F1 by label")
    parser.add_argument(
        "--near-misses",
        action="store_true",
        help="list the sentences that one arc kept from a complete match",
    )


def run(args: argparse.Namespace) -> None:
    convention = get_convention(args.convention, args.ignore_case)
    gold = read_treebank(args.gold, args.encoding)
    results = {
        name: _result(compare(gold, read_treebank(path, args.encoding), convention), args)
        for name, path in zip(file_ids(args.systems), args.systems, strict=True)
    }
    show(results, score_tables(results, convention.measures), convention, args.format)


def _result(comparison: Comparison, args: argparse.Namespace) -> dict[str, Any]:
    scores = score(comparison)
    result = scores.to_json()
    if args.by_length:
        result["by_length"] = by_length(scores)
    if args.by_label:
        result["by_label"] = by_label(comparison)
    if args.near_misses:
        result["near_misses"] = list(near_misses(comparison))
    return result
