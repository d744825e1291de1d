"""Feature templates, hashed over whole arrays.

An atom is a named integer array with one value for each instance. A template is the names of the
atoms that it conjoins: "connective next_tag". A name that ends in `*` is a bag: a (k, n) array
that gives k features for each instance, with 0 where there is none.
"""

import hashlib
import re
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from .arrays import Array

ABSENT = 0
_SHIFT, _MIXER = np.array([15, 0x9E3779B1], dtype=np.uint32)[:, None]


class Atoms:
    """Atoms as the rows of one (names, n) matrix, so that a single call selects or joins them all."""

    __slots__ = ("bags", "matrix", "names")

    def __init__(self, names: tuple[str, ...], matrix: Array, bags: Mapping[str, Array] | None = None):
        self.names, self.matrix, self.bags = names, matrix, bags or {}

    @classmethod
    def join(cls, *parts: "Atoms | Mapping[str, Array]", **bags: Array) -> "Atoms":
        """All the parts' atoms, as 32-bit values. Of two with one name, the later counts."""
        names: tuple[str, ...] = ()
        rows: list[Array] = []
        for part in parts:
            if isinstance(part, Atoms):
                names += part.names
                rows.append(part.matrix.ravel())
                bags.update(part.bags)
            else:
                names += tuple(part)
                rows += part.values()
        flat = np.concatenate(rows, dtype=np.uint32, casting="unsafe")
        return cls(names, flat.reshape(len(names), len(flat) // len(names)), bags)

    def __getitem__(self, name: str) -> Array:
        return self.matrix[_rows(self.names)[name]]

    def __len__(self) -> int:
        return self.matrix.shape[1]

    def select(self, instances: Array) -> "Atoms":
        bags = {name: bag.take(instances, axis=1) for name, bag in self.bags.items()}
        return Atoms(self.names, self.matrix.take(instances, axis=1), bags)

    def only(self, names: tuple[str, ...]) -> "Atoms":
        return Atoms(names, self.matrix.take(_row_numbers(self.names, names), axis=0))

    def with_suffix(self, suffix: str) -> "Atoms":
        return Atoms(_suffixed(self.names, suffix), self.matrix)


class Lookup:
    """Atoms that are one layer of the text at or near some place, all fetched in one call.

    In the block, `prev=word start-1` is the layer "word" just before the place "start".
    """

    def __init__(self, layers: Sequence[str], block: str) -> None:
        items = [re.split(r"[= ]|(?=[+-]\d+$)", item) for item in templates(block)]
        self._names = tuple(item[0] for item in items)
        self._places = sorted({item[2] for item in items})
        self._place = np.array([self._places.index(item[2]) for item in items])
        layer = np.array([[layers.index(item[1])] for item in items])
        offset = np.array([[int(item[3]) if item[3:] else 0] for item in items])
        self._starts = lru_cache(maxsize=128)(lambda positions: layer * positions + offset)

    def __call__(self, table: Array, **places: Array) -> Atoms:
        """`table` is (layers, positions), with padding at both ends for the offsets to reach into."""
        at = np.array([places[name] for name in self._places]).take(self._place, axis=0)
        at += self._starts(table.shape[1])
        return Atoms(self._names, table.take(at, mode="clip"))


def hash_text(text: str) -> int:
    """32 bits, never 0, the same on every machine."""
    return zlib.crc32(text.encode("utf-8", "surrogatepass")) or 1


def combine(first: Array, *others: Array) -> Array:
    """One atom that stands for several, in order."""
    key = first.astype(np.uint32, copy=False)
    for other in others:
        key = (key ^ (key >> _SHIFT)) * _MIXER + other.astype(np.uint32, copy=False)
    return key


def templates(block: str) -> tuple[str, ...]:
    """The templates of a block that separates them by commas and lines. `#` starts a comment."""
    lines = (line.partition("#")[0] for line in block.splitlines())
    return tuple(" ".join(item.split()) for line in lines for item in line.split(",") if item.strip())


def atom_names(lines: Sequence[str]) -> frozenset[str]:
    return frozenset(name.removesuffix("*") for line in lines for name in line.split())


class Hasher:
    """Multiply-add hashing: each template has its own odd multipliers, so the high bits are well mixed."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._bags = [(line[:-1], _constants(line)[:1]) for line in lines if line.endswith("*")]
        # Longest first, so that the templates with a k-th atom are a prefix.
        plain = sorted((line.split() for line in lines if not line.endswith("*")), key=len, reverse=True)
        constants = np.array([_constants(" ".join(names)) for names in plain])
        terms = [
            (names[k], row, k) for k in range(len(plain[0])) for row, names in enumerate(plain) if names[k:]
        ]
        self._names = tuple(name for name, _, _ in terms)
        self._multipliers = np.array([[constants[row, k]] for _, row, k in terms])
        self._counts = np.bincount([k for _, _, k in terms]).tolist()
        self._salts = constants[:, -1:]
        self._rows: dict[tuple[str, ...], Array] = {}

    def keys(self, atoms: Atoms) -> Array:
        """(features, n) 32-bit keys."""
        if (rows := self._rows.get(atoms.names)) is None:
            rows = self._rows[atoms.names] = _row_numbers(atoms.names, self._names)
        terms = atoms.matrix.take(rows, axis=0)
        terms *= self._multipliers
        first = len(self._salts)
        keys = terms[:first] + self._salts
        for count in self._counts[1:]:
            keys[:count] += terms[first : first + count]
            first += count
        if not self._bags:
            return keys
        bags = [atoms.bags[name].astype(np.uint32, copy=False) * odd for name, odd in self._bags]
        return np.concatenate([keys, *bags])


def _constants(template: str) -> Array:
    return np.frombuffer(hashlib.sha256(template.encode()).digest(), dtype="<u4") | np.uint32(1)


@lru_cache(maxsize=256)
def _rows(names: tuple[str, ...]) -> dict[str, int]:
    return {name: row for row, name in enumerate(names)}


@lru_cache(maxsize=256)
def _row_numbers(names: tuple[str, ...], wanted: tuple[str, ...]) -> Array:
    return np.array([_rows(names)[name] for name in wanted])


@lru_cache(maxsize=256)
def _suffixed(names: tuple[str, ...], suffix: str) -> tuple[str, ...]:
    return tuple(name + suffix for name in names)
