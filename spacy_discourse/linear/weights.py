"""A trained linear model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Array
from .hashing import Atoms, Hasher

_LEVELS = 127
# Instances scored at a time, so that their keys and weights stay in the processor's cache.
_BLOCK = 4096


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
        """Round real weights, and leave out the rows whose weights are all under `prune`."""
        scale = float(np.abs(values).max(initial=0.0)) / _LEVELS or 1.0
        levels = np.rint(values / scale).astype(np.int8)
        kept = np.abs(levels).max(axis=1) * scale > prune
        return cls(templates, labels, bits, slots[kept].astype(np.uint32), levels[kept], scale, transitions)

    def scores(self, atoms: Atoms) -> Array:
        """(n, labels) scores."""
        count = next(iter(atoms.values())).shape[-1]
        if count <= _BLOCK:
            return self._block_scores(atoms)
        blocks = (
            {name: atom[..., start : start + _BLOCK] for name, atom in atoms.items()}
            for start in range(0, count, _BLOCK)
        )
        return np.concatenate([self._block_scores(block) for block in blocks])

    def _block_scores(self, atoms: Atoms) -> Array:
        hasher, rows, values = self._tables
        keys = hasher.keys(atoms)
        keys >>= np.uint32(32 - self.bits)
        found = values.take(rows.take(keys, mode="wrap"), axis=0, mode="wrap")
        total = found.sum(axis=0, dtype=np.int16 if len(keys) * _LEVELS < 2**15 else np.int32)
        return total * np.float32(self.scale)

    @cached_property
    def _tables(self) -> tuple[Hasher, Array, Array]:
        """Each slot's row. Row 0 is zeros, and serves the unused slots."""
        rows = np.zeros(1 << self.bits, dtype=np.uint16 if len(self.slots) < 2**16 else np.uint32)
        rows[self.slots] = np.arange(1, len(self.slots) + 1)
        values = np.zeros((len(self.slots) + 1, len(self.labels)), dtype=np.int8)
        values[1:] = self.values
        return Hasher(self.templates), rows, values
