"""A trained linear model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .arrays import Array
from .hashing import Atoms, Hasher, atom_names, hash_text

_LEVELS = 127
# Instances scored at a time, so that their keys and weights stay in the processor's cache.
_BLOCK = 1024
# With up to this many labels, a table of all slots is small enough.
_FEW_LABELS = 4
# Slots are indexed in groups, so that a slot's place within its group takes one byte.
_GROUP_BITS = 7


@dataclass(frozen=True, eq=False)
class LinearWeights:
    """Weights for the used slots of a hash table of `2 ** bits` slots.

    They are 8-bit integers times `scale`. That keeps files small, and since integer sums are
    exact, a score does not depend on what else is in the batch. The templates are stored with
    the weights, so that weights outlive a change of the templates in the code.
    """

    templates: tuple[str, ...]
    labels: tuple[str, ...]
    bits: int
    slots: Array  # (rows,) ascending
    values: Array  # (rows, labels)
    scale: float
    transitions: Array | None = None  # (labels + 1, labels + 1), for sequences

    @classmethod
    def quantize(
        cls,
        templates: tuple[str, ...],
        labels: tuple[str, ...],
        bits: int,
        slots: Array,
        values: Array,
        transitions: Array | None = None,
        prune: float = 0.0,
    ) -> "LinearWeights":
        """Round real weights, and leave out the rows whose weights are all at or under `prune`."""
        scale = float(np.abs(values).max(initial=0.0)) / _LEVELS or 1.0
        levels = np.rint(values / scale).astype(np.int8)
        kept = np.abs(levels).max(axis=1) * scale > prune
        return cls(templates, labels, bits, slots[kept].astype(np.uint32), levels[kept], scale, transitions)

    def pruned(self, threshold: float) -> "LinearWeights":
        """Without the weights that are at or under the threshold."""
        values = self.values * (np.abs(self.values) * self.scale > threshold)
        kept = values.any(axis=1)
        return replace(self, slots=self.slots[kept], values=values[kept])

    def scores(self, atoms: Atoms) -> Array:
        """(n, labels) scores."""
        return self.levels(atoms) * np.float32(self.scale)

    def levels(self, atoms: Atoms) -> Array:
        """The scores as integers, in units of `scale`."""
        if len(atoms) > _BLOCK:
            return np.concatenate([self.levels(block) for block in blocks(atoms)])
        keys = self._hasher.keys(atoms)
        keys >>= np.uint32(32 - self.bits)
        if len(self.labels) <= _FEW_LABELS:
            found = self._every_slot.take(keys, axis=0, mode="wrap")
        else:
            starts, offsets, values = self._used_slots
            rows = starts.take(keys >> np.uint32(_GROUP_BITS), mode="wrap")
            rows += offsets.take(keys, mode="wrap")
            found = values.take(rows, axis=0, mode="wrap")
        total = np.add.reduce(found, axis=0, dtype=np.int16 if len(keys) * _LEVELS < 2**15 else np.int32)
        return total[:, : len(self.labels)]

    @cached_property
    def label_hashes(self) -> Array:
        return np.array([hash_text(label) for label in self.labels], dtype=np.uint32)

    @cached_property
    def atom_names(self) -> frozenset[str]:
        """Those that the templates use, so that a stage can leave out the costly ones that they do not."""
        return atom_names(self.templates)

    @cached_property
    def _hasher(self) -> Hasher:
        return Hasher(self.templates)

    @cached_property
    def _every_slot(self) -> Array:
        """One look-up instead of three. numpy copies rows of four bytes faster than rows of three."""
        width = len(self.labels)
        values = np.zeros((1 << self.bits, width + (width == 3)), dtype=np.int8)
        values[self.slots, :width] = self.values
        return values

    @cached_property
    def _used_slots(self) -> tuple[Array, Array, Array]:
        """A slot's row is its group's start plus its offset. Offset 0 is a row of zeros, for unused slots."""
        groups, group = np.arange(1 << (self.bits - _GROUP_BITS)), self.slots >> _GROUP_BITS
        starts, rows = group.searchsorted(groups) + groups, np.arange(len(self.slots)) + group + 1
        offsets = np.zeros(1 << self.bits, dtype=np.uint8)
        offsets[self.slots] = rows - starts[group]
        values = np.zeros((len(self.slots) + len(groups), len(self.labels)), dtype=np.int8)
        values[rows] = self.values
        return starts, offsets, values


def blocks(atoms: Atoms) -> Iterator[Atoms]:
    """The instances, as many at a time as fit in the processor's cache."""
    for start in range(0, len(atoms), _BLOCK):
        bags = {name: bag[:, start : start + _BLOCK] for name, bag in atoms.bags.items()}
        yield Atoms(atoms.names, np.ascontiguousarray(atoms.matrix[:, start : start + _BLOCK]), bags)
