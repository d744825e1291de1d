"""The network, in the two halves that are exported: one reads subwords, the other relates clause units."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from ...senses import at_level
from ..chain import ARG1, IMPOSSIBLE, LAST_ROLE, OUTSIDE, REACH, ROLES, STATES, UNITS_BEFORE
from ..labels import CONNECTIVE_REACH, Label
from ..subwords import CASES, SPACINGS
from .examples import Inventory

UNIT_WIDTH = 256
PAIR_WIDTH = 192
LINK_WIDTH = 64
DROPOUT = 0.2
SENTENCES_BEFORE, SENTENCES_AFTER = 5, 2


def _layer(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.GELU(), nn.Dropout(DROPOUT))


class Reader(nn.Module):
    """The encoder, and the logits that a subword starts a sentence, a clause unit or a connective."""

    def __init__(self, encoder: PreTrainedModel, first_id: int, last_id: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.first_id, self.last_id = first_id, last_id
        embedding_width = encoder.get_input_embeddings().weight.shape[1]
        self.spacings = nn.Embedding.from_pretrained(torch.zeros(SPACINGS, embedding_width), freeze=False)
        self.cases = nn.Embedding.from_pretrained(torch.zeros(CASES, embedding_width), freeze=False)
        self.starts = nn.Sequential(_layer(encoder.config.hidden_size, UNIT_WIDTH), nn.Linear(UNIT_WIDTH, 3))

    def forward(self, subwords: Tensor) -> tuple[Tensor, Tensor]:
        """(windows, subwords, 3) to vectors (windows, subwords, width) and logits (windows, subwords, 3)."""
        ids = subwords[..., 0]
        edge = torch.zeros_like(ids[:, :1])
        words = self.encoder.get_input_embeddings()(
            torch.cat([edge + self.first_id, ids, edge + self.last_id], dim=1)
        )
        shapes = self.spacings(subwords[..., 1]) + self.cases(subwords[..., 2])
        blank = torch.zeros_like(shapes[:, :1])
        vectors = self.encoder(inputs_embeds=words + torch.cat([blank, shapes, blank], dim=1))[0][:, 1:-1]
        return vectors, self.starts(vectors)


class Related(NamedTuple):
    """Logits, a row for each anchor: first the connectives, then the units."""

    unit_is_anchor: Tensor  # (units,): the unit starts the Arg2 of a relation that has no connective
    extents: Tensor  # (connectives, CONNECTIVE_REACH): the subword starts a word of the connective
    roles: Tensor  # (anchors, REACH, states, roles)
    labels: Tensor  # (anchors, labels)
    summaries: Tensor  # (anchors, UNIT_WIDTH), for side tasks


class Relater(nn.Module):
    """Everything about a relation, given its anchor: a connective's first subword, or Arg2's first unit."""

    def __init__(self, width: int, labels: Sequence[Label]) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.unit = _layer(3 * width + 2, UNIT_WIDTH)
        self.context = nn.LSTM(UNIT_WIDTH, UNIT_WIDTH // 2, bidirectional=True)
        self.unit_norm = nn.LayerNorm(UNIT_WIDTH)
        self.is_anchor = nn.Sequential(_layer(UNIT_WIDTH, UNIT_WIDTH), nn.Linear(UNIT_WIDTH, 1))
        self.connective_anchor = _layer(width + UNIT_WIDTH, UNIT_WIDTH)
        self.unit_anchor = _layer(width + UNIT_WIDTH, UNIT_WIDTH)
        self.extent_query = nn.Linear(width, LINK_WIDTH + CONNECTIVE_REACH)
        self.extent_key = nn.Linear(width, LINK_WIDTH + 1)
        self.anchor_side = nn.Linear(UNIT_WIDTH, 2 * PAIR_WIDTH)
        self.unit_side = nn.Linear(UNIT_WIDTH, 2 * PAIR_WIDTH)
        self.unit_distance = nn.Parameter(0.3 * torch.randn(REACH, PAIR_WIDTH))
        self.sentence_distance = nn.Parameter(
            0.3 * torch.randn(SENTENCES_BEFORE + 1 + SENTENCES_AFTER, PAIR_WIDTH)
        )
        self.pair = nn.Sequential(nn.ReLU(), nn.Linear(PAIR_WIDTH, PAIR_WIDTH), nn.ReLU())
        self.role = nn.Linear(PAIR_WIDTH, (1 + len(ROLES) + len(STATES)) * len(ROLES))
        self.summary = _layer(4 * UNIT_WIDTH, UNIT_WIDTH)
        self.register_buffer("label_parts", _label_parts(labels))
        self.register_buffer("marked_labels", torch.tensor([label.has_connective for label in labels]))
        self.label_part = nn.Linear(UNIT_WIDTH, len(self.label_parts))

    def forward(
        self, vectors: Tensor, starts: Tensor, units: Tensor, connectives: Tensor, anchor_units: Tensor
    ) -> Related:
        """Relate the units of one passage.

        vectors, starts: the reader's output, with probabilities for logits.
        units: (units, 2), the first subword and the one past the last.
        connectives: (connectives, 2), the first subword and its unit. anchor_units: (anchors,).
        """
        vectors = self.dropout(vectors)
        first = units[:, 0]
        context = self._read_units(vectors, starts, first, units[:, 1])
        marked = torch.cat([vectors[connectives[:, 0]], context[connectives[:, 1]]], dim=1)
        unmarked = torch.cat([vectors[first[anchor_units]], context[anchor_units]], dim=1)
        anchors = torch.cat([self.connective_anchor(marked), self.unit_anchor(unmarked)])
        places = torch.cat([connectives[:, 1], anchor_units])
        roles, arguments = self._score_roles(anchors, places, context, starts[first, 0].cumsum(0))
        arg1, arg2 = arguments[:, 0], arguments[:, 1]
        summaries = self.summary(torch.cat([anchors, arg1, arg2, arg1 * arg2], dim=1))
        is_marked = torch.cat([torch.ones_like(connectives[:, 0]), torch.zeros_like(anchor_units)]) > 0
        labels = self.label_part(summaries) @ self.label_parts
        labels = labels.masked_fill(is_marked[:, None] != self.marked_labels, IMPOSSIBLE)
        extents = self._score_extents(vectors, connectives[:, 0])
        return Related(self.is_anchor(context)[:, 0], extents, roles, labels, summaries)

    def _read_units(self, vectors: Tensor, starts: Tensor, first: Tensor, end: Tensor) -> Tensor:
        sums = vectors.cumsum(0)
        means = (sums[end - 1] - sums[first] + vectors[first]) / (end - first)[:, None]
        units = self.unit(torch.cat([vectors[first], vectors[end - 1], means, 3 * starts[first, :2]], dim=1))
        return self.unit_norm(units + self.context(units[:, None])[0][:, 0])

    def _score_extents(self, vectors: Tensor, firsts: Tensor) -> Tensor:
        following = firsts[:, None] + torch.arange(CONNECTIVE_REACH, device=firsts.device)
        queries = self.extent_query(vectors[firsts])
        keys = self.extent_key(vectors)[following.clamp(max=vectors.shape[0] - 1)]
        links = (keys[..., 1:] * queries[:, None, :LINK_WIDTH]).sum(2) / LINK_WIDTH**0.5
        return links + keys[..., 0] + queries[:, LINK_WIDTH:] - 4  # Nearly every connective is one word.

    def _score_roles(
        self, anchors: Tensor, places: Tensor, context: Tensor, sentences: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The chain's scores, and a soft average of each argument's units: (anchors, 2, UNIT_WIDTH)."""
        device = places.device
        reached = places[:, None] + torch.arange(REACH, device=device) - UNITS_BEFORE
        near = reached.clamp(min=0).clamp(max=context.shape[0] - 1)
        # Sentence numbers are sums of probabilities, so a doubtful boundary counts as part of one.
        distances = (sentences[near] - sentences[places][:, None]).clamp(-SENTENCES_BEFORE, SENTENCES_AFTER)
        steps = torch.arange(-SENTENCES_BEFORE, SENTENCES_AFTER + 1, device=device)
        position = (
            1 - (distances[..., None] - steps).abs()
        ).relu() @ self.sentence_distance + self.unit_distance
        anchor, anchor_gate = self.anchor_side(anchors)[:, None].split(PAIR_WIDTH, dim=2)
        unit, unit_gate = self.unit_side(context).split(PAIR_WIDTH, dim=1)
        pairs = self.pair(anchor + unit[near] + position + anchor_gate * (unit_gate[near] + position))
        scores = self.role(pairs).reshape(-1, REACH, 1 + len(ROLES) + len(STATES), len(ROLES))
        alone, after_role, after_state = scores.split([1, len(ROLES), len(STATES)], dim=2)
        is_argument = torch.arange(len(ROLES), device=device) != OUTSIDE
        alone = alone.masked_fill((reached != near)[..., None, None] & is_argument, IMPOSSIBLE)
        weights = alone[:, :, 0].log_softmax(2)[..., ARG1:].softmax(1)
        roles = alone + after_role[:, :, LAST_ROLE.tolist()] + after_state
        return roles, weights.transpose(1, 2) @ context[near]


def _label_parts(labels: Sequence[Label]) -> Tensor:
    """(parts, labels): a label's logit sums those of its type and its sense's levels, which others share."""
    described = [
        {repr(label), label.type, *(f"{level} {at_level(label.sense, level)}" for level in (1, 2, 3))}
        for label in labels
    ]
    parts = sorted(set().union(*described))
    return torch.tensor([[0.5 * (part in own) for own in described] for part in parts])


class Network(nn.Module):
    """Both halves, and the heads of the side tasks."""

    def __init__(self, reader: Reader, inventory: Inventory) -> None:
        super().__init__()
        width = reader.encoder.config.hidden_size
        self.reader = reader
        self.relater = Relater(width, inventory.labels)
        self.tag = nn.Linear(width, max(1, len(inventory.tags)))
        self.dep = nn.Linear(width, max(1, len(inventory.deps)))
        self.head_link = nn.Linear(width, 4 * LINK_WIDTH)
        self.inserted = nn.Linear(UNIT_WIDTH, max(1, len(inventory.inserted)))
