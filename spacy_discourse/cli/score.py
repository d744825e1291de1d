"""`score`: the measures of the CoNLL-2016 shared task, or DISRPT's for its files."""

import argparse
import json
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..core.errors import DiscourseError
from ..core.tables import TABLE_FORMATS, render_tables
from ..evaluation.discourse.conll16 import LEVELS
from ..evaluation.discourse.corpus_files import score_paths
from ..evaluation.discourse.disrpt import task_scores
from ..evaluation.discourse.overlap import overlap_table
from ..evaluation.discourse.report import GROUPS, DiscourseScores
from ..io.corpora.context import Context, Flaws
from .corpus_arguments import add_corpus_arguments, reading_options

_MODES = """\
Two DISRPT files with the same rows get that task's figures: F1 for connectives
and accuracy for relation labels. All else gets the CoNLL-2016 measures, and
where both sides have the text, word overlap: the share that a reader would accept.

By default every relation counts once, and matches are one to one. --official
differs as the CoNLL-2016 scorer does, so that figures compare with published ones:
  - Duplicate predictions cost nothing in the sense figures: the last one wins,
    and it can satisfy several gold relations.
  - A predicted sense that is no gold relation's first sense costs no precision.
    If its arguments match nothing it counts as right, so recall can pass 1.
  - Gold relations whose sense the task lacks are left out of the sense figures.
    PDTB senses are mapped to the task's first, except between CoNLL-2016 files.
  - Punctuation counts. By default it is ignored where both sides have the text.
  - With --partial, relations are aligned on the mean of their two arguments. A pair
    with one argument under the cutoff drops out of Arg1&Arg2, identical one-token
    arguments do not match, and only the first gold sense counts.
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _MODES
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("gold", type=Path, help="a corpus in any format, or a CoNLL-2016 relation file")
    parser.add_argument("system", type=Path, help="the output to score, likewise")
    parser.add_argument(
        "--official", action="store_true", help="count as the 2016 scorer does, flaws included"
    )
    parser.add_argument(
        "--partial", action="store_true", help="accept arguments with a token F1 of 0.7 or more"
    )
    parser.add_argument(
        "--level",
        type=int,
        choices=LEVELS,
        default=3,
        help="how many levels of a sense to compare (default: 3)",
    )
    parser.add_argument(
        "--senses",
        choices=[*GROUPS, "none"],
        default="all",
        help="the relations that the per-sense figures and the confusion matrix cover (default: all)",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--format", choices=TABLE_FORMATS, default="text", help="of the tables (default: text)"
    )
    output.add_argument(
        "--json", action="store_true", help="print {group: {measure: [P, R, F1]}} as fractions"
    )
    add_corpus_arguments(parser)


def run(args: argparse.Namespace) -> None:
    choice = {name: getattr(args, name) for name in ("split", "genres", "exclude_genres")}
    options = {"level": args.level, "official": args.official, "partial": args.partial}
    score = partial(score_paths, args.gold, args.system, choice, reading_options(args), **options)
    context = Context(args.texts, args.encoding, Flaws(strict=True))  # A skipped row would change a figure.
    task = None if args.partial or any(choice.values()) else task_scores(args.gold, args.system, context)
    if task and not args.json:
        print(render_tables(task.tables(), args.format))
    elif task:
        usual = {}
        # The task needs only labels, so its files may lack the text that the other measures need.
        with suppress(DiscourseError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            scores = score()
            usual = scores.to_json() if scores.counts["all"]["parser"].gold else {}
        print(json.dumps({"disrpt": task.to_json(), **usual}))
    else:
        _print(score(), args)


def _print(scores: DiscourseScores, args: argparse.Namespace) -> None:
    if args.json:
        ours = {
            name: [round(share / 100, 3) for share in (f.precision, f.recall, f.f1)]
            for name, f in (scores.overlap or {}).items()
        }
        print(json.dumps(scores.to_json() | ({"word_overlap": ours} if ours else {})))
        return
    tables = [scores.table(), *([overlap_table(scores.overlap)] if scores.overlap else [])]
    if args.senses != "none":
        tables += [scores.sense_table(args.senses), scores.confusion_table(args.senses)]
    print(render_tables(tables, args.format))
