"""From a trained network to calibrated int8 weights."""

import copy
import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core.document import Document
from ...core.relation_types import DEFAULT_SCHEME
from ...evaluation.discourse.overlap import judge
from ..calibration import Calibration, Judged
from ..graphs import EncoderOutput, RelationOutput, import_onnxruntime
from ..parser import NeuralParser
from ..role_crf import REACH, ROLES
from ..weights import READER, RELATER, TOKENIZER, Scheme, Weights
from .examples import count_labels, inserted_senses, used_labels
from .layers import merge_adapters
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
        READER: _graph(network.reader, reader_inputs, EncoderOutput._fields, 1, ["MatMul", "Gather"]),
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


class _Attention(torch.autograd.Function):
    """Exports as one fused operator of onnxruntime, not a dozen small ones."""

    @staticmethod
    def forward(_: Any, query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
        split = (part.unflatten(2, (heads, -1)).transpose(1, 2) for part in (query, key, value))
        return functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        output = graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads)
        return output.setType(query.type())


class _FusedAttention(nn.Module):
    """A window has no padding, so it needs no mask."""

    def __init__(self, attention: Any) -> None:
        super().__init__()
        layers = (attention.query, attention.key, attention.value)
        self.weight = nn.Parameter(torch.cat([layer.weight for layer in layers]).T.contiguous(), False)
        self.bias = nn.Parameter(torch.cat([layer.bias for layer in layers]), False)
        self.heads = attention.num_attention_heads

    def forward(self, vectors: Tensor, *_: object, **__: object) -> tuple[Tensor, None]:
        parts = (vectors @ self.weight + self.bias).split(len(self.bias) // 3, dim=2)
        return _Attention.apply(*parts, self.heads), None


def fuse_attention(encoder: nn.Module) -> None:
    """Only where attention is known to be plain: other encoders add positions inside it."""
    config: Any = encoder.config
    is_plain = getattr(config, "position_embedding_type", "absolute") == "absolute"
    if is_plain and config.model_type in ("bert", "roberta", "xlm-roberta"):
        for layer in encoder.get_submodule("encoder.layer").children():
            attention = layer.get_submodule("attention")
            attention.self = _FusedAttention(attention.self)
