"""Running the two exported graphs."""

import os
from typing import Any, NamedTuple

import numpy as np

from ..errors import import_extra
from ..linear.arrays import sigmoid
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
        """Score the relations of some connectives and of every unit, each given by its first subword."""
        outputs = self._run(
            RELATER,
            vectors=reading.vectors,
            starts=reading.starts,
            units=np.c_[units, np.r_[units[1:], len(reading.vectors)]],
            connectives=np.c_[connectives, np.searchsorted(units, connectives, side="right") - 1],
            anchor_units=np.arange(len(units)),
        )
        return Related(*outputs)

    def _run(self, graph: str, **inputs: np.ndarray) -> list[np.ndarray]:
        # A session's threads do not survive a fork, so each process opens its own.
        key = (os.getpid(), graph)
        if key not in self._sessions:
            onnxruntime = import_extra("onnxruntime", "neural")
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = self.threads
            self._sessions[key] = onnxruntime.InferenceSession(
                self.weights.contents[graph], options, providers=["CPUExecutionProvider"]
            )
        return self._sessions[key].run(None, inputs)
