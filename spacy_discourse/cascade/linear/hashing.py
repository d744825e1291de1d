"""Feature templates, hashed over whole arrays.

An atom is a named integer array with one value for each instance. A template is the names of the
atoms that it conjoins: "connective next_tag". A name that ends in `*` is a bag: a (k, n) array
that gives k features for each instance, with 0 where there is none.
"""

import hashlib
import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from .arrays import Array

Atoms = Mapping[str, Array]
ABSENT = 0


def hash_text(text: str) -> int:
    """32 bits, never 0, the same on every machine."""
    return zlib.crc32(text.encode("utf-8", "surrogatepass")) or 1


def combine(first: Array, *others: Array) -> Array:
    """One atom that stands for several, in order."""
    key = first.astype(np.uint32)
    for other in others:
        key = (key ^ (key >> np.uint32(15))) * np.uint32(0x9E3779B1) + other.astype(np.uint32)
    return key


def templates(block: str) -> tuple[str, ...]:
    """The templates of a block that separates them by commas and lines. `#` starts a comment."""
    lines = (line.partition("#")[0] for line in block.splitlines())
    return tuple(" ".join(item.split()) for line in lines for item in line.split(",") if item.strip())


class Hasher:
    """Multiply-add hashing: each template has its own odd multipliers, so the high bits are well mixed."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._bags = [(line[:-1], _constants(line)) for line in lines if line.endswith("*")]
        # Longest first, so that the templates with a k-th atom are a prefix.
        plain = sorted((line.split() for line in lines if not line.endswith("*")), key=len, reverse=True)
        self._names = sorted({name for names in plain for name in names})
        constants = np.array([_constants(" ".join(names)) for names in plain])
        self._salts = constants[:, -1:]
        self._terms = []
        for k in range(len(plain[0])):
            rows = np.array([self._names.index(names[k]) for names in plain if len(names) > k])
            self._terms.append((rows, constants[: len(rows), k : k + 1]))

    def keys(self, atoms: Atoms) -> Array:
        """(features, n) 32-bit keys."""
        table = np.stack([atoms[name] for name in self._names], dtype=np.uint32, casting="unsafe")
        keys = np.repeat(self._salts, table.shape[1], axis=1)
        for rows, multipliers in self._terms:
            term = table.take(rows, axis=0)
            term *= multipliers
            keys[: len(rows)] += term
        if not self._bags:
            return keys
        return np.concatenate([keys, *(atoms[name].astype(np.uint32) * odd[0] for name, odd in self._bags)])


def _constants(template: str) -> Array:
    return np.frombuffer(hashlib.sha256(template.encode()).digest(), dtype="<u4") | np.uint32(1)
