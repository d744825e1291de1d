"""`train`: weights from a corpus."""

import argparse
import sys
from pathlib import Path

from spacy.language import Language

from ..cascade.reading import SYNTAXES
from ..cascade.storage import CascadeWeights, bundled
from ..cascade.training.corpus import cleaned, corpus_docs, has_benepar, has_parser, skipped_report
from ..cascade.training.trainer import Training
from ..core.document import Document
from ..core.errors import DiscourseError, EmptySplit, file_error
from ..core.relation_types import DEFAULT_SCHEME
from ..io.corpus import read_corpus
from ..weights.folders import MANIFESTS
from . import teaching
from . import train_neural as neural
from .corpus_arguments import add_corpus_arguments, read_chosen, reading_options
from .file_arguments import add_force_argument, guard
from .training_arguments import add_training_arguments, load_syntax_pipeline, read_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a GUM checkout, or a corpus in any other format")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FOLDER", help="where to put the weights"
    )
    add_force_argument(parser.add_argument)
    parser.add_argument(
        "--language", default="en", help="the corpus's, where no --pipeline tells it (default: en)"
    )
    add_corpus_arguments(parser, split="train")
    teaching.add_arguments(parser.add_argument_group("learning from a teacher first"))
    cascade = parser.add_argument_group("the cascade")
    cascade.add_argument(
        "--syntax",
        type=_syntaxes,
        metavar="A,B",
        help="train weights for each of: dependency (the pipeline's parse), "
        "ud (the corpus's own dependencies), benepar (trees), none "
        "(default: what the pipeline gives, and none)",
    )
    add_training_arguments(cascade)
    cascade.add_argument(
        "--onward",
        nargs="?",
        const="",
        metavar="FOLDER",
        help="start from these weights, or from the bundled ones, and keep their settings",
    )
    cascade.add_argument("--scheme", metavar="NAME", help="with --onward: the scheme to start from, like gum")
    group = parser.add_argument_group("the neural parser")
    group.add_argument("--neural", action="store_true", help="fine-tune an encoder instead")
    group.add_argument("--epochs", type=int, help=f"passes over the corpus (default: {neural.EPOCHS})")
    neural.add_arguments(group)


def run(args: argparse.Namespace) -> None:
    _check_options(args)
    corpus = read_chosen(args.corpus, args)
    if not any(document.relations for document in corpus):
        raise file_error(args.corpus, "there are no discourse relations in it to learn from")
    print(f"{len(corpus):,} documents, {sum(len(d.relations) for d in corpus):,} relations", file=sys.stderr)
    if args.neural:
        neural.run(args, corpus, _held_out(args, corpus))
    else:
        _train_cascade(args, [cleaned(document) for document in corpus])
    print(f"saved the weights in {args.output}", file=sys.stderr)


def _held_out(args: argparse.Namespace, corpus: list[Document]) -> list[Document]:
    """The dev split's documents in the genres trained on, unless they are trained on themselves."""
    try:
        dev = read_corpus(args.corpus, split="dev", **reading_options(args))
    except EmptySplit:
        return []
    ids, genres = {d.id for d in corpus}, [d.meta.get("genre") for d in corpus]
    return [d for d in dev if d.id not in ids and d.meta.get("genre") in genres]


def _train_cascade(args: argparse.Namespace, corpus: list[Document]) -> None:
    settings = read_settings(args)
    start = None
    if args.onward is not None:
        start = (CascadeWeights.from_folder(Path(args.onward)) if args.onward else bundled()).scheme(
            args.scheme
        )
    if args.pipeline is None and args.language != "en":
        args.pipeline = f"blank:{args.language}"
    nlp = load_syntax_pipeline(args)
    syntaxes = args.syntax or _syntaxes_of(nlp)
    if start and (missing := [syntax for syntax in syntaxes if syntax not in start.syntaxes]):
        raise DiscourseError(
            f"--onward: those weights have no {missing[0]}, only {', '.join(start.syntaxes)}"
        )
    if args.teacher and ("ud" in syntaxes or ("benepar" in syntaxes and not has_benepar(nlp))):
        raise DiscourseError("--teacher goes with the pipeline's syntax or none: plain text has no other")
    silver = [cleaned(document) for document in teaching.teacher_labelled(args)]
    language, models = nlp.lang or args.language, []
    for syntax in syntaxes:
        prior = start.model(syntax) if start else None
        docs = corpus_docs(corpus, syntax, nlp)
        pretraining = corpus_docs(silver, syntax, nlp), silver
        chosen = prior.settings if prior else settings
        training = Training(docs, corpus, syntax, chosen, language, prior, silver=pretraining)
        models.append(training.run(show_progress=True))
        print(skipped_report(syntax, corpus, training.skipped), file=sys.stderr)
    CascadeWeights.from_models(models, language, start.name if start else DEFAULT_SCHEME).save(args.output)


def _check_options(args: argparse.Namespace) -> None:
    """Before any time is spent."""
    args.force |= args.resume  # The stopped run had leave to write here.
    kind = "neural" if args.neural else "cascade"
    files = ["*.onnx", "tokenizer.json"] if args.neural else [f"*{syntax}.npz" for syntax in SYNTAXES]
    guard(args, args.output, [MANIFESTS[kind], *files])
    changes_cascade = args.preset or args.set
    if args.neural and (
        changes_cascade or args.syntax or args.pipeline or args.benepar or args.onward is not None
    ):
        raise DiscourseError("--neural takes none of the cascade's options but --seed")
    if not args.neural and (args.epochs is not None or args.resume or args.device):
        raise DiscourseError("--epochs, --resume and --device go with --neural")
    if args.scheme and args.onward is None:
        raise DiscourseError("--scheme goes with --onward: new weights follow their own corpus")
    if args.onward is not None and changes_cascade:
        raise DiscourseError("--onward keeps the settings of the weights: leave --preset and --set out")


def _syntaxes_of(nlp: Language) -> list[str]:
    return ["dependency"] * has_parser(nlp) + ["benepar"] * has_benepar(nlp) + ["none"]


def _syntaxes(listed: str) -> list[str]:
    names = list(dict.fromkeys(listed.split(",")))
    if not set(names) <= set(SYNTAXES):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(SYNTAXES)}: got {listed!r}")
    return names
