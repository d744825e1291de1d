"""From a trained network to calibrated int8 weights."""

import copy
import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from ...core.document import Document
from ...core.relation_types import DEFAULT_SCHEME
from ...evaluation.discourse.overlap import judge
from ..calibration import Calibration, Judged
from ..graphs import EncoderOutput, RelationOutput, import_onnxruntime
from ..parser import NeuralParser
from ..role_crf import REACH, ROLES
from ..weights import READER, RELATER, TOKENIZER, Scheme, Weights
from .adapters import merge_adapters
from .examples import count_labels, inserted_senses, used_labels
from .fusion import fuse_attention
from .network import Network, Relater
from .trainer import WINDOW, Trainer


def export(trainer: Trainer, language: str) -> Weights:
    """The running average of a trainer's weights, not yet calibrated."""
    contents = {**_graphs(copy.deepcopy(trainer.average).cpu()), TOKENIZER: trainer.tokenizer_json.encode()}
    inventory, schemes = trainer.inventory, {}
    gold = {name: list(filter(_is_gold, documents)) for name, documents in trainer.documents.items()}
    for name, documents in trainer.documents.items():
        schemes[name] = Scheme(used_labels(documents, inventory), count_labels(gold[name], inventory))
    all_gold = [document for documents in gold.values() for document in documents]
    training = {**asdict(trainer.settings), "documents": len(all_gold)}
    return Weights(
        contents, inventory.labels, schemes, WINDOW, language, training, inserted_senses(all_gold, inventory)
    )


def calibrate(
    weights: Weights, held_out: Mapping[str, Sequence[Document]], scheme: str = DEFAULT_SCHEME
) -> Weights:
    """Fit one scheme's scores to held-out documents, which are given by their language."""
    judged = []
    for language, documents in held_out.items():
        parser = NeuralParser(weights, language=language, scheme=scheme)
        for document in documents:
            found = [found for window in parser.read(document.text) for found in parser.relate(window)]
            verdicts = judge(document.text, document.relations, [record for record, _ in found])
            judged += [Judged(*one, is_right) for one, is_right in zip(found, verdicts, strict=True)]
    return weights.with_scheme(scheme, calibration=Calibration.fit(judged))


def _is_gold(document: Document) -> bool:
    return all(record.probabilities is None for record in document.relations)


class _WithoutSideTasks(nn.Module):
    def __init__(self, relater: Relater) -> None:
        super().__init__()
        self.relater = relater

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return self.relater(*inputs)[: len(RelationOutput._fields)]


def _graphs(network: Network) -> dict[str, bytes]:
    merge_adapters(network)
    fuse_attention(network.reader.encoder)
    subwords = torch.zeros((1, 9, 3), dtype=torch.int64)
    reader_inputs = {"subwords": subwords, "scheme": torch.zeros(1, dtype=torch.int64)}
    vectors, starts = network.reader(*reader_inputs.values())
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
            network.reader, reader_inputs, EncoderOutput._fields, 1, ["MatMul", "Gather", "Attention"]
        ),
        RELATER: _graph(
            _WithoutSideTasks(network.relater), relater_inputs, RelationOutput._fields, 0, ["MatMul"]
        ),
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
            dynamic_axes={
                name: {free_axis: f"{name}_count"} for name in (*inputs, *outputs) if name != "scheme"
            },
            opset_version=17,
            dynamo=False,
        )
        import_onnxruntime()
        from onnxruntime.quantization import quantize_dynamic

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
