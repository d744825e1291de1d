"""What the `score-deps` and `rank` commands share."""

import argparse
import json
from collections.abc import Iterable
from typing import Any

from ..core.tables import TABLE_FORMATS, Table
from ..evaluation.dependency.conventions import CONVENTIONS, DEFAULT_CONVENTION, Convention
from ..evaluation.dependency.reports import render
from .file_arguments import add_encoding_argument


def add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--convention",
        choices=CONVENTIONS,
        default=DEFAULT_CONVENTION,
        help="conll06 (default) skips punctuation; conll07 scores every token; "
        "ud cuts subtypes and aligns differing tokens; spacy agrees with spaCy's own scores",
    )
    parser.add_argument("--ignore-case", action="store_true", help="let the label ROOT match root")
    add_encoding_argument(parser.add_argument)
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--format", choices=[*TABLE_FORMATS, "json"], default="text", help="default: text")
    output.add_argument(
        "--json", action="store_const", dest="format", const="json", help="short for --format json"
    )


def show(result: Any, tables: Iterable[Table], convention: Convention, format: str) -> None:
    print(json.dumps(result, indent=2) if format == "json" else render(tables, convention, format))
