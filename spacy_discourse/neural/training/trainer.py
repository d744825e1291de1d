"""The training loop, with a running average of the weights and a checkpoint after each epoch."""

import copy
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from tqdm import tqdm
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ...core.document import Document, without_probabilities
from ...core.errors import DiscourseError, file_error
from ...core.relation_types import DEFAULT_SCHEME
from ...io.files import atomic_path
from ..subwords import load_tokenizer
from .examples import Inventory, Passage, draw_passages, encode_document
from .layers import add_adapters, pool_dropout
from .losses import WEIGHTS, passage_losses
from .network import Network, Reader

CHECKPOINT_VERSION = 3
WINDOW = 160
WINDOWS_PER_PASSAGE = 2
PASSAGES_PER_STEP = 2
HEAD_LEARNING_RATE = 1e-3
SHORTEST_SILVER_ROUND = 450_000  # In characters.
GOLD_SHARES = 3
WARM_UP_EPOCHS, MOST_WARM_UP_STEPS = 0.5, 150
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


# What is read between two checkpoints: documents by the scheme that their labels follow.
Round = Mapping[str, Sequence[Document]]


def plan_rounds(documents: Sequence[Document], silver: Sequence[Document], epochs: int) -> list[Round]:
    """One pass over a teacher's `silver` documents, in parts as long as an epoch, and then the epochs.

    Some gold documents join each part: only they have the side tasks, whose untrained heads may otherwise
    shake an encoder that is nearly done.
    """
    gold = list(map(without_probabilities, documents))
    parts = max(round(_characters(silver) / max(_characters(gold), SHORTEST_SILVER_ROUND)), bool(silver))
    rounds = [[*silver[part::parts], *gold[part % GOLD_SHARES :: GOLD_SHARES]] for part in range(parts)]
    return [{DEFAULT_SCHEME: own} for own in [*rounds, *[gold] * epochs]]


class Trainer:
    """Trains a network on `rounds`. The first round's schemes are all that it learns, the default first."""

    def __init__(
        self,
        rounds: Sequence[Round],
        settings: NeuralSettings,
        device: str | None = None,
        inventory: Inventory | None = None,
    ) -> None:
        torch.manual_seed(settings.seed)
        self.settings, self.rounds = settings, rounds
        self.documents = {
            scheme: list({id(d): d for own in rounds for d in own.get(scheme, ())}.values())
            for scheme in rounds[0]
        }
        self.inventory = inventory or Inventory.of(list(chain.from_iterable(self.documents.values())))
        reader, self.tokenizer_json, self.mask_id = _load_encoder(settings.encoder, len(self.documents))
        if settings.adapters:
            add_adapters(reader.encoder)
        self.network = Network(reader, self.inventory).to(_find_device(device, settings.adapters)).train()
        pool_dropout(self.network)
        self.average = copy.deepcopy(self.network).eval().requires_grad_(False)
        self.optimizer = _optimizer(self.network, settings.learning_rate)
        self.epoch = self.steps = 0

    def run_epoch(self) -> dict[str, float]:
        """Train for one more round, and return each task's mean loss a passage."""
        # Seeding each epoch by itself makes a resumed run equal an unbroken one.
        random = np.random.default_rng([self.settings.seed, self.epoch])
        torch.manual_seed(int(random.integers(2**31)))
        tokenizer = load_tokenizer(self.tokenizer_json)
        documents = [
            encode_document(document, tokenizer, self.inventory, number)
            for number, scheme in enumerate(self.documents)
            for document in self.rounds[self.epoch].get(scheme, ())
            if document.relations
        ]
        passages = draw_passages(documents, WINDOWS_PER_PASSAGE * WINDOW, random)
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
        header = {
            "run": json.dumps(self._identity(self.epoch)),
            "epoch": str(self.epoch),
            "steps": str(self.steps),
        }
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
        for name, value in self._identity(epoch).items():
            if run.get(name) != value:
                raise file_error(
                    path, f"this checkpoint has {name} {run.get(name)}, but this run has {value}"
                )
        self.network.load_state_dict(groups.pop("network"))
        self.average.load_state_dict(groups.pop("average"))
        moments = {int(index): state for index, state in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        self.epoch, self.steps = epoch, steps

    def _identity(self, rounds_done: int) -> dict[str, object]:
        """What a checkpoint must share with the run that resumes from it."""
        read = sum(_characters(documents) for own in self.rounds[:rounds_done] for documents in own.values())
        sizes = "/".join(str(len(classes)) for classes in asdict(self.inventory).values())
        corpus = f"of {read} characters and {sizes} classes"
        return {"format version": CHECKPOINT_VERSION, **asdict(self.settings), "a corpus": corpus}

    def _accumulate(self, passage: Passage, random: np.random.Generator) -> dict[str, float]:
        losses = passage_losses(self.network, passage, WINDOW, self.mask_id, random)
        torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum().backward()
        return {name: loss.item() for name, loss in losses.items()}

    def _step(self, epochs_done: float) -> None:
        warmth = max(epochs_done / WARM_UP_EPOCHS, self.steps / MOST_WARM_UP_STEPS)
        pace = min(warmth, 1, (1 - epochs_done / len(self.rounds)) / COOL_DOWN_SHARE)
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


def _characters(documents: Sequence[Document]) -> int:
    return sum(len(document.text) for document in documents)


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


def _load_encoder(name: str, schemes: int) -> tuple[Reader, str, int]:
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
    reader = Reader(encoder.float(), tokenizer.cls_token_id, tokenizer.sep_token_id, schemes)
    return reader, tokenizer.backend_tokenizer.to_str(), tokenizer.mask_token_id


def _optimizer(network: Network, learning_rate: float) -> torch.optim.Optimizer:
    pretrained = set(network.reader.encoder.parameters())
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    groups = [
        {"params": [weight for weight in trained if weight in pretrained], "peak": learning_rate},
        {"params": [weight for weight in trained if weight not in pretrained], "peak": HEAD_LEARNING_RATE},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
