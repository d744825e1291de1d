"""The options that `train` and `experiment` share."""

import argparse

from spacy.language import Language

from ..cascade.settings import CHOICES, PRESETS, CascadeSettings
from ..core.errors import DiscourseError
from ..pipeline.loading import BENEPAR, load_base


def add_training_arguments(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--pipeline",
        metavar="NAME",
        help="the spaCy pipeline that tokenizes and parses, like blank:de "
        "(default: en_core_web_sm if installed, else blank:en)",
    )
    group.add_argument(
        "--benepar", metavar="MODEL", help="take trees from this benepar model, not from the corpus"
    )
    group.add_argument(
        "--preset", choices=PRESETS, help="paper: the configuration of Fan, Li and Zhang (2016)"
    )
    choices = "; ".join(f"{name}={'|'.join(map(str, values)).lower()}" for name, values in CHOICES.items())
    group.add_argument(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help=f"change one of the preset's settings: {choices}",
    )
    group.add_argument(
        "--seed", type=int, default=0, help="the same seed gives the same weights (default: 0)"
    )


def read_settings(args: argparse.Namespace) -> CascadeSettings:
    config = {"preset": args.preset or "default", "seed": args.seed}
    for change in args.set:
        name, equals, value = change.partition("=")
        if not equals:
            raise DiscourseError(f"--set takes NAME=VALUE, like locator=two-tags: got {change!r}")
        config[name.replace("-", "_")] = {"true": True, "false": False}.get(value.lower(), value)
    return CascadeSettings.from_config(config)


def load_syntax_pipeline(args: argparse.Namespace) -> Language:
    nlp = load_base(args.pipeline)
    if args.benepar:
        nlp.add_pipe(BENEPAR, config={"model": args.benepar})
    return nlp
