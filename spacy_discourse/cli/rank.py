"""`spacy-discourse rank`: dependency parsers compared over several corpora."""

import argparse
import sys
from pathlib import Path

from ..core.errors import DiscourseError
from ..evaluation.dependency.conventions import CONTENT_MEASURES, MEASURES, Convention, get_convention
from ..evaluation.dependency.corpora import score_corpora
from ..evaluation.dependency.plots import write_plots
from ..evaluation.dependency.ranking import rank_systems
from ..evaluation.dependency.reports import RANK_TABLES, rank_tables
from ..evaluation.figures import PLOT_FORMATS, import_matplotlib
from .dependency_arguments import add_shared_arguments, show
from .file_arguments import add_force_argument, guard

PAPER_MEASURES = ("MacroLAS", "LCM")
MOST_SAMPLES = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="holds CORPUS/gold.conllu and CORPUS/SYSTEM.conllu files"
    )
    add_shared_arguments(parser)
    parser.add_argument(
        "--measure",
        action="append",
        choices=MEASURES + CONTENT_MEASURES,
        help=f"rank by this; may be repeated (default: {' and '.join(PAPER_MEASURES)})",
    )
    parser.add_argument(
        "--table",
        action="append",
        choices=RANK_TABLES,
        help="print this table; may be repeated (default: all)",
    )
    parser.add_argument(
        "--samples", type=int, default=10_000, help="for intervals and tests (default: 10000)"
    )
    parser.add_argument("--seed", type=int, default=0, help="for intervals and tests (default: 0)")
    parser.add_argument(
        "--plots", type=Path, metavar="DIR", help="draw two plots there; needs the plot extra"
    )
    parser.add_argument("--plot-format", choices=PLOT_FORMATS, default="png", help="default: png")
    add_force_argument(parser.add_argument)


def run(args: argparse.Namespace) -> int:
    convention = get_convention(args.convention, args.ignore_case)
    _check(args, convention)
    failures = []

    def report(error: DiscourseError) -> None:
        failures.append(error)
        print(f"error: {error}", file=sys.stderr)

    corpora = score_corpora(args.folder, convention, report, args.encoding)
    ranking = rank_systems(corpora, args.measure or PAPER_MEASURES, args.samples, args.seed)
    if args.plots:
        write_plots(corpora, args.plots, args.plot_format)
    show(ranking, rank_tables(ranking, args.table or RANK_TABLES), convention, args.format)
    return 1 if failures else 0


def _check(args: argparse.Namespace, convention: Convention) -> None:
    for measure in args.measure or ():
        if measure not in convention.measures:
            raise DiscourseError(f"{measure} needs --convention ud")
    if not 1 <= args.samples <= MOST_SAMPLES:
        raise DiscourseError(f"--samples lies between 1 and {MOST_SAMPLES}: got {args.samples}")
    if args.seed < 0:
        raise DiscourseError(f"--seed is 0 or more: got {args.seed}")
    if args.plots:
        import_matplotlib()
        guard(args, args.plots, [f"lcm-by-*length.{args.plot_format}"])
