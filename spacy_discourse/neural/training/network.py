"""The network, in the two halves that are exported: one reads subwords, the other relates clause units."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from ...core.senses import at_level
from ..decoding import CONNECTIVE_REACH, Label
from ..role_crf import ARG1, IMPOSSIBLE, LAST_ROLE, OUTSIDE, REACH, ROLES, STATES, UNITS_BEFORE
from ..subwords import CASES, SPACINGS
from .examples import Inventory

UNIT_WIDTH = 256
PAIR_WIDTH = 192
LINK_WIDTH = 64
DROPOUT = 0.15
SENTENCES_BEFORE, SENTENCES_AFTER = 5, 2


def _layer(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.GELU(), nn.Dropout(DROPOUT))


class Reader(nn.Module):
    """The encoder, and the logits that a subword starts a sentence, a clause unit or a connective."""

    def __init__(self, encoder: PreTrainedModel, first_id: int, last_id: int, schemes: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.first_id, self.last_id = first_id, last_id
        embedding_width = cast(nn.Embedding, encoder.get_input_embeddings()).embedding_dim
        self.spacings = nn.Embedding.from_pretrained(torch.zeros(SPACINGS, embedding_width), freeze=False)
        self.cases = nn.Embedding.from_pretrained(torch.zeros(CASES, embedding_width), freeze=False)
        self.schemes = nn.Embedding.from_pretrained(torch.zeros(schemes, embedding_width), freeze=False)
        self.starts = nn.Sequential(_layer(encoder.config.hidden_size, UNIT_WIDTH), nn.Linear(UNIT_WIDTH, 3))

    def forward(self, subwords: Tensor, scheme: Tensor) -> tuple[Tensor, Tensor]:
        """Vectors (windows, subwords, width) and logits (windows, subwords, 3).

        subwords: (windows, subwords, 3). scheme: (1,), the number of the conventions to follow.
        """
        ids = subwords[..., 0]
        edge = torch.zeros_like(ids[:, :1])
        words = self.encoder.get_input_embeddings()(
            torch.cat([edge + self.first_id, ids, edge + self.last_id], dim=1)
        )
        shapes = self.spacings(subwords[..., 1]) + self.cases(subwords[..., 2]) + self.schemes(scheme)
        blank = torch.zeros_like(shapes[:, :1])
        vectors = self.encoder(inputs_embeds=words + torch.cat([blank, shapes, blank], dim=1))[0][:, 1:-1]
        return vectors, self.starts(vectors)


class RelationOutput(NamedTuple):
    """Logits, with a row for each anchor: first the connectives, then the units."""

    unit_is_anchor: Tensor  # (units,): the unit starts the Arg2 of a relation that has no connective
    extents: Tensor  # (connectives, CONNECTIVE_REACH): the subword starts a word of the connective
    roles: Tensor  # (anchors, REACH, states, roles)
    labels: Tensor  # (anchors, labels)
    inserted: Tensor  # (anchors, words): the connective that would make the relation explicit
    scored_units: Tensor  # (anchors - connectives,): the units that have a row
    # Only training reads these.
    lone_roles: Tensor  # (anchors, REACH, roles): each unit's role, whatever its neighbours' are
    context: Tensor  # (units, UNIT_WIDTH)


class Relater(nn.Module):
    """Everything about a relation, given its anchor: a connective's first subword, or Arg2's first unit."""

    def __init__(self, width: int, inventory: Inventory) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.unit = _layer(3 * width + 2, UNIT_WIDTH)
        self.context = nn.LSTM(UNIT_WIDTH, UNIT_WIDTH // 2, bidirectional=True)
        self.unit_norm = nn.LayerNorm(UNIT_WIDTH)
        self.is_anchor = nn.Sequential(_layer(UNIT_WIDTH, UNIT_WIDTH), nn.Linear(UNIT_WIDTH, 1))
        self.connective_anchor = _layer(width + UNIT_WIDTH, UNIT_WIDTH)
        self.unit_anchor = _layer(width + UNIT_WIDTH, UNIT_WIDTH)
        self.extents = ExtentHead(width)
        self.roles = RoleHead()
        self.labels = LabelHead(width, inventory.labels)
        self.inserted = nn.Linear(UNIT_WIDTH, max(1, len(inventory.inserted)))

    def forward(
        self,
        vectors: Tensor,
        starts: Tensor,
        units: Tensor,
        connectives: Tensor,
        anchor_units: Tensor,
        least_anchor: Tensor,
        given_roles: Tensor,
    ) -> RelationOutput:
        """Relate the units of one passage.

        vectors, starts: the reader's output, with probabilities for logits.
        units: (units, 2), the first subword and the one past the last.
        connectives: (connectives, 2), the first subword and its unit.
        anchor_units: (anchors,). Every unit whose logit passes `least_anchor`, of shape (1,), is added.
        given_roles: (anchors or 1, REACH, roles), added to the logits that choose the words for the sense.
        """
        vectors = self.dropout(vectors)
        first, last = units[:, 0], units[:, 1] - 1
        running = vectors.cumsum(0)
        sums = running[last] - running[first] + vectors[first]
        means = sums / (last - first + 1)[:, None]
        alone = self.unit(torch.cat([vectors[first], vectors[last], means, 3 * starts[first, :2]], dim=1))
        context = self.unit_norm(alone + self.context(alone[:, None])[0][:, 0])
        unit_is_anchor = self.is_anchor(context)[:, 0]
        anchor_units = torch.cat([anchor_units, (unit_is_anchor > least_anchor).nonzero()[:, 0]])

        extents, connective_vectors = self.extents(vectors, connectives[:, 0])
        openings = vectors[first[anchor_units]]
        marked = self.connective_anchor(torch.cat([connective_vectors, context[connectives[:, 1]]], dim=1))
        unmarked = self.unit_anchor(torch.cat([openings, context[anchor_units]], dim=1))
        anchors, places = torch.cat([marked, unmarked]), torch.cat([connectives[:, 1], anchor_units])
        roles, lone_roles, near = self.roles(anchors, places, context, starts[first, 0].cumsum(0))

        arguments = (lone_roles.detach() + given_roles).softmax(2)[..., ARG1:].transpose(1, 2) @ sums[near]
        is_marked = torch.cat([torch.ones_like(connectives[:, 0]), torch.zeros_like(anchor_units)]) > 0
        labels, summaries = self.labels(
            anchors, torch.cat([connective_vectors, openings]), arguments, is_marked
        )
        inserted = self.inserted(summaries)
        return RelationOutput(
            unit_is_anchor, extents, roles, labels, inserted, anchor_units, lone_roles, context
        )


class ExtentHead(nn.Module):
    """Which later words belong to a connective, and the mean of its words' vectors."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, LINK_WIDTH + CONNECTIVE_REACH)
        self.key = nn.Linear(width, LINK_WIDTH + 1)

    def forward(self, vectors: Tensor, firsts: Tensor) -> tuple[Tensor, Tensor]:
        distances = torch.arange(CONNECTIVE_REACH, device=firsts.device)
        following = (firsts[:, None] + distances).clamp(max=vectors.shape[0] - 1)
        queries, keys = self.query(vectors[firsts]), self.key(vectors)[following]
        links = (keys[..., 1:] * queries[:, None, :LINK_WIDTH]).sum(2) / LINK_WIDTH**0.5
        logits = links + keys[..., 0] + queries[:, LINK_WIDTH:] - 4  # Nearly every connective is one word.
        shares = logits.detach().sigmoid().masked_fill(distances == 0, 1)
        shares = shares.masked_fill(following != firsts[:, None] + distances, 0)[..., None]
        return logits, (shares * vectors[following]).sum(1) / shares.sum(1)


class RoleHead(nn.Module):
    """The chain's scores for the units within reach of each anchor, their lone roles, and their indices."""

    def __init__(self) -> None:
        super().__init__()
        self.anchor = nn.Linear(UNIT_WIDTH, 2 * PAIR_WIDTH)
        self.unit = nn.Linear(UNIT_WIDTH, 2 * PAIR_WIDTH)
        self.unit_distance = nn.Parameter(0.3 * torch.randn(REACH, PAIR_WIDTH))
        self.sentence_distance = nn.Parameter(
            0.3 * torch.randn(SENTENCES_BEFORE + 1 + SENTENCES_AFTER, PAIR_WIDTH)
        )
        self.pair = nn.Sequential(nn.ReLU(), nn.Linear(PAIR_WIDTH, PAIR_WIDTH), nn.ReLU())
        self.scores = nn.Linear(PAIR_WIDTH, (1 + len(ROLES) + len(STATES)) * len(ROLES))

    def forward(
        self, anchors: Tensor, places: Tensor, context: Tensor, sentences: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        device = places.device
        reached = places[:, None] + torch.arange(REACH, device=device) - UNITS_BEFORE
        near = reached.clamp(min=0).clamp(max=context.shape[0] - 1)
        position = self.unit_distance + self._embed_distances(sentences[near] - sentences[places][:, None])
        anchor, anchor_gate = self.anchor(anchors)[:, None].split(PAIR_WIDTH, dim=2)
        unit, unit_gate = self.unit(context).split(PAIR_WIDTH, dim=1)
        pairs = self.pair(anchor + unit[near] + position + anchor_gate * (unit_gate[near] + position))
        scores = self.scores(pairs).reshape(-1, REACH, 1 + len(ROLES) + len(STATES), len(ROLES))
        alone, after_role, after_state = scores.split([1, len(ROLES), len(STATES)], dim=2)
        is_argument = torch.arange(len(ROLES), device=device) != OUTSIDE
        alone = alone.masked_fill((reached != near)[..., None, None] & is_argument, IMPOSSIBLE)
        return alone + after_role[:, :, LAST_ROLE.tolist()] + after_state, alone[:, :, 0], near

    def _embed_distances(self, distances: Tensor) -> Tensor:
        """Sentences are counted by summing probabilities, so a distance may lie between two embeddings."""
        steps = torch.arange(-SENTENCES_BEFORE, SENTENCES_AFTER + 1, device=distances.device)
        gaps = distances.clamp(-SENTENCES_BEFORE, SENTENCES_AFTER)[..., None] - steps
        return (1 - gaps.abs()).relu() @ self.sentence_distance


class LabelHead(nn.Module):
    """A relation's type and sense, from its connective or opening word and the sums of its arguments."""

    parts: Tensor
    has_connective: Tensor

    def __init__(self, width: int, labels: Sequence[Label]) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width, elementwise_affine=False)
        self.summary = _layer(UNIT_WIDTH + 4 * width, UNIT_WIDTH)
        self.register_buffer("parts", _label_parts(labels))
        self.register_buffer("has_connective", torch.tensor([label.has_connective for label in labels]))
        self.part = nn.Linear(UNIT_WIDTH + width, len(self.parts))

    def forward(
        self, anchors: Tensor, cues: Tensor, arguments: Tensor, is_marked: Tensor
    ) -> tuple[Tensor, Tensor]:
        arg1, arg2 = (0.3 * self.norm(arguments)).unbind(1)
        summaries = self.summary(torch.cat([anchors, cues, arg1, arg2, 2 * arg1 * arg2], dim=1))
        logits = self.part(torch.cat([summaries, cues], dim=1)) @ self.parts
        return logits.masked_fill(is_marked[:, None] != self.has_connective, IMPOSSIBLE), summaries


def _label_parts(labels: Sequence[Label]) -> Tensor:
    """(parts, labels): a label's logit sums those of its type and its sense's levels, which others share."""
    described = [part_names([label]) for label in labels]
    return torch.tensor([[0.5 * (part in own) for own in described] for part in part_names(labels)])


def part_names(labels: Sequence[Label]) -> list[str]:
    levels = {f"{level} {at_level(label.sense, level)}" for label in labels for level in (1, 2, 3)}
    return sorted({*map(repr, labels), *(label.type for label in labels), *levels})


class Network(nn.Module):
    """Both halves, and the heads of the side tasks."""

    def __init__(self, reader: Reader, inventory: Inventory) -> None:
        super().__init__()
        width = reader.encoder.config.hidden_size
        self.reader = reader
        self.relater = Relater(width, inventory)
        self.tag = nn.Linear(width, max(1, len(inventory.tags)))
        self.dep = nn.Linear(width, max(1, len(inventory.deps)))
        self.head_link = nn.Linear(width, 4 * LINK_WIDTH)
        self.unit_labels = nn.ModuleList(nn.Linear(UNIT_WIDTH, len(layer)) for layer in inventory.unit_labels)
