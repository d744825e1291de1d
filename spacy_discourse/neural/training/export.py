"""From a trained network to calibrated int8 weights."""

import copy
import logging
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from ...core.document import Document
from ...evaluation.discourse.summary import judge
from ..calibration import UNCALIBRATED, Calibration
from ..decoding import LATEST
from ..graphs import Reading, Related
from ..parser import NeuralParser
from ..role_crf import REACH, ROLES
from ..weights import FORMAT_VERSION, READER, RELATER, TOKENIZER, Weights
from .adapters import merge_adapters
from .fusion import fuse_attention
from .network import Network, Relater
from .trainer import WINDOW, Trainer


def export(trainer: Trainer, language: str) -> Weights:
    """The running average of a trainer's weights, not yet calibrated."""
    contents = {**_graphs(copy.deepcopy(trainer.average).cpu()), TOKENIZER: trainer.tokenizer_json.encode()}
    training = {**asdict(trainer.settings), "documents": len(trainer.documents)}
    return Weights(
        contents,
        trainer.inventory.labels,
        trainer.label_counts,
        WINDOW,
        language,
        UNCALIBRATED,
        training,
        FORMAT_VERSION,
        LATEST,
        inserted=trainer.inserted,
    )


def calibrate(weights: Weights, held_out: Sequence[Document]) -> Weights:
    parser = NeuralParser(weights)
    judged = []
    for document in held_out:
        found = [found for reach in parser.read(document.text) for found in parser.relate(reach)]
        verdicts = judge(document.text, document.relations, [record for record, _ in found])
        judged += [
            (evidence, bool(record.connective), is_right)
            for (record, evidence), is_right in zip(found, verdicts, strict=True)
        ]
    return replace(weights, calibration=Calibration.fit(judged))


class _WithoutSideTasks(nn.Module):
    def __init__(self, relater: Relater) -> None:
        super().__init__()
        self.relater = relater

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return self.relater(*inputs)[: len(Related._fields)]


def _graphs(network: Network) -> dict[str, bytes]:
    merge_adapters(network)
    fuse_attention(network.reader.encoder)
    subwords = torch.zeros((1, 9, 3), dtype=torch.int64)
    vectors, starts = network.reader(subwords)
    relater_inputs = {
        "vectors": vectors[0],
        "starts": starts[0].sigmoid(),
        "units": torch.tensor([[0, 2], [2, 5], [5, 9]]),
        "connectives": torch.tensor([[2, 1], [5, 2]]),
        "anchor_units": torch.arange(2),
        "least_anchor": torch.tensor([-1e4]),
        "given_roles": torch.zeros((1, REACH, len(ROLES))),
    }
    return {
        READER: _graph(
            network.reader, {"subwords": subwords}, Reading._fields, 1, ["MatMul", "Gather", "Attention"]
        ),
        RELATER: _graph(_WithoutSideTasks(network.relater), relater_inputs, Related._fields, 0, ["MatMul"]),
    }


def _graph(
    module: nn.Module, inputs: dict[str, Tensor], outputs: Sequence[str], free_axis: int, quantized: list[str]
) -> bytes:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracer warns of every shape check inside transformers.
        exact, small = Path(folder, "exact.onnx"), Path(folder, "small.onnx")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            exact,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {free_axis: f"{name}_count"} for name in (*inputs, *outputs)},
            opset_version=17,
            dynamo=False,
        )
        logging.disable(logging.WARNING)  # Advice to optimize first, which onnxruntime does on loading.
        try:
            # Seven bits keep processors without VNNI from overflowing.
            quantize_dynamic(
                exact,
                small,
                quantized,
                per_channel=True,
                reduce_range=True,
                extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
            )
        finally:
            logging.disable(logging.NOTSET)
        return small.read_bytes()
