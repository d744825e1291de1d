"""The flags and the steps of `spacy-discourse train --neural`."""

import argparse
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.document import Document
from ..core.errors import DiscourseError, file_error, import_extra
from .teaching import teacher_labelled

if TYPE_CHECKING:
    from ..neural.training.trainer import Trainer

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
EPOCHS = 7
LEARNING_RATE = 2e-4
CHECKPOINT = "checkpoint.safetensors"
HELD_OUT_EVERY = 10


def add_arguments(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--encoder",
        default=ENCODER,
        metavar="NAME",
        help="a BERT- or RoBERTa-style encoder: its Hugging Face name or its folder (default: %(default)s)",
    )
    group.add_argument(
        "--learning-rate",
        type=float,
        default=LEARNING_RATE,
        metavar="RATE",
        help="the encoder's peak rate; base-sized ones want about 3e-5 (default: %(default)s)",
    )
    group.add_argument(
        "--adapters",
        action="store_true",
        help="learn low-rank changes to a frozen 8-bit encoder: for a large one on a CPU, at a rate of 5e-4",
    )
    group.add_argument("--device", help="a torch device, like cpu or cuda:1 (default: a GPU if there is one)")
    group.add_argument(
        "--resume",
        action="store_true",
        help="go on from the checkpoint that a stopped run left in the output",
    )


def run(args: argparse.Namespace, train: list[Document], dev: list[Document] | None) -> None:
    """Train, export and calibrate. The checkpoint in `args.output` gives way to the weights at the end."""
    for module in ("torch", "transformers", "onnx", "tokenizers"):
        import_extra(module, "neural-train")
    from ..neural.graphs import import_onnxruntime
    from ..neural.training.export import calibrate, export
    from ..neural.training.trainer import NeuralSettings, Trainer, plan_rounds

    import_onnxruntime()
    settings = NeuralSettings(
        args.encoder,
        EPOCHS if args.epochs is None else args.epochs,
        args.learning_rate,
        args.seed,
        args.adapters,
    )
    checkpoint = Path(args.output, CHECKPOINT)
    _check_checkpoint(checkpoint, args.resume)
    if not dev:
        train, dev = _hold_out(train)
    trainer = Trainer(plan_rounds(train, teacher_labelled(args), settings.epochs), settings, args.device)
    if args.resume:
        trainer.restore(checkpoint)
    train_to_end(trainer, checkpoint)
    calibrate(export(trainer, args.language), {args.language: dev}).save(checkpoint.parent)
    checkpoint.unlink()


def _check_checkpoint(checkpoint: Path, resume: bool) -> None:
    if resume and not checkpoint.is_file():
        raise file_error(checkpoint, "there is no checkpoint to resume from")
    if not resume and checkpoint.exists():
        raise file_error(checkpoint, "a stopped run left this checkpoint: add --resume, or delete it")
    if checkpoint.parent.is_file():
        raise DiscourseError(f"{checkpoint.parent} is a file, but the weights need a folder")


def _hold_out(documents: list[Document]) -> tuple[list[Document], list[Document]]:
    """Documents to train on, and every tenth to calibrate on."""
    if len(documents) < HELD_OUT_EVERY:
        warnings.warn(
            "there are too few documents to hold any out, so scores are not calibrated", stacklevel=2
        )
        return documents, []
    kept = [document for index, document in enumerate(documents) if index % HELD_OUT_EVERY]
    return kept, documents[::HELD_OUT_EVERY]


def train_to_end(trainer: "Trainer", checkpoint: Path, rounds: int | None = None) -> None:
    while trainer.epoch < (rounds or len(trainer.rounds)):
        losses = trainer.run_epoch()
        trainer.save(checkpoint)
        report = ", ".join(f"{name} {loss:.1f}" for name, loss in losses.items() if loss)
        print(f"epoch {trainer.epoch}/{len(trainer.rounds)} losses: {report}", file=sys.stderr)
