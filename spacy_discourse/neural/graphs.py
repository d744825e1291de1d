"""Running the two exported graphs."""

import os
from types import ModuleType
from typing import NamedTuple

import numpy as np

from ..core.errors import import_extra
from ..core.probabilities import sigmoid
from .decoding import Decoding
from .role_crf import REACH, ROLES
from .subwords import Subwords, windows
from .weights import READER, RELATER, Weights


class EncoderOutput(NamedTuple):
    """A vector for each subword, and the probs that it starts a sentence, a unit and a connective."""

    vectors: np.ndarray
    starts: np.ndarray


class RelationOutput(NamedTuple):
    """The relater's logits, with a row for each anchor: first the connectives, then the units."""

    unit_is_anchor: np.ndarray
    extents: np.ndarray
    roles: np.ndarray
    labels: np.ndarray
    inserted: np.ndarray
    scored_units: np.ndarray  # The units that have a row.


class Graphs:
    def __init__(self, weights: Weights, scheme: str, threads: int) -> None:
        self._weights, self._threads = weights, threads
        self._decoding = weights.schemes[scheme].decoding
        self._scheme = np.array([list(weights.schemes).index(scheme)])
        self._sessions: dict[tuple[int, str], _Session] = {}

    def read(self, subwords: Subwords) -> EncoderOutput:
        # One window a call: int8 scales are set per call, so a batch would make results depend on its mates.
        inputs, parts = subwords.inputs(), []
        for tile in windows(len(inputs), self._weights.window, self._decoding.window_margin):
            outputs = self._session(READER).run(subwords=inputs[None, tile.whole], scheme=self._scheme)
            parts.append([output[0, tile.kept] for output in outputs.values()])
        vectors, logits = map(np.concatenate, zip(*parts, strict=True))
        return EncoderOutput(vectors, sigmoid(logits))

    def relate(self, encoded: EncoderOutput, units: np.ndarray, connectives: np.ndarray) -> RelationOutput:
        """Score the relations of some connectives and of likely units, each given by its first subword."""
        threshold = self._decoding.anchor_threshold
        # A graph that cannot choose the likely units itself is given them all.
        given = units[:0] if "least_anchor" in self._session(RELATER).inputs else np.arange(len(units))
        no_roles = np.zeros((1, REACH, len(ROLES)))
        return self.score(encoded, units, connectives, given, no_roles, np.log(threshold / (1 - threshold)))

    def score(
        self,
        encoded: EncoderOutput,
        units: np.ndarray,
        connectives: np.ndarray,
        anchor_units: np.ndarray,
        roles: np.ndarray,
        least_anchor: float = np.inf,
    ) -> RelationOutput:
        """The arguments are those of `Relater.forward`."""
        outputs = self._session(RELATER).run(
            vectors=encoded.vectors,
            starts=encoded.starts,
            units=np.c_[units, np.r_[units[1:], len(encoded.vectors)]],
            connectives=np.c_[connectives, np.searchsorted(units, connectives, side="right") - 1],
            anchor_units=anchor_units,
            least_anchor=np.array([least_anchor], dtype=np.float32),
            given_roles=np.asarray(roles, dtype=np.float32),
        )
        no_words = outputs["labels"][:, :0]
        return RelationOutput(**({"inserted": no_words, "scored_units": anchor_units} | outputs))

    def _session(self, graph: str) -> "_Session":
        # A session's threads do not survive a fork, so each process opens its own.
        key = (os.getpid(), graph)
        if key not in self._sessions:
            self._sessions[key] = _Session(self._weights.contents[graph], self._threads, self._decoding)
        return self._sessions[key]


class _Session:
    def __init__(self, graph: bytes, threads: int, decoding: Decoding) -> None:
        onnxruntime = import_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(
            graph,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=[] if decoding.fuses_layer_norm else ["SkipLayerNormFusion"],
        )
        self.inputs = [argument.name for argument in self._session.get_inputs()]
        self._outputs = [argument.name for argument in self._session.get_outputs()]

    def run(self, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        """The graph gets those of the inputs that it has."""
        outputs = self._session.run(None, {name: inputs[name] for name in self.inputs})
        return dict(zip(self._outputs, outputs, strict=True))


def import_onnxruntime() -> ModuleType:
    """With its telemetry off. The variable counts only before the first import, and the call after it."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    onnxruntime = import_extra("onnxruntime", "neural")
    onnxruntime.disable_telemetry_events()
    return onnxruntime
