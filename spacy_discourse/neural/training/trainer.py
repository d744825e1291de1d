"""The training loop, with a running average of the weights and a checkpoint after each epoch."""

import copy
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import chain, cycle
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from tqdm import tqdm
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ...core.document import Document, without_probabilities
from ...core.errors import DiscourseError, file_error
from ...io.files import atomic_path
from ..subwords import load_tokenizer
from .adapters import add_adapters
from .dropout import pool_dropout
from .examples import Inventory, Passage, count_labels, draw_passages, encode_document, inserted_senses
from .losses import WEIGHTS, passage_losses
from .network import Network, Reader

CHECKPOINT_VERSION = 2
WINDOW = 160
WINDOWS_PER_PASSAGE = 2
PASSAGES_PER_STEP = 2
HEAD_LEARNING_RATE = 1e-3
SHORTEST_TAUGHT_ROUND = 100_000  # In subwords.
GOLD_SHARES = 3
WARM_UP_EPOCHS = 0.5
COOL_DOWN_SHARE = 0.5
AVERAGED_SHARE = 0.12  # The running average remembers about this share of the steps so far.


@dataclass(frozen=True)
class NeuralSettings:
    encoder: str
    epochs: int
    learning_rate: float
    seed: int
    adapters: bool = False

    def __post_init__(self) -> None:
        if self.epochs < 1 or not 0 < self.learning_rate < 1 or self.seed < 0:
            raise DiscourseError(
                "training needs at least 1 epoch, a learning rate between 0 and 1, and a seed of 0 or more: "
                f"got {self.epochs}, {self.learning_rate} and {self.seed}"
            )


class Trainer:
    """One pass over the `taught` documents, which a teacher has labelled, and then the epochs.

    Each epoch reads all of `documents`, and its own share of `examples`, if they come in several.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        settings: NeuralSettings,
        device: str | None = None,
        taught: Sequence[Document] = (),
        examples: Sequence[Sequence[Document]] = (),
    ) -> None:
        torch.manual_seed(settings.seed)
        self.settings = settings
        labelled = [*documents, *chain.from_iterable(examples)]
        self.inventory = Inventory.of([*labelled, *taught])
        self.label_counts = count_labels(labelled, self.inventory)
        self.inserted = inserted_senses(labelled, self.inventory)
        reader, self.tokenizer_json, self.mask_id = _load_encoder(settings.encoder)
        if settings.adapters:
            add_adapters(reader.encoder)
        tokenizer = load_tokenizer(self.tokenizer_json)
        documents = list(map(without_probabilities, documents))
        self.documents, self.taught, *self.examples = (
            [encode_document(document, tokenizer, self.inventory) for document in part if document.relations]
            for part in (documents, taught, *examples)
        )
        self.network = Network(reader, self.inventory).to(_find_device(device, settings.adapters)).train()
        pool_dropout(self.network)
        self.average = copy.deepcopy(self.network).eval().requires_grad_(False)
        self.optimizer = _optimizer(self.network, settings.learning_rate)
        self.rounds = self._rounds()
        self.epoch = self.steps = 0

    def _rounds(self) -> list[list[Passage]]:
        """What is read between two checkpoints.

        The taught documents come in parts as long as an epoch. Some gold ones join each part: only they
        have the side tasks, whose untrained heads may otherwise shake an encoder that is nearly done.
        """
        parts = round(_length(self.taught) / max(_length(self.documents), SHORTEST_TAUGHT_ROUND))
        parts = max(parts, bool(self.taught))
        gold = cycle(self.documents[share::GOLD_SHARES] for share in range(GOLD_SHARES))
        rounds = [self.taught[part::parts] + next(gold) for part in range(parts)]
        rounds += [self.documents] * self.settings.epochs
        return [own + shared for own, shared in zip(rounds, cycle(self.examples or [[]]), strict=False)]

    def run_epoch(self) -> dict[str, float]:
        """Train for one more round, and return each task's mean loss a passage."""
        # Seeding each epoch by itself makes a resumed run equal an unbroken one.
        random = np.random.default_rng([self.settings.seed, self.epoch])
        torch.manual_seed(int(random.integers(2**31)))
        passages = draw_passages(self.rounds[self.epoch], WINDOWS_PER_PASSAGE * WINDOW, random)
        totals: Counter[str] = Counter()
        starts = range(0, len(passages), PASSAGES_PER_STEP)
        for start in tqdm(starts, desc=f"epoch {self.epoch + 1}", unit="step", leave=False, disable=None):
            for passage in passages[start : start + PASSAGES_PER_STEP]:
                totals.update(self._accumulate(passage, random))
            self._step(self.epoch + (start + 1) / len(passages))
        self.epoch += 1
        return {name: total / len(passages) for name, total in totals.items()}

    def save(self, path: Path) -> None:
        tensors = {
            **{f"network/{name}": value for name, value in self.network.state_dict().items()},
            **{f"average/{name}": value for name, value in self.average.state_dict().items()},
            **{
                f"{index}/{name}": value
                for index, state in self.optimizer.state_dict()["state"].items()
                for name, value in state.items()
            },
        }
        header = {"run": json.dumps(self._identity()), "epoch": str(self.epoch), "steps": str(self.steps)}
        with atomic_path(path) as scratch:
            save_file({name: value.cpu().clone() for name, value in tensors.items()}, scratch, header)

    def restore(self, path: Path) -> None:
        groups: dict[str, dict[str, torch.Tensor]] = {}
        try:
            with safe_open(path, framework="pt") as stored:
                header = stored.metadata() or {}
                for key in stored.keys():  # noqa: SIM118 (it is no dict)
                    group, name = key.split("/")
                    groups.setdefault(group, {})[name] = stored.get_tensor(key)
            run, epoch, steps = json.loads(header["run"]), int(header["epoch"]), int(header["steps"])
        except (SafetensorError, KeyError, ValueError) as error:
            raise file_error(path, f"this checkpoint is damaged ({error})") from error
        for name, value in self._identity().items():
            if run.get(name) != value:
                raise file_error(
                    path, f"this checkpoint has {name} {run.get(name)}, but this run has {value}"
                )
        self.network.load_state_dict(groups.pop("network"))
        self.average.load_state_dict(groups.pop("average"))
        moments = {int(index): state for index, state in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        self.epoch, self.steps = epoch, steps

    def _identity(self) -> dict[str, object]:
        """What a checkpoint must share with the run that resumes from it."""
        subwords = sum(map(_length, [self.documents, self.taught, *self.examples]))
        sizes = "/".join(str(len(classes)) for classes in asdict(self.inventory).values())
        corpus = f"of {subwords} subwords and {sizes} classes"
        return {"format version": CHECKPOINT_VERSION, "a corpus": corpus, **asdict(self.settings)}

    def _accumulate(self, passage: Passage, random: np.random.Generator) -> dict[str, float]:
        losses = passage_losses(self.network, passage, WINDOW, self.mask_id, random)
        torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum().backward()
        return {name: loss.item() for name, loss in losses.items()}

    def _step(self, epochs_done: float) -> None:
        pace = min(epochs_done / WARM_UP_EPOCHS, 1, (1 - epochs_done / len(self.rounds)) / COOL_DOWN_SHARE)
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * pace
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 100.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.steps += 1
        share = 1 / (1 + AVERAGED_SHARE * self.steps)
        for mean, current in zip(self.average.parameters(), self.network.parameters(), strict=True):
            if current.requires_grad:
                mean.lerp_(current.detach(), share)


def _length(documents: Sequence[Passage]) -> int:
    return sum(len(document.subwords) for document in documents)


def _find_device(name: str | None, adapters: bool) -> torch.device:
    if adapters and name not in (None, "cpu"):
        raise DiscourseError(f"adapters are for training on a CPU: leave them out on the device {name}")
    name = "cpu" if adapters else name
    if name is None:
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise DiscourseError(f"cannot train on the device {name}: {str(error).splitlines()[0]}") from error


def _load_encoder(name: str) -> tuple[Reader, str, int]:
    """The reader around a pretrained encoder, its tokenizer as JSON, and the id that masks a subword."""
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        config = AutoConfig.from_pretrained(name)
        if not tokenizer.is_fast or None in (
            tokenizer.cls_token_id,
            tokenizer.sep_token_id,
            tokenizer.mask_token_id,
        ):
            raise ValueError("it is not a BERT- or RoBERTa-style encoder with a fast tokenizer")
        # On a CPU, dropping attention weights takes a fifth of the time.
        config.attention_probs_dropout_prob = config.attention_dropout = 0.0
        # On windows this short, plain attention trains faster than the fused kind.
        encoder = AutoModel.from_pretrained(name, config=config, attn_implementation="eager")
    except (OSError, ValueError) as error:
        raise DiscourseError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from error
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    encoder.get_input_embeddings().requires_grad_(False)
    reader = Reader(encoder.float(), tokenizer.cls_token_id, tokenizer.sep_token_id)
    return reader, tokenizer.backend_tokenizer.to_str(), tokenizer.mask_token_id


def _optimizer(network: Network, learning_rate: float) -> torch.optim.Optimizer:
    pretrained = set(network.reader.encoder.parameters())
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    groups = [
        {"params": [weight for weight in trained if weight in pretrained], "peak": learning_rate},
        {"params": [weight for weight in trained if weight not in pretrained], "peak": HEAD_LEARNING_RATE},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
