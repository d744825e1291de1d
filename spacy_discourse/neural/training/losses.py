"""How wrong the network is about one passage."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .. import role_crf
from ..decoding import CONNECTIVE_REACH
from ..segment import unit_roles
from ..subwords import AFTER_SPACE, GLUED, LOWER, UPPER, Subwords, windows
from .examples import UNKNOWN, GoldRelation, Passage
from .layers import AdaptedLinear
from .network import Network, RelationOutput

# Losses are summed over a passage, so a task with a target for every word needs a small weight.
WEIGHTS = {
    "sentences": 1.0,
    "units": 1.0,
    "connectives": 2.0,
    "anchors": 1.0,
    "extents": 1.0,
    "arguments": 1.0,
    "roles": 0.3,
    "labels": 3.0,
    "inserted": 1.0,
    "tags": 0.03,
    "deps": 0.06,
    "heads": 0.04,
    "unit labels": 0.35,
}
MASKED_SHARE = 0.04
RECASED_SHARE = 0.06
RESPACED_SHARE = 0.05  # Corpora often come with a space before each punctuation mark.
STRAY_BOUNDARY_SHARE = 0.005
FALSE_BOUNDARY_PROBABILITY = 0.15
GIVEN_ARGUMENTS_SHARE = 0.5  # Of senses, those learned from the gold arguments, as `classify` is given them.

_binary = partial(functional.binary_cross_entropy_with_logits, reduction="sum")
_categorical = partial(functional.cross_entropy, reduction="sum", ignore_index=UNKNOWN)


def passage_losses(
    network: Network, passage: Passage, window: int, mask_id: int, random: np.random.Generator
) -> dict[str, Tensor]:
    vectors, starts = _read(network, _noisy_inputs(passage.subwords, mask_id, random), passage.scheme, window)
    probs = starts.detach().sigmoid()
    # The relater also meets the reader's false boundaries, and learns to join units across them.
    is_predicted = probs[:, 1].cpu().numpy() > FALSE_BOUNDARY_PROBABILITY
    is_stray = random.random(len(vectors)) < STRAY_BOUNDARY_SHARE
    units = passage.subwords.unit_starts(passage.starts_unit | is_predicted | is_stray)
    return {
        **_word_losses(network, passage, vectors, starts),
        **_relation_losses(network, passage, vectors, probs, units, random),
    }


def _noisy_inputs(subwords: Subwords, mask_id: int, random: np.random.Generator) -> np.ndarray:
    inputs = subwords.inputs()
    inputs[(random.random(len(inputs)) < MASKED_SHARE) & subwords.is_content, 0] = mask_id
    if random.random() < RECASED_SHARE:
        inputs[subwords.is_content, 2] = random.choice([LOWER, LOWER, UPPER])
    if random.random() < RESPACED_SHARE:
        inputs[inputs[:, 1] == GLUED, 1] = AFTER_SPACE
    return inputs


def _read(network: Network, inputs: np.ndarray, scheme: int, size: int) -> tuple[Tensor, ...]:
    parts = list(windows(len(inputs), size))
    batch = torch.as_tensor(
        np.stack([inputs[part.whole] for part in parts]), device=network.tag.weight.device
    )
    is_adapted = any(isinstance(module, AdaptedLinear) for module in network.reader.modules())
    with torch.autocast(
        batch.device.type, torch.bfloat16, enabled=not is_adapted and _has_bfloat16(batch.device)
    ):
        outputs = network.reader(batch, batch.new_tensor([scheme]))
    return tuple(
        torch.cat([row[part.kept] for row, part in zip(output, parts, strict=True)]).float()
        for output in outputs
    )


def _has_bfloat16(device: torch.device) -> bool:
    """Where the hardware has it, it multiplies several times as fast. Emulated, it is far slower."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16"))


def _word_losses(network: Network, passage: Passage, vectors: Tensor, starts: Tensor) -> dict[str, Tensor]:
    tensor = partial(torch.as_tensor, device=vectors.device)
    words = passage.subwords.starts_word
    starts_connective = np.zeros(len(words), dtype=bool)
    starts_connective[[gold.anchor for gold in passage.relations if len(gold.connective)]] = True
    targets = {
        "sentences": passage.starts_sentence,
        "units": passage.starts_unit,
        "connectives": starts_connective,
    }
    losses = {}
    for column, (name, target) in enumerate(targets.items()):
        counted = words & (target | passage.is_decided)
        losses[name] = _binary(starts[tensor(counted), column], tensor(target[counted]).float())
    if (passage.tags == UNKNOWN).all() and (passage.heads == UNKNOWN).all():
        return losses
    dependents, heads = network.head_link(vectors).chunk(2, dim=1)
    return losses | {
        "tags": _categorical(network.tag(vectors), tensor(passage.tags)),
        "deps": _categorical(network.dep(vectors), tensor(passage.deps)),
        "heads": _categorical(dependents @ heads.T / heads.shape[1] ** 0.5, tensor(passage.heads)),
    }


def _relation_losses(
    network: Network,
    passage: Passage,
    vectors: Tensor,
    probs: Tensor,
    units: np.ndarray,
    random: np.random.Generator,
) -> dict[str, Tensor]:
    tensor = partial(torch.as_tensor, device=vectors.device)
    relations = sorted(passage.relations, key=lambda gold: not len(gold.connective))
    marked = sum(bool(len(gold.connective)) for gold in relations)
    anchors = np.array([gold.anchor for gold in relations], dtype=np.int64)
    places = np.searchsorted(units, anchors, side="right") - 1
    roles = np.array(
        [
            unit_roles(passage.subwords, units, at, gold.connective, gold.arg1, gold.arg2)
            for gold, at in zip(relations, places, strict=True)
        ],
        dtype=np.int64,
    ).reshape(-1, role_crf.REACH)
    is_given = random.random((len(roles), 1, 1)) < GIVEN_ARGUMENTS_SHARE
    related: RelationOutput = network.relater(
        vectors,
        probs,
        tensor(np.c_[units, np.r_[units[1:], len(vectors)]]),
        tensor(np.c_[anchors, places][:marked]),
        tensor(places[marked:]),
        tensor([np.inf]),
        tensor(role_crf.only(roles) * is_given),
    )
    is_anchor = np.isin(np.arange(len(units)), places[marked:])
    counted = is_anchor | passage.is_decided[units]
    losses = {"anchors": _binary(related.unit_is_anchor[tensor(counted)], tensor(is_anchor[counted]).float())}
    if layers := [
        _categorical(head(related.context), tensor(targets))
        for head, targets in zip(network.unit_labels, passage.unit_labels[units].T, strict=True)
    ]:
        losses["unit labels"] = torch.stack(layers).sum()
    if not relations:
        return losses
    return losses | {
        "extents": _extent_loss(related.extents, relations[:marked], passage.subwords),
        "arguments": _chain_loss(related.roles, tensor(roles)),
        "roles": _categorical(related.lone_roles.flatten(0, 1), tensor(roles.ravel())),
        "labels": _label_loss(related.labels, relations),
        "inserted": _categorical(related.inserted, tensor([gold.inserted for gold in relations])),
    }


def _label_loss(logits: Tensor, relations: Sequence[GoldRelation]) -> Tensor:
    """Any gold label is right. A teacher's labels are right by its shares."""
    is_gold, shares = np.zeros((2, *logits.shape), dtype=np.float32)
    for row, gold in enumerate(relations):
        is_gold[row, gold.labels] = 1
        shares[row, list(gold.shares)] = list(gold.shares.values())
    probs, totals = logits.log_softmax(1), logits.new_tensor(shares.sum(1))
    any_gold = (probs + (1 - logits.new_tensor(is_gold)) * role_crf.IMPOSSIBLE).logsumexp(1)
    silver = (probs * logits.new_tensor(shares)).sum(1) / totals.clamp(min=1e-6)
    return -torch.where(totals > 0, silver, any_gold).sum()


def _extent_loss(logits: Tensor, relations: Sequence[GoldRelation], subwords: Subwords) -> Tensor:
    targets, counted = np.zeros((2, *logits.shape), dtype=np.float32)
    for row, gold in enumerate(relations):
        following = gold.anchor + np.arange(1, CONNECTIVE_REACH)
        targets[row, 1:], counted[row, 1:] = np.isin(following, gold.connective), following < len(subwords)
    return _binary(logits, logits.new_tensor(targets), weight=logits.new_tensor(counted))


def _chain_loss(scores: Tensor, roles: Tensor) -> Tensor:
    """The negative log-likelihood of the gold roles, for relations that have both arguments in reach."""
    complete = (roles == role_crf.ARG1).any(1) & (roles == role_crf.ARG2).any(1)
    scores, roles = scores[complete], roles[complete]
    only_gold = (1 - functional.one_hot(roles, len(role_crf.ROLES)))[:, :, None] * role_crf.IMPOSSIBLE
    every_path, gold_path = log_partition(torch.cat([scores, scores + only_gold])).view(2, len(roles))
    return (every_path - gold_path).sum()


def log_partition(scores: Tensor) -> Tensor:
    """The log of the summed weight of all paths. `scores` is as for `chain.best_roles`."""
    total = scores.new_tensor(role_crf.START).expand(len(scores), -1)
    for moves in (scores[..., role_crf.LAST_ROLE.tolist()] + scores.new_tensor(role_crf.MOVES)).unbind(1):
        total = (total[:, :, None] + moves).logsumexp(1)
    return (total + scores.new_tensor(role_crf.END)).logsumexp(1)
