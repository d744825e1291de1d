"""Running the two exported graphs."""

import os
from typing import Any, NamedTuple

import numpy as np

from ..cascade.linear.arrays import sigmoid
from ..core.errors import import_extra
from .role_crf import REACH, ROLES
from .subwords import Subwords, windows
from .weights import READER, RELATER, Weights


class Reading(NamedTuple):
    """A vector for each subword, and the chances that it starts a sentence, a unit and a connective."""

    vectors: np.ndarray
    starts: np.ndarray


class Related(NamedTuple):
    """The relater's logits, with a row for each anchor: first the connectives, then the units."""

    unit_is_anchor: np.ndarray
    extents: np.ndarray
    roles: np.ndarray
    labels: np.ndarray
    inserted: np.ndarray | None  # Version 1 has none.
    scored_units: np.ndarray  # The units that have a row.


class Graphs:
    def __init__(self, weights: Weights, threads: int) -> None:
        self.weights = weights
        self.threads = threads
        self._sessions: dict[tuple[int, str], Any] = {}

    def read(self, subwords: Subwords) -> Reading:
        # One window a call: int8 scales are set per call, so a batch would make results depend on its mates.
        inputs = subwords.inputs()
        parts = [
            [output[0, window.kept] for output in self._run(READER, subwords=inputs[None, window.whole])]
            for window in windows(len(inputs), self.weights.window, self.weights.decoding.window_margin)
        ]
        vectors, logits = map(np.concatenate, zip(*parts, strict=True))
        return Reading(vectors, sigmoid(logits))

    def relate(self, reading: Reading, units: np.ndarray, connectives: np.ndarray) -> Related:
        """Score the relations of some connectives and of likely units, each given by its first subword."""
        if self.weights.version == 1:
            every_unit = np.arange(len(units))
            return Related._make([*self._relate(reading, units, connectives, every_unit), None, every_unit])
        least = self.weights.decoding.least_anchor
        no_roles = np.zeros((1, REACH, len(ROLES)))
        return Related(
            *self._relate(reading, units, connectives, units[:0], np.log(least / (1 - least)), no_roles)
        )

    def label(
        self,
        reading: Reading,
        units: np.ndarray,
        connectives: np.ndarray,
        anchor_units: np.ndarray,
        roles: np.ndarray,
    ) -> np.ndarray:
        """The label logits of given relations. Version 1 takes no roles: it finds its own."""
        outputs = self._relate(reading, units, connectives, anchor_units, np.inf, roles)
        return outputs[Related._fields.index("labels")]

    def _relate(
        self,
        reading: Reading,
        units: np.ndarray,
        connectives: np.ndarray,
        anchor_units: np.ndarray,
        least_anchor: float = np.inf,
        roles: np.ndarray | None = None,
    ) -> list[np.ndarray]:
        inputs = {
            "vectors": reading.vectors,
            "starts": reading.starts,
            "units": np.c_[units, np.r_[units[1:], len(reading.vectors)]],
            "connectives": np.c_[connectives, np.searchsorted(units, connectives, side="right") - 1],
            "anchor_units": anchor_units,
        }
        if self.weights.version > 1:
            inputs["least_anchor"] = np.array([least_anchor], dtype=np.float32)
            inputs["given_roles"] = np.asarray(roles, dtype=np.float32)
        return self._run(RELATER, **inputs)

    def _run(self, graph: str, **inputs: np.ndarray) -> list[np.ndarray]:
        # A session's threads do not survive a fork, so each process opens its own.
        key = (os.getpid(), graph)
        if key not in self._sessions:
            onnxruntime = import_extra("onnxruntime", "neural")
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = self.threads
            # The fused form is slower than its parts. Version 1 keeps its rounding.
            slower = ["SkipLayerNormFusion"] if self.weights.version > 1 else []
            self._sessions[key] = onnxruntime.InferenceSession(
                self.weights.contents[graph],
                options,
                providers=["CPUExecutionProvider"],
                disabled_optimizers=slower,
            )
        return self._sessions[key].run(None, inputs)
