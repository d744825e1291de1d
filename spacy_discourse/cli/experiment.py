"""`experiment`: one of the paper's experiments."""

import argparse
from pathlib import Path

from ..cascade.reading import SYNTAXES
from ..cascade.training.corpus import best_syntax, cleaned
from ..cascade.training.experiments import EXPERIMENTS, Setup
from ..core.document import Document
from ..core.errors import EmptySplit, file_error
from ..core.tables import TABLE_FORMATS, render_tables
from ..io.corpus import read_corpus
from .corpus_arguments import add_corpus_arguments, read_chosen, reading_options
from .training_arguments import add_training_arguments, load_syntax_pipeline, read_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "\n".join(f"{name:<12}{experiment.__doc__}" for name, experiment in EXPERIMENTS.items())
    parser.add_argument("experiment", choices=EXPERIMENTS)
    parser.add_argument("corpus", type=Path, help="the corpus to train on")
    parser.add_argument(
        "--dev",
        type=Path,
        metavar="CORPUS",
        help="the documents to report on (default: the corpus's dev split)",
    )
    parser.add_argument(
        "--format", choices=TABLE_FORMATS, default="text", help="of the tables (default: text)"
    )
    add_corpus_arguments(parser, split="train")
    group = parser.add_argument_group("the cascade, by default with the paper's preset")
    group.add_argument("--syntax", choices=SYNTAXES, help="as in train (default: what the pipeline gives)")
    group.add_argument(
        "--gold-tokens", action="store_true", help="start from the corpus's tokens and sentences"
    )
    add_training_arguments(group)
    parser.set_defaults(preset="paper")


def run(args: argparse.Namespace) -> None:
    settings = read_settings(args)
    train = read_chosen(args.corpus, args)
    dev = read_corpus(args.dev, strict=args.strict, encoding=args.encoding) if args.dev else _dev_split(args)
    nlp = load_syntax_pipeline(args)
    train, dev = list(map(cleaned, train)), list(map(cleaned, dev))
    setup = Setup(train, dev, nlp, args.syntax or best_syntax(nlp), settings, args.gold_tokens)
    print(render_tables(EXPERIMENTS[args.experiment](setup), args.format))


def _dev_split(args: argparse.Namespace) -> list[Document]:
    try:
        return read_corpus(args.corpus, split="dev", **reading_options(args))
    except EmptySplit:
        raise file_error(
            args.corpus, "it has no dev split: give the documents to report on with --dev"
        ) from None
